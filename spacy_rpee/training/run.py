"""A whole run of training, from corpora and options to a pipeline."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..data.schema import keep_descriptions, parse_described, read_described, without_descriptions
from ..errors import RpeeError, suggest
from ..inspection import training_warnings
from ..pipeline.arguments import ArgumentExtractor
from ..pipeline.loading import (
    components_of,
    find_all_for_incidents,
    load_event_pipeline,
    load_pipeline,
    resolve_device,
    to_device,
)
from .checkpoints import Output
from .config import create_pipeline, training_settings
from .corpus import Corpora, Split, check_covered, context_of, hold_out, labelled_docs, listed, read_labelled
from .curve import CURVE, add_curve
from .extension import Extender, RoleExtender, load_base, recipe_for
from .identity import identify, replaces
from .incident_phase import add_incidents, note_left_behind, retrain_incidents
from .novelty import new_roles, new_types_or_attributes
from .observer import Observer
from .privacy import without_seen_words
from .resuming import claim
from .trainer import LAST_STEP, Trainer
from .warm_start import inherit, shape_of

PRETRAIN, EVENTS, THRESHOLDS, INCIDENTS = STEPS = ("pretrain", "events", "thresholds", "incidents")
_FOLLOWS: dict[str, list[str | None]] = {
    EVENTS: [PRETRAIN],
    THRESHOLDS: [EVENTS, THRESHOLDS],
    INCIDENTS: [THRESHOLDS, EVENTS, None],
}
_SAME_FOR_PARTS = ("preset", "encoder", "lang", "adapters", "base", "init", "schema", "seed", "device")


def train(
    corpus: Corpora,
    output: str | Path | None = None,
    *,
    dev: Corpora | None = None,
    preset: str | None = None,
    encoder: str | Path | None = None,
    lang: str | None = None,
    adapters: bool = False,
    base: str | Path | None = None,
    init: str | Path | None = None,
    schema: str | Path | Mapping[str, Any] | None = None,
    seed: int | None = None,
    settings: Mapping[str, Any] | None = None,
    device: str = "auto",
    step: str | None = None,
    start: str | Path | None = None,
    resume: bool = False,
    curve: bool = False,
    observer: Observer | None = None,
) -> Language:
    """`rpee train`, where `settings` is --set and `start` is --from. The result has seen no text.

    `corpus` and `dev` are each a path, a list of records, or a list of several such corpora.
    """
    options = dict(locals())
    if step is not None and step not in STEPS:
        raise RpeeError(f"There is no step {step!r}. {suggest(step, STEPS)}")
    if curve and step:
        raise RpeeError("--curve compares whole runs, so it does not go with --step. Leave out one of them.")
    if curve and replaces(output, base or init):
        raise RpeeError(
            f"The parts of --curve start from {output} too, so it cannot be replaced. Choose another output."
        )
    if (start is not None) != (step in _FOLLOWS):
        raise RpeeError("--from goes with --step events, thresholds or incidents, and they need it.")
    if start and (preset or encoder or lang or adapters or schema or seed is not None or settings):
        raise RpeeError("With --from, the settings are those of that folder. Give them to --step pretrain.")
    if base and (preset or encoder or lang or adapters or step):
        raise RpeeError(
            "--base brings its own encoder and language, and trains in one step. Leave out the rest."
        )
    if init and (preset or encoder or lang or adapters or base or step):
        raise RpeeError(
            "--init brings its own encoder and language, and trains in one step. Leave out the rest."
        )
    if resume and output is None:
        raise RpeeError("A run keeps its state beside its output, so resume needs an output.")
    observer, saved = observer or Observer(), Output(output)
    resolve_device(device)
    if isinstance(schema, str | Path):
        schema = read_described(Path(schema))
    described = {} if schema is None else parse_described(schema)
    labels = without_descriptions(described) or None
    elder = load_event_pipeline(init) if init else None
    if elder:
        nlp = recipe = create_pipeline(
            lang=elder.lang, seed=seed, settings=shape_of(elder) | dict(settings or {})
        )
    elif base:
        nlp = load_base(base)
        recipe = recipe_for(nlp, seed=seed, settings=settings or {})
    elif start and step:
        nlp = recipe = _load_for_step(start, step)
        if step == EVENTS:
            labels = components_of(nlp, ArgumentExtractor)[0].schema
    else:
        nlp = recipe = create_pipeline(
            preset or "accurate", encoder=encoder, lang=lang, adapters=adapters, seed=seed, settings=settings
        )
    keep_descriptions(nlp.meta, described)
    if step != INCIDENTS:
        nlp.meta.pop(CURVE, None)  # that of the pipeline that it starts from

    records, dev_records = read_labelled(corpus, schema=labels), []
    if dev is not None:
        mixed = len(listed(corpus)) > 1
        dev_records = read_labelled(dev, schema=labels if schema else None, mixed=mixed, name="dev")
    if unlabelled := sum("events" not in record for record in [*records, *dev_records]):
        observer.noted(f'Leaving out {unlabelled:,} records with no "events" key. "events": [] means none.')
    whole = Split(records, dev_records)
    if elder:
        note_left_behind(elder, whole, observer)
    identity = identify(options, whole, described, source=elder or (nlp if base or start else None))
    with claim(saved, observer) as job:
        if not job.start(identity, resume=resume) and output:
            if curve:
                kind, split = _additions(nlp, whole, observer)[0] if base else (Trainer, whole)
                split = _with_dev(split, recipe, kind)
                _add_curve(load_pipeline(output, device=device), split, recipe, options, saved, observer)
            return load_pipeline(output, device=device)
        splits = []
        trainers = []  # all are prepared first, so that no fault of the data comes after a long wait
        if step == INCIDENTS:
            retrain_incidents(nlp, whole, device=device, observer=observer)
        else:
            for kind, split in _additions(nlp, whole, observer) if base else [(Trainer, whole)]:
                splits.append(_with_dev(split, recipe, kind))
                docs = labelled_docs(nlp, splits[-1].train), labelled_docs(nlp, splits[-1].dev)
                observer.divided(*map(len, docs), held_out=not split.dev)
                if start is None and (warnings := training_warnings(*docs, context=context_of(recipe))):
                    observer.warned(warnings)
                trainers.append(kind(nlp, *docs, recipe, saved, job, device, observer))

        for trainer in trainers:
            if step in (None, PRETRAIN):
                trainer.initialize(labels)
                if elder:
                    inherit(nlp, elder)
                    elder = None  # its copy of the encoder is large
                trainer.pretrain()
            if step in (None, EVENTS):
                if not base:  # a later --step would change the base's own heads
                    nlp.meta[LAST_STEP] = EVENTS  # also in what an interrupted run leaves
                trainer.train()
            if step in (None, THRESHOLDS):
                trainer.tune()
        if step in (None, THRESHOLDS):
            add_incidents(trainers[0])
        if not base and step != INCIDENTS:
            nlp.meta[LAST_STEP] = step or THRESHOLDS
        find_all_for_incidents(nlp)
        saved.save_finished(nlp, identity.checksum)
        job.finish()
        if curve:
            del trainers, trainer, docs  # with --base they hold the states of the whole corpus
            _add_curve(nlp, splits[0], recipe, options, saved, observer)
    to_device(nlp := without_seen_words(nlp), device)
    return nlp


def _with_dev(split: Split, recipe: Language, kind: type[Trainer]) -> Split:
    check_covered(split.train)
    if split.dev:
        return split
    return hold_out(split.train, seed=training_settings(recipe)["seed"], keep_roles=kind is RoleExtender)


def _add_curve(
    nlp: Language, split: Split, recipe: Language, options: dict[str, Any], saved: Output, observer: Observer
) -> None:
    same = {name: options[name] for name in _SAME_FOR_PARTS}
    train_part = partial(train, **same, settings={**(options["settings"] or {}), "phases.incidents": False})
    add_curve(nlp, split, train_part, seed=training_settings(recipe)["seed"], output=saved, observer=observer)


def _additions(base: Language, split: Split, observer: Observer) -> list[tuple[type[Trainer], Split]]:
    """They are trained one after the other, so that each is tuned and scored on its own labels."""
    types, roles = (find(base, split, observer.noted) for find in (new_types_or_attributes, new_roles))
    if types and roles and not roles.dev:
        try:
            hold_out(roles.train, seed=0, keep_roles=True)
        except RpeeError as error:  # a stray role must not hold up the rest
            observer.noted(f"Leaving out the new roles after all. {error}")
            roles = None
    if not (types or roles):
        raise RpeeError(
            "The base has every type, role and attribute that this corpus can teach (see `rpee inspect`), "
            "and --base only adds new ones. Rename the types, or train without --base."
        )
    return [(kind, part) for kind, part in ((Extender, types), (RoleExtender, roles)) if part]


def _load_for_step(folder: str | Path, step: str) -> Language:
    nlp = load_event_pipeline(folder)
    if nlp.meta.get(LAST_STEP) not in _FOLLOWS[step]:
        remedy = "" if LAST_STEP in nlp.meta else " If --base or `spacy train` made it, train it again."
        raise RpeeError(
            f"--step {step} goes on from a folder that --step {_FOLLOWS[step][0]} wrote, "
            f"not {folder}.{remedy}"
        )
    return nlp
