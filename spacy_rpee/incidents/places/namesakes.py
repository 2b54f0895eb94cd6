"""Telling which of a name's places is meant.

What the text says outright ("Paris, Texas") rules the others out. The rest are ranked by size, and by whether
the article speaks of their country and region. Scores are powers of ten of population.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from ...constants import PLACE_CONTEXT_CHARACTERS
from ..article import Article
from . import words
from .gazetteer import Gazetteer, Place
from .mentions import Mention, is_famous

_FAME = {"country": 1.0, "area": 8.0, "state": 0.5, "county": -0.5, "town": 0.0}
_CAPITAL = 1.5
_SPELLING = {"own": 0.0, "close": -0.7, "far": -2.0}
_COUNTRY_NAMED = 1.5  # and as much again if no other is
_VAST_COUNTRY, _VAST_KM2 = -0.7, 5_000_000  # to lie in the same one says less
_REGION_NAMED, _REGION_IMPLIED = 1.7, 0.7
_UNLISTED, _UNLISTED_VILLAGE = 2.3, 3.3  # the standing of a place that the gazetteer lacks
_CLEAR_LEAD = 0.5
_NEAR_KM = 60
_MAX_VILLAGE_POPULATION = 100_000
_PLAIN_SHARE = 0.65

_SIDE = rf"(?:(?:the|far|remote|restive|{'|'.join(words.COMPASS)}|-) )*"
_KIND = "|".join(words.ADMINISTRATIVE | words.TOWNS | {"area", "island", "neighbourhood", "neighborhood"})
_LIES_IN = re.compile(
    rf"(?:(?:{_KIND}) )?(?:(?:, )?(?:in|near) |of (?!$)|(?P<comma>, |\( )){_SIDE}(?:(?:{_KIND}) of )?"
)
_KIND_OF = re.compile(rf"(?:{_KIND}) of ")
_OWNS = re.compile(rf"['’]s {_SIDE}(?:(?:\w+ ){{0,2}}(?:{_KIND}) (?:of |, )?)?")
_DESCRIBES = re.compile(rf"(?:\w+ ){{0,2}}(?:{_KIND}) (?:of |, )?")
_AFTER_ADDRESS = (
    words.AT | words.TO_OR_FROM | words.CALENDAR | {"on", "last", "where", "when", "after", "this"}
)


def resolve(mentions: Sequence[Mention], article: Article, known: Gazetteer) -> None:
    """Give each mention its place and country, as far as they are plain."""
    for mention in mentions:
        mention.candidates = _fit_for_kind(mention)
    _find_containers(mentions, article)
    for _, group in groupby(mentions, lambda mention: mention.start // PLACE_CONTEXT_CHARACTERS):
        stretch = list(group)
        _share_senses(stretch)
        context = _Context(stretch, known)
        for mention in reversed(stretch):  # "Texas" before "Paris"
            context.choose(mention)
        for mention in stretch:
            if mention.place is None and mention.country is None:
                mention.country = context.country_around(mention)


def _fit_for_kind(mention: Mention) -> tuple[Place, ...]:
    if mention.kind not in words.TOWNS or mention.is_demonym:
        return mention.candidates
    limit = _MAX_VILLAGE_POPULATION if mention.kind in words.VILLAGES else math.inf
    towns = tuple(one for one in mention.candidates if one.level == "town" and one.population < limit)
    # "A Texas town" and "the Afghanistan capital" do not name the town.
    is_wider = any(one.level != "town" and is_famous(one) for one in mention.candidates)
    return (
        mention.candidates
        if is_wider and not any(map(is_famous, towns)) and not mention.is_named_kind
        else towns
    )


def _find_containers(mentions: Sequence[Mention], article: Article) -> None:
    def between(first: Mention, second: Mention) -> str:
        gap = range(first.words.stop, second.words.start)
        return "".join(word + " " for word in article.lower[gap.start : gap.stop]) if len(gap) < 9 else "\n"

    for index in reversed(range(len(mentions) - 1)):
        first, second = mentions[index : index + 2]
        gap = between(first, second)
        if first.is_demonym:
            if _DESCRIBES.fullmatch(gap) and not second.is_demonym:
                _put_inside(second, first, is_sure=True)
        elif second.is_demonym:
            # "Tripoli, in the Lebanese north" is rare, and "Paris, French officials said" is not.
            continue
        elif _OWNS.fullmatch(gap):
            _put_inside(second, first, is_sure=bool(second.kind))
        elif match := _LIES_IN.fullmatch(gap) or _KIND_OF.fullmatch(gap):
            third = mentions[index + 2] if index + 2 < len(mentions) else None
            is_list = (
                gap == ", "
                and third is not None
                and not third.is_demonym
                and (
                    between(second, third) in ("and ", "or ", ", and ", ", or ")
                    or (between(second, third) == ", " and third not in second.containers)
                )
            )
            after = "".join(article.lower[second.words.stop : second.words.stop + 1])
            is_closed = not after.isalpha() and after not in ("'s", "’s", "-") or after in _AFTER_ADDRESS
            is_address = not first.is_prominent or (gap == ", " and is_closed)
            if match and not (is_list and first.is_prominent) and not second.is_modifier:
                is_sure = is_address and not is_list and (is_closed or gap != ", " or not first.candidates)
                _put_inside(first, second, is_sure=is_sure)


def _put_inside(inner: Mention, outer: Mention, *, is_sure: bool) -> None:
    """Keep the candidates that agree. If none do and the words are sure, it is a place that is not listed."""
    is_country = any(place.level == "country" and is_famous(place) for place in inner.candidates)
    pairs = [(one, wider) for one in inner.candidates for wider in outer.candidates if one != wider]
    fitting = [(one, wider) for one, wider in pairs if wider.holds(one)]
    if is_country:
        # "Lebanon, Ohio" and "Atlanta, Georgia", but not "Mexico, the United States".
        fitting = [(one, wider) for one, wider in fitting if wider.level != "country" or one.level == "state"]
    elif not any(is_famous(wider) for _, wider in fitting):
        fitting += [(one, wider) for one, wider in pairs if _is_by(one, wider)]
    if fitting:
        inner.candidates = tuple(dict.fromkeys(one for one, _ in fitting))
        outer.candidates = tuple(dict.fromkeys(wider for _, wider in fitting))
    elif not is_sure or is_country or not any(place.country for place in outer.candidates):
        return
    elif inner.is_prominent:
        regions = _without_twins(outer.candidates)
        is_wide = any(place.level in ("state", "area") for place in _without_twins(inner.candidates))
        same_country = {one.country for one in inner.candidates if is_famous(one)} & {
            one.country for one in regions
        }
        if is_wide or same_country or not any(one.level in ("state", "country") for one in regions):
            return
        inner.candidates = ()
    else:
        inner.candidates = ()
    inner.containers.append(outer)


def _is_by(place: Place, other: Place) -> bool:
    """For a suburb and its city, and for counties, whose bounds in the news are often older ones."""
    if place.country != other.country or other.level == "country":
        return False
    return other.level == "area" or (place.level in ("town", "county") and place.km_from(other) < _NEAR_KM)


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


def _without_twins(candidates: Sequence[Place]) -> list[Place]:
    """Of a town and the region around it, "Kano" means the town and "Delaware" the state."""
    towns = [place for place in candidates if place.level == "town"]
    kept = list(candidates)
    for region in candidates:
        if region.level not in ("state", "county"):
            continue
        twins = [town for town in towns if region.holds(town) or _is_by(town, region)]
        is_town = any(
            town.population * 20 >= region.population and (town.spelling == "own" or town.country != "US")
            for town in twins
        )
        kept = [place for place in kept if place not in ([region] if is_town else twins)]
    if any(place.level == "country" for place in kept):
        return [one for one in kept if one.level == "country" or (one.level, one.country) == ("state", "US")]
    return kept or list(candidates)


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
            plain = self.plain[mention] = self._plain(mention)
            if not plain:
                continue
            fames = sorted(((_fame(place, plain), place) for place in plain), key=lambda pair: -pair[0])
            top, best = fames[0]
            close = [place for fame, place in fames if top - fame < 1]
            if best.country and all(place.country == best.country for place in close):
                is_sure = is_famous(best) or bool(mention.containers)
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

    def _plain(self, mention: Mention) -> list[Place]:
        return list(mention.candidates) if len(mention.candidates) < 2 else _without_twins(mention.candidates)

    def _others(self, mention: Mention) -> Counter[str]:
        return +Counter(
            {code: votes - self.own_votes[mention.key, code] for code, votes in self.countries.items()}
        )

    def _country_support(self, country: str, votes: Counter[str]) -> float:
        if not votes[country]:
            return 0
        support = _COUNTRY_NAMED * (1 + votes[country] / votes.total())
        return support + _VAST_COUNTRY * (self.known.areas_km2[country] > _VAST_KM2)

    def _region_support(self, place: Place, mention: Mention) -> float:
        named = self.regions.get((place.country, place.state), {})
        return max((weight for key, weight in named.items() if key != mention.key), default=0)

    def choose(self, mention: Mention) -> None:
        plain = self.plain[mention]
        if not plain:
            return
        votes = self._others(mention)
        scores = {
            place: _fame(place, plain)
            + self._country_support(place.country, votes)
            + self._region_support(place, mention)
            for place in plain
        }
        best = max(plain, key=scores.__getitem__)
        rivals = [
            place
            for place in plain
            if scores[best] - scores[place] < _CLEAR_LEAD and not (best.holds(place) or _is_by(place, best))
        ]
        if not (is_famous(best) or mention.containers or mention in self.outers):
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
        if mention.containers:
            return next((outer.country for outer in mention.containers if outer.country), None)
        has_namesake = bool(mention.candidates) and mention.kind not in words.TOWNS
        if has_namesake or mention.kind in words.WATERS or not self.total:
            return None
        country, votes = self.countries.most_common(1)[0]
        return country if votes >= _PLAIN_SHARE * self.total else None
