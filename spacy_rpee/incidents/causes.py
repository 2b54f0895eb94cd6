"""The attack or disaster behind deaths and injuries."""

import re
from collections.abc import Collection, Hashable, Iterator, Mapping
from functools import cache

from ..attributes import ACTUAL
from ..constants import MAX_CAUSE_SENTENCES
from .article import Article, Incident
from .choices import Choice, Kind, Option, step
from .gold import Gold
from .mentions import Mention, agreement, around, mentions_in, mentions_of

_MENTIONS_READ, _NEIGHBOURS = 10, 8
_HARMS = {"die", "death", "deaths", "fatality", "injure", "injury", "injuries", "casualty", "casualties"}
_CAUSES = {"attack", "disaster", "accident", "crash", "explosion", "bombing", "shooting"}


@cache
def _parts(event_type: str) -> set[str]:
    """Schemas write "Life:Die", "life.die", "Life.Die.Unspecified" or "LifeDie"."""
    return {part.lower() for part in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", event_type)}


def is_harm(event_type: str) -> bool:
    return not _HARMS.isdisjoint(_parts(event_type))


class Causes(Kind):
    name = "cause"
    precision = 0.85

    def __init__(self, labelled: Mapping[str, Collection[str]]) -> None:
        """`labelled` has the types that caused each type in training. Others are known by their names."""
        self._labelled = labelled

    def _may_cause(self, cause: Incident, effect: Incident) -> bool:
        if cause is effect or (effect.realis == ACTUAL and cause.realis not in (ACTUAL, None)):
            return False
        by_name = is_harm(effect.type) and not is_harm(cause.type) and _CAUSES & _parts(cause.type)
        return bool(by_name) or cause.type in self._labelled.get(effect.type, ())

    def choices(self, article: Article) -> Iterator[Choice]:
        incidents = {incident.id: incident for incident in article.incidents}
        labelled = {cause for causes in self._labelled.values() for cause in causes}
        possible = [
            mention
            for mention in mentions_of(article).values()
            if mention.event["type"] in labelled or _CAUSES & _parts(mention.event["type"])
        ]
        for effect in article.incidents:
            if not (is_harm(effect.type) or self._labelled.get(effect.type)):
                continue
            own = mentions_in(article, effect)[:_MENTIONS_READ]
            pairs: dict[Incident, list[tuple[Mention, Mention]]] = {}
            for mention in own:
                for other in around(possible, mention, _NEIGHBOURS):
                    if abs(mention.sentence - other.sentence) <= MAX_CAUSE_SENTENCES:
                        pairs.setdefault(incidents[str(other.event["cluster"])], []).append((mention, other))
            options = [
                _option(article, cause, near, own[0])
                for cause, near in pairs.items()
                if self._may_cause(cause, effect)
            ]
            features = [f"type={effect.type}", f"realis={effect.realis}", f"word={own[0].trigger}"]
            features += [f"has {role}" for role in own[0].roles] + own[0].traits
            yield Choice(effect, options, features, own[0].spans[:1])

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

    def apply(self, article: Article, choice: Choice, option: Option) -> None:
        effect, cause = choice.subject, option.source
        if cause.cause is not effect:
            effect.cause = cause
            cause.effects.append(effect)


def _gap(pair: tuple[Mention, Mention]) -> tuple[int, int]:
    one, other = pair
    return abs(one.sentence - other.sentence), abs(one.spans[0][0] - other.spans[0][0])


def _option(
    article: Article, cause: Incident, pairs: list[tuple[Mention, Mention]], first: Mention
) -> Option:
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
