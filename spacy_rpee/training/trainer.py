"""The phases of training: pretrain SESA, train triggers and arguments, and tune the thresholds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import fix_random_seed

from ..data.records import EventRecord
from ..data.schema import Schema
from ..doc import storage
from ..pipeline.arguments import ArgumentExtractor
from ..pipeline.attribute_classifier import learnable, values_in
from ..pipeline.base.head_pipe import HeadPipe
from ..pipeline.loading import components_of, to_device
from ..pipeline.sesa import SesaClassifier
from ..scoring import polysemy
from .checkpoints import Output
from .config import phases_of, training_settings
from .corpus import context_of, note_lengths, sentence_examples
from .evaluation import evaluate
from .fitting import Fitting, Phase
from .observer import Observer
from .resuming import Job
from .schedule import plan
from .thresholds import tune_thresholds

ENCODER, SESA, ARGUMENTS, ATTRIBUTES = "rpee_encoder", "sesa_classifier", "rpee_arguments", "rpee_attributes"
LAST_STEP = "rpee_step"  # the key in a pipeline's meta that says which step may follow


@dataclass
class Trainer:
    nlp: Language
    docs: Sequence[Doc]
    dev: Sequence[Doc]
    #: The pipeline whose config says how to train. It is `nlp`, unless that is being extended.
    recipe: Language
    output: Output
    job: Job
    device: str
    observer: Observer

    def __post_init__(self) -> None:
        self.phases = phases_of(self.recipe)
        self.examples = sentence_examples(self.docs, context=context_of(self.recipe))

    @property
    def events(self) -> list[EventRecord]:
        return [event for eg in self.examples for event in storage.stored_events(eg.reference)]

    @property
    def heads(self) -> list[str]:
        """The components that this training is for."""
        return [name for name, pipe in self.nlp.pipeline if isinstance(pipe, HeadPipe)]

    def initialize(self, schema: Schema | None = None) -> None:
        if ATTRIBUTES in self.heads and not (self.phases.attributes and learnable(values_in(self.events))):
            self.nlp.remove_pipe(ATTRIBUTES)
            for key in ("attr_macro_f", "attr_acc", "attr_per_value"):
                del self.nlp.config["training"]["score_weights"][key]
        self.nlp.meta[polysemy.META_KEY] = sorted(polysemy.polysemous_words(self.events))
        fix_random_seed(training_settings(self.recipe)["seed"])
        for pipe in components_of(self.nlp, HeadPipe):
            pipe.take_schema(schema or {})
        self.nlp.initialize(lambda: self.examples)

    def pretrain(self) -> None:
        if not self.phases.sesa_epochs:
            return
        sesa = cast(SesaClassifier, self.nlp.get_pipe(SESA))
        setting, sesa.event_encoder = sesa.event_encoder, self.phases.event_encoder
        self._fit(Phase("SESA", [ENCODER, SESA], {"sesa_f": 1}, self.phases.sesa_epochs, publishes=False))
        sesa.event_encoder = setting

    def train(self) -> None:
        if self.phases.share_encoder:
            weights = training_settings(self.recipe)["score_weights"]
            for arguments in components_of(self.nlp, ArgumentExtractor):
                arguments.head.pull = plan(self.recipe, self.examples).argument_pull
            self._fit(Phase("Events", [ENCODER, *self.heads], weights))
            return
        note_lengths(self.nlp, self.examples)
        for name in self.heads:
            self.nlp.replace_listeners(ENCODER, name, ["model.tok2vec"])
        self.nlp.remove_pipe(ENCODER)
        self.nlp.remove_pipe("rpee_cleaner")
        for name, pipe in self.nlp.pipeline:
            if isinstance(pipe, HeadPipe) and pipe.own_phase:
                title, score = pipe.own_phase
                epochs = self.phases.argument_epochs if name == ARGUMENTS else None
                self._fit(Phase(title, [name], {score: 1}, epochs, gold_triggers=pipe.follows_triggers))

    def tune(self) -> None:
        to_device(self.nlp, self.device)
        self.observer.started("Thresholds" if self.phases.tune_thresholds else "Scores", 0)
        tuned = self.heads if self.phases.tune_thresholds else []
        with self.nlp.select_pipes(disable=self._unscored(self.heads)):
            self.nlp.meta["performance"] = tune_thresholds(self.nlp, self.dev, only=tuned)
        self.observer.tuned(self.nlp.meta["performance"])
        # `spacy train` cannot derive these, so the saved config states them.
        training = self.recipe.config["training"]
        training["max_steps"], training["eval_frequency"], _ = plan(self.recipe, self.examples)

    def _fit(self, phase: Phase) -> None:
        def scores() -> dict[str, Any]:
            with self.nlp.select_pipes(disable=self._unscored(phase.learners)):
                return evaluate(self.nlp, self.dev, gold_triggers=phase.gold_triggers)

        to_device(self.nlp, self.device)
        note_lengths(self.nlp, self.examples)
        n_events = sum(len(storage.stored_events(doc)) for doc in self.dev)
        Fitting(
            self.nlp,
            self.recipe,
            self.examples,
            phase,
            scores,
            n_events,
            self.output,
            self.job,
            self.observer,
        ).run()

    def _unscored(self, learners: Sequence[str]) -> list[str]:
        """The components to leave out while the learners are scored."""
        return [name for name in self.heads if name not in learners]
