"""The day in one cell, as people, programs and spreadsheets write it. Nothing comes from today's date."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

from dateutil import parser

from ...errors import RpeeError, suggest

DateOrder = Literal["dmy", "mdy", "ymd"]

_LONGEST = 100  # characters
_YEARS = range(1500, 2200)
# What databases and spreadsheets write where they have no date.
_PLACEHOLDERS = {date(1753, 1, 1), date(1899, 12, 30), date(1899, 12, 31), date(1900, 1, 1), date(1970, 1, 1)}
_EXCEL_ZERO, _UNIX_ZERO = date(1899, 12, 30), date(1970, 1, 1)
_TICKS_A_SECOND = {9: 1, 10: 1, 12: 10**3, 13: 10**3, 15: 10**6, 16: 10**6, 18: 10**9, 19: 10**9}  # by digits

_AROUND = re.compile(
    r"^['\"]?((first |last )?(published|posted|updated|date)( on| at)?:? )?| \([a-z ]+\)$|['\"]$"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_TIME_BEFORE = r"(?:\d\d?:[\d:]+(?: ?[a-z.]{2,4}){0,2},? )?"
_TIME_AFTER = r"(?:(?:t|[ ,_|-]+(?:at )?)\d\d?(?:[:.h]?\d\d| ?[ap]\.?m).*|z| ?[+-]\d\d:?\d\d| utc| gmt)?"
_THREE_NUMBERS = re.compile(
    rf"{_TIME_BEFORE}{_WEEKDAY}(\d{{1,4}}) ?([-/. 年]) ?(\d\d?) ?(?:\2|月) ?(\d{{1,4}})[.日]?{_TIME_AFTER}"
)
_YEAR_FIRST = re.compile(r"([12]\d{3})([01]\d)([0-3]\d)(?:[012]\d[0-5]\d(?:[0-5]\d)?|[t _-]\d.*)?(?:\.0+)?")
_YEAR_LAST = re.compile(r"(\d\d)(\d\d)((?:19|20)\d\d)")
_WITH_HOUR = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])([01]\d|2[0-3])")
_CLOCK = re.compile(
    r"(?<!\d)\d\d?(?:(?:[:h]\d\d(?::[\d.]+)?|\.\d\d(?!\d))(?: ?[ap]\.?m\b\.?)?| ?[ap]\.?m\b\.?)"
    r"(?: ?(?:z|utc|msk|(?!oct|sept)[a-z]{1,3}t)\b)?(?: ?[+-]\d\d?:?(?:\d\d)?)?"
)
_NUMBER = re.compile(r"(\d+)(?:[.,]\d*)?")


class _English(parser.parserinfo):
    JUMP = [*parser.parserinfo.JUMP, "the", "|", "·", "•", "–", "tues", "thur", "thurs"]

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        """dateutil's own choice of a century moves with the clock."""
        return year if century_specified or year > 99 else year + (2000 if year < 50 else 1900)


_ENGLISH = _English()


class Readings(NamedTuple):
    """The days that a cell could mean. One whose order is plain, such as "5 Aug 2019", has no `style`."""

    days: dict[str, date]  # by order
    style: str | None = None  # cells with the same mark between their numbers share an order


class DateOrders:
    """The orders of day and month that fit all of a column's cells."""

    def __init__(self, given: DateOrder | None = None, cells: Iterable[object] = ()) -> None:
        if given not in (None, *get_args(DateOrder)):
            raise RpeeError(f"{given!r} is no order of a date. {suggest(str(given), get_args(DateOrder))}")
        self._given = given
        self._fitting: dict[str, set[str]] = {}
        for cell in cells:
            self.add(cell)

    def add(self, cell: object) -> None:
        days, style = _readings(_text_of(cell), self._given)
        if style is not None and days:
            self._fitting[style] = self._fitting.get(style, set(days)) & set(days)

    def days_in(self, cell: object) -> set[date]:
        """None if it is no date, and several if its day and month cannot be told apart."""
        days, style = _readings(_text_of(cell), self._given)
        fitting = days.keys() & self._fitting.get(style, ())  # type: ignore[arg-type]
        return {days[order] for order in fitting or days}


def is_empty(cell: object) -> bool:
    return not _text_of(cell)


def doubt_about(cell: object, column: str | None, days: Iterable[date]) -> str:
    either = " or ".join(f"{day.day} {day:%B %Y}" for day in sorted(days))
    return f"day and month cannot be told apart in {column!r}, where {cell!r:.60} could be {either}"


def _text_of(cell: object) -> str:
    if isinstance(cell, dict | list) and len(cell) == 1:  # such as MongoDB's {"$date": ...}
        return _text_of(*(cell.values() if isinstance(cell, dict) else cell))
    if cell is None or cell != cell:
        return ""
    return " ".join((f"{cell:f}" if isinstance(cell, float) else str(cell))[: 2 * _LONGEST].split())


@lru_cache(maxsize=4096)
def _readings(text: str, given: str | None) -> Readings:
    plain = _AROUND.sub("", text.lower())
    if len(plain) > _LONGEST:
        return Readings({})
    if found := _THREE_NUMBERS.fullmatch(plain):
        first, style, second, third = found.groups()
        if len(first) == 4:
            return Readings(_in_orders((first, second, third), ["ymd"]))
        # With two digits for the year, only hyphens leave it open whether the year comes first.
        usual = ["dmy", "mdy", "ymd"] if style == "-" else ["dmy", "mdy"]
        return Readings(_in_orders((first, second, third), [given] if given else usual), style)
    if (found := _YEAR_FIRST.fullmatch(plain)) and (days := _in_orders(found.groups(), ["ymd"])):
        return Readings(days)
    if found := _YEAR_LAST.fullmatch(plain):
        return Readings(_in_orders(found.groups(), [given] if given else ["dmy", "mdy"]), "")
    found = _NUMBER.fullmatch(plain)
    day = _counted_from_zero(found[1]) if found else _with_month_name(plain)
    return Readings({"": day} if day and _is_plausible(day) else {})


def _in_orders(numbers: tuple[str, ...], orders: list[str]) -> dict[str, date]:
    days = {}
    for order in orders:
        year, month, day = (numbers[order.index(part)] for part in "ymd")
        with suppress(ValueError):
            found = date(_ENGLISH.convertyear(int(year), len(year) == 4), int(month), int(day))
            if len(year) in (2, 4) and _is_plausible(found):
                days[order] = found
    return days


def _counted_from_zero(digits: str) -> date | None:
    """A spreadsheet's serial number, or Unix time in UTC. 2019080510 could be that or a day and an hour."""
    if len(digits) == 5 and digits[0] != "0":
        return _EXCEL_ZERO + timedelta(days=int(digits))
    if len(digits) in _TICKS_A_SECOND and not _WITH_HOUR.fullmatch(digits):
        return _UNIX_ZERO + timedelta(seconds=int(digits) // _TICKS_A_SECOND[len(digits)])
    return None


def _with_month_name(text: str) -> date | None:
    text = _CLOCK.sub(" ", text).strip(" :")
    # From other numbers than a day and a year, dateutil would make up a time or a day.
    digits = sorted(map(len, re.findall(r"\d+", text)))
    if digits not in ([1, 2], [2, 2], [1, 4], [2, 4]) or not any(
        map(_ENGLISH.month, re.findall("[a-z]+", text))
    ):
        return None
    try:
        return parser.parse(text, _ENGLISH, default=datetime.min, ignoretz=True).date()
    except (ValueError, ArithmeticError):
        return None


def _is_plausible(day: date) -> bool:
    return day.year in _YEARS and day not in _PLACEHOLDERS
