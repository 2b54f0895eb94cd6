"""Whether scores mean what they say: of the events or arguments scored 0.8, 80% should be right."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy

from ..data.coverage import Coverage
from ..data.records import EventRecord, Record
from .matching import Item, argument_item, match, trigger_item
from .overlap import judged_events

BINS = 10
_STEP = 1e-4  # scores have four decimals
_MIN_EACH = 20  # right answers, and wrong ones; fewer say nothing of how they differ


class Outcome(NamedTuple):
    labels: tuple[str, ...]  # the type, and an argument's role
    score: float
    is_right: bool


class Calibration(NamedTuple):
    """Platt's scaling: a rising line from a raw score's logit to that of the score which is reported."""

    slope: float = 1.0
    shift: float = 0.0

    def reported(self, raw: float) -> float:
        return raw if self == Calibration() else round(_sigmoid(self.slope * _logit(raw) + self.shift), 4)

    def raw_for(self, least: float) -> float:
        """The raw score from which on the reported one is at least this."""
        if self == Calibration():
            return least
        if least > self.reported(1):
            return math.inf
        raw = _sigmoid((_logit(least) - self.shift) / self.slope)
        return round(max(1, math.ceil(raw / _STEP)) * _STEP, 4)

    @classmethod
    def fitted(cls, outcomes: Sequence[Outcome]) -> "Calibration":
        right = numpy.array([one.is_right for one in outcomes], bool)
        n_right, n_wrong = right.sum(), (~right).sum()
        if min(n_right, n_wrong) < _MIN_EACH:
            return cls()
        # Platt's softened targets keep the line finite if the scores part right from wrong entirely.
        targets = numpy.where(right, (n_right + 1) / (n_right + 2), 1 / (n_wrong + 2))
        inputs, line = numpy.array([[_logit(one.score), 1] for one in outcomes]), numpy.zeros(2)
        for _ in range(25):  # Newton's method
            chances = (1 + numpy.tanh(inputs @ line / 2)) / 2
            curvature = inputs.T * (chances * (1 - chances)) @ inputs
            line -= numpy.linalg.pinv(curvature) @ inputs.T @ (chances - targets)
        slope, shift = line.round(4).tolist()
        return cls(slope, shift) if slope > 0 else cls()


def _logit(score: float) -> float:
    score = min(max(score, _STEP / 2), 1 - _STEP / 2)
    return math.log(score / (1 - score))


def _sigmoid(logit: float) -> float:
    return (1 + math.tanh(logit / 2)) / 2


def trigger_outcomes(pairs: Iterable[tuple[Sequence[EventRecord], Record]]) -> Iterator[Outcome]:
    """Of predicted events, each with its gold record. Spans match if they overlap."""
    for predicted, gold in pairs:
        scored = {trigger_item(one): one["score"] for one in judged_events(predicted, gold) if "score" in one}
        yield from _outcomes(scored, map(trigger_item, gold["events"]))


def argument_outcomes(pairs: Iterable[tuple[Sequence[EventRecord], Record]]) -> Iterator[Outcome]:
    """An argument is right only if its event is."""
    for predicted, gold in pairs:
        coverage = Coverage(gold.get("annotated", {}), gold["text"])
        scored = {
            argument_item(event, one): one["score"]
            for event in judged_events(predicted, gold)
            for one in event["arguments"]
            if "score" in one and coverage.has_role(one["role"])
        }
        wanted = (argument_item(event, one) for event in gold["events"] for one in event["arguments"])
        yield from _outcomes(scored, wanted)


def _outcomes(scored: dict[Item, float], wanted: Iterable[Item]) -> Iterator[Outcome]:
    partners = match(found := sorted(scored), sorted(set(wanted)))
    return (Outcome(item[0], scored[item], index in partners) for index, item in enumerate(found))


def calibration_error(outcomes: Iterable[Outcome]) -> float | None:
    """The gap between the mean score and the share that is right, averaged over bins by their size."""
    gaps, count = [0.0] * BINS, 0
    for one in outcomes:
        gaps[min(max(int(one.score * BINS), 0), BINS - 1)] += one.score - one.is_right
        count += 1
    return sum(map(abs, gaps)) / count if count else None


def calibration_scores(pairs: Sequence[tuple[Sequence[EventRecord], Record]]) -> dict[str, float | None]:
    return {
        "trig_calibration_error": calibration_error(trigger_outcomes(pairs)),
        "arg_calibration_error": calibration_error(argument_outcomes(pairs)),
    }
