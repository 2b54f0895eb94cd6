"""Finding the phrases that name a date, and working out which from the document's own."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from os.path import commonprefix
from typing import Literal

from dateutil.parser import parserinfo

from .numbers import NUMBER, OPENS_NUMBER, number_of, words_before

# Whether a phrase that leaves it open points back, forward, or to whichever date is closer.
Direction = Literal["back", "forward", "nearest"]

# A reporter across the date line, or a story filed ahead, puts what has happened a little after publication.
_DAYS_OF_GRACE = 2

_SHIFTS = {"last": -1, "this past": -1, "this": 0, "next": 1, "this coming": 1}
_SHIFT = r"(?:this\s+past|this\s+coming|last|this|next)"
_NAMES = parserinfo()
_MONTH = f"(?:{'|'.join(name for names in _NAMES.MONTHS for name in reversed(names))})"
_WEEKDAY = f"(?:{'|'.join(names[-1] for names in _NAMES.WEEKDAYS)})"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?"
_CLOCK = r"\s*\(?(?:[ap]\.?m\b|hrs\b|hours\b|local\s+time|(?-i:UTC|GMT|[A-Z]{1,3}[SDE]T\b|Greenwich))"
_YEAR = rf"(?:1\d|2[01])\d\d\b(?![.,:]\d|{_CLOCK})"
_OF_YEAR = (
    rf"(?:\.?(?:,\s*|\s+|-)(?:of\s+|in\s+)?(?:(?P<year>{_YEAR})|(?P<which_year>last|this|next|that|the\s+same"
    r"|the\s+following|the\s+previous)\s+year\b))?"
)
_LEAD_IN = rf"(?:(?P<shift>{_SHIFT})\s+)?(?:(?P<weekday>{_WEEKDAY}),?\s+)?"
_HOLIDAYS = {
    "christmas eve": (12, 24),
    "christmas day": (12, 25),
    "boxing day": (12, 26),
    "new year's eve": (12, 31),
    "new year's day": (1, 1),
    "halloween": (10, 31),
}
_DAYS_AWAY = {
    "the day before yesterday": -2,
    "the day after tomorrow": 2,
    "yesterday": -1,
    "last night": -1,
    "last evening": -1,
    "tomorrow": 1,
    **dict.fromkeys(["today", "tonight", "this morning", "this afternoon", "this evening"], 0),
}
_Parts = dict[str, str]


def shared_date(*dates: date | str) -> str | None:
    """The day, month or year that holds all of these, if there is one."""
    shared = commonprefix([str(each) for each in dates])
    return next((shared[:length] for length in (10, 7, 4) if len(shared) >= length), None)


def _any_of(phrases: dict) -> str:
    return "|".join(phrase.replace(" ", r"\s+").replace("'", "['’]?") for phrase in phrases)


def _between(today: date, first: int, last: int) -> str | None:
    return shared_date(today + timedelta(first), today + timedelta(last))


def _months_from(today: date, months: int) -> str:
    year, month = divmod(today.year * 12 + today.month - 1 + months, 12)
    return f"{year:04}-{month + 1:02}"


def _calendar_date(parts: _Parts, today: date | None, direction: Direction) -> str | None:
    if "holiday" in parts:
        month, day = _HOLIDAYS[re.sub("year’?s", "year's", parts["holiday"])]
    else:
        month = int(parts["month"]) if parts["month"].isdigit() else _NAMES.month(parts["month"]) or 0
        day = int(parts.get("day", "0").rstrip("stndrh"))
    if "year" in parts:
        year: int | None = int(parts["year"])
    elif today is None:
        return None
    elif "which_year" in parts or parts.get("shift") == "that":
        shift = _SHIFTS.get(parts.get("which_year", ""))
        year = None if shift is None else today.year + shift
    else:
        year = _unstated_year(month, day, parts, today, direction)
    return None if year is None else date(year, month, day or 1).isoformat()[: 10 if day else 7]


def _unstated_year(month: int, day: int, parts: _Parts, today: date, direction: Direction) -> int | None:
    shift = _SHIFTS.get(parts.get("shift", ""))
    # How far off the date is in each of the years that it may lie in: in days, or without a day in months.
    away = {
        year: (date(year, month, 1) - today).days + day - 1
        if day
        else (year - today.year) * 12 + month - today.month
        for year in range(today.year - 1, today.year + 2)
    }
    if day and "weekday" in parts:
        weekday = _NAMES.weekday(parts["weekday"])
        fitting = [year for year in away if (today.weekday() + away[year]) % 7 == weekday]
        if fitting:
            return fitting[0]
    if shift == 0:
        return today.year
    grace = -1 if shift else _DAYS_OF_GRACE if day else 0
    if shift == -1 or (not shift and direction == "back"):
        return max(year for year in away if away[year] <= grace)
    if shift == 1 or direction == "forward":
        return min(year for year in away if away[year] >= -grace)
    return min(away, key=lambda year: abs(away[year]))


def _numeric_date(parts: _Parts, today: date | None, direction: Direction) -> str | None:
    month, day = sorted([int(parts["first"]), int(parts["second"])])
    return date(int(parts["year"]), month, day).isoformat()[: 10 if day > 12 or day == month else 4]


def _weekday(parts: _Parts, today: date, direction: Direction) -> str | None:
    in_this_week = (_NAMES.weekday(parts["weekday"]) or 0) - today.weekday()
    if week := parts.get("week") or parts.get("week_first"):
        days = in_this_week + 7 * _SHIFTS[week]
    elif (shift := _SHIFTS.get(parts.get("shift", ""))) == -1:
        days = in_this_week % 7 - 7
        if days == -1:  # would have been "yesterday"
            days = -8
    elif shift == 1:
        days = in_this_week % 7 or 7
        if parts["shift"] == "next" and in_this_week == 1:  # would have been "tomorrow"
            days = 8
        elif parts["shift"] == "next" and in_this_week > 0:  # people differ on which week that is
            return _between(today, days, days + 7)
    elif direction == "nearest":
        return _between(today, -(-in_this_week % 7), in_this_week % 7)
    else:
        days = -(-in_this_week % 7) if direction == "back" else in_this_week % 7
    return _between(today, days, days)


def _named_day(parts: _Parts, today: date, direction: Direction) -> str | None:
    days = _DAYS_AWAY[parts["name"]]
    return _between(today, days, days)


def _overnight(parts: _Parts, today: date, direction: Direction) -> str | None:
    return _between(today, 0 if direction == "forward" else -1, 0 if direction == "back" else 1)


def _period(parts: _Parts, today: date, direction: Direction) -> str | None:
    shift = _SHIFTS.get(parts.get("shift", ""), 0)
    if "ahead" in parts and direction == "back":  # counted from some earlier event, and not from today
        return None
    if parts["unit"] == "year":
        return str(today.year + shift)
    if parts["unit"] == "month":
        return _months_from(today, shift)
    monday = 7 * shift - today.weekday()
    first, last = monday, monday + (3 if parts.get("part") == "early" else 6)
    if shift == 0 and direction == "back":
        last = min(last, -1 if parts.get("part") == "earlier" and first < 0 else 0)
    elif shift == 0 and direction == "forward":
        first = 0
    return _between(today, first, last)


def _weekend(parts: _Parts, today: date, direction: Direction) -> str | None:
    shift = _SHIFTS.get(parts.get("shift", ""), 0)
    saturday = 5 - today.weekday()
    if not shift and saturday > 0 and direction == "nearest":
        return _between(today, saturday - 7, saturday + 1)
    if shift == -1 or (not shift and saturday > 0 and direction == "back"):
        saturday -= 7
    elif shift == 1:
        return _between(today, saturday if saturday > 0 else saturday + 7, saturday + 8)
    return _between(
        today, saturday, min(saturday + 1, 0) if direction == "back" and not shift else saturday + 1
    )


def _season(parts: _Parts, today: date, direction: Direction) -> str | None:
    if parts["shift"] == "this":
        return str(today.year) if 3 <= today.month <= 11 else None
    # Once the season is over, "last summer" may be this year's or last year's.
    is_over = today.month > {"spring": 5, "summer": 8}.get(parts["season"], 11)
    return None if is_over else str(today.year - 1)


def _ago(parts: _Parts, today: date, direction: Direction) -> str | None:
    number = 1 if parts["number"] in ("a", "an") else number_of(parts["number"])
    if not isinstance(number, int):
        return None
    slack = 1 if "roughly" in parts else 0
    if parts["unit"] == "year":
        return None if slack or number > 200 else str(today.year - number)
    if parts["unit"] == "month":
        return shared_date(_months_from(today, -number - slack), _months_from(today, slack - number))
    if parts["unit"] == "day":
        slack *= 1 + number // 5
    else:
        number, slack = number * (7 if parts["unit"] == "week" else 14), 2 + 4 * slack
    return _between(today, -number - slack, slack - number)


@dataclass(frozen=True)
class _Form:
    pattern: str
    resolve: Callable[..., str | None]
    is_relative: bool = True


# Where several match at one place, the first counts.
_FORMS = {
    "iso": _Form(
        r"(?P<year>[12]\d{3})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?:T[\d:]+Z?)?", _calendar_date, False
    ),
    "numeric": _Form(rf"(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.](?P<year>{_YEAR})", _numeric_date, False),
    "day month": _Form(
        rf"{_LEAD_IN}(?:the\s+)?(?<![:.,])(?P<day>{_DAY})(?:\s+(?:of\s+)?|-)(?P<month>{_MONTH})\b"
        rf"(?!\.?\s+{_DAY}\b(?![:.]\d|{_CLOCK})){_OF_YEAR}",
        _calendar_date,
        False,
    ),
    "month day": _Form(
        rf"{_LEAD_IN}(?P<month>{_MONTH})\.?\s+(?:the\s+)?(?P<day>{_DAY})\b(?![:.]\d|,\d{{3}}\b|{_CLOCK}){_OF_YEAR}",
        _calendar_date,
        False,
    ),
    "month": _Form(
        rf"(?:(?P<shift>{_SHIFT}|that)\s+)?(?P<month>{_MONTH})\b{_OF_YEAR}", _calendar_date, False
    ),
    "holiday": _Form(rf"{_LEAD_IN}(?P<holiday>{_any_of(_HOLIDAYS)}){_OF_YEAR}", _calendar_date, False),
    "year": _Form(rf"(?P<year>{_YEAR})", lambda parts, *_: parts["year"], False),
    "weekday": _Form(
        rf"(?:(?P<week_first>{_SHIFT})\s+week,?\s+on\s+|(?P<shift>{_SHIFT})\s+)?"
        rf"(?P<weekday>{_WEEKDAY})(?:\s+(?:of\s+)?(?P<week>{_SHIFT})\s+week)?",
        _weekday,
    ),
    "named day": _Form(rf"(?P<name>{_any_of(_DAYS_AWAY)})", _named_day),
    "overnight": _Form("overnight", _overnight),
    "weekend": _Form(rf"(?:(?P<shift>{_SHIFT})|the)\s+weekend", _weekend),
    "period": _Form(
        rf"(?:(?P<part>early|earlier)\s+)?(?:(?P<shift>{_SHIFT})|the\s+current|(?<=lier\s)in\s+the"
        r"|(?P<ahead>later\s+in|end\s+of)\s+the)\s+(?P<unit>week|month|year)",
        _period,
    ),
    "season": _Form(r"(?P<shift>this|last)\s+(?P<season>spring|summer|autumn|fall)", _season),
    "ago": _Form(
        rf"(?P<number>{NUMBER}|an?)\s+(?P<unit>day|week|fortnight|month|year)s?\s+ago(?:\s+today)?",
        _ago,
    ),
}


@dataclass(frozen=True)
class DatePhrase:
    start: int
    end: int
    form: str
    parts: _Parts

    @property
    def lacks_year(self) -> bool:
        """Whether it names a month and leaves the year to the reader."""
        parts = self.parts
        is_fixed = (
            "year" in parts
            or "weekday" in parts
            or {parts.get("shift"), parts.get("which_year")} & {*_SHIFTS}
        )
        return not is_fixed and ("month" in parts or "holiday" in parts)

    def date(self, today: date | None, direction: Direction = "back") -> str | None:
        """As `2019-08-03`, `2019-08` or `2019`. None if it needs a `today` and has none, or is in doubt."""
        form = _FORMS[self.form]
        if today is None and form.is_relative:
            return None
        try:
            return form.resolve(self.parts, today, direction)
        except (ValueError, OverflowError):  # "February 30", or beyond the calendar's ends
            return None

    def date_in(self, year: int) -> str | None:
        """The date of a phrase that `lacks_year`, where the story has reached that year."""
        shift = {"the following": 1, "the previous": -1}.get(self.parts.get("which_year", ""), 0)
        return DatePhrase(self.start, self.end, self.form, {**self.parts, "year": str(year + shift)}).date(
            None
        )


@cache
def _patterns() -> tuple[re.Pattern[str], dict[str, re.Pattern[str]]]:
    """One pattern that finds any form and names it by its group, and each form's own."""
    bare = (re.sub(r"\(\?P<\w+>", "(?:", form.pattern) for form in _FORMS.values())
    finder = re.compile("(?:" + "|".join(f"({each})" for each in bare) + r")\b", re.IGNORECASE)
    return finder, {
        name: re.compile(rf"(?:{form.pattern})\b", re.IGNORECASE) for name, form in _FORMS.items()
    }


