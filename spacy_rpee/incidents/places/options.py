"""The places that an incident is offered, with the features by which one is chosen."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from ...constants import PLACE_CONTEXT_CHARACTERS
from ...data.records import offsets
from ..article import Article, Incident
from ..choices import Choice, Option, step
from . import words
from .gazetteer import Gazetteer
from .mentions import Mention
from .namesakes import places_of
from .spots import Spot, country_spot, identity, spot_of

#: Mentions after their distance from a trigger in sentences and in words, the nearest first.
Nearby = list[tuple[int, int, Mention]]

#: The feature of a place beside which a short text names only those that hold it.
ONLY_PLACE = "the only place"

_MAX_PLACES = 10  # that one incident is offered, besides their countries
_MAX_MENTIONS = 8  # of an incident, whose surroundings are read
_NEARBY_NAMES = 8  # on either side of a mention
_NEARBY_INCIDENTS = 12  # on either side, which may share their places
_OPENING_NAMES = 12
_LEAD_INS = words.AT | words.TO_OR_FROM | {"of", ",", "on", "by", "for", "with", "and", "against", "'s"}
_SHARES = (0.15, 0.3, 0.5, 0.7, 0.9)
_SENTENCES_AWAY = {number: f"sentences={step(number, (1, 2, 4))}" for number in range(-4, 5)}
#: The ties that name a place most surely come first.
_RANKS = ("own", "cause", "effect", "sentence", "twin", "scene")


def _start(incident: Incident) -> int:
    return incident.events[0]["trigger"]["start"]


def _family(incident: Incident) -> str:
    return incident.type.partition(":")[0]


def _where(incident: Incident) -> list[Any]:
    """The arguments that say where it happened. For a journey that is where it ended."""
    roles = defaultdict(list)
    for argument in incident.arguments():
        roles[argument["role"].lower()].append(argument)
    return roles["destination"] or roles["place"] or roles["location"]


def _parties(incident: Incident) -> set[str]:
    """The last word of each participant, by its name if that is known."""
    arguments = (one for one in incident.arguments() if one["role"] not in ("Place", "Time"))
    return {one.get("value", {}).get("name", one["text"]).rpartition(" ")[2].lower() for one in arguments}


def _is_at(mention: Mention) -> bool:
    return not mention.is_demonym and mention.lead_in in words.AT


def _innermost(mentions: Sequence[Mention]) -> list[Mention]:
    named = [mention for mention in mentions if not mention.is_demonym]
    return [mention for mention in named if not any(map(mention.holds, named))]


def _without_idle_dateline(mentions: list[Mention], article: Article) -> list[Mention]:
    """A dateline is only where the reporter sat, if the report opens with another place or country."""
    dateline = [mention for mention in mentions if mention.in_dateline]
    if not dateline:
        return mentions
    body = [mention for mention in mentions if not mention.in_dateline]
    last = article.sentence_at(dateline[-1].end) + 1
    opening = [mention for mention in body[:_OPENING_NAMES] if article.sentence_at(mention.start) <= last]
    town = dateline[0]
    is_elsewhere = any(_is_at(mention) and mention.key != town.key for mention in opening)
    countries = {mention.country for mention in opening} - {None}
    return body if is_elsewhere or (countries and town.country not in countries) else mentions


@lru_cache(4096)
def _lead_features(relation: str, is_whole: bool, is_first: bool, *traits: str) -> tuple[str, ...]:
    """Few are possible, and each place of each incident has some."""
    with_traits = (f"{relation} first={is_first} {trait}" for trait in traits)
    return f"{relation} whole={is_whole} first={is_first}", *with_traits


class PlaceOptions:
    def __init__(self, article: Article, known: Gazetteer) -> None:
        self.article = article
        self.mentions = _without_idle_dateline(places_of(article), article)
        self.starts = [mention.start for mention in self.mentions]
        self.spots = {mention: spot_of(mention, article.text, known) for mention in self.mentions}
        self.values = {mention: identity(spot, mention) for mention, spot in self.spots.items()}
        self.sentences = {mention: article.sentence_at(mention.start) for mention in self.mentions}
        self.countries = Counter(mention.country for mention in self.mentions if mention.country)
        self.numbers = {incident: number for number, incident in enumerate(article.incidents)}
        self.where = {incident: _where(incident) for incident in article.incidents}
        self.own = {incident: self._own_places(where) for incident, where in self.where.items()}
        self.inner = {incident: _innermost(own) for incident, own in self.own.items()}
        self.parties = {incident: _parties(incident) for incident in article.incidents}
        self.owned = {mention for own in self.own.values() for mention in own}
        self.main = next((incident for incident in article.incidents if incident.is_main), None)
        self.opening = [
            one for one in self.mentions[:_OPENING_NAMES] if self.sentences[one] <= article.lead + 1
        ]
        self.scene = self._scene()
        self.traits = self._traits()
        self.shares = {code: count / self.countries.total() for code, count in self.countries.items()}
        self.wholes = {code: country_spot(code, known) for code in self.countries}
        #: What `_nature` has given so far.
        self.natures: dict[tuple[Mention, bool, str], list[str]] = {}

    def _within(self, start: int, end: int) -> Sequence[Mention]:
        return self.mentions[bisect_left(self.starts, start) : bisect_left(self.starts, end)]

    def _own_places(self, where: list[Any]) -> list[Mention]:
        found = (mention for argument in where for mention in self._within(*offsets(argument)))
        return list(dict.fromkeys(found))[: 2 * _MAX_MENTIONS]

    def _scene(self) -> list[Mention]:
        """Where the article's news took place, by its main incident or else by its opening."""
        news = [self.main, *self.main.effects[:_MAX_MENTIONS]] if self.main else []
        named = [mention for incident in news for mention in self.inner[incident]][:_OPENING_NAMES]
        said = [mention for mention in self.opening if _is_at(mention)]
        return _innermost(
            named + [one for one in said if not named or any(wide.holds(one) for wide in named)]
        )

    def _traits(self) -> dict[Hashable, set[str]]:
        """What holds of each place whatever the incident."""
        traits: dict[Hashable, set[str]] = defaultdict(set)
        inner = _innermost(self.opening)
        for mention in self.opening:
            traits[self.values[mention]] |= {
                "opening",
                f"opening inner={mention in inner} at={_is_at(mention)}",
            }
        for mention in self.mentions:
            if _is_at(mention):
                traits[self.values[mention]].add("somewhere at")
            for outer in filter(self.values.__contains__, mention.containers):
                traits[self.values[outer]].add("somewhere a container")
        for mention in inner:
            for outer in self.opening:
                if _is_at(mention) and outer.holds(mention):
                    traits[self.values[outer]].add("holds a place of the opening")
        for incident, named in self.inner.items():
            for mention in named:
                traits[self.values[mention]].add(f"some place of {incident.realis}")
        for mention in self.mentions:
            if mention.is_modifier:
                traits[self.values[mention]].add(f"names a {self._body_named_by(mention)}")
        if len(self.mentions) <= _OPENING_NAMES:
            only, *others = {self.values[mention] for mention in _innermost(self.mentions)} or [None]
            if not others:
                traits[only].add(ONLY_PLACE)
        counts = Counter(self.values[mention] for mention in self.mentions if not mention.is_demonym)
        for value, count in counts.items():
            traits[value].add(f"count={step(count, (1, 2, 3, 6))}")
        return traits

    def _body_named_by(self, mention: Mention) -> str:
        rest = self.article.lower[mention.words.stop : mention.words.stop + 3]
        return next((word for word in ("court", "police", "airport", "hospital") if word in rest), "thing")

    def _neighbours(self, incident: Incident) -> list[Incident]:
        """Those that name a place."""
        number, start = self.numbers[incident], _start(incident)
        near = self.article.incidents[max(number - _NEARBY_INCIDENTS, 0) : number + _NEARBY_INCIDENTS]
        return [
            other
            for other in filter(self.inner.get, near)
            if other is not incident and abs(_start(other) - start) < PLACE_CONTEXT_CHARACTERS
        ]

    def _nearby(self, incident: Incident) -> Nearby:
        found = []
        for event in incident.events[:_MAX_MENTIONS]:
            trigger, sentence = event["trigger"]["start"], self.article.sentence_of(event)
            index, word = bisect_left(self.starts, trigger), self.article.words_in(trigger, trigger + 1).start
            for mention in self.mentions[max(index - _NEARBY_NAMES, 0) : index + _NEARBY_NAMES]:
                if abs(mention.start - trigger) < PLACE_CONTEXT_CHARACTERS:
                    found.append((self.sentences[mention] - sentence, mention.words.start - word, mention))
        return sorted(found, key=lambda one: (abs(one[0]), abs(one[1])))

    def _leads(self, incident: Incident, nearby: Nearby, others: list[Incident]) -> dict[str, list[Mention]]:
        """For each rank of tie, the places that it points to."""
        day, start = incident.values.get("date"), _start(incident)
        twins = [
            other
            for other in others
            if (other.values.get("date") == day if day else other.type == incident.type)
            and other.realis == incident.realis
        ]
        groups = {
            "own": [incident],
            "cause": [incident.cause] if incident.cause else [],
            "effect": incident.effects[:_MAX_MENTIONS],
            "twin": twins,
        }
        leads = {
            rank: _innermost([mention for one in group for mention in self.inner[one]][: 2 * _MAX_MENTIONS])
            for rank, group in groups.items()
            if group
        }
        said = [mention for sentences, _, mention in nearby if sentences == 0 and _is_at(mention)]
        leads["sentence"] = _innermost(said[:_MAX_MENTIONS])
        leads["scene"] = [one for one in self.scene if abs(one.start - start) < PLACE_CONTEXT_CHARACTERS]
        return {rank: leads[rank] for rank in _RANKS if leads.get(rank)}

    def _ties(
        self, incident: Incident, leads: dict[str, list[Mention]], nearby: Nearby, others: list[Incident]
    ) -> dict[Mention, set[str]]:
        """What ties each mention to the incident, roughly the closest first."""
        ties: dict[Mention, set[str]] = defaultdict(set)
        family = _family(incident)

        def tie(mentions: Iterable[Mention], how: str) -> None:
            for mention in mentions:
                ties[mention].add(how)

        for rank, named in leads.items():
            tie(named, f"{rank} place, innermost")
        for mention in self.own[incident]:
            ties[mention].add(f"in own place, demonym={mention.is_demonym} modifier={mention.is_modifier}")
        for event in incident.events[:_MAX_MENTIONS]:
            for argument in event["arguments"]:
                for mention in self._within(*offsets(argument))[:_MAX_MENTIONS]:
                    ties[mention].add(f"{family} {argument['role']}")
                    ties[mention].add(f"role={argument['role']} demonym={mention.is_demonym}")
        for sentences, distance, mention in nearby:
            if sentences == 0:
                lead_in = mention.lead_in if mention.lead_in in _LEAD_INS else "other"
                ties[mention].add(f"same sentence after={lead_in} demonym={mention.is_demonym}")
                ties[mention].add(f"words={step(distance, (1, 3, 6, 12))} at={_is_at(mention)}")
                if mention in self.owned and mention not in self.own[incident]:
                    ties[mention].add("same sentence, another's place")
        if _start(incident) < PLACE_CONTEXT_CHARACTERS:
            tie(self.mentions[:3], "early")
        for other in others:
            if not self.parties[other].isdisjoint(self.parties[incident]):
                tie(self.inner[other], "place of another with its party")
            if _family(other) == family:
                tie(self.inner[other], f"place of another {family}")
        for sentences, _, mention in nearby:
            if sentences:
                ties[mention].add(_SENTENCES_AWAY[max(-4, min(sentences, 4))])
        return ties

    def choice(self, incident: Incident) -> Choice:
        nearby, others = self._nearby(incident), self._neighbours(incident)
        leads = self._leads(incident, nearby, others)
        first_rank = next(iter(leads), "none")
        standing, family = self._standing(incident), _family(incident)
        by_type = [f"{incident.type} whole={whole} own={first_rank == 'own'}" for whole in (False, True)]
        options = []
        for value, spot, mention, features in self._offers(self._ties(incident, leads, nearby, others)):
            is_whole = spot.level == "country"
            if (key := (mention, is_whole, family)) not in self.natures:
                self.natures[key] = list(self._nature(value, spot, mention, family))
            features.update(self.natures[key])
            features.add(by_type[is_whole])
            for rank, named in leads.items():
                relation = f"{rank} {self._relation(value, spot, mention, named)}"
                traits = (family, standing) if rank in (first_rank, "scene") else ()
                features.update(_lead_features(relation, is_whole, rank == first_rank, *traits))
            if is_whole:
                share = step(self.shares[spot.country or ""], _SHARES[1::2])
                features.add(f"share={share} {family} first={first_rank in _RANKS[:4]}")
            options.append(Option(value, sorted(features), [(mention.start, mention.end)], (spot, mention)))
        about = [*self._about(incident), standing, f"first rank={first_rank}"]
        return Choice(incident, options, about, [offsets(incident.events[0]["trigger"])])

    def _offers(self, tied: dict[Mention, set[str]]) -> Iterable[tuple[Hashable, Spot, Mention, set[str]]]:
        """The first few places and their countries, each with its closest mention and all its ties."""
        offered: dict[Hashable, tuple[Hashable, Spot, Mention, set[str]]] = {}
        countries: dict[str, tuple[Mention, set[str]]] = {}
        for mention, ties in tied.items():
            value = self.values[mention]
            if value in offered or len(offered) < _MAX_PLACES:
                offered.setdefault(value, (value, self.spots[mention], mention, ties))[-1].update(ties)
                if mention.country:
                    countries.setdefault(mention.country, (mention, set()))[-1].update(ties)
        # The text may make the country plain, and yet name only towns that are not the place.
        for country, (mention, ties) in countries.items():
            value = identity(spot := self.wholes[country], mention)
            inherited = [f"country has {tie}" for tie in ties if not tie.startswith("words=")]
            offered.setdefault(value, (value, spot, mention, set()))[-1].update(inherited)
        return offered.values()

    def _relation(self, value: Hashable, spot: Spot, mention: Mention, named: Sequence[Mention]) -> str:
        """How an option stands to the places that a tie points to."""
        values = [self.values[one] for one in named]
        if value in values:
            return "is" if len(set(values)) == 1 else "is first" if value == values[0] else "is later"
        is_home = spot.country in [one.country for one in named]
        if spot.level == "country":
            return "is their country" if is_home else "is abroad"
        if any(map(mention.holds, named)):
            return "holds"
        if any(one.holds(mention) for one in named):
            return "is inside"
        return "is beside" if is_home else "is abroad"

    def _nature(self, value: Hashable, spot: Spot, mention: Mention, family: str) -> Iterator[str]:
        """What holds of an option for all the incidents of a family."""
        for trait in self.traits.get(value, ()):
            yield trait
            if trait.startswith("names a"):
                yield f"{family} {trait}"
        yield f"level={spot.level} country={bool(spot.country)}"
        if spot.country:
            share = step(self.shares[spot.country], _SHARES)
            yield f"share={share} whole={spot.level == 'country'}"
        if spot.level != "country":
            yield f"kind={mention.kind} known={bool(spot.level)} contained={bool(mention.containers)}"

    def _standing(self, incident: Incident) -> str:
        """How it stands to the article's news."""
        main = self.main
        if main is None or main is incident or main is incident.cause:
            return "no news" if main is None else "is news"
        own, news = incident.values.get("date"), main.values.get("date")
        when = "undated" if not (own and news) else "same day" if own == news else "other day"
        return f"{when} same type={incident.type == main.type}"

    def _about(self, incident: Incident) -> list[str]:
        position = max(self.article.sentence_of(incident.events[0]) - self.article.lead, 0)
        return [
            f"type={incident.type}",
            f"family={_family(incident)}",
            f"realis={incident.realis}",
            f"mentions={step(len(incident.events), (1, 2, 4))}",
            f"position={step(position, (0, 1, 3, 6))}",
            f"where={bool(self.where[incident])} named={bool(self.own[incident])}",
            f"time={bool(incident.arguments('Time'))} date={len(incident.values.get('date', ''))}",
            f"party in news={bool(self.main and self.parties[self.main] & self.parties[incident])}",
            f"countries={step(len(self.countries), (1, 2, 3, 5))}",
        ]
