"""How many people or things some words stand for."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...doc.text.english import word_set
from .numbers import AMOUNT, NUMBER, OPENS_NUMBER, number_of, words_before

AT_LEAST, ABOUT, AT_MOST = "at least", "about", "at most"


class Count(NamedTuple):
    number: int
    bound: str | None
    #: Of the number with its bound.
    start: int
    end: int


_MANY = "people|children|residents|refugees|workers|protesters|jobs|homes|cases"  # as in "1.2m people"
_NUMBER = re.compile(
    rf"\b(?=[\dabefhnostz])(?:(?={OPENS_NUMBER})(?:{AMOUNT}(?=\s+(?:{_MANY})\b)|{NUMBER})"
    r"|both|a\s+pair\s+of)(?!\w)",
    re.IGNORECASE,
)
_BOUND_BEFORE = re.compile(
    r"\b(?:(?P<at_least>at\s+least|(?:no|not)\s+(?:fewer|less)\s+than|more\s+than|upwards?\s+of|in\s+excess\s+of"
    r"|a\s+minimum\s+of|over|above|exceed(?:s|ed|ing)?|(?:sur)?pass(?:es|ed)|top(?:s|ped)|past)"
    r"|(?P<at_most>up\s+to|at\s+most|as\s+(?:many|high)\s+as|(?:no|not)\s+more\s+than|(?:fewer|less)\s+than"
    r"|a\s+maximum\s+of|under)"
    r"|(?P<about>about|around|some|nearly|almost|approximately|approx\.|roughly|close\s+to|circa|near(?:s|ing)?"
    r"|(?:an\s+)?estimated(?:\s+at)?))\s+(?:(?:another|a\s+further)\s+)?$",
    re.IGNORECASE,
)
_BOUND_AFTER = re.compile(
    r"(?P<at_least>\+|[- ]plus\b|\s+or\s+more\b)|(?P<about>[- ]odd\b|\s+or\s+so\b)", re.I
)
_PREPOSITIONS_TOO = word_set("over under about around above past near")
_RISES = re.compile(
    r"\b(?:went|gone|go(?:es)?|going|shot|climb\w+|mov\w+|revised|jump\w+|add\w*|toll)\s+$", re.I
)
_NO_COUNT_BEFORE = re.compile(
    r"(?:[$£€¥₹₦₽₩#]\s?|\w[-–/:]|\d[.,]|\b(?:no|but|any|every|which|each|several|few|many|flight|number|no\.|ages?d?"
    r"|magnitude|category|route|highway|interstate|chapter|article|section|between|rs\.?|(?:mother|father)\s+of)\s+)$",
    re.IGNORECASE,
)
_IN_RANGE = re.compile(rf"\b(?:{NUMBER}\s*(?:[-–]|to|or)\s*|between\s+{NUMBER}\s+and\s+)$", re.IGNORECASE)
_NO_COUNT_AFTER = re.compile(
    rf"\s*[%°]|[/:]\d|\s*(?:[-–]|to\b|or\b)\s*{NUMBER}\b(?![- ]year)"
    r"|-(?!(?:member|man|person|strong|plus|odd)\b)\w|[- ](?:third|quarter|fifth|tenth)s?\b"
    r"|\s*(?:per\s?cent|pct|percentage|(?:second|minute|hour|day|week|month|year|yr|decade|time|point|degree"
    r"|(?:kilo|centi|milli)?(?:met(?:re|er)|gram|lit(?:re|er))|mile|yard|acre|hectare|ton|tonne|gallon|barrel"
    r"|knot|dollar|euro|pound|cent|rupee)s?|centuries|feet|foot|ft|inch(?:es)?|km|kg|cm|mm|m|mph|lbs?|square|cubic"
    r"|yen|yuan|magnitude|[ap]\.?m|o['’]clock|GMT|UTC|local\s+time|another)\b|\s+in\s+(?:every\s+)?(?:\d{1,3}|three|four|five|ten)\b",
    re.IGNORECASE,
)
_CHANGES_TO = re.compile(
    rf"\b(?:rose|ris|rais|revis|lower|climb|jump|increas|fell|gr[eo]w)\w*\s[\w ]*from\s+{NUMBER}\s+to\s+$",
    re.I,
)
_BEFORE_YEAR = re.compile(r"\b(?:in|since|until|by|the|a|an|of|from|his|her|its|their|early|late)\s+$", re.I)
_AGE = re.compile(r"[A-Za-z](?:,\s+\d\d?(?:[,.;]|\s+and\b|$)|\s+\(\d\d?\))")

_PLURALS = word_set(
    "people men women children police crew staff personnel youth clergy cattle sheep aircraft dead injured "
    "wounded missing more other they them their we us our those these all many some several few none most"
)
_GROUPS = word_set(
    "family couple group crowd team gang band party total number unit force population mob pair"
)
_VAGUE = word_set("several many some dozens scores hundreds thousands numerous multiple other others few")
_ONE_PERSON = word_set("he him his himself she her herself i me my myself someone somebody")
_NOBODY = word_set(
    "no none nobody not neither any anyone anybody everyone everybody each every it its you who"
)
_PEOPLES = re.compile(
    r".*(?:[^v]ans|ese|ites|ists|[^i]ims|men)|(?:Iraq|Israel|Pakistan|Saud|Yemen|Somal|Bangladesh|Tuts|Yazid)is"
    r"|(?:Jew|Kurd|Arab|Turk|Serb|Hindu|Sikh|Marine|Briton|Sunni|Tamil|Hutu|Catholic|Democrat|Uighur)s"
)
_ONE_OF_A_PEOPLE = re.compile("(?:an|i|ese|Briton|Marine)$")
# Only these make a count of what looks like a year.
_FOLK = re.compile(
    r"\w*(?:people|men|children|police|staff|troops|jobs|cases|homes|dead|others|[eo]rs|[ae]nts|ans)"
)
_NAME_ENDING = re.compile(r"(?<=[a-z]),?\s+(?:[IVX]{1,4}|[JS]r\.?)$")
_LABELLED = re.compile(r"\b(?!(?i:the|all|only|another|just)\b)[A-Z]\w*\s$")
# Where the words that name the head of a phrase end.
_AFTER_HEAD = re.compile(
    r"\s+(?:of|from|in|on|at|with|for|to|by|who|whom|whose|that|which|aged|including|among|aboard|were|was|are"
    r"|is|have|has|had|named|identified|known)\b|\s*[(;—–]|,\s|\.$",
    re.IGNORECASE,
)
_HOLDS_COUNT = re.compile(
    rf"\b(?:{'|'.join(sorted(_GROUPS))}|crew|bodies|lives|remains|deaths|toll)\s+of\s+$", re.IGNORECASE
)
_SUBSET = re.compile(
    r"[,\s]\s*(?:including|among|most(?:ly)?|all\s+of|of\s+wh|who|whose|which|aged)\b|[(;—]|:\s"
    r"|,\s+\d\d?\s+and\s+\d\d?\b(?!\s+\w)",
    re.I,
)
_DESCRIPTION = re.compile(r", (?:an?|the) [^,]{1,60}, and ")  # "Ada Obi, a nurse, and Ben Eze"
_AND = re.compile(r",?\s+(?:and|as\s+well\s+as|along\s+with|plus|&)\s+|,\s+", re.IGNORECASE)


def counts_in(text: str, start: int, end: int) -> Iterator[Count]:
    """The numbers there that count something, unlike ages, years, measures, labels and ranges."""
    for found in _NUMBER.finditer(text, start, min(end + 30, len(text))):
        first, last = found.span()
        if first >= end:
            break
        words, before = found[0].casefold(), words_before(text, first)
        number = 2 if words == "both" or "pair" in words else number_of(words)
        if (
            not isinstance(number, int)
            or _NO_COUNT_AFTER.match(text, last)
            or _follows_no_count(text, first)
            or (first > start and words.isdigit() and _is_age(text, first))
            or (re.fullmatch(r"(?:1[89]|20)\d\d", words) and _BEFORE_YEAR.search(before))
        ):
            continue
        bound = None
        if after := _BOUND_AFTER.match(text, last):
            bound, last = after.lastgroup, after.end()
        elif leading := _BOUND_BEFORE.search(before):
            opening = first - len(leading[0])
            # "A protest over 20 deaths" and "the toll went up to 20" have no bound.
            is_preposition = opening < start and leading[0].strip().casefold() in _PREPOSITIONS_TOO
            is_rise = leading[0].startswith("up to") and _RISES.search(words_before(text, opening))
            if not is_preposition and not is_rise:
                bound, first = leading.lastgroup, opening
        yield Count(number, bound and bound.replace("_", " "), first, last)


def _follows_no_count(text: str, position: int) -> bool:
    """Whether what leads up to a number makes it a price, a label or one end of a range."""
    before = words_before(text, position)
    if not before.rstrip().lower().endswith(("-", "–", "to", "or", "and")) or not _IN_RANGE.search(before):
        return bool(_NO_COUNT_BEFORE.search(before))
    return not _CHANGES_TO.search(words_before(text, position, 70))


def _is_age(text: str, position: int) -> bool:
    return bool(position >= 3 and _AGE.match(text, position - 3))


def head_of(words: str) -> list[str]:
    """A phrase's words as far as its head noun."""
    return re.findall(r"\w[\w'’-]*", _AFTER_HEAD.split(" " + words, maxsplit=1)[0])


