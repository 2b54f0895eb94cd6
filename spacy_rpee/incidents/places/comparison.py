"""When a location counts as right."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from . import words
from .gazetteer import Place, gazetteer
from .spelling import bare, key_of

_KIND = re.compile(" (?:town|village|island|ocean)$", re.IGNORECASE)


def same_location(given: Mapping[str, Any], wanted: Mapping[str, Any]) -> bool:
    """It has the wanted country, if there is one, and the names spell one place or both mean the country."""
    country = wanted.get("country")
    if country and given.get("country") != country:
        return False
    return not _meanings(given.get("name"), country).isdisjoint(_meanings(wanted.get("name"), country))


@lru_cache(maxsize=1_000)
def _meanings(name: str | None, country: str | None) -> frozenset[object]:
    if name is None:
        return frozenset({country} - {None})
    name = name.partition(",")[0].strip()
    known = gazetteer()
    places = (
        [place for place in known.named(key_of(name)) if place.country == (country or "")] if known else []
    )
    side, _, rest = name.partition(" ")
    if not places and rest and side.lower() in words.COMPASS:
        return _meanings(rest, country)
    keys = {key_of(name), key_of(_KIND.sub("", bare(name)))} - {b""}
    points = {_identity(place) for place in places if place.level != "area"}
    return frozenset({name.casefold(), *keys, *points})


def _identity(place: Place) -> object:
    return place.country if place.level == "country" else (place.level, place.latitude, place.longitude)
