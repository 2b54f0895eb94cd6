"""From probabilities to spans. Token positions are inclusive at both ends."""

from typing import NamedTuple

import numpy
from numpy.typing import NDArray


class Found(NamedTuple):
    label: int
    first: int
    last: int
    score: float


def _runs(over: NDArray, groups: NDArray) -> tuple[NDArray, NDArray, NDArray]:
    """The label, first row and last row of each run of True in (rows, labels). No run leaves its group."""
    labels, rows = numpy.nonzero(over.T)
    goes_on = (numpy.diff(labels) == 0) & (numpy.diff(rows) == 1) & (numpy.diff(groups[rows]) == 0)
    opens, closes = numpy.ones(len(rows), bool), numpy.ones(len(rows), bool)
    opens[1:] = closes[:-1] = ~goes_on
    return labels[opens], rows[opens], rows[closes]


def decode_triggers(probabilities: NDArray, thresholds: NDArray, *, sentence_of: NDArray) -> list[Found]:
    """Consecutive tokens at or over a type's threshold are one trigger, scored by their mean.

    probabilities is (tokens, types), thresholds (types,) and sentence_of (tokens,).
    """
    return [
        Found(int(label), int(first), int(last), float(probabilities[first : last + 1, label].mean()))
        for label, first, last in zip(*_runs(probabilities >= thresholds, sentence_of), strict=True)
    ]


def _peaks(probabilities: NDArray, thresholds: NDArray, groups: NDArray) -> list[tuple[int, int]]:
    return [
        (int(label), int(first + probabilities[first : last + 1, label].argmax()))
        for label, first, last in zip(*_runs(probabilities >= thresholds, groups), strict=True)
    ]


def decode_nearest(
    probabilities: NDArray, thresholds: NDArray, *, event_of: NDArray, max_length: int | None = None
) -> list[Found]:
    """Each run of tokens gives one head or tail at its peak; a head takes the nearest tail at or after it.

    probabilities is (rows, roles, 2), thresholds (roles,) and event_of (rows,). A span's score is the
    lower of its head's and its tail's.
    """
    heads, tails = (_peaks(probabilities[..., side], thresholds, event_of) for side in (0, 1))
    found, position = [], 0
    for role, head in heads:
        while position < len(tails) and tails[position] < (role, head):
            position += 1
        if position == len(tails):
            break
        tail_role, tail = tails[position]
        if tail_role == role and event_of[tail] == event_of[head] and tail - head < (max_length or numpy.inf):
            score = min(probabilities[head, role, 0], probabilities[tail, role, 1])
            found.append(Found(role, head, tail, float(score)))
    return found


def decode_pairs(
    probabilities: NDArray, thresholds: NDArray, *, event_of: NDArray, max_length: int | None = None
) -> list[Found]:
    """Score a head and a tail together by their geometric mean, and take the best spans that do not overlap.

    The shapes are those of `decode_nearest`.
    """
    if not len(event_of):
        return []
    bounds = numpy.flatnonzero(numpy.diff(event_of, prepend=-1, append=-1))
    at_best = numpy.sqrt(numpy.maximum.reduceat(probabilities, bounds[:-1]).prod(axis=-1))
    found = []
    for event, role in numpy.argwhere(at_best >= thresholds).tolist():
        start = int(bounds[event])
        heads, tails = probabilities[start : bounds[event + 1], role].T
        scores = _span_scores(heads, tails, thresholds[role], max_length or len(heads))
        while scores.any():
            first, last = divmod(int(scores.argmax()), len(heads))
            found.append(Found(role, start + first, start + last, float(scores[first, last])))
            scores[: last + 1, first:] = 0
    return found


def _span_scores(heads: NDArray, tails: NDArray, threshold: float, max_length: int) -> NDArray:
    """Scores (first, last), with 0 for what cannot be a span."""
    scores = numpy.sqrt(numpy.outer(heads, tails))
    over = scores >= threshold
    positions = numpy.arange(len(heads))
    # Where a tail is followed by a head, one filler ends and another begins. No span runs across that.
    seam = numpy.tril(over, -1)
    next_head = numpy.where(seam.any(axis=0), seam.argmax(axis=0), len(heads))
    limit = numpy.minimum(numpy.minimum.accumulate(next_head[::-1])[::-1], positions + max_length)
    return scores * (numpy.triu(over) & (positions < limit[:, None]))


ARGUMENT_DECODERS = {"pairs": decode_pairs, "nearest": decode_nearest}
