"""Where an incident happened: a choice among the places that the article names."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ..constants import PLACE_CONTEXT_CHARACTERS
from ..data.records import offsets, span_at
from .article import Article, Incident
from .choices import Choice, Kind, Option, step
from .gold import Gold
from .places import words
from .places.comparison import same_location
from .places.gazetteer import Gazetteer, gazetteer
from .places.mentions import Mention, find_mentions
from .places.namesakes import resolve

_MAX_PLACES = 10  # that one incident is offered, besides their countries
_MAX_MENTIONS = 12  # of an incident, whose surroundings are read
_NEARBY_NAMES = 12  # on either side of a mention
_OPENING_NAMES = 12
_LEAD_INS = words.AT | words.TO_OR_FROM | {"of", ",", "on", "by", "for", "with", "and", "against", "'s"}
_SHARES = (0.15, 0.3, 0.5, 0.7, 0.9)


class Spot(NamedTuple):
    """A location's keys in the record. Two spellings of one place have the same spot but for the name."""

    name: str
    country: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    level: str | None = None

    def as_record(self) -> dict[str, Any]:
        return {key: value for key, value in self._asdict().items() if value is not None}


class Locations(Kind):
    name = "location"
    precision = 0.88

    def choices(self, article: Article) -> Iterable[Choice]:
        known = gazetteer() if article.lang == "en" and article.incidents else None
        if known is None:
            return []
        places = _Places(article, known)
        return [places.choice(incident) for incident in article.incidents]

    def right(self, choice: Choice, gold: Gold) -> Collection[Hashable] | None:
        incident = gold.incident_of(choice.subject)
        if incident is None or "location" not in incident:
            return None if incident is None else ()
        location = incident["location"]
        spots = {option.source[0]: option.value for option in choice.options}
        return {value for spot, value in spots.items() if same_location(spot.as_record(), location)} or {
            (location.get("name"), location.get("country"))
        }

    def default(self, choice: Choice) -> Option | None:
        """The one place, past any that hold it, that its own Place arguments name, or else its cause's."""
        for source in ("own", "cause"):
            named = [one for one in choice.options if f"{source} place, innermost" in one.features]
            if named:
                return named[0] if len(named) == 1 else None
        return None

    def apply(self, article: Article, choice: Choice, option: Option) -> None:
        spot, mention = option.source
        values = choice.subject.values
        values["location"] = spot.as_record()
        values.setdefault("evidence", {})["location"] = span_at(article.text, mention.start, mention.end)


def _country_spot(country: str, known: Gazetteer) -> Spot:
    place = known.countries[country]
    return Spot(
        known.country_names[country], country, round(place.latitude, 1), round(place.longitude, 1), "country"
    )


def spot_of(mention: Mention, article: Article, known: Gazetteer) -> Spot:
    place = mention.place
    if place and place.level == "country":
        return _country_spot(place.country, known)
    name = " ".join(article.text[mention.start : mention.end].split())
    if name.islower() or (
        name.isupper() and (len(mention.key) > 3 or mention.in_dateline) and "." not in name
    ):
        name = name.title()
    if place is None or place.level == "area":
        return Spot(name, mention.country)
    level, digits = ("town", 2) if place.level == "town" else ("region", 1)
    return Spot(name, place.country, round(place.latitude, digits), round(place.longitude, digits), level)


def _value(spot: Spot) -> Hashable:
    return spot[1:] if spot.level else (spot.name.casefold(), spot.country)


def _holds(outer: Mention, inner: Mention) -> bool:
    if outer in inner.containers:
        return True
    if outer.place is None or outer.place == inner.place:
        return False
    if outer.place.level == "country":
        return inner.country == outer.country
    return inner.place is not None and outer.place.holds(inner.place)


