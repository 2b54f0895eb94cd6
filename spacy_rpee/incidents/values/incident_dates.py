"""When an incident happened, chosen among the dates that the article names."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from ...constants import MAX_VALUE_DISTANCE
from ...data.records import ArgumentRecord, EventRecord, offsets, span_at
from ...doc.text.english import word_set
from ..article import Article, Incident, once_per_article
from ..choices import Choice, Kind, Option, step
from ..gold import Gold
from .arguments import is_time
from .dates import Direction
from .surroundings import incident_features, mentions_of, nearest_mention, relation, surroundings_of, word_at
from .timeline import timeline_of

_MAX_PHRASES = 10
_LEADS_TO_DATE = word_set(
    "in on since from until by before after of the a to and between early late mid - for during at , ( as "
    "than through his her its their"
)
_SPEECH = word_set("said says told announced reported confirmed statement stated")
_LINKS = word_set(
    "also meanwhile earlier later previously then another separate similar former after had has have been "
    "recent recently last first"
)
_CLOCK_OR_SAME_DAY = re.compile(
    r"(?i)\d[:.]?\d\d|[ap]\.?m\b|same|that|morning|noon|evening|night|hour|minute|in the day"
)
_DECADE = re.compile(r"\b([12]\d\d)0['’]?s\b")
_ONLY_TIME = "agrees with every own time"
_TIES = ("own time", "cause time", "effect time", "same cause time")
_DIRECTIONS: tuple[Direction, ...] = ("back", "forward")


class _Context(NamedTuple):
    """What the time arguments of an incident and of those around it say."""

    own: Sequence[str]
    related: Sequence[str]
    state: str
    #: The dated incidents that it may share a date with, each with the reason.
    neighbours: Sequence[tuple[str, Incident]]


class Dates(Kind):
    name = "date"
    precision = 0.93

    def choices(self, article: Article) -> Iterator[Choice]:
        for incident in article.incidents:
            context = _context(article, incident)
            options = [
                option
                for index in _candidates(article, incident, context)
                for option in _options(article, incident, index, context)
            ]
            trigger = incident.events[0]["trigger"]
            first = article.words_in(*offsets(trigger)).start
            features = [
                *incident_features(article, incident),
                context.state,
                f"related time={bool(context.related)}",
                f"ending={trigger['text'][-2:].lower()}",
                *(f"cue={word}" for word in article.lower[max(first - 4, 0) : first] if word in _LINKS),
            ]
            options += _coarser(options, article.published, context)
            # A decade is no date, but it rules out those of any other.
            times = _times(article)[incident]
            if decades := tuple(found for one in times for found in _DECADE.findall(one["text"])):
                options = [option for option in options if str(option.value).startswith(decades)]
            yield Choice(incident, options, features, [offsets(trigger)])

    def right(self, choice: Choice, gold: Gold) -> Collection[Hashable] | None:
        incident = gold.incident_of(choice.subject)
        return None if incident is None else {incident["date"]} if "date" in incident else ()

    def default(self, choice: Choice) -> Option | None:
        """The date that its mentions agree on, or without any, the date of its cause or effects."""
        return next((option for option in choice.options if _ONLY_TIME in option.features), None)

    def apply(self, article: Article, choice: Choice, option: Option) -> None:
        choice.subject.values["date"] = option.value
        choice.subject.values.setdefault("evidence", {})["date"] = span_at(article.text, *option.source)


def _related(incident: Incident) -> Sequence[Incident]:
    return [incident.cause] if incident.cause else incident.effects[:3]


@once_per_article
def _times(article: Article) -> dict[Incident, list[ArgumentRecord]]:
    """Each incident's time arguments, without those that only compare it with the past."""
    timeline = timeline_of(article)

    def is_own(event: EventRecord, argument: ArgumentRecord) -> bool:
        phrases = timeline.within(*offsets(argument))
        return not phrases or any(timeline.may_date(index, [event]) for index in phrases)

    return {
        incident: [
            one
            for event in mentions_of(incident)
            for one in event["arguments"]
            if is_time(one) and is_own(event, one)
        ]
        for incident in article.incidents
    }


@once_per_article
def _stated(article: Article) -> dict[Incident, list[str]]:
    return {
        incident: [one["value"]["date"] for one in times if "date" in one.get("value", {})]
        for incident, times in _times(article).items()
    }


