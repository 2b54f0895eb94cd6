"""A location as the record holds it."""

from collections.abc import Hashable
from typing import Any, NamedTuple

from .gazetteer import Gazetteer
from .mentions import Mention


class Spot(NamedTuple):
    name: str
    country: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    level: str | None = None

    def as_record(self) -> dict[str, Any]:
        return {key: value for key, value in self._asdict().items() if value is not None}


def country_spot(country: str, known: Gazetteer) -> Spot:
    place, name = known.countries[country], known.country_names[country]
    return Spot(name, country, round(place.latitude, 1), round(place.longitude, 1), "country")


def spot_of(mention: Mention, text: str, known: Gazetteer) -> Spot:
    place = mention.place
    if place and place.level == "country":
        return country_spot(place.country, known)
    name = " ".join(text[mention.start : mention.end].split())
    if name.islower() or (name.isupper() and "." not in name and (len(name) > 3 or mention.in_dateline)):
        name = name.title().replace("'S ", "'s ")
    if place is None or place.level == "area":
        return Spot(name, mention.country)
    level, digits = ("town", 2) if place.level == "town" else ("region", 1)
    return Spot(name, place.country, round(place.latitude, digits), round(place.longitude, digits), level)


def identity(spot: Spot, mention: Mention) -> Hashable:
    """The same for all spellings of one place."""
    return spot[1:] if spot.level else (mention.key, spot.country)
