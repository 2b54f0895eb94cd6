"""The places that an incident is offered, with the features by which one is chosen."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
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
    return [mention for mention in named if not any(mention.holds(other) for other in named)]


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


class PlaceOptions:
    def __init__(self, article: Article, known: Gazetteer) -> None:
        self.article, self.known = article, known
        self.mentions = _without_idle_dateline(places_of(article), article)
        self.starts = [mention.start for mention in self.mentions]
        self.spots = {mention: spot_of(mention, article.text, known) for mention in self.mentions}
        self.values = {mention: identity(spot, mention) for mention, spot in self.spots.items()}
        self.sentences = {mention: article.sentence_at(mention.start) for mention in self.mentions}
        self.countries = Counter(mention.country for mention in self.mentions if mention.country)
        self.numbers = {incident: number for number, incident in enumerate(article.incidents)}
        self.own = {incident: self._own_places(incident) for incident in article.incidents}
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

    def _within(self, start: int, end: int) -> Sequence[Mention]:
        return self.mentions[bisect_left(self.starts, start) : bisect_left(self.starts, end)]

    def _own_places(self, incident: Incident) -> list[Mention]:
        found = (mention for argument in _where(incident) for mention in self._within(*offsets(argument)))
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
        number = self.numbers[incident]
        near = self.article.incidents[max(number - _NEARBY_INCIDENTS, 0) : number + _NEARBY_INCIDENTS]
        return [
            other
            for other in near
            if other is not incident and abs(_start(other) - _start(incident)) < PLACE_CONTEXT_CHARACTERS
        ]

    def _nearby(self, incident: Incident) -> list[tuple[int, int, Mention]]:
        """Mentions with their distance from a trigger in sentences and words, the nearest first."""
        found = []
        for event in incident.events[:_MAX_MENTIONS]:
            trigger, sentence = event["trigger"]["start"], self.article.sentence_of(event)
            index, word = bisect_left(self.starts, trigger), self.article.words_in(trigger, trigger + 1).start
            for mention in self.mentions[max(index - _NEARBY_NAMES, 0) : index + _NEARBY_NAMES]:
                if abs(mention.start - trigger) < PLACE_CONTEXT_CHARACTERS:
                    found.append((self.sentences[mention] - sentence, mention.words.start - word, mention))
        return sorted(found, key=lambda one: (abs(one[0]), abs(one[1])))

    def _leads(
        self, incident: Incident, nearby: Sequence[tuple[int, int, Mention]]
    ) -> dict[str, list[Mention]]:
        """For each rank of tie, the places that it points to."""
        day = incident.values.get("date")
        twins = [
            other
            for other in self._neighbours(incident)
            if self.inner[other]
            and (other.values.get("date") == day if day else other.type == incident.type)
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
        }
        said = [mention for sentences, _, mention in nearby if sentences == 0 and _is_at(mention)]
        leads["sentence"] = _innermost(said[:_MAX_MENTIONS])
        leads["scene"] = [
            one for one in self.scene if abs(one.start - _start(incident)) < PLACE_CONTEXT_CHARACTERS
        ]
        return {rank: leads[rank] for rank in _RANKS if leads[rank]}

    def _ties(
        self, incident: Incident, nearby: Sequence[tuple[int, int, Mention]]
    ) -> Iterator[tuple[Mention, str]]:
        """The lesser ties, roughly the closest first."""
        for mention in self.own[incident]:
            yield mention, f"in own place, demonym={mention.is_demonym} modifier={mention.is_modifier}"
        for event in incident.events[:_MAX_MENTIONS]:
            for argument in event["arguments"]:
                for mention in self._within(*offsets(argument))[:_MAX_MENTIONS]:
                    yield mention, f"{_family(incident)} {argument['role']}"
                    yield mention, f"role={argument['role']} demonym={mention.is_demonym}"
        for sentences, distance, mention in nearby:
            if sentences == 0:
                lead_in = mention.lead_in if mention.lead_in in _LEAD_INS else "other"
                yield mention, f"same sentence after={lead_in} demonym={mention.is_demonym}"
                yield mention, f"words={step(distance, (1, 3, 6, 12))} at={_is_at(mention)}"
                if mention in self.owned and mention not in self.own[incident]:
                    yield mention, "same sentence, another's place"
        if _start(incident) < PLACE_CONTEXT_CHARACTERS:
            yield from ((mention, "early") for mention in self.mentions[:3])
        for other in self._neighbours(incident):
            if self.inner[other] and not self.parties[other].isdisjoint(self.parties[incident]):
                yield from ((mention, "place of another with its party") for mention in self.inner[other])
            if self.inner[other] and _family(other) == _family(incident):
                yield from ((mention, f"place of another {_family(other)}") for mention in self.inner[other])
        for sentences, _, mention in nearby:
            if sentences:
                yield mention, _SENTENCES_AWAY[max(-4, min(sentences, 4))]

    def choice(self, incident: Incident) -> Choice:
        nearby = self._nearby(incident)
        leads = self._leads(incident, nearby)
        first_rank = next(iter(leads), "none")
        standing, family = self._standing(incident), _family(incident)
        sure = [(mention, f"{rank} place, innermost") for rank, named in leads.items() for mention in named]
        options = []
        for value, spot, mention, features in self._offers([*sure, *self._ties(incident, nearby)]):
            is_whole, traits = spot.level == "country", self.traits.get(value, ())
            features.update(traits, self._nature(spot, mention))
            features.update(f"{family} {trait}" for trait in traits if trait.startswith("names a"))
            features.add(f"{incident.type} whole={is_whole} own={first_rank == 'own'}")
            for rank, named in leads.items():
                relation, is_first = (
                    f"{rank} {self._relation(value, spot, mention, named)}",
                    rank == first_rank,
                )
                features.add(f"{relation} whole={is_whole} first={is_first}")
                if is_first or rank == "scene":
                    features.update(f"{relation} first={is_first} {trait}" for trait in (family, standing))
            if is_whole:
                share = step(self.shares[spot.country or ""], _SHARES[1::2])
                features.add(f"share={share} {family} first={first_rank in _RANKS[:4]}")
            options.append(Option(value, sorted(features), [(mention.start, mention.end)], (spot, mention)))
        about = [*self._about(incident), standing, f"first rank={first_rank}"]
        return Choice(incident, options, about, [offsets(incident.events[0]["trigger"])])

    def _offers(
        self, tied: Sequence[tuple[Mention, str]]
    ) -> Iterator[tuple[Hashable, Spot, Mention, set[str]]]:
        """The first few places and their countries, each with its closest mention and all its ties."""
        ties: dict[Hashable, set[str]] = defaultdict(set)
        offered: dict[Hashable, tuple[Spot, Mention]] = {}
        witnesses: dict[str, Mention] = {}
        of_country: dict[str | None, set[str]] = defaultdict(set)
        for mention, tie in tied:
            value = self.values[mention]
            if value in offered or len(offered) < _MAX_PLACES:
                offered.setdefault(value, (self.spots[mention], mention))
                ties[value].add(tie)
                if mention.country:
                    witnesses.setdefault(mention.country, mention)
                    of_country[mention.country].add(tie)
        # The text may make the country plain, and yet name only towns that are not the place.
        for country, mention in witnesses.items():
            spot = country_spot(country, self.known)
            offered.setdefault(identity(spot, mention), (spot, mention))
        for value, (spot, mention) in offered.items():
            inherited = of_country[spot.country] if spot.level == "country" else ()
            ties[value].update(f"country has {tie}" for tie in inherited if not tie.startswith("words="))
            yield value, spot, mention, ties[value]

    def _relation(self, value: Hashable, spot: Spot, mention: Mention, named: Sequence[Mention]) -> str:
        """How an option stands to the places that a tie points to."""
        values = list(dict.fromkeys(self.values[one] for one in named))
        if value in values:
            return "is" if len(values) == 1 else "is first" if value == values[0] else "is later"
        is_home = any(one.country == spot.country for one in named)
        if spot.level == "country":
            return "is their country" if is_home else "is abroad"
        if any(mention.holds(one) for one in named):
            return "holds"
        return (
            "is inside"
            if any(one.holds(mention) for one in named)
            else "is beside"
            if is_home
            else "is abroad"
        )

    def _nature(self, spot: Spot, mention: Mention) -> Iterator[str]:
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
            f"where={bool(_where(incident))} named={bool(self.own[incident])}",
            f"time={bool(incident.arguments('Time'))} date={len(incident.values.get('date', ''))}",
            f"party in news={bool(self.main and self.parties[self.main] & self.parties[incident])}",
            f"countries={step(len(self.countries), (1, 2, 3, 5))}",
        ]
