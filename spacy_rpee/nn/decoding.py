"""From probabilities to spans. Token positions are inclusive at both ends."""

from typing import NamedTuple

import numpy
from numpy.typing import NDArray

_SURE = 0.5  # two spans of this score are never taken for the ends of one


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


def decode_triggers(
    probabilities: NDArray, thresholds: NDArray, *, sentence_of: NDArray, further_odds: float = 1
) -> list[Found]:
    """Consecutive tokens at or over a type's threshold are one trigger, scored by their mean.

    probabilities is (tokens, types), thresholds (types,) and sentence_of (tokens,). A trigger starts and
    ends at a strong token: its sentence's best for the type, or one with `further_odds` times the
    threshold's odds.
    """
    strong = over = probabilities >= thresholds
    if further_odds != 1 and over.any():
        _, first_rows, sentence = numpy.unique(sentence_of, return_index=True, return_inverse=True)
        is_best = probabilities == numpy.maximum.reduceat(probabilities, first_rows)[sentence]
        lowered = probabilities / (probabilities + further_odds * (1 - probabilities))
        strong = is_best | (lowered >= thresholds)
    found = []
    for label, start, stop in zip(*_runs(over, sentence_of), strict=True):
        if rows := (start + numpy.flatnonzero(strong[start : stop + 1, label])).tolist():
            first, last = rows[0], rows[-1]
            found.append(Found(int(label), first, last, float(probabilities[first : last + 1, label].mean())))
    return found


def _peaks(probabilities: NDArray, thresholds: NDArray, groups: NDArray) -> list[tuple[int, int]]:
    return [
        (int(label), int(first + probabilities[first : last + 1, label].argmax()))
        for label, first, last in zip(*_runs(probabilities >= thresholds, groups), strict=True)
    ]


def decode_nearest(
    probabilities: NDArray,
    thresholds: NDArray,
    *,
    event_of: NDArray,
    max_length: int | None = None,
    spans: NDArray | None = None,
) -> list[Found]:
    """Each run of tokens gives one head or tail at its peak; a head takes the nearest tail at or after it.

    probabilities is (rows, roles, 2), thresholds (roles,) and event_of (rows,). A span's score is the
    lower of its head's and its tail's, so `spans` goes unused.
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
    probabilities: NDArray,
    thresholds: NDArray,
    *,
    event_of: NDArray,
    max_length: int | None = None,
    spans: NDArray | None = None,
) -> list[Found]:
    """Take the best spans that do not overlap, by the geometric mean of head, tail and the span itself.

    The shapes are those of `decode_nearest`. `spans` (rows, lengths) has the probability of each span that
    starts at a row, and its last column stands for all longer ones. Without it, head and tail alone count.
    """
    if not len(event_of):
        return []
    bounds = numpy.flatnonzero(numpy.diff(event_of, prepend=-1, append=-1))
    mean = numpy.sqrt if spans is None else numpy.cbrt
    at_best = mean(numpy.maximum.reduceat(probabilities, bounds[:-1]).prod(axis=-1))
    found = []
    for event, role in numpy.argwhere(at_best >= thresholds).tolist():
        start, stop = bounds[event : event + 2].tolist()
        heads, tails = probabilities[start:stop, role].T
        limits = thresholds[role], max_length or len(heads)
        if spans is None:
            scores = _scores_of_ends(heads, tails, *limits)
        else:
            scores = _scores_with_spans(heads, tails, spans[start:stop], *limits)
        while scores.any():
            first, last = divmod(int(scores.argmax()), len(heads))
            found.append(Found(role, start + first, start + last, float(scores[first, last])))
            scores[: last + 1, first:] = 0
    return found


def _scores_with_spans(
    heads: NDArray, tails: NDArray, spans: NDArray, threshold: float, max_length: int
) -> NDArray:
    """Scores (first, last), with 0 for what cannot be a span."""
    positions = numpy.arange(len(heads))
    further = positions - positions[:, None]
    own = spans[positions[:, None], further.clip(0, spans.shape[1] - 1)]
    scores = numpy.cbrt(numpy.outer(heads, tails) * own)
    scores *= (scores >= threshold) & (further >= 0) & (further < max_length)
    # A span's own score is blind to the role, and cannot tell one filler from a list of several.
    sure = scores >= _SURE
    first_end = numpy.where(sure.any(axis=1), sure.argmax(axis=1), len(heads))
    last_start = numpy.where(sure.any(axis=0), len(heads) - 1 - sure[::-1].argmax(axis=0), -1)
    return scores * (first_end[:, None] >= last_start)


def _scores_of_ends(heads: NDArray, tails: NDArray, threshold: float, max_length: int) -> NDArray:
    scores = numpy.sqrt(numpy.outer(heads, tails))
    over = scores >= threshold
    positions = numpy.arange(len(heads))
    # Where a tail is followed by a head, one filler ends and another begins. No span runs across that.
    seam = numpy.tril(over, -1)
    next_head = numpy.where(seam.any(axis=0), seam.argmax(axis=0), len(heads))
    limit = numpy.minimum(numpy.minimum.accumulate(next_head[::-1])[::-1], positions + max_length)
    return scores * (numpy.triu(over) & (positions < limit[:, None]))


ARGUMENT_DECODERS = {"pairs": decode_pairs, "nearest": decode_nearest}
