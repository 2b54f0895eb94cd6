"""The phases of training: pretrain SESA, train triggers and arguments, and tune the thresholds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice, repeat
from typing import Any, cast
from warnings import warn_explicit

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.training.loop import subdivide_batch
from thinc.api import fix_random_seed

from ..data.records import EventRecord
from ..data.schema import Schema
from ..doc import storage
from ..errors import RpeeError
from ..models.encoder_model import EncoderShim
from ..models.optimizer import GroupedAdamW
from ..models.shim import shims_of
from ..pipeline.attribute_classifier import learnable, values_in
from ..pipeline.base.head_pipe import HeadPipe
from ..pipeline.loading import components_of, to_device
from ..pipeline.sesa import SesaClassifier
from ..scoring import polysemy
from .checkpoints import Output
from .collapse import STEPS_BETWEEN_CHECKS, CollapseWatch
from .config import phases_of, training_settings
from .corpus import context_of, note_lengths, sentence_examples
from .evaluation import evaluate
from .thresholds import tune_thresholds

ENCODER, SESA, ARGUMENTS, ATTRIBUTES = "rpee_encoder", "sesa_classifier", "rpee_arguments", "rpee_attributes"
LAST_STEP = "rpee_step"  # the key in a pipeline's meta that says which step may follow
_MAX_STRETCH = 6  # how many times its epochs a small corpus may be given to reach `min_steps`


class Observer:
    """Is told how training goes. This one keeps it to itself, but for what the caller must know."""

    def noted(self, note: str) -> None:
        warn_explicit(note, UserWarning, "spacy_rpee.train", 0)  # `warn` would be silent in a second run

    def warned(self, warnings: list[str]) -> None:
        for warning in warnings:
            self.noted(warning)

    def divided(self, n_train: int, n_dev: int, *, held_out: bool) -> None: ...

    def started(self, phase: str, steps: int) -> None: ...

    def stepped(self, loss: float) -> None: ...

    def evaluated(self, step: int, scores: dict[str, Any], is_best: bool) -> None: ...

    def saved(self, output: Output) -> None: ...

    def tuned(self, scores: dict[str, Any]) -> None: ...

    def linked(self, scores: dict[str, Any]) -> None: ...


@dataclass
class Phase:
    name: str
    learners: Sequence[str]
    epochs: float
    weights: dict[str, float]  # of the scores that choose the best step
    gold_triggers: bool = False
    publishes: bool = True


def plan_steps(nlp: Language, examples: Sequence[Example], epochs: float) -> tuple[int, int]:
    """A phase's steps, and the steps between evaluations, from the size of the corpus."""
    settings, phases = training_settings(nlp), phases_of(nlp)
    per_epoch = sum(1 for _ in settings["batcher"](examples))
    if settings["max_epochs"] > 0:
        epochs = settings["max_epochs"] * min(1.0, epochs / phases.epochs)
    else:
        epochs *= min(_MAX_STRETCH, max(1.0, phases.min_steps / (per_epoch * phases.epochs)))
    steps = min(math.ceil(epochs * per_epoch), settings["max_steps"] or math.inf)
    frequency = max(per_epoch, math.ceil(steps / phases.evaluations))
    return int(steps), settings["eval_frequency"] or frequency


