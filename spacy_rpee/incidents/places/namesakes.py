"""Telling which of a name's places is meant.

What the text says outright ("Paris, Texas") rules the others out. The rest are ranked by size, and by whether
the article speaks of their country and region. Scores are powers of ten of population.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from ...constants import PLACE_CONTEXT_CHARACTERS
from ..article import Article, once_per_article
from . import words
from .containers import find_containers
from .finding import find_mentions
from .gazetteer import Gazetteer, Place, gazetteer
from .mentions import Mention

_FAME = {"country": 1.0, "area": 8.0, "state": 0.5, "county": -0.5, "town": 0.0}
_CAPITAL = 1.5
_SPELLING = {"own": 0.0, "close": -0.7, "far": -2.0}
_COUNTRY_NAMED, _COUNTRY_ALONE = 0.7, 2.3  # the second grows with its share of the names
_VAST_COUNTRY, _VAST_KM2 = -0.7, 5_000_000  # to lie in the same one says less
_REGION_NAMED, _REGION_IMPLIED = 1.7, 0.7
_UNLISTED, _UNLISTED_VILLAGE = 2.3, 3.3  # the standing of a place that the gazetteer lacks
_CLEAR_LEAD, _BLIND_LEAD = 0.5, 1.1  # the second where size alone speaks against a well-known namesake
_MAX_VILLAGE_POPULATION = 100_000
_PLAIN_SHARE = 0.65


def places_in(article: Article, known: Gazetteer) -> list[Mention]:
    """An English article's mentions of places, each with its place and country as far as those are plain."""
    mentions = find_mentions(article, known)
    for mention in mentions:
        mention.candidates = _fit_for_kind(mention)
    find_containers(mentions, article)
    for _, group in groupby(mentions, lambda mention: mention.start // PLACE_CONTEXT_CHARACTERS):
        stretch = list(group)
        _share_senses(stretch)
        context = _Context(stretch, known)
        for mention in reversed(stretch):  # "Texas" before "Paris"
            context.choose(mention)
        for mention in stretch:
            if mention.place is None and mention.country is None:
                mention.country = context.country_around(mention)
    return [mention for mention in mentions if mention.place or not mention.is_doubtful]


@once_per_article
def places_of(article: Article) -> list[Mention]:
    """`places_in`, or none for another language or without the gazetteer."""
    known = gazetteer() if article.lang == "en" else None
    return places_in(article, known) if known else []


def _fit_for_kind(mention: Mention) -> tuple[Place, ...]:
    if mention.kind not in words.SETTLEMENTS:
        return mention.candidates
    limit = _MAX_VILLAGE_POPULATION if mention.kind in words.VILLAGES else math.inf
    towns = tuple(one for one in mention.candidates if one.level == "town" and one.population < limit)
    # Some cities, such as Gaza, are better known as a region.
    return towns or (mention.candidates if mention.kind == "city" else ())


def _share_senses(mentions: Sequence[Mention]) -> None:
    """After "Paris, Texas", a bare "Paris" is the same place."""
    senses: dict[tuple[bytes, bool], Mention] = {}
    outers = {outer for mention in mentions for outer in mention.containers}
    telling = [one for one in mentions if one.containers or one in outers or one.kind in words.VILLAGES]

    def name(mention: Mention) -> tuple[bytes, bool]:
        return mention.key, mention.kind in words.ADMINISTRATIVE

    for mention in reversed(telling):
        senses[name(mention)] = mention
    is_telling = set(telling)
    for mention in mentions:
        if mention in is_telling:
            senses[name(mention)] = mention
        elif sense := senses.get(name(mention)):
            mention.candidates, mention.containers = sense.candidates, sense.containers
            mention.kind = mention.kind or sense.kind


def _fame(place: Place, rivals: Iterable[Place]) -> float:
    fame = math.log10(max(place.population, 1_000)) + _FAME[place.level] + _SPELLING[place.spelling]
    if place.is_capital and place.population >= 100_000:
        return fame + _CAPITAL
    # A bare "Washington" is seldom the state.
    return fame - any(rival.is_capital and rival.country == place.country for rival in rivals)


class _Context:
    """The countries and regions that a stretch of text speaks of, by the names that are in no doubt."""

    def __init__(self, mentions: Sequence[Mention], known: Gazetteer) -> None:
        self.known = known
        self.countries: Counter[str] = Counter()
        self.regions: dict[tuple[str, str], dict[bytes, float]] = {}
        self.own_votes: Counter[tuple[bytes, str]] = Counter()
        self.outers = {outer for mention in mentions for outer in mention.containers}
        self.plain: dict[Mention, list[Place]] = {}
        for mention in mentions:
            plain = self.plain[mention] = mention.plain_candidates
            if not plain or mention.is_doubtful:
                continue
            fames = sorted(((_fame(place, plain), place) for place in plain), key=lambda pair: -pair[0])
            top, best = fames[0]
            close = [place for fame, place in fames if top - fame < 1]
            if best.country and all(place.country == best.country for place in close):
                is_sure = best.is_famous or bool(mention.containers)
                votes = 2 if is_sure and not mention.is_demonym else 1
                self.countries[best.country] += votes
                self.own_votes[mention.key, best.country] += votes
                if best.state and is_sure and all(place.state == best.state for place in close):
                    weight = _REGION_IMPLIED if best.level == "town" else _REGION_NAMED
                    named = self.regions.setdefault((best.country, best.state), {})
                    named[mention.key] = max(weight, named.get(mention.key, 0))
        self.total = self.countries.total()
        self.named_regions = {
            region for region, named in self.regions.items() if _REGION_NAMED in named.values()
        }

    def _others(self, mention: Mention) -> Counter[str]:
        return +Counter(
            {code: votes - self.own_votes[mention.key, code] for code, votes in self.countries.items()}
        )

    def _country_support(self, country: str, votes: Counter[str]) -> float:
        if not votes[country]:
            return 0
        support = _COUNTRY_NAMED + _COUNTRY_ALONE * math.sqrt(votes[country] / votes.total())
        return support + _VAST_COUNTRY * (self.known.areas_km2[country] > _VAST_KM2)

    def _region_support(self, place: Place, mention: Mention) -> float:
        named = self.regions.get((place.country, place.state), {})
        return max((weight for key, weight in named.items() if key != mention.key), default=0)

    def choose(self, mention: Mention) -> None:
        plain = self.plain[mention]
        if not plain:
            return
        if len(plain) == 1 and plain[0].is_famous and not mention.is_doubtful:  # as most are
            mention.place, mention.country = plain[0], plain[0].country or None
            return
        votes = self._others(mention)
        scores = {
            place: _fame(place, plain)
            + self._country_support(place.country, votes)
            + self._region_support(place, mention)
            for place in plain
        }
        best = max(plain, key=scores.__getitem__)
        is_blind = not any(votes[place.country] for place in plain)
        abroad = [place for place in plain if place.is_famous and place.country != best.country]
        rivals = [
            place
            for place in plain
            if scores[best] - scores[place] < (_BLIND_LEAD if is_blind and place in abroad else _CLEAR_LEAD)
            and not (best.holds(place) or place.is_by(best))
        ]
        if mention.is_doubtful and not (votes[best.country] or best.level == "country"):
            return
        if not (best.is_famous or mention.containers or mention in self.outers):
            standing = _UNLISTED_VILLAGE if mention.kind in words.VILLAGES else _UNLISTED
            at_home = max((self._country_support(country, votes) for country in votes), default=0)
            if standing + at_home > scores[best]:
                return
            if self._is_astray(best, mention):
                mention.country = best.country
                return
        if all(place.country == best.country for place in rivals):
            mention.country = best.country or None
            mention.place = best if all(place == best for place in rivals) else None

    def _is_astray(self, place: Place, mention: Mention) -> bool:
        """A small town outside the regions that the article names is more likely a namesake than the one."""
        if place.population >= 20_000 or self._region_support(place, mention):
            return False
        return any(country == place.country for country, _ in self.named_regions)

    def country_around(self, mention: Mention) -> str | None:
        """For a name that found no place: its container's country, or else the article's."""
        if mention.kind in words.WATERS:
            return None
        if mention.containers:
            return next((outer.country for outer in mention.containers if outer.country), None)
        has_namesake = bool(mention.candidates) and mention.kind not in words.TOWNS
        if has_namesake or not self.total:
            return None
        country, votes = self.countries.most_common(1)[0]
        return country if votes >= _PLAIN_SHARE * self.total else None
