"""Texts as passages of sentences, and passages in groups that fill a request."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import ceil
from typing import TYPE_CHECKING, NamedTuple

from ..data.records import Record

if TYPE_CHECKING:
    from spacy.language import Language

REQUEST_SIZE = 6000  # characters
# A sentence of more than 2,000 characters is text without punctuation, and is cut at a space if it has one.
_PIECE = re.compile(r"\S(?:.{0,1998}\S)?(?!\S)|\S{2000}", re.DOTALL)
_CONTEXT_SENTENCES = 2
_LINE_COST = 20  # so that a request does not hold hundreds of very short texts


class Passage(NamedTuple):
    """A short text, or a piece of a long one. It has no place, so that a repeated text is asked once."""

    sentences: tuple[str, ...]
    n_context: int = 0  # the first so many belong to the piece before, and are only there to be read


Group = tuple[Passage, ...]


class Placed(NamedTuple):
    passage: Passage
    starts: list[int]  # of its sentences in the text


def sentence_spans(nlp: Language, record: Record) -> list[tuple[int, int]]:
    """The record's own sentences, or those that training will find."""
    from ..doc.conversion import doc_of
    from ..doc.text.sentences import sentence_offsets

    text = record["text"]
    edges = [*sentence_offsets(doc_of(nlp, record)), len(text)]
    return [piece.span() for start, end in pairwise(edges) for piece in _PIECE.finditer(text, start, end)]


def passages_of(text: str, spans: Sequence[tuple[int, int]], size: int) -> list[Placed]:
    """The whole text if it fits in `size`, and otherwise pieces of about equal length."""
    costs = [end - start + _LINE_COST for start, end in spans]
    even = sum(costs) / max(1, ceil(sum(costs) / size))
    placed = []
    for run in _runs(costs, size, enough=even):
        shown = spans[max(0, run.start - _CONTEXT_SENTENCES) : run.stop]
        passage = Passage(tuple(text[start:end] for start, end in shown), len(shown) - len(run))
        placed.append(Placed(passage, [start for start, _ in shown]))
    return placed


def grouped(passages: Iterable[Passage], size: int) -> list[Group]:
    distinct = tuple(dict.fromkeys(passages))
    costs = [sum(len(sentence) + _LINE_COST for sentence in passage.sentences) for passage in distinct]
    return [distinct[run.start : run.stop] for run in _runs(costs, size, enough=size)]


def _runs(costs: Sequence[int], size: int, *, enough: float) -> Iterator[range]:
    start = total = 0
    for index, cost in enumerate(costs):
        if total and (total + cost > size or total >= enough):
            yield range(start, index)
            start, total = index, 0
        total += cost
    if total:
        yield range(start, len(costs))


def numbered(group: Group) -> Iterator[tuple[Passage, int]]:
    """Each passage with the number of its first sentence. Numbers run through a request from 1."""
    first = 1
    for passage in group:
        yield passage, first
        first += len(passage.sentences)
