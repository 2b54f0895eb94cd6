"""What a labelled record says about the mentions and incidents of an article, which may be predicted ones."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from ..data.records import offsets
from .article import Incident


class Gold:
    def __init__(self, record: Mapping[str, Any]) -> None:
        self.record = record
        #: Whether a name or a value that is left out is one that the text does not give.
        self.is_complete = "incidents" in record
        events = record.get("events", ())
        self.has_clusters = self.is_complete or any("cluster" in event for event in events)
        self.incidents: dict[Any, Mapping[str, Any]] = {one["id"]: one for one in record.get("incidents", ())}
        self._events = {
            (event["type"], character): event
            for event in events
            for character in range(*offsets(event["trigger"]))
        }
        self._arguments = {offsets(one): one for event in events for one in event["arguments"]}

    def event_of(self, event: Mapping[str, Any]) -> Mapping[str, Any] | None:
        """The gold event of that type whose trigger overlaps."""
        keys = ((event["type"], character) for character in range(*offsets(event["trigger"])))
        return next((self._events[key] for key in keys if key in self._events), None)

    def cluster_of(self, event: Mapping[str, Any]) -> Any:
        """None for a mention that the gold lacks. A gold mention with no cluster has one to itself."""
        if (gold := self.event_of(event)) is None:
            return None
        return gold.get("cluster", (gold["type"], *offsets(gold["trigger"])))

    def incident_of(self, incident: Incident) -> Mapping[str, Any] | None:
        """The gold incident that holds most of its mentions. None if there is none, or it is not known."""
        clusters = Counter(one for one in map(self.cluster_of, incident.events) if one is not None)
        if not self.is_complete or not clusters:
            return None
        cluster = clusters.most_common(1)[0][0]
        return self.incidents.get(cluster, {"id": cluster})

    def is_incident(self, incident: Incident, id: object) -> bool:
        gold = self.incident_of(incident)
        return gold is not None and gold["id"] == id

    def value_of(self, argument: Mapping[str, Any]) -> Mapping[str, Any] | None:
        """The value of the gold argument with the same offsets. None if there is none, or it is not known."""
        gold = self._arguments.get((argument["start"], argument["end"]))
        return gold.get("value", {}) if gold is not None and self.is_complete else None
