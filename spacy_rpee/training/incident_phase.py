"""The last phase of training: `rpee_incidents` learns from whole documents, on a frozen encoder."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from tempfile import TemporaryFile
from typing import IO, cast

import numpy
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import fix_random_seed

from ..doc.splitting import join_docs
from ..errors import RpeeError
from ..incidents.choices import Judged, Kind
from ..incidents.gold import Gold
from ..incidents.values.arguments import drop_some_values
from ..models.choosing import Asked, fit, has_right_option
from ..models.incident_model import Reading
from ..models.listener import STATES_KEY
from ..pipeline.cleaner import Cleaner
from ..pipeline.encoder import Encoder
from ..pipeline.incidents import INCIDENTS, NO_CLUSTERS, IncidentLinker, article_in, causes_in, gold_of
from ..pipeline.loading import names_of, to_device
from ..scoring.incident_scores import score_incidents
from .corpus import Split, hold_out, labelled_docs
from .evaluation import examples_of
from .observer import Observer
from .trainer import Trainer

_GRID = (0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8)
_LUCK = 0.02  # so little more precision on dev is not worth the answers that it costs
_MIN_ANSWERS = 30  # fewer on dev cannot justify a threshold
_SHORT_TOKENS, _MIN_JOINED = 60, 50  # a few joined texts would only be noise
_WITHOUT_HEADLINE = 3  # one article in so many is learnt without its headline, as users often have none
_NO_SHARED_ENCODER = "rpee_incidents needs one shared rpee_encoder, which the presets fast and accurate have."


def add_incidents(trainer: Trainer) -> None:
    """Give the pipeline the component, if it has none and its data has clusters."""
    nlp = trainer.nlp
    if trainer.phases.incidents and not names_of(nlp, IncidentLinker) and (golds := _golds(trainer.docs)):
        if len(names_of(nlp, Encoder)) == 1:
            seed = _seed_of(trainer.recipe)
            _train(nlp, golds, trainer.dev, seed=seed, device=trainer.device, observer=trainer.observer)
        else:
            trainer.observer.noted(f"Leaving out incidents. {_NO_SHARED_ENCODER}")


def retrain_incidents(nlp: Language, split: Split, *, device: str, observer: Observer) -> None:
    """`--step incidents`: train the component from the start, and change nothing else."""
    if len(names_of(nlp, Encoder)) != 1:
        raise RpeeError(f"{_NO_SHARED_ENCODER} Give such a pipeline as --from.")
    if held_out := not split.dev:
        split = hold_out(split.train, seed=_seed_of(nlp))
    docs, dev = labelled_docs(nlp, split.train), labelled_docs(nlp, split.dev)
    if not (golds := _golds(docs)):
        raise RpeeError(NO_CLUSTERS)
    observer.divided(len(docs), len(dev), held_out=held_out)
    _train(nlp, golds, dev, seed=_seed_of(nlp), device=device, observer=observer)


def note_left_behind(elder: Language, split: Split, observer: Observer) -> None:
    """`--init` changes the encoder, so the elder's component cannot come along."""
    if names_of(elder, IncidentLinker) and not any("incidents" in record for record in split.train):
        observer.noted(
            "--init does not take over rpee_incidents. This corpus has no incidents to teach it, so the "
            "result has them only if there are clusters, with values from rules. --base would keep it."
        )


def _seed_of(nlp: Language) -> int:
    return nlp.config.interpolate()["training"]["seed"] or 0


def _golds(docs: Iterable[Doc]) -> dict[Doc, Gold]:
    return {doc: gold for doc in docs if (gold := gold_of(doc)).has_clusters and gold.record["events"]}


@dataclass
class _StoredStates:
    """An article's states in a file, since those of a corpus would fill the memory."""

    file: IO[bytes]
    offset: int
    shape: tuple[int, ...]

    @classmethod
    def taken_from(cls, doc: Doc, file: IO[bytes], *, last: int) -> "_StoredStates":
        """Those of so many last words."""
        states = doc.user_data.pop(STATES_KEY)["tokens"]
        states, offset = states[len(states) - last :].astype("float16"), file.seek(0, os.SEEK_END)
        file.write(states.tobytes())
        return cls(file, offset, states.shape)

    def __getitem__(self, words: slice) -> NDArray:
        row = 2 * self.shape[1]
        self.file.seek(self.offset + row * words.start)
        return numpy.frombuffer(self.file.read(row * (words.stop - words.start)), "float16").reshape(
            -1, row // 2
        )


