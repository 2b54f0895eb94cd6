"""The schema: each event type, and the roles that it allows."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from .errors import RpeeError, located, suggest
from .reading import read_json
from .records import EventRecord

Schema = dict[str, list[str]]


def learn_schema(events: Iterable[EventRecord]) -> Schema:
    roles: dict[str, set[str]] = defaultdict(set)
    for event in events:
        roles[event["type"]].update(argument["role"] for argument in event["arguments"])
    return {event_type: sorted(roles[event_type]) for event_type in sorted(roles)}


def roles_of(schema: Schema) -> list[str]:
    return sorted({role for roles in schema.values() for role in roles})


def parse_schema(raw: object) -> Schema:
    if not (
        isinstance(raw, dict)
        and raw
        and all(isinstance(roles, list) for roles in raw.values())
        and all(isinstance(name, str) and name.strip() for key in raw for name in [key, *raw[key]])
    ):
        raise RpeeError('a schema maps each type to a list of roles, as in {"Sale": ["Buyer", "Seller"]}.')
    return {key.strip(): list(dict.fromkeys(role.strip() for role in roles)) for key, roles in raw.items()}


def read_schema(path: Path) -> Schema:
    raw = read_json(path)
    with located(path):
        return parse_schema(raw)


def check_against(schema: Schema, event: EventRecord) -> None:
    event_type = event["type"]
    if event_type not in schema:
        raise RpeeError(f"the schema has no type {event_type!r}. {suggest(event_type, schema)}")
    for argument in event["arguments"]:
        if (role := argument["role"]) not in schema[event_type]:
            raise RpeeError(
                f"the schema gives {event_type} no role {role!r}. Add it there, or correct the label. "
                + (suggest(role, schema[event_type]) if schema[event_type] else "")
            )
