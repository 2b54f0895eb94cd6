"""Events as the rows of a flat table."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal

from spacy.tokens import Doc

from ...attributes import REALIS, respelled
from ...data.fields import fields_of
from ...data.records import ArgumentRecord, EventRecord, Record, offsets
from ...data.schema import parse_schema, roles_of
from ...doc.conversion import to_record
from ...doc.text.sentences import sentence_offsets
from ...errors import RpeeError, suggest
from ...files.safe_names import UniqueNames
from ..inputs.survey import Survey, type_for

Rows = Literal["events", "arguments"]
Row = dict[str, Any]

BETWEEN_FILLERS = " | "
# Either side of the trigger. Text without full stops would otherwise be repeated whole in every row.
SENTENCE_REACH = 2_000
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
_OF_RECORD = (
    "id",
    "doc_id",
    "text",
    "events",
    "tokens",
    "sentences",
    "annotated",
    "meta",
    "published",
    "incidents",
)
_OF_EVENT = ("type", "score", "trigger", "arguments", "attributes")
_OF_ARGUMENT = ("role", "text", "start", "end", "score", "value")


class Table:
    """The columns for some input, roles and attributes, and the rows of each record."""

    def __init__(
        self, rows: Rows, roles: Iterable[str], survey: Survey, attributes: Mapping[str, list]
    ) -> None:
        """`attributes` has each attribute's possible values."""
        if rows not in ("events", "arguments"):
            raise RpeeError(f"rows cannot be {rows!r}. {suggest(str(rows), ['events', 'arguments'])}")
        self._by_argument = by_argument = rows == "arguments"
        self._ids = list(survey.ids)
        self.columns: dict[str, type] = survey.ids | _EVENT_COLUMNS
        if self._by_argument:
            self.columns |= _ARGUMENT_COLUMNS
        self._roles = self._add({} if self._by_argument else dict.fromkeys(roles, str), "role_")
        self._fields = self._add(survey.fields, "input_")
        others = {name: type_for(values) for name, values in attributes.items() if name != REALIS}
        self._attributes = {REALIS: REALIS} | self._add(others, "attribute_")
        # Every other field comes last and yields its name, so that a new one moves and renames no column.
        self._of_event = self._add(_rest(EventRecord, _OF_EVENT), "event_")
        self._of_argument = self._add(_rest(ArgumentRecord, _OF_ARGUMENT) if by_argument else {}, "argument_")
        self._of_record = self._add(_rest(Record, _OF_RECORD), "record_")
        self.without_column: Counter[str] = Counter()  # attributes, with how many events had each

    def _add(self, kinds: Mapping[str, type], prefix: str) -> dict[str, str]:
        """Each name's column. Spreadsheets and SQL ignore case, so the role "Sentence" collides too."""
        names = UniqueNames(str.casefold, lambda name, count: prefix * (count - 1) + name)
        columns = dict(zip(kinds, names.claim_all([*self.columns, *kinds])[len(self.columns) :], strict=True))
        self.columns |= {columns[name]: kind for name, kind in kinds.items()}
        return columns

    def rows_of(self, record: Record, sentences: list[int]) -> Iterator[Row]:
        if not (events := record.get("events")):
            return
        shared = dict.fromkeys(self.columns) | {key: record.get(key) for key in self._ids}
        shared |= {self._fields[name]: value for name, value in record.get("meta", {}).items()}
        starts = [*sentences, len(record["text"])]
        for number, event in enumerate(events, 1):
            trigger, place = event["trigger"]["text"], offsets(event["trigger"])
            sentence = _sentence(record["text"], starts, *place)
            cells = number, event["type"], trigger, *place, event.get("score"), None, sentence
            row = shared | dict(zip(_EVENT_COLUMNS, cells, strict=True))
            for name, value in respelled(event.get("attributes", {})).items():
                if name in self._attributes:
                    row[self._attributes[name]] = value
                else:
                    self.without_column[name] += 1
            row |= {column: event.get(name) for name, column in self._of_event.items()}
            row |= {column: _about(event, record.get(name)) for name, column in self._of_record.items()}
            if self._by_argument:
                yield from self._argument_rows(row, event)
            else:
                yield row | self._fillers(event)

    def _fillers(self, event: EventRecord) -> dict[str, str]:
        fillers: dict[str, list[str]] = {}
        for argument in event["arguments"]:
            if argument["role"] not in self._roles:
                raise RpeeError(
                    f"The role {argument['role']!r} is not in the pipeline's schema, so the table has no "
                    "column for it. Give --rows arguments, which keeps every role."
                )
            fillers.setdefault(self._roles[argument["role"]], []).append(argument["text"])
        return {column: BETWEEN_FILLERS.join(texts) for column, texts in fillers.items()}

    def _argument_rows(self, row: Row, event: EventRecord) -> Iterator[Row]:
        if not event["arguments"]:
            yield row
        for argument in event["arguments"]:
            cells = (argument["role"], argument["text"], *offsets(argument), argument.get("score"))
            rest = {column: argument.get(name) for name, column in self._of_argument.items()}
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


def _sentence(text: str, starts: list[int], start: int, end: int) -> str:
    first, last = starts[bisect_right(starts, start) - 1], starts[bisect_right(starts, end - 1)]
    left, right = max(first, start - SENTENCE_REACH), min(last, end + SENTENCE_REACH)
    return f"{'…' * (left > first)}{text[left:right].strip()}{'…' * (right < last)}"


def to_rows(docs: Iterable[Doc] | Doc, rows: Rows = "events", *, schema: dict | None = None) -> list[Row]:
    """The rows of `rpee extract`'s table, as in `pandas.DataFrame(to_rows(nlp.pipe(texts)))`.

    Each role and attribute that occurs has a column, and so has each role of `schema`. A doc without an id
    has its position among the docs, from 0.
    """
    survey, roles, with_events = Survey(), set(roles_of(parse_schema(schema)) if schema else []), []
    attributes: set[str] = set()
    for position, doc in enumerate([docs] if isinstance(docs, Doc) else docs):
        if not isinstance(doc, Doc):
            raise RpeeError(f"to_rows takes docs, not {doc!r:.60}. Call it as to_rows(nlp.pipe(texts)).")
        record = to_record(doc)
        record.setdefault("id", position)
        survey.add(record)
        if events := record.get("events"):
            roles.update(argument["role"] for event in events for argument in event["arguments"])
            attributes.update(name for event in events for name in respelled(event.get("attributes", {})))
            with_events.append((record, sentence_offsets(doc)))
    table = Table(rows, sorted(roles), survey, {name: [] for name in sorted(attributes)})
    return [row for record, starts in with_events for row in table.rows_of(record, starts)]
