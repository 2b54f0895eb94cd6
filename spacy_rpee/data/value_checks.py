"""Checks of dates, counts and places, in the manner of checks.py."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime
from typing import Any

from ..attributes import folded
from ..errors import RpeeError
from .checks import SearchedText, checked
from .fields import described

Check = Callable[[Any, str, SearchedText], Any]


def day_of(raw: object) -> str | None:
    """YYYY-MM-DD of a date, or of a day or moment in ISO 8601. A moment's day is that of its own zone."""
    written = raw.isoformat() if isinstance(raw, date) else raw
    if isinstance(written, str) and re.match(r"\s*\d{4}-\d\d-\d\d", written):
        with suppress(ValueError):
            return datetime.fromisoformat(written.strip()).date().isoformat()
    return None


def day(raw: object, name: str, text: SearchedText | None = None) -> str:
    if found := day_of(raw):
        return found
    raise RpeeError(f'{name} must be a day of the calendar, written as "2019-08-05", not {raw!r:.60}.')


def period(raw: object, name: str, text: SearchedText) -> str:
    """A day, a month or a year."""
    written = str(raw).strip()
    if re.fullmatch(r"\d{4}(-\d\d)?", written) and day_of(f"{written}-01-01"[:10]):
        return written
    if found := day_of(raw):
        return found
    raise RpeeError(
        f'{name} must be in the calendar, and written as "2019-08-03", "2019-08" or "2019", not {raw!r:.60}.'
    )


def one_of(*choices: str) -> Check:
    def check(raw: object, name: str, text: SearchedText) -> str:
        if folded(raw) not in choices:
            raise RpeeError(f"{name} cannot be {raw!r:.60}. Choose from: {', '.join(choices)}.")
        return folded(raw)

    return check


def between(least: int, most: int, kind: type) -> Check:
    def check(raw: object, name: str, text: SearchedText) -> float:
        if not least <= (number := checked(raw, described(kind), name, text)) <= most:
            raise RpeeError(f"{name} must be from {least:,} to {most:,}, not {raw!r:.60}.")
        return number

    return check


def code_like(example: str) -> Check:
    def check(raw: object, name: str, text: SearchedText) -> str:
        if not (isinstance(raw, str) and re.fullmatch("[A-Za-z]" * len(example), raw.strip())):
            raise RpeeError(f'{name} must be an ISO code such as "{example}", not {raw!r:.60}.')
        return raw.strip().upper()

    return check


def needing(kind: type, **needs: str) -> Check:
    """Of an object in which some keys mean nothing without another."""

    def check(raw: object, name: str, text: SearchedText) -> dict[str, Any]:
        found = checked(raw, described(kind), name, text)
        for key, needed in needs.items():
            if key in found and needed not in found:
                raise RpeeError(f'{name} has "{key}" but no "{needed}". Give both, or neither.')
        return found

    return check
