"""How many people an incident befell, chosen among the article's numbers and the sums of groups."""

import re
from bisect import bisect_left
from collections.abc import Collection, Hashable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from ...attributes import NEGATED
from ...constants import MAX_VALUE_DISTANCE
from ...data.records import ArgumentRecord, EventRecord, offsets, span_at
from ...doc.text.english import word_set
from ..article import Article, Incident, once_per_article
from ..choices import Choice, Kind, Option, step
from ..gold import Gold
from .counts import Count, counts_in, groups_in, head_of, shape_of, stated_count, total_of
from .surroundings import incident_features, mentions_of, nearest_mention, relation, surroundings_of, word_at
from .timeline import timeline_of

_MAX_OTHER_NUMBERS = 8


class _Counted(NamedTuple):
    """What is counted for the types whose name has one of some words, in whichever schema."""

    type_words: str
    roles: str
    #: Whether one person with no number counts as 1.
    counts_one: bool
    #: How the words start that speak of it.
    stems: str


_COUNTED = (
    _Counted("die death", "victim", True, "kill dead death die fatal bod lives toll perish slain murder"),
    _Counted("injure injury", "victim", True, "injur wound hurt hospital treat"),
    _Counted("abduct kidnap kidnapping", "victim", True, "abduct kidnap hostage captiv seiz"),
    _Counted("arrest arrestjaildetain", "person detainee", True, "arrest detain custody held suspect"),
    _Counted("execute", "person defendant", True, "execut hang"),
    _Counted("outbreak", "victim", False, "case infect positive"),
    _Counted("demonstrate", "entity demonstrator", False, "protest demonstrat march crowd rall attend"),
    _Counted("parole", "person", False, "releas free"),
    _Counted("transport", "artifact person", False, "passenger board aboard carr evacuat troop crew"),
    _Counted("position", "person", False, "job worker employee"),
)
_CUES = {
    "rise": "rose risen rises rise rising raised raising climbed climbs reached reaches bringing brings "
    "brought now stands latest updated increased",
    "revision": "revised lowered corrected",
    "total": "total toll altogether overall",
    "earlier": "earlier initial initially previous previously originally first",
    "subset": "including among included include whom of",
    "addition": "another other others also more further additional second",
    "doubt": "feared could may might missing unconfirmed claimed",
    "background": "since last ago year annually",
}
_CUE_OF = {word: cue for cue, words in _CUES.items() for word in words.split()}
_AT_FIRST = "(?:earlier|initially|originally|previously|first)"
_REPORTED = "(?:reported|said|put|estimated|thought|gave|given|believed|feared|announced)"
_OUTDATED_BEFORE = re.compile(
    r"\b(?:(?:earlier|early|initial|previous|first|original)(?: \w+)? (?:report|toll|estimate|figure|count)s?"
    rf"|{_AT_FIRST}(?: been)? {_REPORTED}|had put)\b(?!.*\b(?:but|later|now|rose|revised|before|from)\b)"
)
_OUTDATED_AFTER = re.compile(
    f"^[\\w ]*(?:{_AT_FIRST} {_REPORTED}|{_REPORTED} (?:earlier|initially|previously))"
)
_JOINS = re.compile(r"\b(?:and|as well as|with|plus)\b")
_PLURAL_TRIGGERS = word_set("deaths casualties fatalities injuries killings")
_OPENS_SUBSET = re.compile(r"\b(?:including|among|whom)\b|[:—–(]")
_BY_RULE = "chosen by rule"


class _Tally(NamedTuple):
    """What one mention says."""

    event: EventRecord
    count: Count
    #: "stated" for a number, "sum" for several groups, and otherwise the shape of the words for one person.
    form: str
    noun: str
    cues: frozenset[str]


class Counts(Kind):
    name = "count"
    precision = 0.93

    def choices(self, article: Article) -> Iterator[Choice]:
        for incident in article.incidents:
            counted = _counted(incident.type)
            if article.lang != "en" or incident.realis == NEGATED:
                yield Choice(incident, [])
                continue
            tallies = [tally for event in mentions_of(incident) if (tally := _tally(article, event, counted))]
            tallies = _current(tallies)
            forms = {tally.form if tally.form in ("stated", "sum") else "single" for tally in tallies}
            state = f"tallies={'+'.join(sorted(forms))}"
            others = [*_other_options(article, incident, tallies, counted, state)] if counted else []
            options = [*others, *_own_options(article, incident, tallies, counted)]
            features = [*incident_features(article, incident), state, *_victim_features(incident, counted)]
            yield Choice(incident, options, features, [offsets(incident.events[0]["trigger"])])

    def right(self, choice: Choice, gold: Gold) -> Collection[Hashable] | None:
        incident = gold.incident_of(choice.subject)
        return None if incident is None else {incident["count"]} if "count" in incident else ()

    def default(self, choice: Choice) -> Option | None:
        return next((option for option in choice.options if _BY_RULE in option.features), None)

    def apply(self, article: Article, choice: Choice, option: Option) -> None:
        # A headline's "20 killed" drops the bound of the body's "at least 20".
        same = [one.source for one in choice.options if one.value == option.value and "own" in one.features]
        count = next((one for one in (option.source, *same) if one.bound), option.source)
        values = choice.subject.values
        values |= {"count": count.number, "bound": count.bound} if count.bound else {"count": count.number}
        values.setdefault("evidence", {})["count"] = span_at(article.text, count.start, count.end)


