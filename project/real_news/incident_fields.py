"""From the incident lines in a record's `meta` to the record's own fields."""

from collections.abc import Mapping, Sequence
from typing import Any

from spacy_rpee.data.incidents import bare_incident, mentions_by_cluster
from spacy_rpee.data.records import EventRecord, Record, SpanRecord, copied, offsets, parse_record, span_at

from .incident_lines import KEYS


def with_incidents(labelled: Record) -> Record:
    """Every cluster of an article that has the lines becomes an incident, and its names become values."""
    record = copied(labelled)
    record["published"] = record["meta"].pop("published", None)
    main, lines, names = (record["meta"].pop(key, None) for key in KEYS)
    if lines is not None:
        _add_names(record["events"], names)
        by_id = {line["id"]: line for line in lines}
        record["incidents"] = [
            _incident(record["text"], mentions, {"id": id, "main": id == main} | by_id.get(id, {}))
            for id, mentions in mentions_by_cluster(record["events"]).items()
        ]
    return parse_record(record)


def _add_names(events: Sequence[EventRecord], names: Sequence[Mapping[str, Any]]) -> None:
    named = {offsets(mention): one["name"] for one in names for mention in one["mentions"]}
    for argument in (argument for event in events for argument in event["arguments"]):
        if name := named.get(offsets(argument)):
            argument["value"] = {"name": name["text"], "start": name["start"], "end": name["end"]}


def _incident(text: str, mentions: Sequence[EventRecord], line: Mapping[str, Any]) -> dict[str, Any]:
    roles: dict[str, list[SpanRecord]] = {}
    for argument in [*(one for event in mentions for one in event["arguments"]), *line.get("roles", ())]:
        if argument["role"] != "Time":
            name: Any = argument.get("value", argument)
            roles.setdefault(argument["role"], []).append(span_at(text, *offsets(name)))
    names = {one["value"]["name"] for event in mentions for one in event["arguments"] if "value" in one}
    place = line.get("place")
    return {
        **bare_incident(line["id"], mentions[0]),
        **{key: line.get(key) for key in ("main", "cause", "date", "count", "bound")},
        "location": {"name": place and place["text"], "country": line.get("country")},
        "roles": {role: _each_once(spans, names) for role, spans in roles.items()},
        "evidence": {"location": place},
    }


def _each_once(spans: Sequence[SpanRecord], names: set[str]) -> list[SpanRecord]:
    """A name with a title before it is the same participant as the bare name."""
    bare = tuple(f" {span['text']}" for span in spans if span["text"] in names)
    kept: dict[str, SpanRecord] = {}
    for span in spans:
        if not span["text"].endswith(bare):
            kept.setdefault(span["text"].casefold().removeprefix("the "), span)
    return list(kept.values())