# How the forms open, in small letters. Trying them only there saves most of the time.
_OPENING = re.compile(
    rf"\b(?={OPENS_NUMBER}|{_MONTH.lower()}\b|{_WEEKDAY.lower()}|last|this|next|that|yes|to[dnm]|overn|earl|later"
    r"|end|chr|box|new\s+y|hall|the\s+(?:\d|day|wee|cur)|an?\s+(?:day|wee|for|mon|yea))\w"
)
_ROUGHLY = re.compile(
    r"(?:\b(?:about|around|some|nearly|almost|roughly|over|under|than|least|or|to|and)\s+|\d-)$", re.I
)
_NO_YEAR_BEFORE = re.compile(
    r"(?:[$£€¥#]\s?|\d[.,:]|\b(?:flight|no\.|number|resolution|at)\s)$", re.IGNORECASE
)
_NO_YEAR_AFTER = re.compile(r"\s*(?:BCE?\b|B\.C\.|%|people\b|years\b)")
_OWNED = re.compile(r"\b(?:the|his|her|its|their)\s+$", re.IGNORECASE)


def date_phrases(text: str) -> list[DatePhrase]:
    """All that may name a date, in order. A month alone may be a name ("May"), and a year a number."""
    finder, readers = _patterns()
    names, phrases, reached = list(_FORMS), [], 0
    for word in _OPENING.finditer(text.replace("İ", "ı").lower()):  # "İ" alone would grow longer
        if (start := word.start()) < reached:
            continue
        # Ignoring case also matches "İ" for "i", which is then in none of our tables.
        if not (found := finder.match(text, start)) or re.search("[İı]", found[0]):
            continue
        form, before, reached = names[(found.lastindex or 0) - 1], words_before(text, start, 16), found.end()
        groups = (readers[form].match(text, start) or found).groupdict()
        parts = {name: " ".join(part.casefold().split()) for name, part in groups.items() if part}
        if form == "year" and (_NO_YEAR_BEFORE.search(before) or _NO_YEAR_AFTER.match(text, reached)):
            continue
        # "The next year" and "his last night" are not counted from today.
        if found[0][:4].lower() in ("last", "next") and "year" not in parts and _OWNED.search(before):
            continue
        if form == "ago" and _ROUGHLY.search(before):
            parts["roughly"] = "yes"
        phrases.append(DatePhrase(start, reached, form, parts))
    return phrases


def date_of_phrase(words: str, today: date | None, direction: Direction = "back") -> str | None:
    """The date of words that stand alone. Of several, it is the day, month or year that holds them all."""
    dates = [phrase.date(today, direction) for phrase in date_phrases(words)]
    return shared_date(*filter(None, dates)) if all(dates) else None
