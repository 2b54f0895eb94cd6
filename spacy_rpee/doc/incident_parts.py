"""Incidents and names, which reach across sentences, in the parts of a doc.

A part's record points at nothing outside it. What that costs is kept apart, in its origin, for `join_docs`.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import Any, NamedTuple, TypedDict

from ..data.incidents import mentions_by_cluster, without_causes_outside
from ..data.offsets import Move, map_offsets
from ..data.records import EventRecord, IncidentRecord, has_values, offsets


class Origin(TypedDict):
    """Its offsets are those of the whole doc."""

    whole: str  # the same for all its parts
    start: int
    incidents: list[Any]  # the position of each that the part mentions, and all of its record
    names: list[Any]  # an argument's start and end, and its value


class Divider:
    """For one doc, which may itself be a part."""

    def __init__(self, record: dict[str, Any], text: str, origin: Origin | None) -> None:
        incidents = list(enumerate(record.get("incidents", ())))
        self._incidents = {one["id"]: (position, one) for position, one in incidents}
        self._has_incidents = "incidents" in record
        if origin is None and (incidents or has_values(record.get("events", ()))):
            whole = sha256(repr((record.get("id"), text, incidents)).encode()).hexdigest()
            arguments = (one for event in record["events"] for one in event["arguments"])
            names = [[*offsets(one), one["value"]] for one in arguments if "start" in one.get("value", ())]
            origin = {"whole": whole, "start": 0, "incidents": incidents, "names": names}
        self._origin = origin
        self._originals = {one["id"]: [at, one] for at, one in origin["incidents"]} if origin else {}
        self._names = {(start, end): value for start, end, value in origin["names"]} if origin else {}

    def labels(self, events: list[EventRecord], start: int, end: int) -> dict[str, Any]:
        """The events of the part between those offsets, with its incidents, in its own offsets."""

        def inside(first: int, last: int) -> list[int] | None:
            return [first - start, last - start] if start <= first and last <= end else None

        labels = {"events": map_offsets(events, list[EventRecord], inside)}
        ids = mentions_by_cluster(events)
        if self._has_incidents and (ids or not events):
            own = [incident for _, incident in sorted(self._incidents[id] for id in ids)]
            labels["incidents"] = _moved(without_causes_outside(own, ids), inside)
        return labels

    def origin(self, events: list[EventRecord], start: int) -> Origin | None:
        if self._origin is None:
            return None
        shift = self._origin["start"]
        places = (
            (one["start"] + shift, one["end"] + shift) for event in events for one in event["arguments"]
        )
        return {
            "whole": self._origin["whole"],
            "start": shift + start,
            "incidents": [self._originals[id] for id in mentions_by_cluster(events) if id in self._originals],
            "names": [[*place, self._names[place]] for place in places if place in self._names],
        }


class Part(NamedTuple):
    """A doc that is being joined. Its record has the offsets of the joined doc."""

    record: dict[str, Any]
    shift: int
    length: int
    origin: Origin | None


def reunite(parts: Sequence[Part]) -> None:
    """Give the records back what they lost, if one of them holds it. A doc's first gets its incidents."""
    families: dict[str, list[tuple[Part, Origin]]] = defaultdict(list)
    for part in parts:
        if part.origin:
            families[part.origin["whole"]].append((part, part.origin))
    for family in families.values():
        move = _into_joined(sorted((origin["start"], part.length, part.shift) for part, origin in family))
        for part, origin in family:
            _restore_names(part, origin, move)
        if found := sorted(dict(_originals_in(family)).items()):
            family[0][0].record.setdefault("incidents", [])[:0] = _moved([one for _, one in found], move)


def _originals_in(family: list[tuple[Part, Origin]]) -> Iterator[tuple[int, IncidentRecord]]:
    """Takes the parts' own versions of them out of their records."""
    for part, origin in family:
        if own := {one["id"]: one for one in part.record.get("incidents", ())}:
            yield from ((at, one) for at, one in origin["incidents"] if own.pop(one["id"], None))
            part.record["incidents"] = list(own.values())


def _restore_names(part: Part, origin: Origin, move: Move) -> None:
    shift = part.shift - origin["start"]
    values = {(start + shift, end + shift): value for start, end, value in origin["names"]}
    for argument in (one for event in part.record.get("events", ()) for one in event["arguments"]):
        before, value = values.get(offsets(argument)), argument.get("value", {})
        if before and before["name"] == value.get("name") and (place := move(*offsets(before))):
            value.setdefault("start", place[0])
            value.setdefault("end", place[1])


def _into_joined(pieces: list[tuple[int, int, int]]) -> Move:
    """A piece is its start in the whole doc, its length, and its start in the joined one."""

    def shift_at(offset: int) -> int | None:
        start, length, new_start = pieces[bisect_right(pieces, offset, key=lambda piece: piece[0]) - 1]
        return new_start - start if start <= offset < start + length else None

    def move(start: int, end: int) -> list[int] | None:
        shift = shift_at(start)
        return [start + shift, end + shift] if shift is not None and shift == shift_at(end - 1) else None

    return move


def _moved(incidents: list[IncidentRecord], move: Move) -> list[IncidentRecord]:
    """Without the roles and evidence that are left empty."""
    moved = map_offsets(incidents, list[IncidentRecord], move)
    for incident in moved:
        incident["roles"] = {role: own for role, own in incident.get("roles", {}).items() if own}
    return [{key: value for key, value in one.items() if value != {}} for one in moved]  # type: ignore[misc]
