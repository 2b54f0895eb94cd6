"""An article's words as names are made of them: "Ban Ki-moon" is two terms, whatever the tokenizer did."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, pairwise

from ..article import Article, once_per_article

_JOINING = frozenset("-‑&.")
_SHORT_LINE = re.compile(r"^.{0,49}\n", re.MULTILINE)
_QUOTES = frozenset('"“”')


@dataclass
class Terms:
    texts: list[str]
    #: See `plain`.
    keys: list[str]
    starts: list[int]
    ends: list[int]
    sentences: list[range]
    #: For each term, its sentence and whether it stands in a quotation.
    sentence: list[int]
    is_quoted: list[bool]
    #: Those that follow a short line, such as a caption.
    after_breaks: set[int]

    def within(self, start: int, end: int) -> range:
        """The terms that those characters touch."""
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end))

    def spelt(self, start: int, stop: int) -> str:
        return "".join(f"{key} " for key in self.keys[start:stop])

    def before(self, index: int, count: int) -> list[str]:
        """That many keys, nearest first. Beyond the sentence they are empty."""
        first = max(self.sentences[self.sentence[index]].start, index - count)
        return self.keys[first:index][::-1] + [""] * (count - index + first)

    def after(self, index: int, count: int) -> list[str]:
        keys = self.keys[index + 1 : min(self.sentences[self.sentence[index]].stop, index + 1 + count)]
        return keys + [""] * (count - len(keys))


@lru_cache(16384)
def plain(word: str) -> str:
    """Without capitals, accents and the stops of an abbreviation."""
    key = word.casefold().removesuffix(".com").replace(".", "")
    if not key.isascii():
        letters = unicodedata.normalize("NFKD", key.replace("’", "'"))
        key = "".join(one for one in letters if not unicodedata.combining(one))
    return key or word


@once_per_article
def terms_of(article: Article) -> Terms:
    texts, ends, is_first = list(article.words), list(article.ends), [True] * len(article.words)
    for first, stop in _compounds(article).items():
        texts[first], ends[first] = "".join(texts[first:stop]), ends[stop - 1]
        is_first[first + 1 : stop] = [False] * (stop - first - 1)
    texts, starts = list(compress(texts, is_first)), list(compress(article.starts, is_first))
    edges = [bisect_left(starts, article.starts[one.start]) for one in article.sentences]
    sentences = [range(*pair) for pair in pairwise([*edges, len(starts)])]
    return Terms(
        texts=texts,
        keys=list(map(plain, texts)),
        starts=starts,
        ends=list(compress(ends, is_first)),
        sentences=sentences,
        sentence=[number for number, one in enumerate(sentences) for _ in one],
        is_quoted=_quoted(article, texts, sentences),
        after_breaks={bisect_left(starts, line.end()) for line in _SHORT_LINE.finditer(article.text)},
    )


def _compounds(article: Article) -> dict[int, int]:
    """Where each term of several words starts and stops."""
    words, starts, ends = article.words, article.starts, article.ends
    openers, joined = {one.start for one in article.sentences}, set()
    for index in [index for index, word in enumerate(words[:-1]) if word in _JOINING]:
        if index in openers or index + 1 in openers or ends[index - 1] != starts[index]:
            continue
        if words[index] == ".":  # that of an abbreviation such as "Sgt."
            joined.update([index] * words[index + 1][0].isalpha())
        elif ends[index] == starts[index + 1]:
            joined.update((index, index + 1))
    firsts, lasts = ([index for index in sorted(joined) if index + side not in joined] for side in (-1, 1))
    return {first - 1: last + 1 for first, last in zip(firsts, lasts, strict=True)}


def _quoted(article: Article, texts: list[str], sentences: list[range]) -> list[bool]:
    found, is_quoted = [], False
    for words, terms in zip(article.sentences, sentences, strict=True):
        if "\n" in article.text[article.ends[words.start - 1] : article.starts[words.start]]:
            is_quoted = False  # a quotation of several paragraphs opens each, and closes only the last
        for text in texts[terms.start : terms.stop]:
            if text in _QUOTES:
                is_quoted = text == "“" or (text == '"' and not is_quoted)
            found.append(is_quoted)
    return found
