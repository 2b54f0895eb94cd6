"""From probabilities to spans. Token positions are inclusive at both ends."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

_SURE = 0.5  # two spans of this score are never taken for the ends of one
_ROUNDING = 0.999  # a bound must not shut out a span that just reaches its threshold

#: The first or the last tokens that are likely enough, in order, each with its probability.
_Ends = list[tuple[int, float]]
#: A span's first and last token, and the product of its probabilities.
_Candidate = tuple[int, int, float]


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


def decode_whole_triggers(
    probabilities: NDArray,
    thresholds: NDArray,
    *,
    spans: NDArray,
    sentence_of: NDArray,
    further_odds: float = 1,
) -> list[Found]:
    """Take each type's best spans that do not overlap, by the geometric mean of the span and its tokens.

    The shapes are those of `decode_triggers`, and `spans` is as for `decode_pairs`. All but a sentence's
    best trigger of a type need `further_odds` times the threshold's odds.
    """
    least = thresholds.astype("float64") ** 2
    firsts, further = numpy.nonzero(spans > min(least.min(), 1) * _ROUNDING)
    stops = numpy.minimum(firsts + further + 1, len(spans))
    # No type does better on a span than each token's best one, and that leaves only a few to try.
    sums = numpy.r_[0, (probabilities / least.astype("float32")).max(axis=1).cumsum(dtype="float64")]
    may_do = spans[firsts, further] * (sums[stops] - sums[firsts]) > (further + 1) * _ROUNDING
    candidates = []
    for first, stop in zip(firsts[may_do].tolist(), stops[may_do].tolist(), strict=True):
        products = probabilities[first:stop].mean(axis=0) * spans.item(first, stop - first - 1)
        for label in numpy.flatnonzero(products >= least).tolist():
            last = stop - 1
            while (
                last - first + 1 >= spans.shape[1]
                and last + 1 < len(spans)
                and sentence_of[last + 1] == sentence_of[first]
                and probabilities[last + 1, label] >= thresholds[label]
            ):
                last += 1
            candidates.append(Found(label, first, last, products.item(label) ** 0.5))
    found: list[Found] = []
    taken: dict[tuple[int, int], set[int]] = defaultdict(set)
    for one in sorted(candidates, key=lambda one: -one.score):
        rows, others = range(one.first, one.last + 1), taken[one.label, sentence_of.item(one.first)]
        lowered = one.score / (one.score + further_odds * (1 - one.score))
        if not others or (others.isdisjoint(rows) and lowered >= thresholds[one.label]):
            others.update(rows)
            found.append(one)
    return sorted(found)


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
    n_factors = 2 if spans is None else 3
    least_products = thresholds.astype("float64") ** n_factors
    best = numpy.maximum.reduceat(probabilities, bounds[:-1])
    found = []
    for event, role in numpy.argwhere(best[..., 0] * best[..., 1] >= least_products).tolist():
        start, stop = bounds[event : event + 2].tolist()
        least, longest = least_products.item(role), max_length or stop - start
        # No factor is less than the product, which leaves a token or two for each end.
        heads, tails = (
            [(row, chance) for row, chance in enumerate(side, start) if chance >= least]
            for side in probabilities[start:stop, role].T.tolist()
        )
        if spans is None:
            candidates = list(_by_ends(heads, tails, least, longest))
        else:
            candidates = _by_ends_and_spans(heads, tails, spans, least, longest)
        taken: set[int] = set()
        for first, last, product in sorted(candidates, key=lambda candidate: -candidate[2]):
            if taken.isdisjoint(rows := range(first, last + 1)):
                taken.update(rows)
                found.append(Found(role, first, last, product ** (1 / n_factors)))
    return found


def _by_ends_and_spans(
    heads: _Ends, tails: _Ends, spans: NDArray, least: float, max_length: int
) -> list[_Candidate]:
    all_longer = spans.shape[1] - 1
    candidates = [
        (first, last, product)
        for first, head in heads
        for last, tail in tails
        if 0 <= last - first < max_length
        and (product := head * tail * spans.item(first, min(last - first, all_longer))) >= least
    ]
    # A span's own score is blind to the role, and cannot tell one filler from a list of several.
    sure = [(first, last) for first, last, product in candidates if product >= _SURE**3]
    first_end, last_start = dict(reversed(sure)), {last: first for first, last in sure}
    return [one for one in candidates if first_end.get(one[0], numpy.inf) >= last_start.get(one[1], -1)]


def _by_ends(heads: _Ends, tails: _Ends, least: float, max_length: int) -> Iterator[_Candidate]:
    # Where a tail is followed by a head, one filler ends and another begins. No span runs across that.
    next_heads = {
        last: next((first for first, head in heads if first > last and head * tail >= least), numpy.inf)
        for last, tail in tails
    }
    for first, head in heads:
        limit = min([first + max_length, *(row for last, row in next_heads.items() if last >= first)])
        for last, tail in tails:
            if first <= last < limit and head * tail >= least:
                yield first, last, head * tail


ARGUMENT_DECODERS = {"pairs": decode_pairs, "nearest": decode_nearest}
