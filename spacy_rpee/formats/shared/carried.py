"""What a format has no place for. It rides under a key that other tools pass over, until rpee reads it."""

import zlib
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from ...data.fields import fields_of
from ...data.records import (
    EventRecord,
    Record,
    has_values,
    offsets,
    parse_incidents,
    parse_record,
    with_events,
)
from ...errors import RpeeError, check_version
from ..ledger import Ledger, count_lost_incidents

KEY = "rpee"
# Only what has a day of publication, incidents or values is version 2, which older releases would lose.
_VERSION = 2
# Every format has a place for these.
_OF_RECORD = ("text", "events")
_OF_EVENT = ("type", "trigger", "arguments")
_OF_ARGUMENT = ("role", "text", "start", "end")


def checksum(text: str) -> int:
    # Editors add a line break at the end, which moves no offset.
    return zlib.crc32(text.rstrip().encode(errors="replace"))


def pack(record: Record, ledger: Ledger, *, native: Collection[str] = ("end",)) -> dict[str, Any]:
    """`native` is what the format holds of an event: a trigger's "end", its "attributes"."""
    is_new = bool(record.keys() & {"published", "incidents"}) or has_values(record.get("events", ()))
    carried = {"version": _VERSION if is_new else 1, "checksum": checksum(record["text"])}
    fields = {key: value for key, value in record.items() if key not in _OF_RECORD}
    if "annotated" in record:
        ledger.change('"annotated" kept for rpee only; other tools see negatives', documents=1)
    if record.get("incidents"):
        ledger.change("incidents kept for rpee only", documents=1)
    if "events" not in record:
        ledger.change("not labelled; other tools may see a text without events", documents=1)
        fields["unlabelled"] = True
    events = record.get("events", [])
    details = [_details_of(event, native) for event in events]
    ledger.change(
        "score, cluster, value or attributes kept for rpee only",
        events=sum(bool(detail.keys() - {"end", "arguments"}) for detail in details),
        arguments=sum(len(detail.get("arguments", ())) for detail in details),
    )
    if any(details):
        fields["details"] = [
            {"type": event["type"], "start": event["trigger"]["start"], **detail}
            for event, detail in zip(events, details, strict=True)
        ]
    return carried | fields


def restore(found: Mapping[str, Any], carried: Any, ledger: Ledger, *, reviewed: bool = False) -> Record:
    """The record of what was `found` in the format itself, and of what `pack` made, if it came along."""
    if not carried:
        return parse_record(found)
    check_version(carried["version"], _VERSION, f'"{KEY}"')
    is_same_text = carried["checksum"] == checksum(found["text"])
    fields = dict(found)
    for key, field in fields_of(Record, but=_OF_RECORD).items():
        if is_same_text or key == "annotated" or not field.has_offsets:
            fields[key] = carried.get(key)
    if is_same_text:
        _restore_details(fields.get("events") or [], carried.get("details", []), ledger)
    elif "spans" in carried.get("annotated", {}):
        raise RpeeError("the text was edited, so its annotated spans no longer hold. Put the text back.")
    else:
        ledger.change("text edited; what was kept for rpee by offset is lost", documents=1)
    if carried.get("unlabelled") and not (reviewed or fields.get("events")):
        fields["events"] = None
    incidents = fields.pop("incidents", None)
    record = parse_record(fields)
    if incidents is not None and "events" in record:
        record = with_events(
            {**record, "incidents": parse_incidents(incidents, record["text"])}, record["events"]
        )
    count_lost_incidents(carried.get("incidents"), record, ledger)
    return record


def _details_of(event: EventRecord, native: Collection[str]) -> dict[str, Any]:
    details: dict[str, Any] = {key: item for key, item in event.items() if key not in (*_OF_EVENT, *native)}
    if "end" not in native:
        details["end"] = event["trigger"]["end"]
    for argument in event["arguments"]:
        if rest := {key: value for key, value in argument.items() if key not in _OF_ARGUMENT}:
            details.setdefault("arguments", []).append([argument["role"], *offsets(argument), rest])
    return details


def _restore_details(events: list[Any], details: list[Any], ledger: Ledger) -> None:
    groups: defaultdict[object, tuple[list[Any], list[Any]]] = defaultdict(lambda: ([], []))
    for event in events:
        groups[event["type"], event["trigger"]["start"]][0].append(event)
    for detail in details:
        groups[detail["type"], detail["start"]][1].append(detail)
    for now, before in groups.values():
        # Once one of several like events is deleted, there is no telling which is which.
        if len(now) != len(before):
            if not any(event.get("attributes") for event in now):
                lost = sum("attributes" in detail for detail in before)
                ledger.change("edited or deleted; its attributes are lost", events=lost)
            continue
        for event, detail in zip(now, before, strict=True):
            if "attributes" in detail:
                event["attributes"] = {**detail["attributes"], **(event.get("attributes") or {})}
            keys = fields_of(EventRecord, but=_OF_EVENT)
            event.update({key: detail[key] for key in keys if key in detail and not event.get(key)})
            if "end" in detail:
                event["trigger"] = {"start": detail["start"], "end": detail["end"]}
            rests = {tuple(key): rest for *key, rest in detail.get("arguments", [])}
            # Stored corpora also have this form.
            rests |= {tuple(key): {"score": score} for *key, score in detail.get("scores", [])}
            for argument in event["arguments"]:
                argument.update(rests.get((argument["role"], *offsets(argument)), {}))