@once_per_article
def _dated_mentions(article: Article) -> tuple[list[int], list[Incident], list[Incident]]:
    """Where the mentions of dated incidents start, whose each is, and the main incident with its effects."""
    dated = [incident for incident in article.incidents if _stated(article)[incident]]
    mentions = [(event["trigger"]["start"], incident) for incident in dated for event in incident.events]
    mentions.sort(key=lambda mention: mention[0])
    news = [incident for incident in dated if (incident.cause or incident).is_main][:2]
    return [start for start, _ in mentions], [incident for _, incident in mentions], news


def _context(article: Article, incident: Incident) -> _Context:
    stated, times = _stated(article), _times(article)[incident]
    own, related = stated[incident], [one for other in _related(incident) for one in stated[other]]
    is_within_day = any(_CLOCK_OR_SAME_DAY.search(one["text"]) for one in times)
    state = "dated" if own else "within a day" if is_within_day else "undated" if times else "none"
    starts, owners, news = _dated_mentions(article)
    neighbours = [("news", other) for other in news if other is not incident]
    for event in () if own else incident.events[:3]:
        position, sentence = event["trigger"]["start"], article.sentence_of(event)
        index = bisect_left(starts, position)
        for beside in range(max(index - 1, 0), min(index + 1, len(starts))):
            if abs(starts[beside] - position) < MAX_VALUE_DISTANCE:
                apart = step(article.sentence_at(starts[beside]) - sentence, (0, 1, 2, 4))
                neighbours += [(f"mention {apart} away", owners[beside])]
                neighbours += [(f"{owners[beside].type} beside {incident.type}", owners[beside])]
    return _Context(own, related, f"own time={state}", neighbours)


def _candidates(article: Article, incident: Incident, context: _Context) -> list[int]:
    """The phrases of its own sentences, its cause's or effects' and the lead, and then the nearest others."""
    timeline, own, times = timeline_of(article), mentions_of(incident), _times(article)
    events = [*own, *(event for other in _related(incident) for event in mentions_of(other))]
    spans = [offsets(one) for other in (incident, *_related(incident)) for one in times[other]]
    if article.published is None:
        # The few dates that can then be read are mostly background, so only a stated tie counts.
        stated = spans[: len(times[incident])] or spans
        return [index for span in stated for index in timeline.within(*span)][:_MAX_PHRASES]
    spans += map(article.sentence_offsets, dict.fromkeys([*map(article.sentence_of, events), article.lead]))
    spans += [offsets(one) for _, other in context.neighbours for one in times[other][:1]]
    found = [index for span in dict.fromkeys(spans) for index in timeline.within(*span)[:_MAX_PHRASES]]
    for event in own[:2]:
        position = event["trigger"]["start"]
        found += timeline.within(position - MAX_VALUE_DISTANCE, position)[-1:]
        found += timeline.within(position, position + MAX_VALUE_DISTANCE)[:1]
    described = _described(article)
    return [index for index in dict.fromkeys(found) if described[index]][:_MAX_PHRASES]


@once_per_article
def _described(article: Article) -> list[list[str]]:
    """Each phrase's own features. A phrase that is more likely a name than a month has none."""
    timeline = timeline_of(article)
    described: list[list[str]] = []
    for index, phrase in enumerate(timeline.phrases):
        words = article.words_in(phrase.start, phrase.end)
        before, after = word_at(article, words.start - 1), word_at(article, words.stop)
        is_argument = any(
            is_time(one) for _, one in surroundings_of(article).holders(phrase.start, phrase.end)
        )
        is_month = article.text[phrase.start].isupper() and (before in _LEADS_TO_DATE or before[:4] == "mid-")
        if list(phrase.parts) == ["month"] and not (is_month or is_argument):
            described.append([])
            continue
        flags = {
            "opens range": timeline.is_joined_to_next(index),
            "closes range": timeline.is_joined_to_next(index - 1),
            "reference point": timeline.is_reference_point(index),
            "possessive": after in ("'s", "’s"),
            "speech": bool(_SPEECH.intersection(article.lower[max(words.start - 3, 0) : words.stop + 1])),
            "no argument": not is_argument,
        }
        features = [f"form={phrase.form}", f"before={before if before in _LEADS_TO_DATE else ''}"]
        described.append(features + [name for name, holds in flags.items() if holds])
    return described


@once_per_article
def _readings(article: Article) -> list[dict[str, str]]:
    """What each phrase may mean, with the ways of reading it that give that."""
    timeline, readings = timeline_of(article), []
    for index, phrase in enumerate(timeline.phrases):
        found: dict[str, str | None] = {way: timeline.date(index, way) for way in _DIRECTIONS}
        if phrase.lacks_year and (story := timeline.story_year(index)):
            found[f"story {story[1]}"] = phrase.date_in(story[0])
        day = timeline.first_day(index)
        ways = defaultdict(list)
        for way, value in found.items():
            if value:
                ways[value[:8] + day if day else value].append(way)
        readings.append({value: "+".join(own) for value, own in ways.items()})
    return readings


