"""Whether a predicted value is the gold's. Each judge gives RIGHT, WRONG, or the name of a near miss."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from ..incidents.places.comparison import same_location

RIGHT, WRONG = "right", "wrong"

_ARTICLES = {"the", "a", "an"}
_NOT_IN_INITIALS = {"of", "and", "for", "the"}
_NAME_ENDINGS = {"jr", "sr", "inc", "corp", "co", "ltd", "plc"}


def judge_date(given: str, wanted: str) -> str:
    if given == wanted:
        return RIGHT
    return "coarser" if wanted.startswith(given) else "finer" if given.startswith(wanted) else WRONG


def judge_location(given: Mapping[str, Any], wanted: Mapping[str, Any]) -> str:
    """A location with no name is its country. Where the gold has no country, the name decides."""
    country = wanted.get("country")
    if same_location(given, wanted):
        return RIGHT
    return "same_country" if country and given.get("country") == country else WRONG


def judge_name(given: str, wanted: str) -> str:
    """Titles and middle names may come or go, but a surname alone is only part of the name."""
    ours, theirs = _name_words(given), _name_words(wanted)
    if _are_one_name(ours, theirs):
        return RIGHT
    if not (ours and theirs):
        return WRONG
    if ours[-1] == theirs[-1]:
        has_title = set(theirs) <= set(ours) and ours[-len(theirs) - 1 : -len(theirs)] != ["of"]
        if has_title or (len(ours) > 1 and ours[0] == theirs[0] and set(ours) <= set(theirs)):
            return RIGHT
    return "partial" if set(ours) <= set(theirs) else WRONG


def is_shortened(mention: str, name: str) -> bool:
    """Whether it has a capitalised word of the name, or its initials, unlike a pronoun or description."""
    words = _name_words(name)
    return any(word in words or _are_one_name([word], words) for word in _capitalised(mention))


def name_words_in(text: str) -> set[str]:
    """The words whose capital does not come from opening a sentence."""
    return {word for word in re.findall(r"(?<=[a-z,;] )\w+", text) if word[0].isupper()} - {"I", "A", "The"}


def is_named(mention: str, name_words: set[str]) -> bool:
    return not name_words.isdisjoint(re.findall(r"\w+", mention))


def name_one_party(one: str, other: str) -> bool:
    """Whether the capitalised words of one are all in the other, as in "Houthi" and "the Houthi rebels"."""
    fewer, more = sorted((set(_capitalised(one)), set(_capitalised(other))), key=len)
    return bool(fewer) and (fewer <= more or judge_name(one, other) == RIGHT)


def _words(text: str) -> list[str]:
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"\w+", re.sub(r"['’]s\b|['’]|(?<=\b\w)\.(?=\w\b)", "", plain))


def _capitalised(text: str) -> list[str]:
    return [word.casefold() for word in _words(text) if word[0].isupper() and word.lower() not in _ARTICLES]


def _name_words(name: str) -> list[str]:
    words = [word.casefold() for word in _words(name)]
    return [word for word in words if word not in _ARTICLES | _NAME_ENDINGS] or words


def _are_one_name(one: list[str], other: list[str]) -> bool:
    """They are spelt alike, or one is the other's initials."""
    short, long = sorted((one, other), key=len)
    initials = "".join(word[0] for word in long if word not in _NOT_IN_INITIALS)
    return "".join(one) == "".join(other) or (len(initials) > 1 and short == [initials])
