"""How far TC and AC+ would move on another sample of such documents."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy

from ..data.records import EventRecord, Record
from .event_scores import EventScorer
from .overlap import count_by_overlap, total

RESAMPLES = 1000
_KEYS = ("trig_c_f", "arg_c_plus_f", "trig_c_overlap_f", "arg_c_plus_overlap_f")

_Pairs = Iterable[tuple[Sequence[EventRecord], Record]]


def bootstrap_intervals(pairs: _Pairs) -> dict[str, list[float] | None]:
    """The middle 95% of each F1 over resamples of the documents. None if there is only one."""
    documents = defaultdict(list)
    for number, (predicted, gold) in enumerate(pairs):
        documents[("id", gold["doc_id"]) if "doc_id" in gold else number].append((predicted, gold))
    if len(documents) < 2:
        return {f"{key}_interval": None for key in _KEYS}
    # Drawing how often each distinct row comes is the same as drawing documents, in any order of the files.
    rows, repeats = numpy.unique(list(map(_counts, documents.values())), axis=0, return_counts=True)
    random = numpy.random.RandomState(0)  # its stream is the same in every version of NumPy
    draws = (random.multinomial(len(documents), repeats / len(documents)) for _ in range(RESAMPLES))
    matched, all_labels = numpy.hsplit(numpy.array([draw @ rows for draw in draws]), 2)
    bounds = numpy.percentile(matched / numpy.maximum(all_labels, 1), [2.5, 97.5], axis=0)
    return {f"{key}_interval": pair for key, pair in zip(_KEYS, bounds.T.tolist(), strict=True)}


def _counts(document: _Pairs) -> list[int]:
    """The numerator of each F1, and then the denominator of each."""
    strict = EventScorer()
    for predicted, gold in document:
        strict.add(list(predicted), gold["events"], annotated=gold.get("annotated", {}), text=gold["text"])
    by_overlap = count_by_overlap(document)
    scores = [*(strict.totals[name] for name in by_overlap), *map(total, by_overlap.values())]
    return [2 * one.tp for one in scores] + [2 * one.tp + one.fp + one.fn for one in scores]