def _is_plural(word: str) -> bool:
    word = word.casefold()
    return word in _PLURALS or bool(re.search(r"(?:[^sui'’]s|[^ae]men|[cs]emen|people)$", word))


def shape_of(words: str) -> str:
    """Whether words without a number stand for one: "pronoun", "one" and "name" do, and "unsure" may."""
    head = head_of(_NAME_ENDING.sub("", words))
    lower = [word.casefold() for word in head]
    if not head or lower[0] in _NOBODY:
        return "nobody"
    if len(head) == 1 and lower[0] in _ONE_PERSON:
        return "pronoun"
    if lower[-1] in _GROUPS or lower[-1] in _PLURALS or lower[0] in _VAGUE or _PEOPLES.fullmatch(head[-1]):
        return "several"
    if head[-1].islower():
        return "several" if _is_plural(head[-1]) else "one"
    if not head[-1][0].isupper() or head[-1].isupper():
        return "unsure"
    return "unsure" if len(head) == 1 and _is_plural(head[-1]) else "name"


def _leading_count(text: str, start: int, end: int) -> Count | None:
    """The number that says how many the phrase itself is: not the 370 of "those on Flight 370"."""
    for count in counts_in(text, start, end):
        before, after = text[start : max(start, count.start)], text[count.end : max(end, count.end)]
        if (
            not _HOLDS_COUNT.search(before)
            and (
                _AFTER_HEAD.search(before)
                or _LABELLED.search(before)
                or _is_plural("".join(before.split()[-1:]))
            )
            and (
                count.bound
                or before.casefold().split()[-1] not in ("all", "those", "these", "their", "our", "other")
            )
        ):
            continue
        head, words = head_of(after), text[count.start : count.end]
        if words.istitle() and _HOLDS_COUNT.search(before):  # "Group of Seven"
            continue
        if not head or after.startswith("-"):
            return count
        if re.fullmatch(r"(?:1[89]|20)\d\d", words):
            is_count = bool(_FOLK.fullmatch(head[-1]))
        elif count.number == 1:
            is_count = words != "One" or not head[-1].istitle() or bool(_ONE_OF_A_PEOPLE.search(head[-1]))
        else:
            is_count = any(_is_plural(word) or _PEOPLES.fullmatch(word) for word in head)
            is_count = is_count or (not before and (head[-1].islower() or len(head) == 1))
        if is_count:
            return count
    return None