def _options(article: Article, incident: Incident, index: int, context: _Context) -> Iterator[Option]:
    own, related, state, neighbours = context
    timeline, surroundings = timeline_of(article), surroundings_of(article)
    phrase, readings = timeline.phrases[index], _readings(article)[index]
    events = mentions_of(incident)
    if not readings or not timeline.may_date(index, [*events, *mentions_of(incident.cause or incident)]):
        return
    event = nearest_mention(events, phrase.start)
    holders = surroundings.holders(phrase.start, phrase.end)
    held = {f"{relation(incident, other)} {'time' if is_time(one) else 'role'}" for other, one in holders}
    tie = next(filter(held.__contains__, _TIES), None)
    nearest = surroundings.nearest_incident(phrase.start)
    placement = surroundings.placement(event, phrase.start, phrase.end)
    tie = tie or f"{placement[0]} {'taken' if any(one.endswith('time') for one in held) else 'free'}"
    sentence = article.sentences[article.sentence_of(event)]
    shared = [
        *_described(article)[index],
        *placement,
        *sorted(held),
        *(f"link={word}" for word in article.lower[sentence.start : sentence.start + 3] if word in _LINKS),
        f"nearest={nearest and relation(incident, nearest)} {placement[0] == 'same sentence'}",
        f"{tie} {incident.type}",
        f"{tie} {_described(article)[index][1]}",
    ]
    if article.sentence_at(phrase.start) == article.lead:
        is_news = incident.is_main or bool(incident.cause and incident.cause.is_main)
        shared.append(f"in lead, news={is_news} {state}")
    direction = timeline.direction(incident.realis, phrase)
    for value, ways in readings.items():
        age = _age(value, article.published)
        features = [
            f"{tie} {state}",
            *shared,
            *dict.fromkeys(f"{why} {state}" for why, other in neighbours if value in _stated(article)[other]),
            f"read {ways} for {direction} {incident.realis}",
            f"{age} {incident.realis}",
            f"{age} main={incident.is_main}",
            f"{ways} {phrase.form} {age}",
            f"own={_agreement(value, own)}",
            f"related={_agreement(value, related)} {state}",
        ]
        stated = own or (related if state.endswith(("none", "day")) else ())
        is_stated = value in stated or (bool(stated) and direction in ways)  # or the start of a stated period
        if is_stated and all(map(value.startswith, stated)) and tie.endswith("time"):
            features.append(_ONLY_TIME)
        yield Option(value, features, [(phrase.start, phrase.end)], (phrase.start, phrase.end))


@lru_cache(256)
def _age(value: str, published: date | None) -> str:
    if published is None:
        return f"length {len(value)}"
    if len(value) == 10:
        return "days " + step((date.fromisoformat(value) - published).days, (0, 1, 2, 4, 6, 8, 60, 300))
    if len(value) == 7:
        return "months " + step(
            (int(value[:4]) - published.year) * 12 + int(value[5:]) - published.month, (0, 1, 3, 9, 13)
        )
    return "years " + step(int(value) - published.year, (0, 1, 2, 10))


def _agreement(value: str, stated: Sequence[str]) -> str:
    if not stated:
        return "none"
    if value in stated:
        return "same" if len(set(stated)) == 1 else "earliest" if value == min(stated) else "one of several"
    if any(map(value.startswith, stated)):
        return "more exact"
    return "less exact" if any(one.startswith(value) for one in stated) else "differs"


def _coarser(options: Sequence[Option], published: date | None, context: _Context) -> Iterator[Option]:
    """The month and the year of the closest dates, for what happened around them but perhaps not on them."""
    offered = {option.value for option in options}
    for option in options[:3]:
        for length in (7, 4):
            if (value := str(option.value)[:length]) not in offered:
                offered.add(value)
                share = sum(str(one.value).startswith(value) for one in options) / len(options)
                features = [
                    f"coarser {length} {_age(value, published)}",
                    f"coarser {length} {context.state}",
                    f"coarser {length} share={step(share * 4, (0, 2, 4))}",
                    f"coarser {length} own={_agreement(value, context.own)} {len(set(context.own)) > 1}",
                    *(f"coarser {feature}" for feature in option.features[:3]),
                ]
                yield Option(value, features, option.spans, option.source)
