"""When a location counts as right."""

from collections.abc import Mapping
from typing import Any

from . import words
from .gazetteer import Place, gazetteer
from .spelling import bare, key_of


def same_location(one: Mapping[str, Any], other: Mapping[str, Any]) -> bool:
    """They have the same country, and their names are spellings of one place or both mean all of it."""
    country = one.get("country")
    if country != other.get("country"):
        return False
    return bool(_meanings(one.get("name"), country) & _meanings(other.get("name"), country))


def _meanings(name: str | None, country: str | None) -> set[object]:
    if name is None:
        return {country}
    keys = {key_of(name), key_of(bare(name)), key_of(name).removesuffix(b"city")} - {b""}
    known = gazetteer()
    places = (
        [place for place in known.named(key_of(name)) if place.country == (country or "")] if known else []
    )
    side, _, rest = name.partition(" ")
    if known and not places and rest and side.lower() in words.COMPASS:
        return _meanings(rest, country)
    return {name, *keys, *map(_identity, places)}


def _identity(place: Place) -> object:
    if place.level == "area":
        return object()  # it has nothing but its name
    if place.level == "country":
        return place.country
    return place.level, round(place.latitude, 1), round(place.longitude, 1)
