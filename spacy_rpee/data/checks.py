"""Checking a value as someone wrote it against its field. A check takes the value, its name and the text."""

import math
from collections.abc import Collection, Mapping
from functools import cache, partial
from itertools import pairwise
from numbers import Integral, Real
from typing import Any, cast

from ..attributes import Attributes, folded, respelled
from ..errors import RpeeError, located, suggest
from .fields import Field, Mark
from .quotes import check_quote, check_reading, find_quote

_KINDS = {str: "a string in quotes", int: "a whole number", str | int: "a string or a whole number"}


class SearchedText:
    """A record's text, in which each quote is looked up once."""

    def __init__(self, content: str) -> None:
        self.content, self.find = content, cache(partial(find_quote, content))


def checked(raw: Any, field: Field, name: str, text: SearchedText) -> Any:
    """By the field's own check if it has one, and otherwise by its type."""
    for check in filter(callable, field.notes):
        return check(raw, name, text)
    if field.parts:
        return _object(raw, field, name, text)
    if field.item and field.kind is list:
        return [checked(item, field.item, f"each of {name}", text) for item in listed(raw, name)]
    if field.item:
        return {
            label(key, f"a key of {name}", text): checked(item, field.item, f'"{key}" of {name}', text)
            for key, item in _mapping(raw, name).items()
        }
    if field.kind is float:
        if not isinstance(raw, Real) or not -math.inf < cast(float, raw) < 1e300:
            raise RpeeError(f"{name} must be a number, not {raw!r:.60}.")
        return float(raw)
    value = int(raw) if _is_integer(raw) else raw
    if field.kind is Any or (isinstance(value, field.kind) and isinstance(raw, bool) == (field.kind is bool)):
        return value
    raise RpeeError(f"{name} must be {_KINDS.get(field.kind, 'true or false')}, not {raw!r:.60}.")


def checked_parts(given: dict[str, Any], parts: Mapping[str, Field], text: SearchedText) -> dict[str, Any]:
    """In the order of `parts`. An empty object says nothing, and is left out."""
    values = {
        key: checked(given.get(key, [] if part.kind is list else None), part, f'"{key}"', text)
        for key, part in parts.items()
        if key in given or part.is_required
    }
    return {key: value for key, value in values.items() if value != {}}


def has_shape(value: Any, field: Field | None) -> bool:
    """Whether it is meant as that field, even with a slip inside. Someone's "tokens": 212 is their own."""
    if field is None:
        return False
    if Mark.PAIR in field.notes:
        return isinstance(value, list) and list(map(type, value)) == [int, int]
    if field.kind is list:
        is_list = isinstance(value, list) and (bool(value) or Mark.LABEL in field.notes)
        return is_list and all(has_shape(item, field.item) for item in value)
    if field.kind is dict:
        return isinstance(value, dict) and _required(field) <= set(map(folded, value))
    try:
        checked(value, field, "", SearchedText(""))
    except RpeeError:
        return False
    return True


def _required(field: Field) -> set[str]:
    return {key for key, part in field.parts.items() if part.is_required and not part.item}


def _object(raw: Any, field: Field, name: str, text: SearchedText) -> dict[str, Any]:
    is_quote = {"text", "start"} <= field.parts.keys()
    if is_quote and raw is None:
        raise RpeeError(f"it has no {name}. Quote its words.")
    known = [*field.parts, "occurrence"] if is_quote else field.parts
    if isinstance(raw, str) and _required(field) == {"text", "start", "end"}:
        raw = {"text": raw}
    given, others = sort_keys(raw, known, name)
    for key in others:
        raise RpeeError(f"{name} has the unknown key {key!r:.60}. {suggest(key[:60], known)}")
    if is_quote:
        given["start"], given["end"] = _place(given, text)
        given["text"] = text.content[given["start"] : given["end"]]
    elif "start" in given or "end" in given:
        pair([given.get("start"), given.get("end")], name, text)
    return checked_parts(given, field.parts, text)