def groups_in(text: str, start: int, end: int) -> list[Count]:
    """Each of the groups that a phrase lists, without the subsets that follow "including"."""
    if subset := _SUBSET.search(text, start, end):
        end = subset.start()
    inside_numbers = [found.span() for found in _NUMBER.finditer(text, start, end)]
    joints = [
        joint
        for joint in _AND.finditer(text, start, end)
        if not any(first < joint.start() < last for first, last in inside_numbers)
    ]
    # Without an "and", a comma brings in a description: "two men, both soldiers".
    while joints and joints[-1][0].strip() == "," and not _is_group(text, joints[-1].end(), end):
        end = joints.pop().start()
    edges = [start, *(edge for joint in joints for edge in joint.span()), end]
    groups: list[Count] = []
    for index, (first, last) in enumerate(zip(edges[::2], edges[1::2], strict=True)):
        words = text[first:last]
        if count := _leading_count(text, first, last):
            if groups and joints[index - 1][0].strip() == "," and not _is_group(text, first, last):
                continue
            if (
                groups
                and joints[index - 1][0].strip() == ","
                and _is_breakdown(text, groups, edges[2 * index :])
            ):
                break
            groups.append(count)
        elif (
            groups
            and _DESCRIPTION.match(text, first - 2)
            and text[groups[-1].start].isupper()
            or words[:1].isdigit()
            and "old" not in words
        ):
            continue
        elif shape_of(words) in ("pronoun", "one", "name") and not (groups and _shares_number(words)):
            groups.append(Count(1, None, first, last))
        elif (
            joints
            and (not groups or set(words.casefold().split()[:1]) & _VAGUE)
            and shape_of(words) == "several"
        ):
            groups.append(Count(0, AT_LEAST, first, last))
    return groups


