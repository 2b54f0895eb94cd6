"""Telling a line that ends a headline or an item from one that was only wrapped."""

import re
from bisect import bisect_right
from collections.abc import Collection
from statistics import median

from spacy.lang.en.stop_words import STOP_WORDS

from ...constants import OPTIONAL_HYPHEN
from . import english
from .marks import BREAK
from .words import Words

LINE_BREAK = re.compile(r"\r\n?|[\n\x0b\x85\u2028]")
_WIDEST_WRAP = 135
_NARROWEST_USUAL_WRAP = 50
_FULL = 0.8  # lines of proportional type differ in their number of characters
_NEIGHBOURS = 4


def after_line_breaks(words: Words) -> list[int]:
    return [index for index, gap in enumerate(words.gaps) if gap not in " " and LINE_BREAK.search(gap)]


class Lines:
    def __init__(self, words: Words, *, closed: Collection[int]) -> None:
        """`closed` has the words that come after a stop or a blank line."""
        self._words, self._texts, self._closed = words, words.texts, closed
        self._lacks_capitals = words.source.islower()
        self._firsts = [0, *filter(None, after_line_breaks(words)), len(words.texts)]
        # As they were given, marks and all, since that is what was wrapped.
        edges = [0, *(found.end() for found in LINE_BREAK.finditer(words.source))]
        ends = (int(words.ends[first - 1]) for first in self._firsts[1:])
        self._lengths = [end - edges[bisect_right(edges, end - 1) - 1] for end in ends]

    def ends_sentence(self, index: int, *, start: int) -> bool:
        """Whether the line before that word, which has no stop, ends the sentence that began at `start`."""
        line = bisect_right(self._firsts, index) - 2
        if self._goes_on(line) or self._is_inside_item(line, start):
            return False
        before, after = self._line(line), self._line(line + 1)
        if len(before) > 1 and "".join(before).isupper() and not "".join(after).isupper():
            return True
        is_whole = start == self._firsts[line]
        # Headlines do without articles.
        is_terse = is_whole and english.ARTICLES.isdisjoint(map(str.lower, before))
        opens = english.opens_sentence(after)
        if self._is_fragment(after) and not opens:
            return False
        needed, widest = self._lengths[line] + 1 + self._first_length(line + 1), self._widest(line)
        if (width := self._wrap_width(line)) is not None:
            is_heading = is_terse and not (line and self._is_open(line - 1) and self._goes_on(line - 1))
            if opens and (is_heading or "".join(after[1:2]).islower()):
                return True
            sticks_out = self._is_open(line + 1) and _FULL * widest > max(width, self._lengths[line + 1])
            if is_heading and (english.are_two_clauses(before, after) or (sticks_out and needed > widest)):
                return True
            is_in_name = before[-1].istitle() and after[0].istitle()
            return needed <= (widest if is_heading and not is_in_name else _FULL * width)
        if opens or self._lengths[line] > _WIDEST_WRAP or not self._stop_follows(line):
            return True
        if is_whole and (english.are_two_clauses(before, after) or english.is_credit(after)):
            return True
        if not is_terse:
            is_long_enough = is_whole or self._lengths[line] > widest / 2
            return needed <= _FULL * widest and english.has_verb(after) and is_long_enough
        is_in_list = start not in self._closed and not self._is_open(line + 1)
        is_headline = len(before) > 2 and not english.has_verb(before[:-1]) and english.has_verb(after)
        return needed <= widest or ((is_headline or is_in_list) and widest < _NARROWEST_USUAL_WRAP)

    def _line(self, line: int) -> list[str]:
        return self._texts[self._firsts[line] : self._firsts[line + 1]]

    def _near(self, line: int) -> range:
        return range(max(0, line - _NEIGHBOURS), min(line + _NEIGHBOURS + 1, len(self._firsts) - 1))

    def _first_length(self, line: int) -> int:
        start = int(self._words.starts[self._firsts[line]])
        return len(self._words.source[start : start + _WIDEST_WRAP].split(maxsplit=1)[0])

    def _widest(self, line: int) -> int:
        return max(self._lengths[near] for near in self._near(line))

    def _is_open(self, line: int) -> bool:
        return line + 2 < len(self._firsts) and self._firsts[line + 1] not in self._closed

    def _goes_on(self, line: int) -> bool:
        """Whether the words on either side of the line's end show that its sentence goes on."""
        before, after = self._line(line), self._line(line + 1)
        (*earlier, last), first = before[-2:], after[0]
        if " ".join(before[-2:]) in english.PHRASAL_VERBS and not english.is_lower_case(after):
            return False
        abbreviation = earlier[0] if earlier and last == "." else last.removesuffix(".")
        if (last if earlier else last.lower()) in english.UNFINISHED or first in ",;:.)”%":
            return True
        if last[-1] == "." and (abbreviation in english.LEADING or "".join(earlier).lower() == "a"):
            return True
        # Where every line starts in lower case, as in a chat, only a full line goes on.
        if self._lacks_capitals:
            return self._lengths[line] >= max(_NARROWEST_USUAL_WRAP, _FULL * self._widest(line))
        return english.is_lower_case(after) and not english.is_credit(after)

    def _is_inside_item(self, line: int, start: int) -> bool:
        """Whether a bullet or a tag opened the sentence, and the next line is indented or closed by one."""
        gaps, following = self._words.gaps, self._firsts[line + 2]
        is_indented = gaps[self._firsts[line + 1]][-1] in " \t"
        return BREAK in gaps[start] and (is_indented or BREAK in "".join(gaps[following : following + 1]))

    def _wrap_width(self, line: int) -> float | None:
        """The usual length of the lines near it that were plainly wrapped, unless they are the exception."""
        open_lines = [near for near in self._near(line) if self._is_open(near)]
        wrapped = [near for near in open_lines if self._goes_on(near)]
        wrapped += [near for near in self._near(line) if OPTIONAL_HYPHEN in "".join(self._line(near))]
        if not wrapped or (3 * len(wrapped) < len(open_lines) and not self._stop_follows(line)):
            return None
        width = median(self._lengths[near] for near in wrapped)
        return width if width <= _WIDEST_WRAP else None

    def _stop_follows(self, line: int) -> bool:
        """Whether the next few lines come to a full stop before a blank line, as a list does not."""
        for near in range(line + 1, self._near(line).stop):
            words = self._line(near)
            if "." in words:
                return True
            if not self._is_open(near):
                return near == line + 1 and "".join(words[-2:]).rstrip('"”').endswith((".", "!", "?"))
        return False

    @staticmethod
    def _is_fragment(words: list[str]) -> bool:
        """Whether only names and little words come before a stop, as in "Lind in Oslo on Monday."."""
        for word in words:
            if word in ".!?":
                return True
            if word.islower() and (word not in STOP_WORDS or english.is_verb(word)):
                break
        return False
