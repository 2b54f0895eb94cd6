"""The words that a model reads: a doc's own tokens, cut and joined anew where its text holds marks."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from threading import Lock
from weakref import WeakKeyDictionary

import numpy
from numpy.typing import NDArray
from spacy.attrs import IDX, LENGTH, ORTH, SPACY
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..blank import blank_pipeline
from .marks import PlainText, plain_text

_RUNS = re.compile(r"\s+|\S+")
_CHUNK = re.compile(r"\S+")
# Full stops that tokenizers leave inside a token, as in "$230m." and "2017.The".
_STUCK_STOP = re.compile(
    r"[.!?](?:(?<=\d[a-zA-Z]\.)(?![\w.])|(?<=[\w)\"”’%].)[\"”’)]?"
    r"(?=[A-Z][a-z]++(?![/@]|\.[a-z])|[AI] [a-z]))"
)
_TOKENIZING = Lock()


@dataclass(eq=False)
class Words:
    #: The doc's text, which the offsets count.
    source: str
    texts: list[str]
    starts: NDArray
    ends: NDArray
    #: The white space that a reader sees before each word.
    gaps: list[str]
    #: Where each word starts, with the marks that open just before it.
    openings: NDArray
    #: Whether each word is mended, or has a mark beside it.
    mended: NDArray
    #: Whether they are simply the tokens that they were read from, less the white space.
    are_tokens: bool


_READ: WeakKeyDictionary[Doc, tuple[bytes, Words]] = WeakKeyDictionary()


def words_of(doc: Doc) -> Words:
    """They are worked out once, and again if the doc's tokens change."""
    tokens, known = _tokens_of(doc), _READ.get(doc)
    if known is None or known[0] != tokens:
        known = _READ[doc] = tokens, _read_words(doc, doc.text)
    return known[1]


def cut_at_words(doc: Doc, text: str) -> Doc:
    """That doc of the text, or a new one if its tokens do not end where its words do."""
    words = _read_words(doc, text)
    if not words.are_tokens:
        # An empty span cuts the marks that close one word from those that open the next.
        edges = numpy.stack([words.openings, words.openings, words.starts, words.ends], axis=1)
        doc = doc_with_tokens(doc.vocab, text, edges.reshape(-1, 2).tolist())
    _READ[doc] = _tokens_of(doc), words
    return doc


def _tokens_of(doc: Doc) -> bytes:
    return doc.to_array([ORTH, SPACY]).tobytes()


def text_of(doc: Doc) -> str:
    """`doc.text`, which spaCy joins anew from the tokens each time."""
    return words_of(doc).source if doc in _READ else doc.text


def token_offsets(doc: Doc) -> tuple[NDArray, NDArray]:
    starts, lengths = doc.to_array([IDX, LENGTH]).reshape(-1, 2).astype("int64").T
    return starts, starts + lengths


def doc_with_tokens(vocab: Vocab, text: str, tokens: Iterable[Sequence[int]]) -> Doc:
    words: list[str] = []
    spaces: list[bool] = []
    position = 0
    for start, end in [*tokens, [len(text), len(text)]]:
        # Text between the tokens stays in the doc, so that offsets hold.
        for run in _RUNS.findall(text, position, start) if position < start else ():
            if run[0] == " " and words and not spaces[-1]:
                spaces[-1], run = True, run[1:]
            if run:
                words.append(run)
                spaces.append(False)
        if word := text[max(start, position) : end]:
            words.append(word)
            spaces.append(False)
        position = end
    return Doc(vocab, words=words, spaces=spaces)


def _read_words(doc: Doc, text: str) -> Words:
    plain = plain_text(text)
    if not plain.text.strip():  # labels on a text of nothing but marks still need words to stand on
        plain = PlainText.unchanged(text)
    is_cut = numpy.zeros(len(plain.text) + 1, bool)
    is_cut[plain.starts.searchsorted(numpy.concatenate(token_offsets(doc)))] = True
    mended = numpy.zeros_like(is_cut)
    if has_marks := plain.mended.any():
        spans = numpy.array([chunk.span() for chunk in _CHUNK.finditer(plain.text)]).reshape(-1, 2)
        changes = numpy.flatnonzero(plain.mended)
        chunks = spans[changes.searchsorted(spans[:, 0]) < changes.searchsorted(spans[:, 1] + 1)].tolist()
        for start, end in chunks:
            is_cut[start:end], mended[start:end] = False, True
        is_cut[_fresh_cuts(plain.text, chunks, doc.lang_)] = True
    stuck = [stop for stop in _STUCK_STOP.finditer(plain.text) if not is_cut[list(stop.span())].all()]
    for stop in stuck:
        is_cut[stop.start() : stop.end() + 1] = True
    is_cut[0] = is_cut[-1] = True
    firsts, stops = _between(plain.text, numpy.flatnonzero(is_cut))
    return Words(
        source=text,
        texts=_slices(plain.text, firsts.tolist(), stops.tolist()),
        starts=plain.starts[firsts],
        ends=plain.ends[stops - 1],
        gaps=_slices(plain.text, [0, *stops.tolist()], firsts.tolist()),
        openings=numpy.where(firsts > 0, plain.ends[firsts - 1], 0),
        mended=mended[firsts],
        are_tokens=not stuck and not has_marks,
    )


def _between(text: str, cuts: NDArray) -> tuple[NDArray, NDArray]:
    """The starts and ends of what lies between the cuts, less the white space around it."""
    characters = numpy.frombuffer(text.encode("utf-32-le"), "<U1")
    printed = numpy.flatnonzero(~numpy.char.isspace(characters))
    edges = printed.searchsorted(cuts)
    is_word = edges[:-1] < edges[1:]
    return printed[edges[:-1][is_word]], printed[edges[1:][is_word] - 1] + 1


def _slices(text: str, starts: list[int], ends: list[int]) -> list[str]:
    return [text[start:end] for start, end in zip(starts, ends, strict=False)]


def _fresh_cuts(text: str, chunks: list[tuple[int, int]], lang: str) -> NDArray:
    """The edges of the tokens that the language's own rules find in those parts of the text."""
    if not chunks:
        return numpy.zeros(0, "int64")
    joined = " ".join(text[start:end] for start, end in chunks)
    origins = numpy.concatenate([numpy.arange(start, end + 1) for start, end in chunks])
    nlp = blank_pipeline(lang, scratch=True)
    with _TOKENIZING, nlp.memory_zone():  # or its vocabulary would grow for ever
        return origins[numpy.concatenate(token_offsets(nlp.tokenizer(joined)))]