@cache
def _counted(type_name: str) -> _Counted | None:
    words = set(re.findall("[a-z]+", type_name.casefold()))
    return next((counted for counted in _COUNTED if words & set(counted.type_words.split())), None)


def _is_counted(role: str, counted: _Counted | None) -> bool:
    return counted is not None and role.casefold() in counted.roles.split()


def _cues(article: Article, start: int, end: int) -> frozenset[str]:
    """Words close before a number, or right after it, that say what sort of figure it is."""
    words, sentence = article.words_in(start, end), article.sentences[article.sentence_at(start)]
    before = article.lower[max(sentence.start, words.start - 8) : words.start]
    found = {_CUE_OF.get(word) for word in before if word != "of"} - {"subset", "addition"}
    found |= {
        _CUE_OF.get(word) for word in article.lower[words.stop : min(words.stop + 5, sentence.stop)]
    } & {
        "doubt",
        "background",
        "addition",
    }
    found |= {_CUE_OF.get(word) for word in before[-2:] if word != "of"}
    if word_at(article, words.stop) == "of" or "among" in article.lower[words.stop : words.stop + 4]:
        found.add("subset")
    lead_up = " ".join(article.lower[max(sentence.start, words.start - 14) : words.start])
    following = " ".join(article.lower[words.stop : min(words.stop + 5, sentence.stop)])
    if before[-1:] == ["from"] or _OUTDATED_BEFORE.search(lead_up) or _OUTDATED_AFTER.search(following):
        found.add("outdated")
    return frozenset(filter(None, found))


def _listed(text: str, arguments: Sequence[ArgumentRecord]) -> list[ArgumentRecord]:
    """Those that the sentence lists side by side, without subsets and second descriptions."""
    listed = sorted(arguments, key=offsets)[:1]
    after_commas: list[ArgumentRecord] = []
    for argument in sorted(arguments, key=offsets)[1:]:
        between = text[(after_commas or listed)[-1]["end"] : argument["start"]]
        if _OPENS_SUBSET.search(between):
            break
        is_number = "count" in argument.get("value", {}) and "count" in listed[-1].get("value", {})
        if _JOINS.search(between) or (
            between.strip() == "," and is_number and "people" not in listed[-1]["text"]
        ):
            listed, after_commas = [*listed, *after_commas, argument], []
        elif between.strip() == ",":
            after_commas.append(argument)
    is_breakdown = len(listed) > 2 and listed[0]["text"].endswith("people") and text[listed[0]["end"]] == ","
    return listed[:1] if is_breakdown else listed


def _tally(article: Article, event: EventRecord, counted: _Counted | None) -> _Tally | None:
    """A mention's total. For a type that we do not know, it is the first number among its arguments."""
    if counted is None:
        arguments = [one for one in event["arguments"] if "count" in one.get("value", {})][:1]
    else:
        arguments = [one for one in event["arguments"] if _is_counted(one["role"], counted)]
    if event["trigger"]["text"].casefold() in _PLURAL_TRIGGERS:  # "civilian deaths" are not one
        arguments = [one for one in arguments if "count" in one.get("value", {}) or not one["text"].islower()]
    groups: list[Count] = []
    stated, reached = None, 0
    for argument in _listed(article.text, arguments):
        start, reached = offsets(argument)
        groups += groups_in(article.text, start, reached)
        stated = stated or stated_count(article.text, start, reached)
    alone = arguments[0]["text"] if len(arguments) == 1 else ""
    if not groups and alone.istitle() and shape_of(alone) == "unsure":  # "Hicks", or "Soldiers"
        groups, reached = [Count(1, None, *offsets(arguments[0]))], arguments[0]["end"]
    if not (total := total_of(groups)) or (not stated and total.bound):
        return None
    words = article.text[total.start : reached]
    form = "sum" if len(groups) > 1 else "stated" if stated else shape_of(words)
    noun = "".join(head_of(article.text[total.end : reached] if stated else words)[-1:]).casefold()
    return _Tally(event, total, form, noun, _cues(article, total.start, total.end))


