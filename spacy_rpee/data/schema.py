"""The schema: each event type, the roles that it allows, and what they mean."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypedDict

from ..errors import RpeeError, located, suggest
from ..files.reading import parse_json, read_text
from .records import EventRecord

META_KEY = "rpee_schema"  # where a pipeline's meta has the descriptions

_FORMS = (
    'a schema maps each type to a list of roles, as in {"Sale": ["Buyer", "Seller"]}, or to a description '
    'and roles, as in {"Sale": {"description": "Goods are sold", "roles": {"Buyer": "who pays"}}}.'
)


class DescribedType(TypedDict):
    description: str
    roles: dict[str, str]


Schema = dict[str, list[str]]
DescribedSchema = dict[str, DescribedType]


def learn_schema(events: Iterable[EventRecord]) -> Schema:
    roles: dict[str, set[str]] = defaultdict(set)
    for event in events:
        roles[event["type"]].update(argument["role"] for argument in event["arguments"])
    return {event_type: sorted(roles[event_type]) for event_type in sorted(roles)}


def roles_of(schema: Schema) -> list[str]:
    return sorted({role for roles in schema.values() for role in roles})


def parse_described(raw: object) -> DescribedSchema:
    """A schema in any of its forms. What it does not describe has an empty description."""
    if not (isinstance(raw, Mapping) and raw):
        raise RpeeError(_FORMS)
    described: DescribedSchema = {}
    for key, value in raw.items():
        if (name := _name(key)) in described:
            raise RpeeError(f"the type {name!r} is there twice. Remove one.")
        with located(name):
            described[name] = _described_type(value)
    return described


def _described_type(raw: object) -> DescribedType:
    if isinstance(raw, list | tuple):
        raw = {"roles": raw}
    if not isinstance(raw, Mapping):
        raise RpeeError(_FORMS)
    fields = {str(key).strip().lower(): value for key, value in raw.items()}
    for key in sorted(fields.keys() - DescribedType.__annotations__.keys()):
        raise RpeeError(f'a type has a "description" and "roles", not {key!r}. Put roles under "roles".')
    listed = fields.get("roles") or []
    if not isinstance(listed, Mapping | list | tuple):
        raise RpeeError(_FORMS)
    roles: dict[str, str] = {}
    for item in [listed] if isinstance(listed, Mapping) else listed:
        for role, meaning in item.items() if isinstance(item, Mapping) else [(item, None)]:
            roles[_name(role)] = _description(meaning)
    return {"description": _description(fields.get("description")), "roles": roles}


def _name(raw: object) -> str:
    if not (isinstance(raw, str) and raw.strip()):
        raise RpeeError(_FORMS)
    return raw.strip()


def _description(raw: object) -> str:
    if not isinstance(raw, str | None):
        raise RpeeError("a description must be text. Put it in quotes.")
    return " ".join((raw or "").split())


def without_descriptions(described: DescribedSchema) -> Schema:
    return {name: list(entry["roles"]) for name, entry in described.items()}


def parse_schema(raw: object) -> Schema:
    return without_descriptions(parse_described(raw))


def read_described(path: Path) -> DescribedSchema:
    """From JSON or YAML. A name that does not say which is JSON if the text starts with a brace."""
    text, suffix = read_text(path), path.suffix.lower()
    is_json = suffix == ".json" or (suffix not in (".yaml", ".yml") and text.lstrip().startswith("{"))
    with located(path):
        return parse_described(parse_json(text + "\n") if is_json else _parse_yaml(text))


def _parse_yaml(text: str) -> object:
    import srsly

    try:
        return srsly.yaml_loads(text)  # the safe loader, which builds plain data only
    except ValueError as error:
        cause = getattr(error.__context__, "problem", None) or "it cannot be parsed"
        mark = getattr(error.__context__, "problem_mark", None)
        raise RpeeError(
            f"not valid YAML{f' at line {mark.line + 1}' if mark else ''} ({cause:.200}). "
            "Indent with spaces, and put a description that holds a colon in quotes."
        ) from None


def read_schema(path: Path) -> Schema:
    return without_descriptions(read_described(path))


def keep_descriptions(meta: dict[str, Any], described: DescribedSchema) -> None:
    """Add them to a pipeline's meta. Those that it has already stand."""
    for name, entry in described.items():
        if entry["description"] or any(entry["roles"].values()):
            kept = meta.setdefault(META_KEY, {}).setdefault(name, {"description": "", "roles": {}})
            kept["description"] = kept["description"] or entry["description"]
            for role, meaning in entry["roles"].items():
                kept["roles"][role] = kept["roles"].get(role) or meaning


def check_against(schema: Schema, event: EventRecord, owner: str = "the schema") -> None:
    event_type = event["type"]
    if event_type not in schema:
        raise RpeeError(f"{owner} has no type {event_type!r}. {suggest(event_type, schema)}")
    for argument in event["arguments"]:
        if (role := argument["role"]) not in schema[event_type]:
            raise RpeeError(
                f"{owner} gives {event_type} no role {role!r}. Add it there, or correct the label. "
                + (suggest(role, schema[event_type]) if schema[event_type] else "")
            )