@dataclass
class Trainer:
    nlp: Language
    docs: Sequence[Doc]
    dev: Sequence[Doc]
    #: The pipeline whose config says how to train. It is `nlp`, unless that is being extended.
    recipe: Language
    output: Output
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
        self._fit(Phase("SESA", [ENCODER, SESA], self.phases.sesa_epochs, {"sesa_f": 1}, publishes=False))
        sesa.event_encoder = setting

    def train(self) -> None:
        if self.phases.share_encoder:
            weights = training_settings(self.recipe)["score_weights"]
            self._fit(Phase("Events", [ENCODER, *self.heads], self.phases.epochs, weights))
            return
        note_lengths(self.nlp, self.examples)
        for name in self.heads:
            self.nlp.replace_listeners(ENCODER, name, ["model.tok2vec"])
        self.nlp.remove_pipe(ENCODER)
        self.nlp.remove_pipe("rpee_cleaner")
        for name, pipe in self.nlp.pipeline:
            if isinstance(pipe, HeadPipe) and pipe.own_phase:
                title, score = pipe.own_phase
                epochs = (name == ARGUMENTS and self.phases.argument_epochs) or self.phases.epochs
                self._fit(Phase(title, [name], epochs, {score: 1}, gold_triggers=pipe.follows_triggers))

    def tune(self) -> None:
        to_device(self.nlp, self.device)
        self.observer.started("Thresholds" if self.phases.tune_thresholds else "Scores", 0)
        tuned = self.heads if self.phases.tune_thresholds else []
        with self.nlp.select_pipes(disable=self._unscored(self.heads)):
            self.nlp.meta["performance"] = tune_thresholds(self.nlp, self.dev, only=tuned)
        self.observer.tuned(self.nlp.meta["performance"])
        # `spacy train` cannot derive these, so the saved config states them.
        training = self.recipe.config["training"]
        training["max_steps"], training["eval_frequency"] = plan_steps(
            self.recipe, self.examples, self.phases.epochs
        )

    def _fit(self, phase: Phase) -> None:
        """Train the phase's learners, and leave them at their best step."""
        to_device(self.nlp, self.device)
        note_lengths(self.nlp, self.examples)
        learners = [cast(TrainablePipe, self.nlp.get_pipe(name)) for name in phase.learners]
        shims = [shim for pipe in learners for shim in shims_of(pipe.model)]
        weights = [weight for shim in shims for weight in shim.module.parameters() if weight.requires_grad]
        watches = [CollapseWatch(shim, self.examples) for shim in shims if isinstance(shim, EncoderShim)]
        steps, frequency = plan_steps(self.recipe, self.examples, phase.epochs)
        settings = training_settings(self.recipe, steps=steps)
        if isinstance(optimizer := settings["optimizer"], GroupedAdamW):
            # The same share of a short pretraining would be too few steps to protect the encoder.
            optimizer.warm_up_as_for(plan_steps(self.recipe, self.examples, self.phases.epochs)[0])
        fix_random_seed(settings["seed"])
        idle = [name for name in self.nlp.pipe_names if name not in phase.learners]
        self.observer.started(phase.name, steps)
        best_score, best_step, best_weights = -1.0, 0, []
        epochs = map(settings["batcher"], repeat(self.examples))
        # Not spaCy's loop, which evaluates at step 0 and not at the last, and cannot publish by renaming.
        for step, batch in enumerate(islice(chain.from_iterable(epochs), steps), 1):
            loss = self._step(batch, settings, exclude=[*idle, *settings["frozen_components"]])
            self.observer.stepped(loss)
            is_scored = step % frequency == 0 or step == steps
            is_checked = is_scored or step % STEPS_BETWEEN_CHECKS == 0
            if is_checked and any(watch.has_collapsed() for watch in watches):
                raise RpeeError(
                    f"The encoder collapsed by step {step} of {phase.name}: it gives every token the same "
                    "state. Train from the start at a lower rate, with "
                    f"--set training.optimizer.learn_rate={optimizer.learn_rate / 2:g}."
                )
            if not is_scored:
                continue
            with self.nlp.select_pipes(disable=self._unscored(phase.learners)):
                scores = evaluate(self.nlp, self.dev, gold_triggers=phase.gold_triggers)
            score = sum((scores.get(key) or 0) * share for key, share in phase.weights.items() if share)
            if is_best := score >= best_score:
                best_score, best_step = score, step
                best_weights = [weight.detach().to("cpu", copy=True) for weight in weights]
                if phase.publishes:
                    self.nlp.meta["performance"] = scores
                    if self.output.save_checkpoint(self.nlp):
                        self.observer.saved(self.output)
            self.observer.evaluated(step, scores, is_best)
            if 0 < settings["patience"] <= step - best_step:
                break
        for weight, best in zip(weights, best_weights, strict=True):
            weight.data.copy_(best)
        for shim in shims:
            shim.weights_changed()

    def _unscored(self, learners: Sequence[str]) -> list[str]:
        """The components to leave out while the learners are scored."""
        return [name for name in self.heads if name not in learners]

    def _step(self, batch: list[Example], settings: dict[str, Any], *, exclude: list[str]) -> float:
        losses: dict[str, float] = {}
        for part in subdivide_batch(batch, settings["accumulate_gradient"]):
            self.nlp.update(
                part,
                sgd=False,  # type: ignore[arg-type]
                losses=losses,
                exclude=exclude,
                annotates=settings["annotating_components"],
            )
        if not math.isfinite(loss := sum(losses.values())):
            raise RpeeError("The loss is no longer a number. Lower training.optimizer.learn_rate.")
        for name, pipe in self.nlp.pipeline:
            if name not in exclude:
                cast(TrainablePipe, pipe).finish_update(settings["optimizer"])
        settings["optimizer"].step_schedules()
        return loss
