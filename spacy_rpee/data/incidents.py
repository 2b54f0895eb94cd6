"""Keeping a record's incidents in step with its events."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ..attributes import realis_of
from ..errors import RpeeError

if TYPE_CHECKING:
    from .records import EventRecord, IncidentRecord


def mentions_by_cluster(events: Iterable[EventRecord]) -> dict[str | int, list[EventRecord]]:
    mentions = defaultdict(list)
    for event in events:
        if "cluster" in event:
            mentions[event["cluster"]].append(event)
    return dict(mentions)


def bare_incident(id: str | int, mention: EventRecord) -> IncidentRecord:
    """What any of its mentions tells of an incident."""
    incident: IncidentRecord = {"id": id, "type": mention["type"]}
    if realis := realis_of(mention):
        incident["realis"] = realis
    return incident


def check_links(events: Iterable[EventRecord], incidents: Sequence[IncidentRecord]) -> None:
    """Each id is used once, and each cluster and cause names an incident."""
    ids: set[str | int] = set()
    for number, incident in enumerate(incidents, 1):
        if incident["id"] in ids:
            raise RpeeError(f"incident {number}: the id {incident['id']!r:.60} is taken. Give it another.")
        ids.add(incident["id"])
    for number, incident in enumerate(incidents, 1):
        if "cause" in incident and (incident["cause"] not in ids or incident["cause"] == incident["id"]):
            raise RpeeError(
                f'incident {number}: its "cause" {incident["cause"]!r:.60} is the id of no other incident. '
                "Correct it, or leave it out."
            )
    for cluster, (first, *_) in mentions_by_cluster(events).items():
        if cluster not in ids:
            raise RpeeError(
                f'the event {first["trigger"]["text"]!r:.60} has the "cluster" {cluster!r:.60}, which is the '
                'id of no incident. Correct it, or add one with that "id" and its "type".'
            )


def following(
    events: Sequence[EventRecord], incidents: Iterable[IncidentRecord]
) -> tuple[list[EventRecord], list[IncidentRecord] | None]:
    """Both, once events were removed or corrected. None if there are events, and no incident is left.

    An incident goes with its last mention. A mention that differs from its incident in type or realis
    leaves it, unless all do: then the incident is corrected.
    """
    mentions = mentions_by_cluster(events)
    kept: dict[str | int, IncidentRecord] = {}
    for incident in incidents:
        if own := mentions.get(id := incident["id"]):
            is_right = any(_fits(event, incident) for event in own)
            kept[id] = incident if is_right else incident | bare_incident(id, own[0])
    if events and not kept:
        return list(events), None
    kept |= {id: bare_incident(id, own[0]) for id, own in mentions.items() if id not in kept}
    return (
        [
            _without(event, "cluster")
            if "cluster" in event and not _fits(event, kept[event["cluster"]])
            else event
            for event in events
        ],
        without_causes_outside(kept.values(), kept),
    )


def without_causes_outside(
    incidents: Iterable[IncidentRecord], ids: Collection[str | int]
) -> list[IncidentRecord]:
    return [one if one.get("cause") in ids else _without(one, "cause") for one in incidents]


def _fits(event: EventRecord, incident: IncidentRecord) -> bool:
    realis = {realis_of(event), incident.get("realis")} - {None}
    return event["type"] == incident["type"] and len(realis) < 2


def _without(item: Mapping[str, Any], key: str) -> Any:
    return {name: value for name, value in item.items() if name != key}
