"""What merging, causes and the main incident compare about event mentions."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from ..data.records import EventRecord, offsets
from .article import Article, Incident, Offsets, once_per_article
from .choices import step
from .places.namesakes import places_of


def _set_of(words: str) -> frozenset[str]:
    return frozenset(words.split())


_REACH = 40  # words on either side of a trigger, since a sentence may be endless
_MAX_ARGUMENTS = 12
_STEM = 5
_YEAR = re.compile(r"(?:19|20)\d\d")
_NUMBER_WORDS = _set_of(
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety dozens hundreds "
    "thousands"
)
_FUNCTION_WORDS = _set_of(
    "the a an of in on at to for by with from and or but as that this these those is are was were be been "
    "has have had will would not said says it its he his him she her they their them we our i you who which "
    "least more than about over after also 's ’s"
)
# English words near a trigger that tell another occurrence from the same one.
_CUES = {
    word: cue
    for cue, words in {
        "another": "another other others separate separately elsewhere meanwhile unrelated further second",
        "before": "previous previously earlier last ago since past prior former already once recent recently",
        "series": "similar series latest spate wave string several many numerous often repeated frequent",
        "ranking": "worst deadliest largest biggest first third fourth history ever record",
        "sum": "total toll overall far",
        "part": "including among one",
        "sequel": "follows followed following comes came response retaliation revenge",
        "also": "also again",
    }.items()
    for word in words.split()
}
_WEEKDAYS = _set_of("monday tuesday wednesday thursday friday saturday sunday")
_APART = re.compile(r"(in )?(an? )?(separate|unrelated|elsewhere)|in (another|a second)")
_DETERMINERS = _set_of("the a an this that these those his her their its 's ’s no any another")


class Words(NamedTuple):
    """Those of an argument or a sentence that tell things apart."""

    stems: frozenset[str]
    names: frozenset[str]
    numbers: frozenset[str]


@dataclass(eq=False)
class Mention:
    event: EventRecord
    sentence: int
    paragraph: int
    #: "headline", "lead", or the step of its sentence after the lead.
    position: str
    trigger: str
    roles: dict[str, Words]
    arguments: Words
    context: Words
    years: frozenset[str]
    #: The years and weekdays in its own arguments.
    times: tuple[frozenset[str], frozenset[str]]
    #: The latitude and longitude of the towns that open each role's arguments, or stand in a Place.
    towns: dict[str, list[tuple[float, float]]]
    #: Whether its sentence opens as with "In a separate attack".
    is_set_apart: bool
    #: Features of the mention by itself.
    traits: list[str]
    spans: tuple[Offsets, Offsets]


def _words(article: Article, indices: list[int] | range) -> Words:
    is_english, stems, names, numbers = article.lang == "en", set(), set(), set()
    for index in indices:
        word = article.lower[index]
        if word[0].isdigit() or (is_english and word in _NUMBER_WORDS):
            numbers.add(word)
        elif word[0].isalpha() and not (is_english and word in _FUNCTION_WORDS):
            stems.add(word[:_STEM])
            if article.words[index][0].isupper() and word not in _common_words(article):
                names.add(word[:_STEM])
    return Words(frozenset(stems), frozenset(names), frozenset(numbers))


@once_per_article
def _common_words(article: Article) -> set[str]:
    """A word that is also written small is no name, though it opens a sentence or stands in a headline."""
    return set(article.words)


def _mention(article: Article, event: EventRecord, paragraphs: list[int]) -> Mention:
    trigger, sentence = article.words_in(*offsets(event["trigger"])), article.sentence_of(event)
    whole = article.sentences[sentence]
    near = range(max(whole.start, trigger.start - _REACH), min(whole.stop, trigger.start + _REACH))
    fillers: dict[str, list[int]] = defaultdict(list)
    for argument in event["arguments"][:_MAX_ARGUMENTS]:
        fillers[argument["role"]] += article.words_in(*offsets(argument))[:_REACH]
        if "start" in (value := argument.get("value", {})):
            fillers[argument["role"]] += article.words_in(value["start"], value["end"])
    context, after_lead = _words(article, near), sentence - article.lead
    years = frozenset(filter(_YEAR.fullmatch, context.numbers))
    indices = [index for own in fillers.values() for index in own]
    stated = frozenset(article.lower[index] for index in indices)
    opening = " ".join(article.lower[whole.start : min(whole.start + 4, trigger.start)])
    return Mention(
        event=event,
        sentence=sentence,
        paragraph=paragraphs[sentence],
        position="headline" if after_lead < 0 else step(after_lead, (1, 2, 4, 8)) if after_lead else "lead",
        trigger=" ".join(article.lower[trigger.start : trigger.stop][:3]),
        roles={role: _words(article, own) for role, own in fillers.items()},
        arguments=_words(article, indices),
        context=context,
        years=years,
        times=(_stated_years(article, indices), stated & _WEEKDAYS),
        towns=_towns(article, event),
        is_set_apart=article.lang == "en" and bool(_APART.match(opening)),
        traits=[*_traits(article, trigger, near, years), f"roles={min(len(fillers), 3)}"],
        spans=(offsets(event["trigger"]), article.offsets(near)),
    )


def _towns(article: Article, event: EventRecord) -> dict[str, list[tuple[float, float]]]:
    places, towns = places_of(article), defaultdict(list)
    for argument in event["arguments"][:_MAX_ARGUMENTS]:
        end = argument["end"] if argument["role"].lower() == "place" else argument["start"] + 1
        first, stop = (bisect_left(places, at, key=lambda one: one.start) for at in (argument["start"], end))
        for named in places[first:stop][:_MAX_ARGUMENTS]:
            if named.place and named.place.level == "town":
                towns[argument["role"]].append((named.place.latitude, named.place.longitude))
    return towns


def _stated_years(article: Article, indices: list[int]) -> frozenset[str]:
    """A number such as 2000 that stands before another word of its argument may be a count."""
    inside = set(indices)
    last = (article.lower[index] for index in indices if index + 1 not in inside)
    return frozenset(filter(_YEAR.fullmatch, last))


def _traits(article: Article, trigger: range, near: range, years: frozenset[str]) -> Iterator[str]:
    lower = article.lower
    before = lower[max(near.start, trigger.start - 3) : trigger.start]
    yield f"ending={lower[trigger[-1]][-2:]}"
    yield f"after={before[-1] if before and len(before[-1]) < 5 else '-'}"
    if years:
        is_current = article.published is not None and str(article.published.year) in years
        yield "this year" if is_current else "a year"
    if article.lang == "en":
        determiner = next((word for word in reversed(before) if word in _DETERMINERS), "-")
        yield f"determiner={determiner} plural={lower[trigger[-1]].endswith('s')}"
        cues = ((_CUES[lower[index]], index - trigger.start) for index in near if lower[index] in _CUES)
        yield from dict.fromkeys(f"cue={cue} close={-4 <= distance <= 3}" for cue, distance in cues)


@once_per_article
def mentions_of(article: Article) -> dict[int, Mention]:
    """In text order, by the `id` of their events."""
    starts = (words.start for words in article.sentences[1:])
    breaks = ("\n" in article.text[article.ends[start - 1] : article.starts[start]] for start in starts)
    paragraphs = list(accumulate(breaks, initial=0))
    return {id(event): _mention(article, event, paragraphs) for event in article.events}


def mentions_in(article: Article, incident: Incident) -> list[Mention]:
    return [mentions_of(article)[id(event)] for event in incident.events]


def around(mentions: list[Mention], mention: Mention, count: int) -> list[Mention]:
    """Of mentions in text order, so many on either side of that one."""
    middle = bisect_left(mentions, mention.spans[0], key=lambda one: one.spans[0])
    return mentions[max(middle - count, 0) : middle + count]


def agreement(first: frozenset[str], second: frozenset[str]) -> str:
    if not (first and second):
        return "first" if first else "second" if second else "neither"
    if first == second:
        return "same"
    return "within" if first < second or second < first else "overlap" if first & second else "differ"


def share(part: frozenset[str], whole: frozenset[str]) -> str:
    """How much of the part the whole has, in steps."""
    return step(100 * len(part & whole) / len(part), (0, 1, 15, 30, 50, 100)) if part else "-"
