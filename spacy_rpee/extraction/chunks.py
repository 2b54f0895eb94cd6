"""Dividing a stream into parts that fit in memory."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from spacy.language import Language


T = TypeVar("T")

# Common words are worth keeping, since spaCy takes time to learn a word again.
WORDS_REMEMBERED = 50_000


def batched(
    items: Iterable[T], size_of: Callable[[T], int], max_items: int, max_size: int
) -> Iterator[list[T]]:
    """An item that is larger than `max_size` goes alone."""
    batch: list[T] = []
    total = 0
    for item in items:
        size = size_of(item)
        if batch and total + size > max_size:
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += size
        if len(batch) == max_items:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def forgetting_rare_words(nlp: Language) -> AbstractContextManager[object]:
    """Around one batch, or the vocabulary grows with the input. No doc made inside may be used after it."""
    return nlp.memory_zone() if len(nlp.vocab) > WORDS_REMEMBERED else nullcontext()
