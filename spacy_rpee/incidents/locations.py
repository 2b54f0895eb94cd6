"""Where an incident happened: a choice among the places that the article names."""

from collections.abc import Collection, Hashable, Iterable, Sequence

from ..data.records import span_at
from .article import Article, Incident
from .choices import Choice, Judged, Kind, Option
from .gold import Gold
from .places.comparison import same_location
from .places.gazetteer import gazetteer
from .places.namesakes import places_of
from .places.options import ONLY_PLACE, PlaceOptions

_FOR_NEWS = 0.5


def _is_news(incident: Incident) -> bool:
    return any(one.is_main for one in (incident, incident.cause, *incident.effects) if one)


class Locations(Kind):
    name = "location"
    precision = 0.87

    def choices(self, article: Article) -> Iterable[Choice]:
        known = gazetteer() if article.incidents and places_of(article) else None
        return map(PlaceOptions(article, known).choice, article.incidents) if known else ()

    def right(self, choice: Choice, gold: Gold) -> Collection[Hashable] | None:
        incident = gold.incident_of(choice.subject)
        if incident is None or "location" not in incident:
            return None if incident is None else ()
        wanted = incident["location"]
        offered = {one.value for one in choice.options if same_location(one.source[0].as_record(), wanted)}
        return offered or {(wanted.get("name"), wanted.get("country"))}

    def default(self, choice: Choice) -> Option | None:
        """The one innermost place that it or else its cause names. The news may have the dateline's."""
        for whose in ("own", "cause"):
            if named := [one for one in choice.options if f"{whose} place, innermost" in one.features]:
                return named[0] if len(named) == 1 else None
        incident = choice.subject
        scenes = (one for one in choice.options if "scene place, innermost" in one.features)
        is_here = (
            _is_news(incident) and incident.realis in (None, "actual") and not incident.arguments("Origin")
        )
        return next((one for one in scenes if is_here and one.source[1].in_dateline), None)

    def settle(self, article: Article, judged: Sequence[Judged], threshold: float) -> None:
        """Training text may hold no datelines or lone sentences, so the rule has the last word on those."""
        for one in judged:
            choice, (option, probability) = one.choice, one.best()
            # The news nearly always has a place. The doubt is mostly between a town, its region and country.
            least = min(threshold, _FOR_NEWS) if _is_news(choice.subject) else threshold
            if option is None or probability < least:
                option = self._beyond_doubt(choice)
            if option:
                self.apply(article, choice, option)

    def _beyond_doubt(self, choice: Choice) -> Option | None:
        option = self.default(choice)
        return option if option and (option.source[1].in_dateline or ONLY_PLACE in option.features) else None

    def apply(self, article: Article, choice: Choice, option: Option) -> None:
        spot, mention = option.source
        values = choice.subject.values
        values["location"] = spot.as_record()
        values.setdefault("evidence", {})["location"] = span_at(article.text, mention.start, mention.end)
