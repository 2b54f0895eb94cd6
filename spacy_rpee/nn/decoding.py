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


def decode_arguments(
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
