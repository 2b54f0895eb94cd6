"""`doc._.incidents` and `doc._.published`."""

import json
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from ..attributes import ACTUAL
from ..data.incidents import check_links, following, mentions_by_cluster, without_causes_outside
from ..data.records import EventRecord, IncidentRecord, copied, parse_incidents
from ..data.value_checks import day
from ..errors import RpeeError
from . import storage
from .events import Event, View, with_offsets


class Participant(View):
    """The words that name someone or something that takes part in an incident."""

    @property
    def text(self) -> str:
        return self["text"]

    @property
    def span(self) -> Span:
        return self._span(self["start"], self["end"], "")

    @property
    def kb_id(self) -> str | None:
        return self.get("kb_id")

    def __repr__(self) -> str:
        return repr(self.text)

    def __str__(self) -> str:
        return self.text


class _Roles(dict[str, list[Participant]]):
    def __missing__(self, role: str) -> list[Participant]:
        return []


class Incident(View):
    """One occurrence, with all its mentions. It is a copy: assign to `doc._.incidents` to change the doc."""

    __slots__ = ("_index",)
    _index: "_Index"

    @property
    def id(self) -> str | int:
        return self["id"]

    @property
    def type(self) -> str:
        return self["type"]

    @property
    def events(self) -> list[Event]:
        """Its mentions, in text order."""
        return Event.all_of(self.doc, self._index.mentions.get(self.id, []))

    @property
    def is_actual(self) -> bool | None:
        """Whether it happened. None if that was not judged."""
        if "realis" in self:
            return self["realis"] == ACTUAL
        return next((event.is_actual for event in self.events if event.is_actual is not None), None)

    @property
    def is_main(self) -> bool:
        """Whether the article is about it, as against its background."""
        return self.get("main", False)

    @property
    def cause(self) -> "Incident | None":
        """The attack or disaster behind deaths or injuries."""
        return self._index.view(self.doc, self.get("cause"))

    @property
    def date(self) -> str | None:
        """As in "2019-08-03", "2019-08" or "2019": only as exact as the text."""
        return self.get("date")

    @property
    def count(self) -> int | None:
        return self.get("count")

    @property
    def bound(self) -> str | None:
        """Of the count: "at least", "about" or "at most"."""
        return self.get("bound")

    @property
    def location(self) -> dict[str, Any] | None:
        """Any of "name", "country", "latitude" and "longitude"."""
        return self.get("location")

    @property
    def roles(self) -> dict[str, list[Participant]]:
        """The participants in each role. A role that nobody fills gives an empty list."""
        return _Roles(
            {role: Participant.all_of(self.doc, own) for role, own in self.get("roles", {}).items()}
        )

    @property
    def evidence(self) -> dict[str, Span]:
        """The words behind the "date", the "count" and the "location"."""
        return {
            key: self._span(one["start"], one["end"], key) for key, one in self.get("evidence", {}).items()
        }

    def __repr__(self) -> str:
        place = self.location or {}
        shown = {
            "main": self.is_main or None,
            "realis": None if self.get("realis") == ACTUAL else self.get("realis"),
            "date": self.date,
            "count": f"{self.bound} {self.count}" if self.bound else self.count,
            "location": ", ".join(place[key] for key in ("name", "country") if key in place) or None,
            "cause": self.get("cause"),
        }
        parts = (
            f"{key}={value!r}" for key, value in [*shown.items(), *self.roles.items()] if value is not None
        )
        return f"{self.type}({', '.join([repr(self.id), *parts])})"


class _Index(NamedTuple):
    """A doc's incidents and their mentions, by id."""

    stored: tuple[object, object]
    incidents: dict[str | int, IncidentRecord]
    mentions: dict[str | int, list[EventRecord]]

    def view(self, doc: Doc, id: str | int | None) -> Incident | None:
        if id is None or id not in self.incidents:
            return None
        incident = Incident(copied(self.incidents[id]))
        incident.doc, incident._index = doc, self
        return incident


_last_index = _Index((None, None), {}, {})


def _index_of(doc: Doc) -> _Index:
    """The last one is kept, or `event.incident` would go through the whole doc for every event."""
    global _last_index
    index, events, incidents = _last_index, storage.stored_events(doc), storage.stored_incidents(doc)
    if incidents is None:
        return _Index((None, None), {}, {})
    if index.stored[0] is not events or index.stored[1] is not incidents:  # stored lists are only replaced
        by_id = {incident["id"]: incident for incident in incidents}
        index = _last_index = _Index((events, incidents), by_id, mentions_by_cluster(events))
    return index


def incident_named(doc: Doc, id: str | int | None) -> Incident | None:
    return _index_of(doc).view(doc, id)


def get_incidents(doc: Doc) -> list[Incident]:
    """What `doc._.incidents` gives, even where another plugin has that name."""
    index = _index_of(doc)
    return [incident for id in index.incidents if (incident := index.view(doc, id))]


def set_incidents(doc: Doc, incidents: Iterable[Mapping[str, Any]] | None) -> None:
    """Replace the incidents. The mentions of those that are left out stay, without their cluster."""
    if incidents is None:
        storage.store(doc, incidents=None)
        return
    if isinstance(incidents, Mapping | str):
        raise RpeeError("doc._.incidents takes a list. Put the incident in square brackets.")
    given, before = parse_incidents(with_offsets(list(incidents)), doc.text), _index_of(doc)
    if not given and not before.incidents:
        return
    events = storage.stored_events(doc)
    clusters = mentions_by_cluster(events)
    for number, incident in enumerate(given, 1):
        if incident["id"] not in clusters:
            raise RpeeError(
                f'incident {number}: no event has the "cluster" {incident["id"]!r:.60}. '
                "Give it to the incident's mentions in doc._.events first."
            )
    removed = before.incidents.keys() - {incident["id"] for incident in given}
    given = without_causes_outside(given, {incident.get("cause", "") for incident in given} - removed)
    events = copied(events)
    for event in events:
        if event.get("cluster") in removed:
            del event["cluster"]
    check_links(events, given)
    storage.store_incidents(doc, *following(events, given))


def get_published(doc: Doc) -> str | None:
    """The day of publication, as YYYY-MM-DD."""
    return json.loads(storage.salvage(doc).get("fields", "{}")).get("published")


def set_published(doc: Doc, published: str | date | None) -> None:
    """A date, a datetime, or either in ISO 8601. None says that it is unknown."""
    fields = json.loads(storage.salvage(doc).get("fields", "{}"))
    if published is not None:
        fields["published"] = day(published, "doc._.published")
    elif fields.pop("published", None) is None:
        return
    storage.store(doc, fields=json.dumps(fields) if fields else None)