def _current(tallies: list[_Tally]) -> list[_Tally]:
    """Without the figures that the text itself calls out of date, if it has any other."""
    numbers = [tally for tally in tallies if tally.form in ("stated", "sum") and "outdated" not in tally.cues]
    revised = [tally for tally in numbers if {"revision", "total"} <= tally.cues]
    return revised[-1:] or [tally for tally in tallies if not numbers or "outdated" not in tally.cues]


def _victim_features(incident: Incident, counted: _Counted | None) -> list[str]:
    events = mentions_of(incident)
    victims = [one for event in events for one in event["arguments"] if _is_counted(one["role"], counted)]
    shapes = {shape_of(one["text"]) for one in victims if "count" not in one.get("value", {})}
    triggers = {event["trigger"]["text"].casefold() for event in events[:3]}
    return [f"victim={shape}" for shape in sorted(shapes)] + [f"trigger={word}" for word in sorted(triggers)]


def _distinct_names(article: Article, tallies: Sequence[_Tally]) -> list[_Tally]:
    """The people whose names share no word, if there are several."""
    people, seen = [], set[str]()
    for tally in tallies:
        words = head_of(article.text[tally.count.start : tally.count.end])
        if tally.form == "name":
            people += [tally] if len(words) > 1 and seen.isdisjoint(words[-2:]) else []
            seen.update(words)
    return people if len(people) > 1 else []


def _distinct_groups(article: Article, tallies: Sequence[_Tally]) -> list[_Tally]:
    """One tally for each sort of people, where none is a total of the others."""
    if all(tally.form not in ("stated", "sum") for tally in tallies):
        return _distinct_names(article, tallies)
    latest = {one.noun: one for one in tallies if one.form in ("stated", "sum") or "addition" in one.cues}
    is_general = {"people", "persons", "dead", "lives", "victims", ""} & latest.keys()
    later = [*latest.values()][1:]
    if not later or any("subset" in tally.cues or "total" in tally.cues for tally in latest.values()):
        return []
    return [*latest.values()] if not is_general or all("addition" in tally.cues for tally in later) else []


def _by_rule(incident: Incident, tallies: Sequence[_Tally], counted: _Counted | None) -> _Tally | None:
    """The highest of the current figures, since the others are its parts, or else one person."""
    if counted is None or "start" in incident.type.casefold():
        return None
    numbers = [tally for tally in tallies if tally.form in ("stated", "sum")]
    if not numbers:
        shapes = _victim_features(incident, counted)
        singles = [tally for tally in tallies if tally.form != "unsure"]
        return singles[0] if singles and counted.counts_one and "victim=several" not in shapes else None
    return max(numbers, key=lambda tally: tally.count.number)


def _rank(number: int, tallies: Sequence[_Tally]) -> str:
    numbers = {tally.count.number for tally in tallies}
    if not numbers or numbers == {number}:
        return "only" if numbers else "none"
    if number >= max(numbers):
        return "highest" if number in numbers else "near above" if number <= 3 * max(numbers) else "far above"
    return "lower"


def _own_options(
    article: Article, incident: Incident, tallies: Sequence[_Tally], counted: _Counted | None
) -> Iterator[Option]:
    ruled = _by_rule(incident, tallies, counted)
    groups = _distinct_groups(article, tallies)
    total = total_of([tally.count for tally in groups])
    is_plain_sum = (
        ruled is not None and total is not None and all("addition" in one.cues for one in groups[1:])
    )
    for tally in tallies:
        count, rank = tally.count, _rank(tally.count.number, tallies)
        position = step(article.sentence_of(tally.event) - article.lead, (0, 1, 3))
        features = [
            "own",
            f"own {tally.form}",
            f"own {tally.form} {incident.type}",
            f"own {tally.form} {incident.realis}",
            f"own {tally.form} {rank}",
            f"own {rank} sentence={position}",
            f"bound={count.bound}",
            f"own {tally.form} beside a sum={total is not None}",
            f"size={step(count.number, (0, 1, 2, 10, 100))} {incident.type}",
            f"counts one={counted and counted.counts_one} {tally.form}",
            *(f"own {cue} {rank == 'only'}" for cue in sorted(tally.cues)),
        ]
        if ruled and count.number == ruled.count.number and not is_plain_sum:
            features.append(_BY_RULE)
        yield Option(count.number, features, [(count.start, count.end)], count)
    if total and total.end - total.start < MAX_VALUE_DISTANCE:
        features = [
            "sum of mentions",
            f"sum {incident.type}",
            f"sum is stated={_rank(total.number, tallies)}",
        ]
        features += [f"sum {one}" for tally in groups[1:] for one in (tally.form, *sorted(tally.cues))]
        last = groups[-1].count
        yield Option(total.number, features + [_BY_RULE] * is_plain_sum, [(last.start, last.end)], total)


