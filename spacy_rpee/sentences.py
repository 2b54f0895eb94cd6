"""Sentence boundaries by rule, for docs that bring none."""

import re
from collections.abc import Iterable

import numpy
from spacy.attrs import SENT_START
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, Token

_STOPS = "".join(Sentencizer.default_punct_chars)
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r[^\S\r]*\r|[\f\u2029]")
# Tokenizers often cut the full stop off these.
_ABBREVIATION = re.compile(
    "Adm|Brig|Capt|Cmdr|Col|Cpl|Det|Dr|Gen|Gov|Insp|Lt|Maj|Mr|Mrs|Ms|Mt|Pfc|Prof|Pvt|Rep|Rev|Sen|Sgt|Spc|St|"
    "Supt|Jan|Feb|Aug|Sept|Oct|Nov|Dec|vs"
)


def sentence_starts(doc: Doc) -> list[int]:
    """The first token of each sentence: the doc's own if it has any, or else by rule."""
    if not len(doc):
        return []
    if doc.has_annotation("SENT_START"):
        return [0, *(numpy.flatnonzero(doc.to_array(SENT_START)[1:] == 1) + 1).tolist()]
    starts = [0]
    stop: Token | None = None
    previous: Token | None = None
    for token in doc:
        if token.is_space:
            continue
        if previous is not None:
            gap = doc[previous.i + 1 : token.i].text if token.i > previous.i + 1 else ""
            spaced = bool(gap or previous.whitespace_)
            closes = token.is_punct and (not spaced or token.text in "”’)]") and not _opens(token)
            if _BLANK_LINE.search(gap):
                starts.append(token.i)
                stop = None
            elif stop is not None and not closes:
                # '"Why?" she asked' goes on; text typed all in lower case still breaks at full stops.
                if not (token.text[0].islower() and previous.text != ".") and previous.text not in ",;":
                    starts.append(token.i)
                stop = None
        if _is_stop(token, previous):
            stop = token
        previous = token
    return starts


def _opens(token: Token) -> bool:
    return token.is_left_punct and token.text not in "\"'" or token.text in "《「『（【"


def _is_stop(token: Token, previous: Token | None) -> bool:
    if token.text.strip(_STOPS):
        return False
    if token.text != "." or previous is None:
        return True
    is_initial = len(previous) == 1 and previous.is_upper
    is_abbreviation = _ABBREVIATION.fullmatch(previous.text[0] + previous.text[1:].lower())
    doc = token.doc
    # A tokenizer that goes by characters cuts "3.5" at its point.
    is_inside_word = not token.whitespace_ and token.i + 1 < len(doc) and doc[token.i + 1].text[0].isalnum()
    return not (is_initial or is_abbreviation or (is_inside_word and len(previous) == 1))


def set_sentence_starts(doc: Doc, starts: Iterable[int]) -> None:
    """Set every token's boundary at once; `Token.is_sent_start` scans the whole doc for each token."""
    if not len(doc):
        return
    flags = numpy.full(len(doc), -1, dtype="int64")
    flags[[0, *(start for start in starts if start < len(doc))]] = 1
    doc.from_array([SENT_START], flags.astype("uint64").reshape(-1, 1))
