"""A row for each event, or for each argument."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ...attributes import REALIS, respelled
from ...data.fields import fields_of
from ...data.records import ArgumentRecord, EventRecord, Record, Value, offsets
from ...errors import counted
from ..inputs.survey import Survey, type_for
from ..running import Result
from .columns import Row, Sentences, Table

_EVENT_COLUMNS = {
    "event": int,
    "type": str,
    "trigger": str,
    "trigger_start": int,
    "trigger_end": int,
    "score": float,
    REALIS: str,
    "sentence": str,
}
_ARGUMENT_COLUMNS = {
    "role": str,
    "argument": str,
    "argument_start": int,
    "argument_end": int,
    "argument_score": float,
}
# The fields that have a place of their own in a table, or none.
_OF_RECORD = ("id", "doc_id", "text", "events", "tokens", "sentences", "annotated", "meta")
_OF_INCIDENT_TABLE = ("published", "incidents")
_OF_EVENT = ("type", "score", "trigger", "arguments", "attributes")
_OF_ARGUMENT = ("role", "text", "start", "end", "score", "value")


class EventTable(Table):
    def __init__(
        self, roles: Iterable[str], survey: Survey, attributes: Mapping[str, list], *, by_argument: bool
    ) -> None:
        """`attributes` has each attribute's possible values."""
        own = _EVENT_COLUMNS | _ARGUMENT_COLUMNS if by_argument else _EVENT_COLUMNS
        super().__init__(own, () if by_argument else roles, survey)
        self._by_argument = by_argument
        others = {name: type_for(values) for name, values in attributes.items() if name != REALIS}
        self._attributes = {REALIS: REALIS} | self._add(others, "attribute_")
        # Every other field comes last and yields its name, so that a new one moves and renames no column.
        self._of_event = self._add(_rest(EventRecord, _OF_EVENT), "event_")
        values = {f"value_{name}": kind for name, kind in _rest(Value, ()).items()}
        self._of_value = self._add(values if by_argument else {}, "argument_")
        self._of_argument = self._add(_rest(ArgumentRecord, _OF_ARGUMENT) if by_argument else {}, "argument_")
        self._of_record = self._add(_rest(Record, _OF_RECORD + _OF_INCIDENT_TABLE), "record_")
        self._without_column: Counter[str] = Counter()  # attributes, with how many events had each

    def rows_of(self, result: Result) -> Iterator[Row]:
        record, sentences = result.record, Sentences(result)
        shared = self._document_cells(record)
        for number, event in enumerate(record.get("events", []), 1):
            trigger, sentence = event["trigger"], sentences.around(event["trigger"])
            cells = (
                number,
                event["type"],
                trigger["text"],
                *offsets(trigger),
                event.get("score"),
                None,
                sentence,
            )
            row = shared | dict(zip(_EVENT_COLUMNS, cells, strict=True))
            for name, value in respelled(event.get("attributes", {})).items():
                if name in self._attributes:
                    row[self._attributes[name]] = value
                else:
                    self._without_column[name] += 1
            row |= {column: event.get(name) for name, column in self._of_event.items()}
            row |= {column: _about(event, record.get(name)) for name, column in self._of_record.items()}
            if self._by_argument:
                yield from self._argument_rows(row, event)
            else:
                yield row | self._role_cells((one["role"], one["text"]) for one in event["arguments"])

    def left_out(self) -> Iterator[str]:
        for name, count in self._without_column.items():
            yield (
                f"The table leaves out the attribute {name!r} of {counted(count, 'event')}, since no "
                "rpee_attributes component judges it. JSON Lines keeps it."
            )

    def _argument_rows(self, row: Row, event: EventRecord) -> Iterator[Row]:
        if not event["arguments"]:
            yield row
        for argument in event["arguments"]:
            cells = (argument["role"], argument["text"], *offsets(argument), argument.get("score"))
            rest = {column: argument.get(name) for name, column in self._of_argument.items()}
            rest |= {self._of_value[f"value_{key}"]: part for key, part in argument.get("value", {}).items()}
            yield row | dict(zip(_ARGUMENT_COLUMNS, cells, strict=True)) | rest


def _rest(kind: type, placed: tuple[str, ...]) -> dict[str, type]:
    """The other fields, each with its column's type."""
    fields = fields_of(kind, but=placed)
    return {name: field.kind if field.kind in (int, float, bool) else str for name, field in fields.items()}


def _about(event: EventRecord, value: Any) -> Any:
    """Of a list that describes clusters, a row has only the item for its own."""
    if isinstance(value, list) and all(isinstance(item, dict) and "id" in item for item in value):
        return next((item for item in value if item["id"] == event.get("cluster")), None)
    return value
