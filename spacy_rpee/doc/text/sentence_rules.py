"""Where sentences end, by stops, blank lines and line breaks."""

import re
from functools import lru_cache

from spacy.lang.lex_attrs import is_left_punct, is_punct
from spacy.pipeline import Sentencizer

from . import english
from .line_breaks import Lines, after_line_breaks
from .marks import BREAK
from .words import Words

_STOPS = "".join([*Sentencizer.default_punct_chars, "…"])
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r[^\S\r]*\r|\f")
_INITIALS = re.compile(r"(?:[^\W\d]\.)+[^\W\d]")
_LOOK_BACK = 40


def starts_by_rule(words: Words) -> list[int]:
    """The first word of each sentence."""
    starts = _after_stops(words)
    closed = set(starts)
    open_lines = [index for index in after_line_breaks(words) if index not in closed]
    if not open_lines:
        return starts
    lines, found = Lines(words, closed=closed), [0]
    for index in sorted([*starts[1:], *open_lines]):
        if index in closed or lines.ends_sentence(index, start=found[-1]):
            found.append(index)
    return found


def _after_stops(words: Words) -> list[int]:
    texts, starts, has_stopped = words.texts, [0], False
    is_quoting = False
    for index, (text, gap) in enumerate(zip(texts, words.gaps, strict=True)):
        if index and (has_stopped or gap not in " "):
            closes = is_punct(text) and (not gap or text in "”’)].") and not _opens(text)
            if text == '"' and words.gaps[index + 1 : index + 2] == [""] and texts[index + 1].isalpha():
                closes &= is_quoting  # no space on either side shows which way it faces
            # As in '"Why?" she asked' and 'et al. wrote'. Text typed all in lower case still breaks.
            is_small = english.is_lower_case(texts[index : index + 2]) and not texts[starts[-1]].islower()
            goes_on = is_small or texts[index - 1] in ",;" or text.removesuffix(".") in ("Inc", "Corp")
            # A page may end in the middle of a sentence, and some PDFs give a blank line after every line.
            is_cut_off = is_small and text != "by" and index - starts[-1] > 6
            is_blank = BREAK in gap or (_BLANK_LINE.search(gap) and (has_stopped or not is_cut_off))
            if is_blank or (has_stopped and not closes and not goes_on):
                starts.append(index)
                has_stopped = False
            has_stopped &= closes
        is_quoting ^= text == '"'
        if text[-1] in _STOPS:
            has_stopped |= _is_stop(words, index, starts[-1])
    return starts[: len(texts)]


@lru_cache(maxsize=256)
def _opens(text: str) -> bool:
    return is_left_punct(text) and text not in "\"'" or text in "《「『（【"


def _is_stop(words: Words, index: int, start: int) -> bool:
    """Joining two sentences by mistake loses less than cutting one, so an abbreviation needs proof."""
    texts, text = words.texts, words.texts[index]
    stands_alone = not text.strip(_STOPS)
    if text[-1] != "." or (stands_alone and (text != "." or index == start)):
        return stands_alone
    own = index - stands_alone
    stem, following = texts[own].removesuffix("."), texts[index + 1 : index + 8]
    next_word = following[0] if following else ""
    # A tokenizer that goes by characters cuts "3.5" at its point.
    if len(stem) == 1 and next_word[:1].isalnum() and not words.gaps[index + 1] and len(next_word) == 1:
        return False
    if next_word[:1].isdigit() and stem in english.BEFORE_NUMBER:
        return False
    # "SEC" is an agency, and "sec" a second, unless all the text is in capitals.
    is_shouted = stem.isupper() and (next_word.isupper() or stem in ("MR", "MRS", "DR"))
    name = stem.capitalize() if is_shouted or stem.lower() in english.LOWER_CASE else stem
    if name in english.LEADING:
        return False
    is_known = name in english.TRAILING or name in english.EITHER or _INITIALS.fullmatch(stem)
    if stands_alone and not is_known and not (len(stem) == 1 and stem.isupper()):
        return True
    before = texts[max(start, own - _LOOK_BACK) : own]
    return _ends_sentence(name, before, [word for word in following if word not in "\"'“”‘’)"])


def _ends_sentence(abbreviation: str, before: list[str], after: list[str]) -> bool:
    if not after or not (after[0][0].isupper() or after[0].isdigit()) or not before:
        return False
    if english.opens_sentence(after):
        return True
    if not english.has_verb(before):
        return False
    has_subject = english.are_two_clauses(before, after) and english.has_verb(after[:5])
    if abbreviation.lower() in english.TIMES_OF_DAY:
        is_day = after[0].removesuffix(".") in english.AFTER_TIME_OF_DAY or re.fullmatch("[A-Z]+T", after[0])
        is_open = "time" in map(str.lower, after[:4]) or "," in before[-3:]
        return not is_day and not is_open and (after[0].istitle() or has_subject)
    is_name = "." in abbreviation and (before[-1] in ("the", ",") or before[-1].istitle())
    return has_subject and (abbreviation in english.TRAILING or is_name) and after[0] not in english.IN_NAMES
