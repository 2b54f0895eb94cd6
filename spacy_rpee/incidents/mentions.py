"""What merging, causes and the main incident compare about event mentions."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from ..attributes import realis_of
from ..data.records import EventRecord, offsets
from .article import Article, Incident, once_per_article
from .choices import step
from .places.namesakes import places_of


def _set_of(words: str) -> frozenset[str]:
    return frozenset(words.split())


_REACH = 40  # words on either side of a trigger, since a sentence may be endless
_MAX_ARGUMENTS = 12
_STEM = 5
_START = attrgetter("start")
_SHARES = [step(percent, (0, 1, 15, 30, 50, 100)) for percent in range(101)]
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


class Mention:
    """What only a pair of mentions needs is worked out when it is asked for."""

    def __init__(self, article: Article, event: EventRecord, paragraphs: list[int]) -> None:
        self._article, self.event = article, event
        trigger, self.sentence = article.words_in(*offsets(event["trigger"])), article.sentence_of(event)
        whole, after_lead = article.sentences[self.sentence], self.sentence - article.lead
        self._near = range(max(whole.start, trigger.start - _REACH), min(whole.stop, trigger.start + _REACH))
        self._trigger = trigger
        self.paragraph = paragraphs[self.sentence]
        #: "headline", "lead", or the step of its sentence after the lead.
        self.position = (
            "headline" if after_lead < 0 else step(after_lead, (1, 2, 4, 8)) if after_lead else "lead"
        )
        self.trigger = " ".join(article.lower[trigger.start : trigger.stop][:3])
        self.spans = offsets(event["trigger"]), article.offsets(self._near)
        #: Mentions that differ in this are never one incident.
        self.sort = event["type"], realis_of(event)
        #: The indices of each role's words.
        self.fillers: dict[str, list[int]] = defaultdict(list)
        for argument in event["arguments"][:_MAX_ARGUMENTS]:
            self.fillers[argument["role"]] += article.words_in(*offsets(argument))[:_REACH]
            if "start" in (value := argument.get("value", {})):
                self.fillers[argument["role"]] += article.words_in(value["start"], value["end"])
        self._in_arguments = [index for own in self.fillers.values() for index in own]
        self.arguments = told_by(article, self._in_arguments)
        near = article.lower[self._near.start : self._near.stop]
        self.years = frozenset(filter(_YEAR.fullmatch, filter(str.isdigit, near)))
        #: Features of the mention by itself.
        self.traits = [
            *_traits(article, trigger, self._near, self.years),
            f"roles={min(len(self.fillers), 3)}",
        ]

    @cached_property
    def roles(self) -> dict[str, Words]:
        return {role: told_by(self._article, own) for role, own in self.fillers.items()}

    @cached_property
    def context(self) -> Words:
        return told_by(self._article, self._near)

    @cached_property
    def times(self) -> tuple[frozenset[str], frozenset[str]]:
        """The years and weekdays in its own arguments."""
        stated = map(self._article.lower.__getitem__, self._in_arguments)
        return _stated_years(self._article, self._in_arguments), _WEEKDAYS.intersection(stated)

    @cached_property
    def towns(self) -> dict[str, list[tuple[float, float]]]:
        """The latitude and longitude of the towns that open each role's arguments, or stand in a Place."""
        places, towns = places_of(self._article), defaultdict(list)
        for argument in self.event["arguments"][:_MAX_ARGUMENTS]:
            end = argument["end"] if argument["role"].lower() == "place" else argument["start"] + 1
            first, stop = (bisect_left(places, at, key=_START) for at in (argument["start"], end))
            for named in places[first:stop][:_MAX_ARGUMENTS]:
                if named.place and named.place.level == "town":
                    towns[argument["role"]].append((named.place.latitude, named.place.longitude))
        return towns

    @cached_property
    def is_set_apart(self) -> bool:
        """Whether its sentence opens as with "In a separate attack"."""
        first = self._article.sentences[self.sentence].start
        opening = " ".join(self._article.lower[first : min(first + 4, self._trigger.start)])
        return self._article.lang == "en" and bool(_APART.match(opening))


def told_by(article: Article, indices: Iterable[int]) -> Words:
    stems, names, numbers = [], [], []
    lower, written, common = article.lower, article.words, _common_words(article)
    number_words, function_words = (_NUMBER_WORDS, _FUNCTION_WORDS) if article.lang == "en" else ((), ())
    for index in indices:
        if (word := lower[index]) in function_words:
            continue
        if word in number_words or word[0].isdigit():
            numbers.append(word)
        elif word[0].isalpha():
            stems.append(word[:_STEM])
            if word not in common and written[index][0].isupper():
                names.append(word[:_STEM])
    return Words(frozenset(stems), frozenset(names), frozenset(numbers))


@once_per_article
def _common_words(article: Article) -> set[str]:
    """A word that is also written small is no name, though it opens a sentence or stands in a headline."""
    return set(article.words)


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
    return {id(event): Mention(article, event, paragraphs) for event in article.events}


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
    return _SHARES[100 * len(part & whole) // len(part)] if part else "-"
