"""What must be known of the input before the first result: its size, and a table's columns."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ...attributes import respelled
from ...data.records import Record


class LabelsSeen:
    """What the records' own events and incidents need columns for."""

    def __init__(self) -> None:
        self.has_events = self.has_incidents = False
        self.roles: defaultdict[str, set[str]] = defaultdict(set)  # by event type
        self.attributes: defaultdict[str, dict[type, object]] = defaultdict(dict)  # a value of each kind

    def add(self, record: Record) -> None:
        self.has_events |= "events" in record
        self.has_incidents |= bool(record.get("incidents"))
        for event in record.get("events", []):
            self.roles[event["type"]].update(argument["role"] for argument in event["arguments"])
            for name, value in respelled(event.get("attributes", {})).items():
                self.attributes[name][_type_of(value)] = value
        for incident in record.get("incidents", []):
            self.roles[incident["type"]].update(incident.get("roles", {}))


class Survey:
    def __init__(self) -> None:
        self.labels = LabelsSeen()
        self.n_characters = 0
        self._ids: defaultdict[str, set[type]] = defaultdict(set, id=set())
        self._fields: defaultdict[str, set[type]] = defaultdict(set)

    def add(self, record: Record) -> None:
        self.n_characters += len(record["text"])
        self.labels.add(record)
        for seen, name, kind in self._values(record):
            seen[name].add(kind)

    def misfit(self, record: Record) -> str | None:
        """A field of the record that has no column, or one of a type that cannot hold it."""
        for seen, name, kind in self._values(record):
            if name not in seen or _common(seen[name]) not in (str, _common(seen[name] | {kind})):
                return name
        return None

    def _values(self, record: Record) -> Iterator[tuple[dict[str, set[type]], str, type]]:
        ids = {key: record.get(key) for key in ("id", "doc_id") if key in record}
        for seen, values in ((self._ids, ids), (self._fields, record.get("meta", {}))):
            yield from ((seen, name, _type_of(value)) for name, value in values.items())

    @property
    def ids(self) -> dict[str, type]:
        """ "id", and "doc_id" if any record has one, each with a type that holds all its values."""
        return {name: _common(types) for name, types in self._ids.items()}

    @property
    def fields(self) -> dict[str, type]:
        """The same for the user's own fields, in order of first sight."""
        return {name: _common(types) for name, types in self._fields.items()}


def type_for(values: Iterable[object]) -> type:
    """A type that holds them all."""
    return _common(set(map(_type_of, values)))


class _LongInteger:
    """One that fits 64 bits, but that a float would round."""


def _type_of(value: object) -> type:
    if type(value) is int and abs(value) > 2**53:
        return _LongInteger if abs(value) < 2**63 else str
    return type(value)


def _common(types: set[type]) -> type:
    types = types - {type(None)}
    for kind, held in ((str, {str}), (bool, {bool}), (int, {int, _LongInteger}), (float, {int, float})):
        if types <= held:
            return kind
    return str
