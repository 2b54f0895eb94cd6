"""An article's incidents, and its arguments' values, in words."""

from collections.abc import Mapping
from typing import Any

from ..attributes import ACTUAL
from ..data.records import IncidentRecord, Record


def listed_incidents(record: Record) -> list[dict[str, Any]]:
    """The main one first, then what it caused, then the rest, with what did not happen last."""
    by_id = {incident["id"]: incident for incident in record.get("incidents", ())}
    mains = {id for id, incident in by_id.items() if incident.get("main")}

    def rank(one: IncidentRecord) -> tuple[bool, ...]:
        return one["id"] not in mains, one.get("realis", ACTUAL) != ACTUAL, one.get("cause") not in mains

    return [_listed(incident, by_id) for incident in sorted(by_id.values(), key=rank)]


def _listed(incident: IncidentRecord, by_id: Mapping[Any, IncidentRecord]) -> dict[str, Any]:
    place, roles = incident.get("location", {}), incident.get("roles", {})
    cause = by_id.get(incident.get("cause"))
    values = {
        "Date": incident.get("date"),
        "Location": ", ".join(filter(None, (place.get("name"), place.get("country")))),
        "Count": "count" in incident and _number(incident["count"], incident),
        "Cause": cause and cause["type"],
    }
    behind: dict[str, Any] = {key.title(): [span] for key, span in incident.get("evidence", {}).items()}
    return {
        **{key: incident.get(key) for key in ("id", "type", "realis", "main")},
        "facts": [[name, text] for name, text in values.items() if text],
        "coordinates": "latitude" in place and f"{place['latitude']:g}, {place['longitude']:g}",
        "roles": [[role, [one["text"] for one in own]] for role, own in roles.items() if own],
        "words": [
            {"role": name, "start": span["start"], "end": span["end"]}
            for name, spans in [*behind.items(), *roles.items()]
            for span in spans
        ],
    }


def value_in_words(value: Mapping[str, Any]) -> str:
    parts = (
        value.get("name"),
        value.get("date"),
        "count" in value and _number(value["count"], value),
        "amount" in value and f"{_number(value['amount'], value)} {value.get('currency', '')}".strip(),
        value.get("kb_id"),
    )
    return " · ".join(part for part in parts if part)


def _number(number: float, bounded: Mapping[str, Any]) -> str:
    return f"{bounded.get('bound', '')} {number:,}".strip().removesuffix(".0")
