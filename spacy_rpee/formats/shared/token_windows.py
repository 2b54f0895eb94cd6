"""A record as tokens and sentences, for formats that count in them, and such formats' way back to text."""

import html
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ...data.offsets import uncrossed
from ...data.quotes import reads_as, squeezed
from ...data.records import EventRecord, Record, SpanRecord, extent_of, offsets, spans_of, without_labels
from ...doc.blank import blank_pipeline
from ...errors import RpeeError
from ..ledger import Ledger, counts_of
from .tokens import Tokenized, align_tokens, join_tokens


@dataclass(frozen=True)
class SentenceRun:
    """Whole sentences, as token indices, with the events that lie in them."""

    start: int
    end: int
    events: list[EventRecord]
    first_sentence: int


class TokenizedRecord:
    """The record's own tokens or else the language's, cut at the edges of triggers and arguments."""

    def __init__(self, record: Record, lang: str) -> None:
        from ...doc.conversion import from_record
        from ...doc.text.sentences import sentence_starts

        self._text, self._events = record["text"], record.get("events", [])
        doc = from_record(blank_pipeline(lang), without_labels(record))
        if doc.text != self._text:
            raise RpeeError(f'the tokenizer of {lang!r} alters the text. Give "tokens", or --lang xx.')
        edges = {edge for event in self._events for span in spans_of(event) for edge in offsets(span)}
        edges.update(edge for token in doc for edge in (token.idx, token.idx + len(token)))
        self.offsets: list[tuple[int, int]] = []
        for start, end in pairwise(sorted(edges)):
            if word := self._text[start:end].strip():
                start = self._text.index(word, start)
                self.offsets.append((start, start + len(word)))
        self.words = [self._text[start:end] for start, end in self.offsets]
        self._starts = [start for start, _ in self.offsets]
        breaks = (bisect_left(self._starts, doc[start].idx) for start in sentence_starts(doc))
        self._bounds = sorted({0, *breaks, len(self.words)})
        self.n_sentences = len(self._bounds) - 1

    def indices(self, span: SpanRecord) -> tuple[int, int]:
        """The end is exclusive."""
        return self._tokens_in(*offsets(span))

    def _tokens_in(self, start: int, end: int) -> tuple[int, int]:
        return bisect_left(self._starts, start), bisect_left(self._starts, end)

    def characters(self, window: SentenceRun) -> tuple[int, int]:
        return self.offsets[window.start][0], self.offsets[window.end - 1][1]

    def windows(self, ledger: Ledger) -> list[SentenceRun]:
        """The sentences, joined where an event runs from one into the next."""
        bounds = self._bounds
        extents = [self._tokens_in(*extent_of(event)) for event in self._events]
        crossing = sum(bisect_right(bounds, start) < bisect_left(bounds, end) for start, end in extents)
        ledger.change("sentences joined to hold the whole event", events=crossing)
        kept = list(uncrossed(bounds, extents))
        windows = [SentenceRun(start, end, [], bisect_left(bounds, start)) for start, end in pairwise(kept)]
        for event in self._events:
            windows[bisect_right(kept, self.indices(event["trigger"])[0]) - 1].events.append(event)
        return windows


def has_words(record: Record, ledger: Ledger) -> bool:
    """A text without them cannot be written as tokens, and is counted as dropped."""
    if record["text"].strip():
        return True
    ledger.drop("no words to write as tokens", **counts_of(record))
    return False


def tokens_in_text(tokens: Sequence[str], text: str | None, ledger: Ledger) -> Tokenized:
    """The tokens in their text if they spell it, and otherwise in a text made of them."""
    if text is not None:
        try:
            if reads_as(text, "".join(tokens)):
                return align_tokens(tokens, text)
        except RpeeError:
            pass  # the text has a space inside a token
        ledger.change("text rebuilt from its tokens, which differ from it", documents=1)
    return join_tokens(tokens)


def quoted_span(tokens: Tokenized, start: int, end: int, quote: str | None) -> SpanRecord:
    """Like `Tokenized.span`, but the quote may date from before the span was widened to whole tokens."""
    span = tokens.span(start, end)
    if quote is None:
        return span
    found, wanted = squeezed(html.unescape(span["text"])), squeezed(html.unescape(quote))
    before = found.find(wanted)
    first, last = (tokens.offsets[index][1] - tokens.offsets[index][0] for index in (start, end - 1))
    if 0 <= before < max(first, 1) and len(found) - before - len(wanted) < max(last, 1):
        return span
    return tokens.span(start, end, quote)