def _place(span: dict[str, Any], text: SearchedText) -> tuple[int, int]:
    quote = span.get("text")
    if quote is not None and not isinstance(quote, str):
        raise RpeeError(f'a span\'s "text" must be a string. Put {quote!r:.60} in quotes.')
    if "start" not in span and "end" not in span:
        if not quote or quote.isspace():
            raise RpeeError('a span is empty. Give its "text", or its "start" and "end".')
        return _look_up(text.find(quote), quote, span.get("occurrence"))
    start, end = span.get("start"), span.get("end")
    if quote and end is None and _is_integer(start):
        end = cast(int, start) + len(quote)
    start, end = pair([start, end], "a span", text)
    found, place = text.content[start:end], f"characters {start} to {end}"
    check_reading(found, quote, place, 'Correct the offsets, or leave out "start" and "end".')
    if found.isspace():
        raise RpeeError(f"{place} are only white space. Correct the offsets.")
    # A selection made with a mouse often takes in a space.
    start += len(found) - len(found.lstrip())
    return start, start + len(found.strip())


def _look_up(places: list[tuple[int, int]], quote: str, occurrence: object) -> tuple[int, int]:
    if not places:
        raise RpeeError(
            f"{quote!r:.80} is not in the text as whole words. Quote it exactly, in the same case."
        )
    if occurrence is None and len(places) == 1:
        return places[0]
    if _is_integer(occurrence) and 1 <= cast(int, occurrence) <= len(places):
        return places[cast(int, occurrence) - 1]
    times = "once" if len(places) == 1 else f"{len(places)} times"
    raise RpeeError(
        f'{quote!r:.80} occurs {times} in the text. Say which with an "occurrence" from 1 to {len(places)}, '
        'as in {"text": "...", "occurrence": 1}.'
    )


def pair(raw: object, name: str, text: SearchedText) -> list[int]:
    if not (isinstance(raw, list | tuple) and len(raw) == 2 and all(map(_is_integer, raw))):
        raise RpeeError(f"{raw!r:.60} is not a start and an end. Give two whole numbers.")
    start, end = map(int, raw)
    check_quote(text.content, start, end, None)
    return [start, end]


def pairs(raw: object, name: str, text: SearchedText) -> list[list[int]]:
    with located(name):
        return [pair(item, name, text) for item in listed(raw, "it")]


def segments(raw: object, name: str, text: SearchedText) -> list[list[int]]:
    for before, after in pairwise(found := pairs(raw, name, text)):
        if after[0] < before[1]:
            raise RpeeError(f"{name} {before} and {after} overlap or are out of order. Correct them.")
    return found


def label(raw: object, name: str, text: SearchedText) -> str:
    if not isinstance(raw, str) or not raw.strip():
        raise RpeeError(f"{name} must be a name in quotes, not {raw!r:.60}.")
    check_unicode(raw)
    return raw.strip()


def attributes(raw: Any, name: str, text: SearchedText) -> Attributes:
    if not isinstance(raw := raw or {}, Mapping) or not all(
        isinstance(key, str)
        and (isinstance(value, str | int) or isinstance(value, float) and math.isfinite(value))
        for key, value in raw.items()
    ):
        raise RpeeError(f'{name} must map names to plain values, as in {{"realis": "negated"}}.')
    return respelled(raw)


def sort_keys(raw: Any, known: Collection[str], name: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """Our keys, in any letter case and without nulls, and then the others."""
    ours, others = {}, {}
    for key, value in _mapping(raw, name).items():
        own = folded(key)
        if own not in known or (key != own and (own in raw or own in ours)):
            others[str(key)] = value
        elif value is not None:
            ours[own] = value
    return ours, others


def _mapping(raw: object, name: str) -> Mapping[Any, Any]:
    if not isinstance(raw, Mapping):
        raise RpeeError(f"{name} must be an object in braces, not {raw!r:.60}.")
    return raw


def listed(raw: object, name: str) -> Collection[Any]:
    if not isinstance(raw, list | tuple):
        raise RpeeError(f"{name} must be a list in square brackets, not {raw!r:.60}.")
    return raw


def _is_integer(value: object) -> bool:
    return type(value) is int or (isinstance(value, Integral) and not isinstance(value, bool))


def check_unicode(text: str) -> None:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise RpeeError(
            f"character {error.start} is half of a surrogate pair, as when an emoji is cut in two. Remove it."
        ) from None
