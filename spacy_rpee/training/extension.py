"""Adding event types, roles and attributes to a trained pipeline, as new heads on its unchanged encoder."""

from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any, cast

from spacy.language import Language
from thinc.api import fix_random_seed

from ..attributes import REALIS
from ..data.schema import Schema
from ..doc.storage import stored_events
from ..errors import RpeeError, counted
from ..pipeline.arguments import ArgumentExtractor
from ..pipeline.attribute_classifier import AttributeClassifier, learnable, values_in
from ..pipeline.base.head_pipe import HeadPipe, docs_of
from ..pipeline.cleaner import Cleaner
from ..pipeline.encoder import Encoder
from ..pipeline.incidents import IncidentLinker
from ..pipeline.loading import components_of, judged_by, load_event_pipeline, names_of, schema_of, to_device
from ..pipeline.triggers import TriggerDetector
from ..scoring import polysemy
from ..scoring.event_scores import count_examples
from .config import create_pipeline, training_settings
from .evaluation import keep_states
from .fitting import Phase
from .trainer import ARGUMENTS, ATTRIBUTES, LAST_STEP, Trainer
from .warm_start import start_from

_FIXED_BY_THE_BASE = (
    "nlp",
    "components.rpee_encoder",
    *(f"phases.{key}" for key in ("sesa_epochs", "event_encoder", "share_encoder", "argument_epochs")),
)


def load_base(model: str | Path) -> Language:
    nlp = load_event_pipeline(model)
    if len(names_of(nlp, Encoder)) != 1 or not names_of(nlp, TriggerDetector):
        raise RpeeError(
            f"{model} has no shared rpee_encoder with rpee_triggers on it. As --base, give en_rpee or a "
            "pipeline that `rpee train` wrote with the preset fast or accurate."
        )
    # It is about to be another pipeline.
    identity = {"name": "pipeline", "version": "0.0.0", "description": f"{nlp.meta['name']}, extended"}
    nlp.meta = {key: value for key, value in nlp.meta.items() if key != LAST_STEP} | identity
    return nlp


def recipe_for(base: Language, *, seed: int | None, settings: Mapping[str, Any]) -> Language:
    """An untrained pipeline that holds the new heads' settings. They start in the base's shape."""
    if fixed := [key for key in settings if key.startswith(_FIXED_BY_THE_BASE)]:
        raise RpeeError(f"With --base only new heads learn, so {fixed[0]} cannot be set. Leave it out.")
    shape = components_of(base, TriggerDetector)[0].head.settings
    inherited = {f"method.{key}": shape[key] for key in ("hidden_width", "use_sentence")}
    for pipe in components_of(base, ArgumentExtractor):
        for key in ("reader_width", "second_reader_width"):
            if width := pipe.head.settings[key]:
                inherited.setdefault(f"components.{ARGUMENTS}.model.{key}", width)
    inherited.setdefault(f"components.{ARGUMENTS}.model.second_reader_width", 0)
    return create_pipeline(extending=True, seed=seed, settings={**inherited, **settings})


class Extender(Trainer):
    _added: list[str]

    @property
    def heads(self) -> list[str]:
        return self._added

    def initialize(self, schema: Schema | None = None) -> None:
        fix_random_seed(training_settings(self.recipe)["seed"])
        self._added = []
        if not self._add_heads(schema or {}):  # only triggers learn from a sentence without events
            self.examples = [eg for eg in self.examples if stored_events(eg.reference)]
        if not self._added:
            raise RpeeError("The training part of the corpus has nothing that the base lacks. Give --dev.")
        to_device(self.nlp, self.device)
        self.observer.started("Encoding", len(self.examples))
        for _ in components_of(self.nlp, Encoder)[0].pipe(docs_of(self.examples)):
            self.observer.encoded()
        self.observer.started("Encoding dev data", 0)
        keep_states(self.nlp, self.dev)

    def _add_heads(self, schema: Schema) -> bool:
        """Returns whether they find triggers."""
        old_types = schema_of(self.nlp).keys()
        new_types = {event["type"] for event in self.events} - old_types
        new_schema = {label: roles for label, roles in schema.items() if label not in old_types}
        if new_types:
            self._extend_realis(sorted({*new_schema, *new_types}))
            if polysemy.META_KEY in self.nlp.meta:
                words = {*self.nlp.meta[polysemy.META_KEY], *polysemy.polysemous_words(self.events)}
                self.nlp.meta[polysemy.META_KEY] = sorted(words)
            for name in names_of(self.recipe, HeadPipe):
                if name != ATTRIBUTES:
                    self._add(name, new_schema)
        if self.phases.attributes and learnable(values_in(self.events)):
            judged = judged_by(self.nlp)
            pipe = self._add(ATTRIBUTES, new_schema if new_types else {one: [] for one in sorted(old_types)})
            for pair in judged:
                cast(AttributeClassifier, pipe).leave(*pair)
        return bool(new_types)

    def _extend_realis(self, new_types: list[str]) -> None:
        for name, pipe in self.nlp.pipeline:
            if isinstance(pipe, AttributeClassifier) and REALIS in pipe.attributes:
                pipe.take_schema({label: [] for label in new_types})
                if pipe.types is not None:
                    pipe.types = self.nlp.get_pipe_config(name)["types"] = [*pipe.types, *new_types]
                return

    def _add(self, factory: str, schema: Schema, **settings: Any) -> HeadPipe:
        names = (factory if number == 1 else f"{factory}_{number}" for number in count(1))
        name = next(name for name in names if name not in self.nlp.component_names)
        config = self.recipe.config.interpolate()["components"][factory] | settings
        last = Cleaner | IncidentLinker
        later = names_of(self.nlp, last if factory == ATTRIBUTES else last | AttributeClassifier)
        elders = components_of(self.nlp, HeadPipe)
        pipe = cast(
            HeadPipe, self.nlp.add_pipe(config.pop("factory"), name, config=config, before=[*later, None][0])
        )
        pipe.take_schema(schema)
        pipe.initialize(lambda: self.examples)
        start_from(pipe, elders)
        self._added.append(name)
        return pipe

    def train(self) -> None:
        weights = training_settings(self.recipe)["score_weights"]
        self._fit(Phase("New heads", self.heads, weights))

    def _unscored(self, learners: Sequence[str]) -> list[str]:
        return names_of(self.nlp, Encoder)  # the dev docs hold its states


class RoleExtender(Extender):
    """Adds roles to types that the base has. Its triggers stay the base's."""

    def _add_heads(self, schema: Schema) -> bool:
        self._add(ARGUMENTS, {}, keep_other_roles=True)
        return False

    def train(self) -> None:
        for detector in components_of(self.nlp, TriggerDetector):
            list(detector.pipe(docs_of(self.examples)))
        if (triggers := count_examples(self.examples).totals["trig_c"]).fn:
            self.observer.noted(
                f"The base misses {triggers.fn:,} of these {counted(triggers.tp + triggers.fn, 'trigger')}, "
                "and a new role is given only to events that it finds. To find others, label a new type."
            )
        self._fit(Phase("New roles", self.heads, {"arg_c_plus_f": 1}, gold_triggers=True))