class _Places:
    """An article's places, and how each stands to each incident."""

    def __init__(self, article: Article, known: Gazetteer) -> None:
        self.article, self.known = article, known
        self.mentions = find_mentions(article, known)
        resolve(self.mentions, article, known)
        self.starts = [mention.start for mention in self.mentions]
        self.spots = {mention: spot_of(mention, article, known) for mention in self.mentions}
        self.values = {mention: _value(spot) for mention, spot in self.spots.items()}
        self.sentences = {mention: article.sentence_at(mention.start) for mention in self.mentions}
        self.counts = Counter(self.values[mention] for mention in self.mentions if not mention.is_demonym)
        self.countries = Counter(mention.country for mention in self.mentions if mention.country)
        self.own = {incident: self._own_places(incident) for incident in article.incidents}
        self.owners: dict[Mention, list[Incident]] = defaultdict(list)
        for incident, own in self.own.items():
            for mention in own:
                self.owners[mention].append(incident)
        self.main = next((incident for incident in article.incidents if incident.is_main), None)
        self.first_of_type = {incident.type: incident for incident in reversed(article.incidents)}
        self.traits = self._traits()

    def _within(self, start: int, end: int) -> Sequence[Mention]:
        return self.mentions[bisect_left(self.starts, start) : bisect_left(self.starts, end)]

    def _where(self, incident: Incident) -> list[Any]:
        """The arguments that say where it happened. For a journey that is where it ended."""
        roles: dict[str, list[Any]] = defaultdict(list)
        for argument in incident.arguments():
            roles[argument["role"].lower()].append(argument)
        return roles["destination"] or roles["place"] or roles["location"]

    def _own_places(self, incident: Incident) -> list[Mention]:
        found = (
            mention for argument in self._where(incident) for mention in self._within(*offsets(argument))
        )
        return list(dict.fromkeys(found))[:_MAX_MENTIONS]

    def _traits(self) -> dict[Hashable, set[str]]:
        """What holds of each place whatever the incident."""
        traits: dict[Hashable, set[str]] = defaultdict(set)
        opening = [one for one in self.mentions if self.sentences[one] <= self.article.lead][:_OPENING_NAMES]
        for mention in opening:
            where = "dateline" if mention.in_dateline else "opening"
            inner = not any(_holds(mention, other) for other in opening)
            traits[self.values[mention]] |= {where, f"{where} inner={inner} at={mention.lead_in in words.AT}"}
        for mention in self.mentions:
            if mention.lead_in in words.AT and not mention.is_demonym:
                traits[self.values[mention]].add("somewhere at")
            for outer in mention.containers:
                traits[self.values[outer]].add("somewhere a container")
        return traits

    def _ties(self, incident: Incident) -> Iterator[tuple[Mention, str]]:
        """Mentions with how they are tied to the incident, roughly the closest ties first."""
        events = incident.events[:_MAX_MENTIONS]
        yield from self._as_place_of("own", [incident])
        yield from self._as_place_of("cause", [incident.cause] if incident.cause else [])
        yield from self._as_place_of("effect", incident.effects[:_MAX_MENTIONS])
        for event in events:
            for argument in event["arguments"]:
                for mention in self._within(*offsets(argument)):
                    yield mention, f"role={argument['role']}"
                    yield mention, f"argument demonym={mention.is_demonym}"
        nearby = []
        for event in events:
            trigger, sentence = event["trigger"]["start"], self.article.sentence_of(event)
            index, word = bisect_left(self.starts, trigger), self.article.words_in(trigger, trigger + 1).start
            for mention in self.mentions[max(index - _NEARBY_NAMES, 0) : index + _NEARBY_NAMES]:
                if abs(mention.start - trigger) < PLACE_CONTEXT_CHARACTERS:
                    nearby.append((self.sentences[mention] - sentence, mention.words.start - word, mention))
        nearby.sort(key=lambda one: (abs(one[0]), abs(one[1])))
        for sentences, distance, mention in nearby:
            if sentences == 0:
                lead_in = mention.lead_in if mention.lead_in in _LEAD_INS else "other"
                yield mention, "same sentence"
                yield mention, f"same sentence after={lead_in} demonym={mention.is_demonym}"
                yield mention, f"words={step(distance, (1, 3, 6, 12))} at={mention.lead_in in words.AT}"
                if self.owners[mention] and incident not in self.owners[mention]:
                    yield mention, "same sentence, another's place"
        start = events[0]["trigger"]["start"]
        main = self.main or incident
        if (
            main is not incident
            and abs(main.events[0]["trigger"]["start"] - start) < PLACE_CONTEXT_CHARACTERS
        ):
            yield from self._as_place_of("main", [main, *main.effects[:_MAX_MENTIONS]])
        if start < PLACE_CONTEXT_CHARACTERS:
            yield from ((mention, "early") for mention in self.mentions[:3])
        for sentences, _, mention in nearby:
            if sentences:
                yield mention, f"sentences={step(sentences, (1, 2, 4))}"
            if any(
                owner.type == incident.type and owner is not incident for owner in self.owners[mention][:3]
            ):
                yield mention, "place of another of its type"

    def _as_place_of(self, whose: str, incidents: Sequence[Incident]) -> Iterator[tuple[Mention, str]]:
        mentions = [mention for incident in incidents for mention in self.own[incident]][:_MAX_MENTIONS]
        for mention in mentions:
            if mention.is_demonym:
                yield mention, f"{whose} place's demonym"
                continue
            is_wider = any(_holds(mention, other) for other in mentions if not other.is_demonym)
            yield mention, f"{whose} place, {'wider' if is_wider else 'innermost'}"
            if not is_wider:
                yield mention, f"{whose} place, first={mention is mentions[0]} modifier={mention.is_modifier}"

    def choice(self, incident: Incident) -> Choice:
        ties: dict[Hashable, set[str]] = defaultdict(set)
        best: dict[Hashable, Mention] = {}
        of_country: dict[str, set[str]] = defaultdict(set)
        witnesses: dict[str, Mention] = {}
        for mention, tie in self._ties(incident):
            value = self.values[mention]
            if value in best or len(best) < _MAX_PLACES:
                best.setdefault(value, mention)
                ties[value].add(tie)
                if mention.country:
                    witnesses.setdefault(mention.country, mention)
                    if not tie.startswith(("words", "same sentence after")) and "first=" not in tie:
                        of_country[mention.country].add(f"country has {tie}")
        spots = {value: self.spots[mention] for value, mention in best.items()}
        # The text may make the country plain, and yet name only towns that are not the place.
        for country, mention in witnesses.items():
            spot = _country_spot(country, self.known)
            if (value := _value(spot)) not in best:
                best[value], spots[value], ties[value] = mention, spot, {"unnamed country"}
        options = []
        for value, mention in best.items():
            spot = spots[value]
            features = {
                *ties[value],
                *self.traits.get(value, ()),
                f"count={step(self.counts[value], (1, 2, 3, 6))}",
            }
            features |= {f"level={spot.level} country={bool(spot.country)}"}
            if spot.country:
                share = step(self.countries[spot.country] / self.countries.total(), _SHARES)
                features.add(f"share={share} whole={spot.level == 'country'}")
            if spot.level == "country":
                features |= of_country[spot.country or ""]
            else:
                features.add(
                    f"kind={mention.kind} known={bool(spot.level)} contained={bool(mention.containers)}"
                )
            source = spot, mention
            options.append(Option(value, sorted(features), [(mention.start, mention.end)], source))
        return Choice(incident, options, self._about(incident), [offsets(incident.events[0]["trigger"])])

    def _about(self, incident: Incident) -> list[str]:
        article, related = self.article, [incident.cause, *incident.effects[:_MAX_MENTIONS]]
        position = max(article.sentence_of(incident.events[0]) - article.lead, 0)
        is_main = incident.is_main or (self.main is not None and self.main in related)
        return [
            f"type={incident.type}",
            f"family={incident.type.partition(':')[0]}",
            f"realis={incident.realis}",
            f"main={is_main}",
            f"mentions={step(len(incident.events), (1, 2, 4))}",
            f"position={step(position, (0, 1, 3, 6))}",
            f"where={bool(self._where(incident))} named={bool(self.own[incident])}",
            f"related named={any(self.own[one] for one in related if one)} has cause={bool(incident.cause)}",
            f"time={bool(incident.arguments('Time'))}",
            f"countries={step(len(self.countries), (1, 2, 3, 5))}",
        ]
