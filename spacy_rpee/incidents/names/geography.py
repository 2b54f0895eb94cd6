"""What the gazetteer, if it is installed, says of a name."""

from functools import lru_cache

from ..places.gazetteer import gazetteer
from ..places.spelling import key_of
from .english import PEOPLES

_SORTS = {"country": "country", "state": "region", "area": "region", "county": "region", "town": "city"}
_KNOWN_TOWN = 100_000  # smaller ones share their names with too many people


@lru_cache(4096)
def sort_of_place(name: str) -> str:
    """A sort of `english.NOUNS`, "town" for a small place, or nothing."""
    known = gazetteer()
    places = [one for one in known.named(key_of(name)) if one.spelling != "far"] if known else []
    for level in ("country", "area"):
        if any(place.level == level for place in places):
            return _SORTS[level]
    if not places:
        return ""
    largest = max(places, key=lambda place: place.population * (3 if place.level == "town" else 1))
    return (
        _SORTS[largest.level] if largest.population >= _KNOWN_TOWN and largest.level != "county" else "town"
    )


@lru_cache(4096)
def is_nationality(words: str) -> bool:
    if words.lower().removesuffix("s") in PEOPLES:
        return True
    known = gazetteer()
    return known is not None and key_of(words) in known.demonyms and sort_of_place(words) != "country"


@lru_cache(4096)
def country_of(words: str) -> str:
    """The code for a country's name or adjective, or nothing."""
    if not (known := gazetteer()):
        return ""
    codes = (place.country for place in known.named(key_of(words)) if place.level == "country")
    return next(codes, known.demonyms.get(key_of(words), ""))
