"""How some words stand to an incident, as features for choosing its date or its count."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

from ...constants import MAX_VALUE_DISTANCE
from ...data.records import ArgumentRecord, EventRecord
from ...doc.text.english import word_set
from ..article import Article, Incident, once_per_article
from ..choices import step

_MAX_MENTIONS = 12
_CLAUSE_WORDS = word_set(
    'after before when while since until who which that where following but and as said , ( ; " “'
)


def mentions_of(incident: Incident) -> Sequence[EventRecord]:
    """Its first and last mentions. More would add time and nothing else."""
    events, half = incident.events, _MAX_MENTIONS // 2
    return events if len(events) <= _MAX_MENTIONS else [*events[:half], *events[-half:]]


def incident_features(article: Article, incident: Incident) -> list[str]:
    position = step(article.sentence_of(incident.events[0]) - article.lead, (0, 1, 2, 4, 8))
    return [
        f"type={incident.type}",
        f"realis={incident.realis}",
        f"main={incident.is_main}",
        f"first mention={position}",
        f"mentions={step(len(incident.events), (1, 2, 4))}",
    ]


def relation(incident: Incident, other: Incident) -> str:
    if other is incident:
        return "own"
    if other is incident.cause:
        return "cause"
    if other.cause is incident:
        return "effect"
    if incident.cause and other.cause is incident.cause:
        return "same cause"
    if other.type == incident.type:
        return "same type"
    return "main" if other.is_main else "other"


class Surroundings:
    def __init__(self, article: Article) -> None:
        self._article = article
        self._incidents = {id(event): incident for incident in article.incidents for event in incident.events}
        self._triggers = [event["trigger"]["start"] for event in article.events]
        self._holders = defaultdict(list)
        for event in article.events:
            for argument in event["arguments"]:
                for word in article.words_in(argument["start"], argument["end"]):
                    self._holders[word].append((self._incidents[id(event)], argument))

    def holders(self, start: int, end: int) -> Sequence[tuple[Incident, ArgumentRecord]]:
        """The arguments that hold the last or else the first of some words, each after its incident."""
        words = self._article.words_in(start, end)
        return (self._holders.get(words[-1]) or self._holders.get(words[0], []))[:_MAX_MENTIONS]

    def nearest_incident(self, position: int) -> Incident | None:
        """The one whose trigger is closest within the sentence."""
        article, index = self._article, bisect_left(self._triggers, position)
        sentence = article.sentence_at(position)
        beside = [
            one
            for one in article.events[max(index - 1, 0) : index + 1]
            if article.sentence_of(one) == sentence
        ]
        return self._incidents[id(nearest_mention(beside, position))] if beside else None

    def placement(self, event: EventRecord, start: int, end: int) -> list[str]:
        """Where the words lie from a mention, and what comes between."""
        article, trigger = self._article, event["trigger"]
        sentence = article.sentence_at(start)
        if apart := sentence - article.sentence_of(event):
            first, last = sorted((start, trigger["start"]))
            is_same_paragraph = last - first < MAX_VALUE_DISTANCE and article.text.find("\n", first, last) < 0
            return [
                f"sentences apart={step(apart, (1, 2, 3, 6))}",
                f"same paragraph={is_same_paragraph}",
                f"sentence={step(sentence - article.lead, (0, 1, 2, 4))}",
            ]
        words, own = article.words_in(start, end), article.words_in(trigger["start"], trigger["end"])
        is_before = words.start < own.start
        first, last = (words.stop, own.start) if is_before else (own.stop, words.start)
        between = _CLAUSE_WORDS.intersection(article.lower[first : min(last, first + 40)])
        return [
            "same sentence",
            f"words apart={is_before} {step(max(last - first, 0))}",
            *(f"between={is_before} {word}" for word in sorted(between) or ["nothing"]),
        ]


surroundings_of = once_per_article(Surroundings)


def nearest_mention(events: Sequence[EventRecord], position: int) -> EventRecord:
    return min(events, key=lambda event: abs(event["trigger"]["start"] - position))


def word_at(article: Article, index: int) -> str:
    return article.lower[index] if 0 <= index < len(article.lower) else ""
