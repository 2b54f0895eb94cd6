"""The attack or disaster behind deaths and injuries."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from functools import cache

from ..attributes import ACTUAL
from ..constants import MAX_CAUSE_SENTENCES
from .article import Article, Incident
from .choices import Choice, Judged, Kind, Option, step
from .gold import Gold
from .mentions import Mention, agreement, around, mentions_in, mentions_of

_MENTIONS_READ, _NEIGHBOURS = 10, 8
_HARMS = {"die", "death", "deaths", "fatality", "injure", "injury", "injuries", "casualty", "casualties"}
_CAUSES = {"attack", "disaster", "accident", "crash", "explosion", "bombing", "shooting"}

Pair = tuple[Mention, Mention]  # of an effect and of a cause


@cache
def _parts(event_type: str) -> set[str]:
    """Schemas write "Life:Die", "life.die", "Life.Die.Unspecified" or "LifeDie"."""
    return {part.lower() for part in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", event_type)}


def is_disaster(event_type: str) -> bool:
    return "disaster" in _parts(event_type)


@cache
def is_harm(event_type: str) -> bool:
    return not _HARMS.isdisjoint(_parts(event_type))


class Causes(Kind):
    name = "cause"
    precision = 0.85

    def __init__(self, labelled: Mapping[str, Collection[str]]) -> None:
        """`labelled` has the types that caused each type in training. Others are known by their names."""
        self._labelled = labelled
        self._causes = set[str]().union(*labelled.values())

    def _may_cause(self, cause: Incident, effect: Incident) -> bool:
        if cause is effect or (effect.realis == ACTUAL and cause.realis not in (ACTUAL, None)):
            return False
        by_name = is_harm(effect.type) and not is_harm(cause.type) and _CAUSES & _parts(cause.type)
        return bool(by_name) or cause.type in self._labelled.get(effect.type, ())

    def choices(self, article: Article) -> Iterator[Choice]:
        candidates = dict(self._candidates(article))
        closest: dict[tuple, tuple[int, int]] = {}
        for effect, causes in candidates.items():
            for cause, pairs in causes.items():
                key, gap = _claim(cause, effect), min(map(_gap, pairs))
                closest[key] = min(gap, closest.get(key, gap))
        for effect, causes in candidates.items():
            first = mentions_of(article)[id(effect.events[0])]
            options = [
                _option(article, cause, pairs, first, closest[_claim(cause, effect)])
                for cause, pairs in causes.items()
            ]
            features = [f"type={effect.type}", f"realis={effect.realis}", f"word={first.trigger}"]
            features += [
                f"position={first.position}",
                *(f"has {role}" for role in first.roles),
                *first.traits,
            ]
            yield Choice(effect, options, features, first.spans[:1])

    def _candidates(self, article: Article) -> Iterator[tuple[Incident, dict[Incident, list[Pair]]]]:
        """Each effect with its possible causes, and the pairs of their mentions that stand near."""
        incidents = {incident.id: incident for incident in article.incidents}
        possible = [
            mention
            for mention in mentions_of(article).values()
            if mention.event["type"] in self._causes or _CAUSES & _parts(mention.event["type"])
        ]
        for effect in article.incidents:
            if is_harm(effect.type) or self._labelled.get(effect.type):
                pairs = defaultdict(list)
                for mention in mentions_in(article, effect)[:_MENTIONS_READ]:
                    for other in around(possible, mention, _NEIGHBOURS):
                        if abs(mention.sentence - other.sentence) <= MAX_CAUSE_SENTENCES:
                            pairs[incidents[str(other.event["cluster"])]].append((mention, other))
                yield effect, {cause: own for cause, own in pairs.items() if self._may_cause(cause, effect)}

    def right(self, choice: Choice, gold: Gold) -> Collection[Hashable] | None:
        if (effect := gold.incident_of(choice.subject)) is None:
            return None
        if "cause" not in effect:
            return ()
        offered = (option for option in choice.options if gold.is_incident(option.source, effect["cause"]))
        return {option.value for option in offered} or {None}

    def default(self, choice: Choice) -> Option | None:
        """The only one that shares a sentence with it."""
        beside = [option for option in choice.options if "distance=0" in option.features]
        return beside[0] if len(beside) == 1 else None

    def settle(self, article: Article, judged: Sequence[Judged], threshold: float) -> None:
        """The deaths from one attack are one incident. Of several that claim it, the likeliest wins."""
        likeliest: dict[tuple, Judged] = {}
        for one in sorted(judged, key=lambda one: -one.best()[1]):
            if option := one.best()[0]:
                likeliest.setdefault(_claim(option.source, one.choice.subject), one)
        kept = set(map(id, likeliest.values()))
        super().settle(article, [one for one in judged if id(one) in kept], threshold)

    def apply(self, article: Article, choice: Choice, option: Option) -> None:
        effect, cause = choice.subject, option.source
        if cause.cause is not effect:
            effect.cause = cause
            cause.effects.append(effect)


def _claim(cause: Incident, effect: Incident) -> tuple:
    return cause, effect.type, effect.realis


def _gap(pair: Pair) -> tuple[int, int]:
    one, other = pair
    return abs(one.sentence - other.sentence), abs(one.spans[0][0] - other.spans[0][0])


def _option(
    article: Article, cause: Incident, pairs: list[Pair], first: Mention, closest: tuple[int, int]
) -> Option:
    """`closest` is the cause's least gap to any effect of this sort."""
    mention, other = nearest = min(pairs, key=_gap)
    sentences, characters = _gap(nearest)
    opening = mentions_of(article)[id(cause.events[0])]
    shared = {one.sentence for one, two in pairs if one.sentence == two.sentence}
    is_before = other.spans[0] < mention.spans[0]
    features = [
        f"cause type={cause.type}",
        f"cause realis={cause.realis}",
        f"cause word={other.trigger}",
        f"distance={step(sentences)}",
        f"distance={step(sentences)} before={is_before}",
        f"characters={step(characters, (0, 1, 15, 30, 60, 120, 240))} before={is_before}",
        f"shared sentences={step(len(shared))}",
        f"same paragraph={mention.paragraph == other.paragraph}",
        f"first mentions={step(first.sentence - opening.sentence, (0, 1, 3, 8))}",
        f"cause mentions={step(len(cause.events))}",
        f"cause position={opening.position}",
        f"closest effect={_gap(nearest) == closest} same sentence={not sentences}",
        *(
            f"{role} names {agreement(words.names, one.roles[role].names)}"
            for one in {other: None, opening: None}
            for role, words in mention.roles.items()
            if role in one.roles
        ),
        f"years={agreement(mention.years, other.years)}",
        f"names={agreement(mention.arguments.names, other.arguments.names)}",
        *(
            f"{role} and {other_role}"
            for role, words in mention.roles.items()
            for other_role, other_words in other.roles.items()
            if words.stems & other_words.stems or words.numbers & other_words.numbers
        ),
        *(f"cause {trait}" for trait in other.traits),
    ]
    return Option(cause.id, features, other.spans[:1], source=cause)