@once_per_article
def _numbers(article: Article) -> tuple[list[Count], list[int]]:
    dated = timeline_of(article)
    numbers = [
        count
        for count in counts_in(article.text, 0, len(article.text))
        if not any(dated.phrases[index].form != "year" for index in dated.within(count.start, count.end))
    ]
    return numbers, [count.start for count in numbers]


def _topic(words: Sequence[str]) -> _Counted | None:
    """What the first of these words that speaks of anything counted speaks of."""
    return next(filter(None, map(_topic_of_word, words)), None)


def _topic_of_word(word: str) -> _Counted | None:
    return next((counted for counted, stems in _STEMS if word.startswith(stems)), None)


_STEMS = [(counted, tuple(counted.stems.split())) for counted in _COUNTED]


@once_per_article
def _topics(article: Article) -> list[tuple[_Counted | None, _Counted | None]]:
    """For each number, what the words before it and the words after it speak of."""
    topics = []
    for count in _numbers(article)[0]:
        words, sentence = (
            article.words_in(count.start, count.end),
            article.sentences[article.sentence_at(count.start)],
        )
        before = article.lower[max(sentence.start, words.start - 10) : words.start]
        topics.append(
            (_topic(before[::-1]), _topic(article.lower[words.stop : min(sentence.stop, words.stop + 6)]))
        )
    return topics


def _are_rivals(incident: Incident, other: Incident) -> bool:
    """One's toll is never the other's: they are two of a type, or the dead and the injured."""
    return other.type == incident.type or {_counted(incident.type), _counted(other.type)} == {*_COUNTED[:2]}


def _other_options(
    article: Article, incident: Incident, tallies: Sequence[_Tally], counted: _Counted, state: str
) -> Iterator[Option]:
    """Numbers that no mention took, in its sentences or beside words for it, as in "the toll rose to 22"."""
    (numbers, starts), surroundings, events = (
        _numbers(article),
        surroundings_of(article),
        mentions_of(incident),
    )
    sentences = set(map(article.sentence_of, events))
    nearby: dict[int, None] = {}
    for event in events:
        position = event["trigger"]["start"]
        first, last = (
            bisect_left(starts, position + reach) for reach in (-MAX_VALUE_DISTANCE, MAX_VALUE_DISTANCE)
        )
        middle = bisect_left(starts, position)
        nearby |= dict.fromkeys(range(max(first, middle - 20), min(last, middle + 20)))
    wanted = [
        index
        for index in nearby
        if counted in _topics(article)[index] or article.sentence_at(starts[index]) in sentences
    ]
    wanted.sort(key=lambda index: article.sentence_at(starts[index]) not in sentences)
    for index in wanted[:_MAX_OTHER_NUMBERS]:
        count = numbers[index]
        if any(tally.count.start <= count.start < tally.count.end for tally in tallies):
            continue
        holders = surroundings.holders(count.start, count.end)
        tolls = {other for other, one in holders if _is_counted(one["role"], _counted(other.type))}
        if tolls and incident not in tolls and all(_are_rivals(incident, other) for other in tolls):
            continue
        placement = surroundings.placement(nearest_mention(events, count.start), count.start, count.end)
        before, after = (
            "same" if topic is counted else "other" if topic else "none" for topic in _topics(article)[index]
        )
        cues = _cues(article, count.start, count.end)
        if "outdated" in cues and tallies:
            continue
        rank, nearest = _rank(count.number, tallies), surroundings.nearest_incident(count.start)
        features = [
            "elsewhere",
            f"elsewhere {state} {placement[0] == 'same sentence'}",
            f"elsewhere {incident.type}",
            f"elsewhere {rank}",
            f"topic {before} {after}",
            f"topic {before} {after} {placement[0] == 'same sentence'}",
            f"nearest={nearest and relation(incident, nearest)}",
            f"elsewhere size={step(count.number, (0, 1, 2, 10, 100))} bound={bool(count.bound)}",
            *placement,
            *sorted({f"held by {relation(incident, other)} {one['role']}" for other, one in holders}),
            *(f"elsewhere {cue} {rank}" for cue in sorted(cues)),
        ]
        # The sentence is one of its own, and says that the toll has moved on.
        is_update = "total" in cues and cues & {"rise", "revision"} and not cues & {"outdated", "doubt"}
        if is_update and counted.counts_one and placement[0] == "same sentence" and after != "other":
            features += [_BY_RULE] * (before == "same" and (rank != "lower" or "revision" in cues))
        yield Option(count.number, features, [(count.start, count.end)], count)
