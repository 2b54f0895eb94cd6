"""A doc's sentences: what the doc says stands, and rules decide the rest."""

from collections.abc import Iterable
from weakref import WeakKeyDictionary, WeakSet

import numpy
from numpy.typing import NDArray
from spacy.attrs import ORTH, SENT_START, SPACY
from spacy.tokens import Doc

from .line_breaks import after_line_breaks
from .sentence_rules import starts_by_rule
from .words import Words, token_offsets, words_of

_RULED: WeakKeyDictionary[Words, NDArray] = WeakKeyDictionary()
_GUESSED: WeakSet[Doc] = WeakSet()


def sentence_starts(doc: Doc) -> list[int]:
    """The first token of each sentence."""
    if not len(doc):
        return []
    flags = doc.to_array(SENT_START).astype("int64")
    if not flags[1:].all():
        by_rule = _first_tokens(doc, words_of(doc))
        flags[by_rule[flags[by_rule] == 0]] = 1
    return [0, *(numpy.flatnonzero(flags[1:] == 1) + 1).tolist()]


def set_sentence_starts(doc: Doc, starts: Iterable[int]) -> None:
    """Set every token's boundary at once; `Token.is_sent_start` scans the whole doc for each token."""
    if not len(doc):
        return
    flags = numpy.full(len(doc), -1, dtype="int64")
    flags[[0, *(start for start in starts if start < len(doc))]] = 1
    doc.from_array([SENT_START], flags.astype("uint64").reshape(-1, 1))  # type: ignore[arg-type]


def doubt_sentences(doc: Doc) -> None:
    """Say that the doc's boundaries are the guess of a component that is blind to marks and headlines."""
    _GUESSED.add(doc)


def reading_of(doc: Doc) -> tuple:
    """All that decides the doc's words and `opens_sentence`."""
    return doc.to_array([ORTH, SPACY, SENT_START]).tobytes(), doc.lang_, doc in _GUESSED


def opens_sentence(doc: Doc) -> NDArray:
    """For each of the doc's words, whether the model reads a new sentence from it."""
    words, token_starts = words_of(doc), token_offsets(doc)[0]
    opens = numpy.zeros(len(words.texts) + 1, bool)
    opens[words.starts.searchsorted(token_starts[sentence_starts(doc)])] = True
    opens = opens[:-1]
    if doc in _GUESSED and len(opens):
        opens = _corrected(opens, words, is_english=doc.lang_ == "en")
    if not words.are_tokens:  # no flag can show a boundary inside a token, as in "2017.The"
        ruled = _ruled(words)
        firsts = words.starts.searchsorted(token_starts[_holders(token_starts, words)])
        is_inside = firsts < ruled
        opens[firsts[is_inside]] = numpy.isin(firsts[is_inside], ruled)
        opens[ruled[is_inside]] = True
    opens[:1] = True
    return opens


def sentence_offsets(doc: Doc) -> list[int]:
    """Where each sentence that the model reads starts in the text, with the marks that open it."""
    return [0, *words_of(doc).openings[opens_sentence(doc)][1:].tolist()]


def _corrected(guessed: NDArray, words: Words, *, is_english: bool) -> NDArray:
    """The rules decide beside marks and after English full stops, and may add a boundary at a line's end."""
    ruled = numpy.zeros_like(guessed)
    ruled[_ruled(words)] = True
    at_line = numpy.zeros_like(guessed)
    at_line[after_line_breaks(words)] = True
    rules_next = words.mended | [is_english and text[-1] == "." for text in words.texts]
    is_ours = words.mended.copy()
    is_ours[1:] |= rules_next[:-1]
    return numpy.where(at_line, guessed | ruled, numpy.where(is_ours, ruled, guessed))


def _ruled(words: Words) -> NDArray:
    if (starts := _RULED.get(words)) is None:
        starts = _RULED[words] = numpy.array(starts_by_rule(words), "int64")
    return starts


def _first_tokens(doc: Doc, words: Words) -> NDArray:
    """Where the rules' sentences start, each with the marks that open it."""
    starts = token_offsets(doc)[0]
    return numpy.minimum(starts.searchsorted(words.openings[_ruled(words)]), _holders(starts, words))


def _holders(token_starts: NDArray, words: Words) -> NDArray:
    """The token in which the first word of each of the rules' sentences starts."""
    return token_starts.searchsorted(words.starts[_ruled(words)], side="right") - 1
