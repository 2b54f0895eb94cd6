"""An article's dates in their context: which way each points, and which are only one end of a period."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from functools import cached_property
from typing import Any

from ...attributes import ACTUAL, OTHER, realis_of
from ...doc.text.english import word_set
from ..article import Article, once_per_article
from .benchmarks import benchmark_clause
from .dateline import datelines
from .dates import DatePhrase, Direction, date_phrases, shared_date
from .numbers import words_before

_CUE_REACH = 25  # words
_STORY_REACH = 600  # characters from one date to the next
_DAYS_OF_NEWS = 31
_WILL = word_set(
    "will 'll ’ll wo won't shall would scheduled due expected expects anticipated plan plans planned "
    "planning set slated upcoming forthcoming forecast postponed adjourned rescheduled intends could"
)
_ALLEGED = word_set(
    "allegedly alleged accused suspected attempted attempting denied denies reportedly foiled"
)
_WAS = word_set("was were had did since tried failed")
_SPEECH = word_set("said says told announced reported confirmed warned agreed voted decided")
_UNITS = r"(?:day|night|week|month|year|decade)s?"
_RELATIVE_TO = re.compile(
    rf"\b(?:{_UNITS}\s+(?:before|after|prior\s+to|ahead\s+of|from|to|up\s+to|ending|ended|preceding|following)"
    r"|(?:eve|anniversary)\s+of)\s+(?:[\w'’]+\s+)?$",
    re.IGNORECASE,
)
_NO_POINT = re.compile(
    r"(?i)\b(?:before|after|until|prior\s+to|every|each)\s+(?:the\s+)?$|\bfiscal\s+(?:year\s+)?$"
)
_FISCAL = re.compile(r"\s+(?:fiscal|financial|tax|school)\s+year", re.IGNORECASE)
_JOINT = r"\s*(?:[-–—/]|to|and|or|until|till|through(?:\s+to)?|into)\s*"
_JOINS = re.compile(rf"(?:\s+(?:morning|afternoon|evening|night))?{_JOINT}(?:(?:early|late|mid)[- ])?", re.I)
_DAY_AFTER = re.compile(
    rf"{_JOINT}\d\d?(?:st|nd|rd|th)?\b(?![:.]\d|,\d|\s+[a-z]{{2,}}s\b|\s+people)", re.IGNORECASE
)
_DAY_BEFORE = re.compile(rf"(?<![\d:.])\b(\d\d?)(?:st|nd|rd|th)?{_JOINT}$", re.IGNORECASE)
_AFTER_YEAR = re.compile(r"\s+|,?\s+(?:on|in)\s+")
_BEFORE_YEAR = re.compile(r",?\s+(?:of\s+)?")
# Unlike "the 1965 Act", "2000 stores" and "since 2006", these move the story to their year.
_SETS_YEAR = re.compile(
    r"(?i)\b(?:in|during|by|early|late|mid|(?:spring|summer|autumn|fall|winter|end)(?: of)?)[\s-]+$"
)


class Timeline:
    def __init__(self, article: Article) -> None:
        self._article, self._text = article, article.text
        found = date_phrases(article.text) if article.lang == "en" else []
        own = datelines(article.text, found)
        stated = (written for phrase in own if len(written := phrase.date(None) or "") == 10)
        self.published = article.published or next(map(date.fromisoformat, stated), None)
        #: In text order, without the document's own date.
        self.phrases = [phrase for phrase in found if phrase not in own]
        self._starts = [phrase.start for phrase in self.phrases]
        self._benchmarks = [benchmark_clause(article, phrase) for phrase in self.phrases]

    def within(self, start: int, end: int) -> range:
        """The indices of the phrases that touch those characters."""
        first = bisect_left(self._starts, start)
        if first and self.phrases[first - 1].end > start:
            first -= 1
        return range(first, bisect_left(self._starts, end))

    def may_date(self, index: int, events: Iterable[Mapping[str, Any]]) -> bool:
        """Whether a phrase may be the date of any of those mentions, unlike in "the worst since 2001"."""
        clause = self._benchmarks[index]
        return clause is None or any(event["trigger"]["start"] in clause for event in events)

    def direction(self, realis: str | None, phrase: DatePhrase) -> Direction:
        """An event that did not happen may be a plan, or an attempt or allegation. The verbs tell which."""
        article = self._article
        if realis == ACTUAL:
            return "back"
        words = article.words_in(phrase.start, phrase.end)
        sentence = article.sentences[article.sentence_at(phrase.start)]
        before = article.lower[max(sentence.start, words.start - _CUE_REACH) : words.start]
        after = article.lower[words.stop : min(sentence.stop, words.stop + _CUE_REACH)]
        if _SPEECH.intersection(before[-2:]):
            return "back"
        if "originally" in before or ("had" in before and {"scheduled", "due", "planned"} & set(before)):
            return "nearest"
        if before[-1:] in (["until"], ["by"]) and realis == OTHER and "had" not in before:
            return "forward"
        # Without a clear sign, a month is taken for the closest. A weekday is close on both sides.
        is_open = phrase.lacks_year
        for word in [*reversed(before), *after]:
            if word in _WILL or (
                word in ("is", "are") and f" {word} to " in " ".join(["", *before, *after, ""])
            ):
                return "forward"
            if word in _ALLEGED:
                return "back"
            if word in _WAS or (len(before) <= 1 and word.endswith("ed")):
                return "nearest" if is_open and realis == OTHER else "back"
        return "back" if realis != OTHER else "nearest" if is_open else "forward"

    def story_year(self, index: int) -> tuple[int, bool] | None:
        """The year that the story had reached before a phrase, and whether the same sentence names it."""
        phrase = self.phrases[index]
        for earlier in reversed(self.phrases[max(0, index - 4) : index]):
            if "year" in earlier.parts and phrase.start - earlier.end < _STORY_REACH:
                sentences = {self._article.sentence_at(one.start) for one in (earlier, phrase)}
                return int(earlier.parts["year"]), len(sentences) == 1
        return None

    @cached_property
    def _background_years(self) -> list[int | None]:
        """For each phrase, the year that the story was last moved to, if no "Monday" has brought it back."""
        years: list[int | None] = []
        year, reached, is_news = None, 0, False
        for phrase in self.phrases:
            # News soon returns from its background. A history, which never says "Monday", stays in it.
            if is_news and phrase.start - reached >= _STORY_REACH:
                year = None
            years.append(year)
            if "year" not in phrase.parts:
                year, is_news = (year, is_news) if phrase.lacks_year else (None, True)
            elif phrase.form != "year" or _SETS_YEAR.search(words_before(self._text, phrase.start)):
                year = int(phrase.parts["year"])
            reached = phrase.end
        return years

    def _may_be_background(self, index: int, found: str) -> bool:
        """After "in 1939", "17 September" may be in that year or the latest one, unless it is fresh news."""
        year = self._background_years[index]
        if year is None or self.published is None or year >= int(found[:4]):
            return False
        if found < (self.published - timedelta(_DAYS_OF_NEWS)).isoformat()[: len(found)]:
            return True
        # "He fled in 1998 and was caught in March" leaves the year open even then.
        story = self.story_year(index)
        return bool(story and story[1] and len(found) == 7 and int(found[:4]) - year > 1)

    def is_joined_to_next(self, index: int) -> bool:
        pair = self.phrases[max(index, 0) : index + 2]
        return len(pair) == 2 and bool(_JOINS.fullmatch(self._text, pair[0].end, pair[1].start))

    def first_day(self, index: int) -> str | None:
        """The "02" of "2 to 9 May", in which the phrase is only the end."""
        phrase = self.phrases[index]
        found = phrase.form == "day month" and _DAY_BEFORE.search(words_before(self._text, phrase.start))
        if not found or not 0 < int(found[1]) < int(phrase.parts["day"].rstrip("stndrh")):
            return None
        return found[1].zfill(2)

    def is_reference_point(self, index: int) -> bool:
        """As in "two days after Christmas Day", which is some other date."""
        return bool(_RELATIVE_TO.search(words_before(self._text, self.phrases[index].start)))

    def _year_beside(self, index: int) -> str | None:
        """As in "July 13 to 17, 2015" and "last year on August 8"."""
        phrase = self.phrases[index]
        more_days = _DAY_AFTER.match(self._text, phrase.end)
        for other in self.phrases[max(index - 1, 0) : index + 2]:
            follows = more_days and _BEFORE_YEAR.fullmatch(self._text, more_days.end(), other.start)
            leads = other.end < phrase.start and _AFTER_YEAR.fullmatch(self._text, other.end, phrase.start)
            if (follows or leads) and len(year := other.date(self.published) or "") == 4:
                return year
        return None

    def date(self, index: int, direction: Direction) -> str | None:
        """A phrase's date. The start of "March 3 to April 5, 2015" has the year of the end."""
        phrase = self.phrases[index]
        if phrase.lacks_year:
            if year := self._year_beside(index):
                return phrase.date_in(int(year))
            if self.is_joined_to_next(index) and not (following := self.phrases[index + 1]).lacks_year:
                end = following.date(self.published, direction)
                start = end and phrase.date_in(int(end[:4]))
                return (
                    phrase.date_in(int(end[:4]) - 1) if end and start and start[: len(end)] > end else start
                )
            if "which_year" in phrase.parts or "shift" in phrase.parts:
                story = self.story_year(index)
                return story and phrase.date_in(story[0])
            latest = phrase.date(self.published, "back")
            if latest and direction != "forward" and self._may_be_background(index, latest):
                return None
        return phrase.date(self.published, direction)

    def date_of_words(self, event: Mapping[str, Any], start: int, end: int) -> str | None:
        """The day, month or year that holds all of a time argument."""
        indices = [index for index in self.within(start, end) if self.may_date(index, [event])]
        dates = []
        for index in indices:
            phrase = self.phrases[index]
            lead_up = self._text[max(start, phrase.start - 40) : phrase.start]
            if (
                self.is_reference_point(index)
                or _NO_POINT.search(lead_up)
                or _FISCAL.match(self._text, phrase.end)
            ):
                return None
            found = self.date(index, self.direction(realis_of(event), phrase))
            if found and (_DAY_AFTER.match(self._text, phrase.end, end) or self.first_day(index)):
                found = found[:7] if len(found) == 10 else None
            dates.append(found)
        known = [found for found in dates if found]
        if any(map(self.is_joined_to_next, indices[:-1])):
            return shared_date(*known) if len(known) == len(dates) else None
        # "Friday (5 May)" says one thing twice, and its calendar date is the surer.
        named = [
            found
            for found, index in zip(dates, indices, strict=True)
            if self.phrases[index].form != "weekday"
        ]
        if len(dates) > 1 and any(len(found or "") == 10 for found in named):
            known = [found for found in named if found]
        elif len(known) < len(dates):
            return None
        exact = max(known, key=len, default=None)
        return exact if exact and all(map(exact.startswith, known)) else shared_date(*known)


timeline_of = once_per_article(Timeline)