def _is_group(text: str, start: int, end: int) -> bool:
    """A number with a noun of its own, unlike "both soldiers", "one a nurse" and "two of them girls"."""
    count = _leading_count(text, start, end)
    head = head_of(text[count.end : end]) if count else []
    return bool(head) and head[0] not in ("a", "an") and not text.startswith("both", start)


def _shares_number(words: str) -> bool:
    """As "rescue worker" does in "20 fire and rescue workers": it has no article and no capital."""
    return not re.match(r"(?:an?|the|his|her|their|its|another)\b|[A-Z]", words)


def _is_breakdown(text: str, groups: Sequence[Count], edges: Sequence[int]) -> bool:
    """As in "five people, three men and two women"."""
    rest = [_leading_count(text, *span) for span in zip(edges[::2], edges[1::2], strict=True)]
    whole = head_of(text[groups[0].end : edges[0]])
    return len(groups) == 1 and (
        whole[-1:] == ["people"] or groups[0].number == sum(count.number if count else 1 for count in rest)
    )


def total_of(groups: Sequence[Count]) -> Count | None:
    """None if nothing is counted, or the bounds pull in opposite ways."""
    bounds = {group.bound for group in groups}
    if not groups or {AT_LEAST, AT_MOST} <= bounds or all(group[:2] == (0, AT_LEAST) for group in groups):
        return None
    bound = next((bound for bound in (ABOUT, AT_LEAST, AT_MOST) if bound in bounds), None)
    start, end = min(group.start for group in groups), max(group.end for group in groups)
    return Count(sum(group.number for group in groups), bound, start, end)


def stated_count(text: str, start: int, end: int) -> Count | None:
    """How many a phrase stands for, if it says so with a number."""
    if not _NUMBER.search(text, start, end):
        return None
    return stated_total(text, start, groups_in(text, start, end))


def stated_total(text: str, start: int, groups: Sequence[Count]) -> Count | None:
    """The total of the groups of the phrase that starts there, if any of them has a number."""
    has_number = any(_leading_count(text, max(group.start, start), group.end) for group in groups)
    return total_of(groups) if has_number else None
