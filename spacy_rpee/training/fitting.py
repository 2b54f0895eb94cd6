"""The loop of one phase of training."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, cast

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.training import Example
from spacy.training.loop import subdivide_batch
from thinc.api import fix_random_seed

from ..models.encoder_model import EncoderShim
from ..models.optimizer import GroupedAdamW
from ..models.shim import shims_of
from .checkpoints import Output
from .collapse import STEPS_BETWEEN_CHECKS, CollapseWatch, Diverged
from .config import training_settings
from .observer import Observer
from .resuming import Job
from .schedule import plan
from .snapshots import Learning, Standing

_EVENTS_TO_CHOOSE_A_STEP = 100  # with fewer, luck would pick a step that is half trained


@dataclass
class Phase:
    name: str
    learners: Sequence[str]
    weights: dict[str, float]  # of the scores that choose the best step
    epochs: float | None = None  # None is those of the main phase
    gold_triggers: bool = False
    publishes: bool = True


def _batches(batcher: Callable, examples: Sequence[Example], seed: int) -> Iterator[list[Example]]:
    """Without end. They depend on the seed alone, so a resumed run finds its place by counting."""
    state = random.Random(seed).getstate()
    while True:
        random.setstate(state)
        epoch = list(batcher(examples))
        state = random.getstate()
        yield from epoch


@dataclass
class Fitting:
    """Not spaCy's loop, which evaluates at step 0 and not at the last, and can neither resume nor rename."""

    nlp: Language
    recipe: Language
    examples: Sequence[Example]
    phase: Phase
    #: Scores the learners on dev data.
    evaluate: Callable[[], dict[str, Any]]
    n_dev_events: int
    output: Output
    job: Job
    observer: Observer

    def __post_init__(self) -> None:
        self._steps, self._frequency, _ = plan(self.recipe, self.examples, self.phase.epochs)
        self._settings = training_settings(self.recipe, steps=self._steps)
        if isinstance(optimizer := self._settings["optimizer"], GroupedAdamW):
            # The same share of a short pretraining would be too few steps to protect the encoder.
            optimizer.warm_up_as_for(plan(self.recipe, self.examples).steps)
        learners = [cast(TrainablePipe, self.nlp.get_pipe(name)) for name in self.phase.learners]
        shims = [shim for pipe in learners for shim in shims_of(pipe.model)]
        encoders = [shim for shim in shims if isinstance(shim, EncoderShim)]
        self._watches = [CollapseWatch(shim, self.examples) for shim in encoders]
        self._learning = Learning(shims, optimizer)
        fix_random_seed(self._settings["seed"])
        fresh = Standing([shim.spec["base"]["fingerprint"] for shim in encoders])
        self._standing, tensors = self.job.next_phase(fresh)
        if tensors:
            self._learning.restore(self._standing, tensors)
            for watch, spread in zip(self._watches, self._standing.widest_spreads, strict=True):
                watch.widest = spread

    def run(self) -> None:
        """Train the phase's learners, and leave them at their best step."""
        if not self._standing.is_done:
            self._train()
            self._standing.is_done = True
            self._save()
        self._learning.go_back_to_best()
        if self.phase.publishes:
            self.nlp.meta["performance"] = self._standing.best_scores

    def _train(self) -> None:
        standing, settings = self._standing, self._settings
        self.observer.started(self.phase.name, self._steps)
        if standing.step:
            self.observer.skipped(standing.step)
        batches = _batches(settings["batcher"], self.examples, settings["seed"])
        for batch in islice(batches, standing.step, self._steps):
            loss = self._step(batch)
            step = standing.step = standing.step + 1
            self.observer.stepped(loss)
            is_scored = step % self._frequency == 0 or step == self._steps
            if is_scored or step % STEPS_BETWEEN_CHECKS == 0:
                self._check_encoders()
            if is_scored:
                self._score()
                if step == self._steps or 0 < settings["patience"] <= step - standing.best_step:
                    break
            if is_scored or self.job.is_due:
                self._save()

    def _step(self, batch: list[Example]) -> float:
        settings = self._settings
        idle = [name for name in self.nlp.pipe_names if name not in self.phase.learners]
        exclude = [*idle, *settings["frozen_components"]]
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
            raise Diverged("The loss is no longer a number. Lower training.optimizer.learn_rate.")
        for name, pipe in self.nlp.pipeline:
            if name not in exclude:
                cast(TrainablePipe, pipe).finish_update(settings["optimizer"])
        settings["optimizer"].step_schedules()
        return loss

    def _check_encoders(self) -> None:
        if any(watch.has_collapsed() for watch in self._watches):
            raise Diverged(
                f"The encoder collapsed by step {self._standing.step} of {self.phase.name}: it gives every "
                "token the same state. Train from the start at a lower rate, with "
                f"--set training.optimizer.learn_rate={self._settings['optimizer'].learn_rate / 2:g}."
            )

    def _score(self) -> None:
        self.observer.evaluating()
        standing, scores = self._standing, self.evaluate()
        score = sum((scores.get(key) or 0) * share for key, share in self.phase.weights.items() if share)
        if is_best := score >= standing.best_score - self._lucky_lead():
            standing.best_step, standing.best_scores = standing.step, scores
            standing.best_score = max(score, standing.best_score)
            self._learning.keep_as_best()
            if self.phase.publishes:
                self.nlp.meta["performance"] = scores
                if self.output.save_checkpoint(self.nlp):
                    self.observer.saved(self.output)
        self.observer.evaluated(standing.step, scores, is_best)

    def _lucky_lead(self) -> float:
        """How far an earlier step may lead on dev, and still yield to one that settled at a lower rate."""
        optimizer = self._settings["optimizer"]
        if self._settings["patience"] or not (isinstance(optimizer, GroupedAdamW) and optimizer.slows_down):
            return 0
        if self.n_dev_events < _EVENTS_TO_CHOOSE_A_STEP:
            return math.inf
        return 0.5 / math.sqrt(self.n_dev_events)  # about one standard error of F1

    def _save(self) -> None:
        self._standing.widest_spreads = [watch.widest for watch in self._watches]
        place = f"step {self._standing.step:,} of {self._steps:,} in {self.phase.name}"
        self.job.save(self._standing, self._learning, place=place)
