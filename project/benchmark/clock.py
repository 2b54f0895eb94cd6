"""What every measurement reads. Each imports only what it needs, since imports take time and memory."""

import sys
from collections.abc import Callable, Iterable, Mapping
from time import perf_counter
from typing import Any, TypeVar

T = TypeVar("T")
Figures = dict[str, Any]


def n_words(records: Iterable[Mapping[str, Any]]) -> int:
    return sum(len(record["text"].split()) for record in records)


def timed(action: Callable[[], T]) -> tuple[float, T]:
    start = perf_counter()
    result = action()
    return perf_counter() - start, result


def peak_megabytes() -> float:
    import resource  # Windows lacks it

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
