"""Tokens and sentences for a text that has none, placed so that no mention is cut."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import pairwise

from ....data.offsets import uncrossed
from ....doc.blank import blank_pipeline

Offsets = tuple[int, int]

_WORD_OR_PUNCTUATION = re.compile(r"\w+|[^\w\s]+")


class Segmentation:
    def __init__(self, text: str, mentions: Iterable[Offsets], *, spacy_tokens: bool) -> None:
        from ....doc.text.sentences import sentence_starts

        doc = blank_pipeline("en").make_doc(text)
        self._length = len(text)
        self._breaks = {doc[index].idx for index in sentence_starts(doc)}
        if spacy_tokens:
            self.tokens = [(token.idx, token.idx + len(token)) for token in doc if not token.is_space]
        else:
            cuts = sorted({0, len(text), *self._breaks, *(edge for span in mentions for edge in span)})
            pieces = (_WORD_OR_PUNCTUATION.finditer(text, start, end) for start, end in pairwise(cuts))
            self.tokens = [found.span() for piece in pieces for found in piece]

    def tokens_in(self, span: Offsets) -> list[Offsets]:
        """The tokens that the span touches."""
        first = bisect_right(self.tokens, span[0], key=lambda token: token[1])
        return self.tokens[first : bisect_left(self.tokens, span[1], key=lambda token: token[0])]

    def widen(self, span: Offsets) -> Offsets:
        tokens = self.tokens_in(span)
        return tokens[0][0], tokens[-1][1]

    def sentences(self, unbroken: Iterable[Offsets]) -> list[Offsets]:
        """Sentences by rule, joined wherever one would end inside an `unbroken` span."""
        starts = uncrossed(sorted(self._breaks), unbroken)
        return [self.widen(span) for span in pairwise([*starts, self._length])]


def index_at(spans: list[Offsets], position: int) -> int:
    """The last of the ordered spans that starts at or before the position."""
    return bisect_right(spans, position, key=lambda span: span[0]) - 1