def _train(
    nlp: Language, golds: dict[Doc, Gold], dev: Sequence[Doc], *, seed: int, device: str, observer: Observer
) -> None:
    """Add the component or train it anew, and tune it on the mentions that the pipeline finds in dev."""
    fix_random_seed(seed)
    pipe = _linker_of(nlp)
    pipe.cfg = pipe.fresh_cfg()
    labels = {"causes": causes_in(golds.values()), "kinds": []}
    pipe.initialize(lambda: examples_of([next(iter(golds))]), labels=labels)
    to_device(nlp, device)
    with TemporaryFile() as file:
        readings = list(_encoded(nlp, with_strangers_joined(golds), file, observer))
        observer.started("Incidents", 0)
        for kind, asked in pipe.rounds(readings, teaching=True):
            if has_right_option(asked):
                fit(pipe.choosers.add(kind.name), asked, seed=seed)
        _tune(nlp, pipe, dev, file)
    observer.linked(nlp.meta["performance"])


def _linker_of(nlp: Language) -> IncidentLinker:
    if names := names_of(nlp, IncidentLinker):
        return cast(IncidentLinker, nlp.get_pipe(names[0]))
    return cast(IncidentLinker, nlp.add_pipe(INCIDENTS, before=[*names_of(nlp, Cleaner), None][0]))


def with_strangers_joined(golds: dict[Doc, Gold]) -> dict[Doc, Gold]:
    """Put some short texts together in twos, by a type that they share.

    An article seldom tells of two occurrences of one type side by side, as a digest or a log does.
    """
    by_type = defaultdict(list)
    for doc, gold in golds.items():
        if not gold.is_complete and len(doc) <= _SHORT_TOKENS:
            by_type[gold.record["events"][0]["type"]].append(doc)
    pairs = [
        pair
        for own in by_type.values()
        for pair in zip(own, own[len(own) // 2 :][: len(own) // 4], strict=False)
    ]
    if len(pairs) < _MIN_JOINED:
        return golds
    used = {doc for pair in pairs for doc in pair}
    joined = {doc: gold_of(doc) for doc in map(join_docs, pairs)}
    return {doc: gold for doc, gold in golds.items() if doc not in used} | joined


def _encoded(nlp: Language, golds: dict[Doc, Gold], file: IO[bytes], observer: Observer) -> Iterator[Reading]:
    def teaches(gold: Gold) -> bool:
        types = [event["type"] for event in gold.record["events"]]
        return gold.is_complete or len(set(types)) < len(types)

    wanted = [doc for doc, gold in golds.items() if teaches(gold)]
    encoder = cast(Encoder, nlp.get_pipe(names_of(nlp, Encoder)[0]))
    observer.started("Encoding", len(wanted))
    for number, doc in enumerate(encoder.pipe(wanted), 1):
        observer.encoded()
        article = article_in(doc)
        if article.lead and number % _WITHOUT_HEADLINE == 0:
            article = article.without_headline()
        drop_some_values(article, Random(number))
        yield Reading(article, _StoredStates.taken_from(doc, file, last=len(article.words)), golds[doc])


def _tune(nlp: Language, pipe: IncidentLinker, dev: Sequence[Doc], file: IO[bytes]) -> None:
    examples = examples_of(doc for doc in dev if gold_of(doc).has_clusters)
    found = nlp.pipe((eg.predicted for eg in examples), disable=[pipe.name, *names_of(nlp, Cleaner)])
    readings = []
    for eg, doc in zip(examples, found, strict=True):
        article = article_in(doc)
        states = _StoredStates.taken_from(doc, file, last=len(article.words))
        readings.append(Reading(article, states, gold_of(eg.reference)))
    for kind, asked in pipe.rounds([one for one in readings if one.article.events]):
        if kind.is_tuned and kind.name in pipe.choosers.module:
            pipe.cfg["tuned_thresholds"][kind.name] = tuned_threshold(
                kind, asked, pipe.choosers.judge(kind, asked)
            )
    pipe.set_annotations((eg.predicted for eg in examples), (one.article for one in readings))
    earlier = {
        key: value
        for key, value in nlp.meta.get("performance", {}).items()
        if not key.startswith("incident_")
    }
    scores = {key: value for key, value in score_incidents(examples).items() if value is not None}
    nlp.meta["performance"] = earlier | scores


def tuned_threshold(kind: Kind, asked: Sequence[Asked], judged: Sequence[Judged]) -> float:
    """The lowest at which answers reach the kind's precision, or else come near the best that they can."""
    answers = [
        (probability, option.value in (one.right or ()))
        for one, (option, probability) in zip(asked, map(Judged.best, judged), strict=True)
        if option is not None
    ]
    given = {threshold: [is_right for p, is_right in answers if p >= threshold] for threshold in _GRID}
    precisions = {
        threshold: sum(own) / len(own) for threshold, own in given.items() if len(own) >= _MIN_ANSWERS
    }
    best = max(precisions.values(), default=0)
    wanted = kind.precision if best >= kind.precision else best - _LUCK
    return next((one for one, precision in precisions.items() if precision >= wanted), kind.untuned_threshold)
