"""From words to word pieces, in windows that fit the encoder."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy
from numpy.typing import NDArray
from tokenizers import Tokenizer

from ..constants import OPTIONAL_HYPHEN

# Only a word's first piece is classified, so the rest of an endless one would be wasted work.
_MAX_WORD_CHARACTERS = 64


class Sentence(NamedTuple):
    words: Sequence[str]
    spaced: Sequence[bool]  # whether white space comes before each word


class Pieces(NamedTuple):
    ids: NDArray  # (pieces,), without the special ones
    first: NDArray  # (words,): each word's first piece
    last: NDArray  # (words,)
    cuts: NDArray  # (words,): see `States.cuts`


class Window(NamedTuple):
    sentence: int
    start: int  # pieces
    end: int
    first_word: int  # the words that take their state from this window
    end_word: int


class PieceTokenizer:
    def __init__(self, definition: str) -> None:
        """`definition` is the content of a tokenizer.json."""
        self.definition = definition
        self._tokenizer = tokenizer = Tokenizer.from_str(definition)
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text
        probe = tokenizer.encode("a")
        plain = [index for index, special in enumerate(probe.special_tokens_mask) if not special]
        self.prefix, self.suffix = probe.ids[: plain[0]], probe.ids[plain[-1] + 1 :]

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return PieceTokenizer, (self.definition,)

    def _rejoined(self, word: str) -> str:
        """The encoder's vocabulary serves as a dictionary, to tell "ar-rested" from "well-known"."""
        parts = word.split(OPTIONAL_HYPHEN)
        is_compound = all(map(self._is_word, parts)) and not self._is_word("".join(parts))
        return ("-" if is_compound and min(map(len, parts)) > 2 else "").join(parts)

    def _is_word(self, text: str) -> bool:
        return len(self._tokenizer.encode(f" {text}", add_special_tokens=False).ids) == 1

    def encode(self, text: str, *, limit: int) -> NDArray:
        """At most so many pieces, with the special ones."""
        ids = self._tokenizer.encode(f" {text}", add_special_tokens=False).ids
        return numpy.array([*self.prefix, *ids][: limit - len(self.suffix)] + self.suffix, "int64")

    def split(self, sentence: Sentence) -> Pieces:
        return self.split_all([sentence])[0]

    def split_all(self, sentences: Sequence[Sentence]) -> list[Pieces]:
        """Offsets are worked out for all at once, as if the sentences' texts stood end to end."""
        all_words, all_gaps, ids = [], [], []
        offsets: list[int] = []
        word_bounds, piece_bounds, text_starts = [0], [0], [0]
        for sentence in sentences:
            words, gaps = self._legible(sentence.words), [True, *sentence.spaced[1:]]
            text = "".join([f" {word}" if gap else word for word, gap in zip(words, gaps, strict=True)])
            # One at a time, since `encode_batch` starts a thread for every core.
            encoding = self._tokenizer.encode(text, add_special_tokens=False)
            all_words += words
            all_gaps += gaps
            ids += encoding.ids
            offsets += chain.from_iterable(encoding.offsets)
            word_bounds.append(len(all_words))
            piece_bounds.append(len(ids))
            text_starts.append(text_starts[-1] + len(text))
        n_words, n_pieces = numpy.diff([word_bounds, piece_bounds])
        lengths = numpy.fromiter(map(len, all_words), "int64")
        ends = numpy.cumsum(lengths + numpy.array(all_gaps, bool))
        shifts = numpy.array(text_starts[:-1], "int64").repeat(n_pieces)
        piece_starts, piece_ends = numpy.array(offsets, "int64").reshape(-1, 2).T + shifts
        before = numpy.array(piece_bounds[:-1], "int64").repeat(n_words)
        count = n_pieces.repeat(n_words)
        # A word that the tokenizer deletes takes the piece beside it, or the suffix if its sentence has none.
        first = numpy.minimum(piece_ends.searchsorted(ends - lengths, side="right") - before, count - 1).clip(
            0
        )
        last = numpy.maximum(first, piece_starts.searchsorted(ends) - before - 1)
        shared = numpy.zeros(len(ends) + 1, "int64")
        shared[1:-1] = (last[:-1] == first[1:]) & (count[1:] > 0)
        shared[word_bounds] = 0
        cuts, all_ids = shared[:-1] + 2 * shared[1:], numpy.array(ids, "int64")
        return [
            Pieces(all_ids[start:end], first[low:high], last[low:high], cuts[low:high])
            for (start, end), (low, high) in zip(pairwise(piece_bounds), pairwise(word_bounds), strict=True)
        ]

    def _legible(self, written: Sequence[str]) -> list[str]:
        words = [word[:_MAX_WORD_CHARACTERS] for word in written]
        joined = "".join(words)
        # A cased encoder shreds capitals into letters, and has hardly seen them.
        if len(words) > 1 and joined.isupper():
            words = [word.lower() for word in words]
        if OPTIONAL_HYPHEN in joined:
            words = [self._rejoined(word) if OPTIONAL_HYPHEN in word[1:] else word for word in words]
        return words


def plan_windows(sentence: int, pieces: Pieces, *, size: int) -> list[Window]:
    """Windows of at most `size` pieces that overlap by a quarter. A word goes to the one it is deepest in."""
    n_pieces = len(pieces.ids)
    if n_pieces <= size:
        return [Window(sentence, 0, n_pieces, 0, len(pieces.first))]
    starts = [*range(0, n_pieces - size, max(1, size * 3 // 4)), n_pieces - size]
    handovers = [(before + size + after) // 2 for before, after in zip(starts, starts[1:], strict=False)]
    words = [0, *numpy.searchsorted(pieces.first, handovers).tolist(), len(pieces.first)]
    return [
        Window(sentence, start, min(start + size, n_pieces), words[index], words[index + 1])
        for index, start in enumerate(starts)
    ]
