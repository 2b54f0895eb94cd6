"""Words that name a place, and what has been found out about them."""

from dataclasses import dataclass, field

from . import words
from .gazetteer import Place

_TOWNS_SHARE = 0.05  # of its region's people, from which a town takes the name that they share


@dataclass(eq=False)
class Mention:
    words: range
    start: int
    end: int
    key: bytes
    #: The places that it may mean. There are none if the gazetteer lacks the name.
    candidates: tuple[Place, ...]
    #: The word that says what it is, as in "Borno State" or "the village of Dalori", or nothing.
    kind: str = ""
    #: The word before, past any such as "the northern town of".
    lead_in: str = ""
    #: It is only part of a longer name, such as "Glasgow Airport".
    is_modifier: bool = False
    is_demonym: bool = False
    in_dateline: bool = False
    #: The words around it show that it is a place.
    is_cued: bool = False
    #: It is taken for a place only if the article's other places agree, as in "at Randwick".
    is_doubtful: bool = False
    #: The regions and countries that the text puts it in.
    containers: list["Mention"] = field(default_factory=list)
    #: What it means, once namesakes are told apart. Either may stay unknown.
    place: Place | None = None
    country: str | None = None

    @property
    def is_prominent(self) -> bool:
        """Whether the name alone makes a reader think of a place."""
        is_famous = any(place.is_famous for place in self.candidates)
        return is_famous and self.key.decode() not in words.ALSO_PEOPLE_OR_THINGS

    @property
    def may_be_country(self) -> bool:
        return any(place.level == "country" for place in self.candidates)

    @property
    def plain_candidates(self) -> list[Place]:
        """Those that the bare name can mean. "Kano" is the town and not its state, and "Mexico" no town."""
        kept = list(self.candidates)
        if self.may_be_country:
            return [
                one for one in kept if one.level == "country" or (one.level, one.country) == ("state", "US")
            ]
        towns = [place for place in kept if place.level == "town"]
        for region in [place for place in kept if place.level in ("state", "county")]:
            twins = [town for town in towns if region.holds(town) or town.is_by(region)]
            is_town = any(
                town.population >= _TOWNS_SHARE * region.population
                and (town.spelling == "own" or town.country != "US")  # "Oklahoma" is not Oklahoma City
                for town in twins
            )
            kept = [place for place in kept if place not in ([region] if is_town else twins)]
        return kept or list(self.candidates)

    def holds(self, other: "Mention") -> bool:
        if self in other.containers:
            return True
        if self.place is None or self.place == other.place:
            return False
        if self.place.level == "country":
            return other.country == self.country
        return other.place is not None and self.place.holds(other.place)
