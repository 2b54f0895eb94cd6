"""An article's words as names are made of them: "Ban Ki-moon" is two terms, whatever the tokenizer did."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from functools import lru_cache

from ..article import Article, once_per_article

_JOINING = frozenset("-‑&")
_SHORT_LINE = re.compile(r"^.{0,49}\n", re.MULTILINE)
_QUOTES = frozenset('"“”')


@dataclass
class Terms:
    texts: list[str] = field(default_factory=list)
    #: See `plain`.
    keys: list[str] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    sentences: list[range] = field(default_factory=list)
    #: For each term, its sentence and whether it stands in a quotation.
    sentence: list[int] = field(default_factory=list)
    is_quoted: list[bool] = field(default_factory=list)
    #: Those that follow a short line, such as a caption.
    after_breaks: set[int] = field(default_factory=set)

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


@lru_cache(4096)
def plain(word: str) -> str:
    """Without capitals, accents and the stops of an abbreviation."""
    letters = unicodedata.normalize("NFKD", word.casefold().replace("’", "'").removesuffix(".com"))
    return "".join(one for one in letters if one != "." and not unicodedata.combining(one)) or word


@once_per_article
def terms_of(article: Article) -> Terms:
    terms, words, starts, ends = Terms(), article.words, article.starts, article.ends
    is_quoted = False
    for number, sentence in enumerate(article.sentences):
        first, index = len(terms.texts), sentence.start
        if index and "\n" in article.text[ends[index - 1] : starts[index]]:
            is_quoted = False  # a quotation of several paragraphs opens each, and closes only the last
        while index < sentence.stop:
            last = index
            while (
                last + 2 < sentence.stop
                and words[last + 1] in _JOINING
                and (ends[last], ends[last + 1]) == (starts[last + 1], starts[last + 2])
            ):
                last += 2
            if last + 2 < sentence.stop and words[last + 1] == "." and ends[last] == starts[last + 1]:
                last += words[last + 2][0].isalpha()  # the stop of an abbreviation such as "Sgt."
            text = "".join(words[index : last + 1]) if last > index else words[index]
            if text in _QUOTES:
                is_quoted = text == "“" or (text == '"' and not is_quoted)
            terms.texts.append(text)
            terms.starts.append(starts[index])
            terms.ends.append(ends[last])
            terms.is_quoted.append(is_quoted)
            index = last + 1
        terms.sentences.append(range(first, len(terms.texts)))
        terms.sentence += [number] * (len(terms.texts) - first)
    terms.keys = list(map(plain, terms.texts))
    terms.after_breaks = {
        bisect_left(terms.starts, line.end()) for line in _SHORT_LINE.finditer(article.text)
    }
    return terms
