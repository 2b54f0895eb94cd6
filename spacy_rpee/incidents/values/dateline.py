"""The date that a document gives itself at its top."""

import re
from collections.abc import Sequence
from itertools import islice

from ...constants import MAX_DATELINE_CHARACTERS, MAX_DATELINE_LINES
from .dates import DatePhrase
from .numbers import words_before

_LABEL = (
    r"(?:(?:first|originally|last|date)\s+)?(?:published|posted|updated|modified|issued|released|filed|created"
    r"|dated?|sent|publication\s+date|release\s+date|for\s+immediate\s+release|press\s+release)(?:\s+(?:on|at))?"
)
_TIME = (
    r"(?:at\s+)?\d\d?(?:(?:[:.]\d\d){1,2}(?:\s*[ap]\.?m\b\.?)?|\s*[ap]\.?m\b\.?)"
    r"(?:\s*\(?(?-i:[A-Z]{1,4}\b)\)?)?(?:\s*[-+]\d\d?(?::?\d\d)?)?"
)
_GAP = r"[\s,.:|·•/*_#()\[\]–—-]*"
_TRIMMINGS = rf"{_GAP}(?:(?:{_LABEL}|{_TIME}|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{{0,6}}\b){_GAP}){{0,4}}"
_NAME = r"(?-i:[^\W\d_a-z][\w.'’/&-]*)"
_NAMES = rf"{_NAME}(?:,?\s+(?:(?:de|la|del|es|al|el|of|and|upon|am)\s+)?{_NAME}){{0,6}}"
_AGENCY = rf"(?:\([^()\n]{{2,40}}\)|/\s?{_NAME}[\w -]{{0,30}}/)"
_DASH = r"(?:[–—―]|--|-\s)"

_BARE = re.compile(_TRIMMINGS, re.IGNORECASE)
_BYLINE = re.compile(
    rf"\W*(?:by\s+{_NAMES}(?:\s+on\b)?|.*[|·•]|{_NAMES}[\s,-]+{_LABEL}){_TRIMMINGS}", re.IGNORECASE
)
_PLACE = re.compile(
    rf"\W*{_NAMES}\s*(?:{_AGENCY}\s*)?(?:[,(:]|{_DASH}|\s(?={_AGENCY})){_TRIMMINGS}", re.IGNORECASE
)
_NO_PLACE = re.compile(r"\W*(?:on|in|at|by|since|last|early|late|born|died|after|before|from|until)\b", re.I)
_LINE_ENDS = re.compile(rf"{_TRIMMINGS}(?:$|(?<=[|·•/])|{_LABEL}|by\s+{_NAMES}\s*$|\d+\s+min)", re.IGNORECASE)
_STORY_STARTS = re.compile(
    rf"[.,)]?\s*(?:{_TIME}\s*)?(?:{_AGENCY}\s*(?:{_DASH}|:|(?-i:[A-Z\"“]))|{_DASH}\s*(?-i:[^\sa-z\d]))",
    re.IGNORECASE,
)
# A sentence that was wrapped just before its date.
_RUNS_ON = re.compile(
    r"(?<!ished)(?<!osted)(?<!dated)\s(?:on|of|since|until|by|from|and|to|\w+day,)[ \r]*\n *$"
)
_AFTER_PLACE = re.compile(r"\)?\s*:\s+[^\sa-z]")
_SET_OFF = re.compile(r"published|posted|updated|\($", re.IGNORECASE)
_NEW_SENTENCE = re.compile(r"[.)]?\s+(?:by\s+\w+\s*$|[^\sa-z])")


def datelines(text: str, phrases: Sequence[DatePhrase]) -> list[DatePhrase]:
    """Those of the text's phrases that date the document, and nothing in it. They may lack a year."""
    lines = islice(re.finditer(r"\S[^\r\n]*", text[:MAX_DATELINE_CHARACTERS]), MAX_DATELINE_LINES)
    days = [
        phrase
        for phrase in phrases
        if phrase.end <= MAX_DATELINE_CHARACTERS
        and phrase.form in ("iso", "numeric", "day month", "month day")
    ]
    found = []
    for line in lines:
        in_line = [phrase for phrase in days if line.start() <= phrase.start < line.end()]
        rest = line.start()
        if _RUNS_ON.search(words_before(text, rest)):
            in_line = []
        for phrase in in_line:
            if not _is_dateline(text[rest : phrase.start], text[phrase.end : line.end()]):
                break
            found.append(phrase)
            rest = phrase.end
        if _is_prose(text[rest : line.end()]):
            break
    # Of a story's two dates, the one on which it was first published counts.
    return sorted(found, key=lambda one: bool(re.search("(?i)updated|modified", text[: one.start][-30:])))


def _is_dateline(before: str, after: str) -> bool:
    if len(before) > 120:
        return False
    if _BARE.fullmatch(before) or _BYLINE.fullmatch(before):
        is_set_off = _SET_OFF.search(before) and _NEW_SENTENCE.match(after)
        return bool(is_set_off or _LINE_ENDS.match(after) or _STORY_STARTS.match(after))
    if _PLACE.fullmatch(before) and not _NO_PLACE.match(before):
        stands_alone = _BARE.fullmatch(after) and ":" not in before  # with a colon, it is a headline
        return bool(stands_alone or _STORY_STARTS.match(after) or _AFTER_PLACE.match(after))
    return False


def _is_prose(line: str) -> bool:
    """Longer than a headline or the summary under it, so the story has begun."""
    return len(line) > 200
