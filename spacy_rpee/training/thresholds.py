"""Choosing thresholds on dev data, and calibrating the scores."""

import math
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from typing import Any

import numpy
from numpy.typing import NDArray
from spacy.language import Language
from spacy.scorer import PRFScore
from spacy.tokens import Doc
from spacy.training import Example

from ..doc.conversion import example_of
from ..pipeline.base.head_pipe import DEFAULT_THRESHOLD, HeadPipe, docs_of
from ..scoring.calibration import Calibration
from ..scoring.incident_scores import record_pairs
from .evaluation import examples_of, give_triggers, score_examples

GRID = (0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
# A handful of dev events cannot justify an extreme threshold, or one of a label's own.
_MIN_GOLD = 50
_CAUTIOUS_RANGE = (0.2, 0.6)
_MIN_OWN_GAIN = 0.004
_FURTHER_ODDS = 4
_LUCK = 0.2  # divided by the root of the number of gold labels, how far F1 wavers between thresholds

Counts = Mapping[str, PRFScore]


def tune_thresholds(
    nlp: Language, references: Sequence[Doc], *, only: Collection[str] | None = None
) -> dict[str, Any]:
    """Tune each head in pipeline order, on the output of those before it. Returns the scores after that."""
    examples = examples_of(references)
    for name, pipe in nlp.pipeline:
        if isinstance(pipe, HeadPipe) and (only is None or name in only):
            # The later heads are also asked about given triggers, where a threshold that makes up for false
            # triggers would lose recall.
            given = _with_gold_triggers(examples) if pipe.follows_triggers else []
            _tune(pipe, examples, given)
        else:
            others = [other for other in nlp.pipe_names if other != name]
            for eg, doc in zip(examples, nlp.pipe(docs_of(examples), disable=others), strict=True):
                eg.predicted = doc
    return score_examples(nlp, examples)


def _with_gold_triggers(examples: Sequence[Example]) -> list[Example]:
    copies = [example_of(eg.reference) for eg in examples]
    for one, eg in zip(copies, examples, strict=True):
        one.predicted.user_data.update(eg.predicted.user_data)  # the encoder's states
        give_triggers(one)
    return copies


def _tune(pipe: HeadPipe, end_to_end: Sequence[Example], given: Sequence[Example]) -> None:
    examples, passes = [*end_to_end, *given], 2 if given else 1
    pipe.cfg.pop("calibration", None)
    scores = pipe.predict(docs_of(examples))
    counts = _counts_by_threshold(pipe, examples, scores, further_odds=1)
    if pipe.ranks_spans:
        # Where a sentence has one trigger of a type, or a role one filler, the second best is mostly false.
        stricter = _counts_by_threshold(pipe, examples, scores, further_odds=_FURTHER_ODDS)
        plain, strict = (_shared(one, passes)[1] for one in (counts, stricter))
        pays = _is_clearly_better(strict, plain, passes)
        counts, pipe.cfg["further_odds"] = (stricter, _FURTHER_ODDS) if pays else (counts, 1)
    pipe.cfg["tuned_thresholds"] = choose_thresholds(counts, pipe.decided_labels, passes=passes)
    pipe.set_annotations(docs_of(examples), scores)
    pairs = [(predicted.get("events", []), gold) for predicted, gold in record_pairs(end_to_end)]
    if (calibration := Calibration.fitted(pipe.outcomes(pairs))) != Calibration():
        pipe.cfg["calibration"] = list(calibration)
        pipe.set_annotations(docs_of(examples), scores)


def _is_clearly_better(one: PRFScore, other: PRFScore, passes: int) -> bool:
    """By a few matches, and not by a lucky one."""
    return one.fscore >= other.fscore + max(_MIN_OWN_GAIN, 3 * passes / max(1, other.tp + other.fn))


def _counts_by_threshold(
    pipe: HeadPipe, examples: Sequence[Example], scores: NDArray, *, further_odds: float
) -> list[Counts]:
    trial, counts = copy(pipe), []
    trial.threshold = None
    for threshold in GRID:
        tuned = dict.fromkeys(pipe.decided_labels, threshold)
        trial.cfg = {**pipe.cfg, "tuned_thresholds": tuned, "further_odds": further_odds}
        trial.set_annotations(docs_of(examples), scores)
        counts.append(trial.count(examples))
    return counts


def _shared(counts: Sequence[Counts], passes: int) -> tuple[int, PRFScore]:
    """The place in the grid of the best threshold for all labels, and the matches there."""
    totals = [sum(table.values(), PRFScore()) for table in counts]
    best = _middle_of_plateau(totals, (totals[0].tp + totals[0].fn) / passes)
    return best, totals[best]


def choose_thresholds(
    counts: Sequence[Counts], labels: Sequence[str], *, passes: int = 1
) -> dict[str, float]:
    """One threshold for all, and another for a label only if that clearly raises the overall F1.

    `counts` has each label's matches at each threshold of the grid, over that many passes of the dev data.
    """
    shared, total = _shared(counts, passes)
    chosen = dict.fromkeys(labels, GRID[shared])
    for label in labels:
        own = [table.get(label, PRFScore()) for table in counts]
        if own[0].tp + own[0].fn >= passes * _MIN_GOLD:
            rest = sum((score for other, score in counts[shared].items() if other != label), PRFScore())
            options = [rest + score for score in own]
            best = _middle_of_plateau(options, math.inf)
            if _is_clearly_better(options[best], total, passes):
                chosen[label] = GRID[best]
    return chosen


def _middle_of_plateau(scores: Sequence[PRFScore], n_gold: float) -> int:
    """The plateau is the thresholds around the best whose F1 differs from it by no more than luck."""
    smooth = numpy.convolve(numpy.pad([one.fscore for one in scores], 1, mode="edge"), [1, 2, 1], "valid") / 4
    is_level = smooth >= smooth.max() - max(_LUCK / math.sqrt(max(n_gold, 1)), 1e-9)
    first = last = int(smooth.argmax())
    while first > 0 and is_level[first - 1]:
        first -= 1
    while last + 1 < len(GRID) and is_level[last + 1]:
        last += 1
    middle = (GRID[first] + GRID[last]) / 2
    if n_gold < _MIN_GOLD:
        middle = numpy.clip(middle, *_CAUTIOUS_RANGE)
    distances = [(round(abs(one - middle), 9), abs(one - DEFAULT_THRESHOLD)) for one in GRID]
    return distances.index(min(distances))
