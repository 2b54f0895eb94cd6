"""The columns that are read, and those that are added."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import pyarrow as pa

from ..data.fields import Field, Mark, fields_of, rebuilt
from ..data.records import Record
from ..errors import RpeeError, suggest
from ..extraction.inputs.date_column import date_column_among
from ..extraction.inputs.text_column import as_text
from ..files.safe_names import UniqueNames

_TYPES = {int: pa.int64(), float: pa.float64(), bool: pa.bool_()}  # all else is text


def _labels() -> dict[str, Field]:
    fields = fields_of(Record, but=("annotated",))
    return {name: field for name, field in fields.items() if Mark.LABEL in field.notes}


def result_type(*, has_dates: bool = False) -> pa.StructType:
    """The events, the error, anything else that a pipeline adds to a record, and why a date was not read."""
    events, *others = ((name, _arrow_type(field)) for name, field in _labels().items())
    return pa.struct([events, ("error", pa.string()), *others, *[("date_error", pa.string())] * has_dates])


def _arrow_type(field: Field, name: str = "") -> pa.DataType:
    if field.parts:
        return pa.struct([(key, _arrow_type(part, key)) for key, part in field.parts.items()])
    if field.item:
        item = _arrow_type(field.item)
        return pa.list_(item) if field.kind is list else pa.map_(pa.string(), item)
    return pa.int32() if name in ("start", "end") else _TYPES.get(field.kind, pa.string())


def result_of(outcome: Record | str | None) -> dict[str, Any]:
    """One value of the result's type, from a row's record, its fault, or its lack of a text."""
    if outcome is None:
        return {}
    if isinstance(outcome, str):
        return {"error": outcome.encode(errors="backslashreplace").decode()}
    return {name: rebuilt(outcome.get(name), field, _for_arrow) for name, field in _labels().items()}


def _for_arrow(value: Any, field: Field) -> Any:
    if field.parts:  # a map is empty, and never null
        return {key: {} for key, part in field.parts.items() if part.item and part.kind is dict} | value
    return value if field.item or field.kind in _TYPES else as_text(value)


class ColumnNames(NamedTuple):
    text: str
    events: str
    error: str
    date: str | None = None  # None takes one with a usual name

    def added(self, names: Sequence[str]) -> list[str]:
        """Those that the caller cannot name yield to the table's own."""
        taken = [*names, self.events, self.error]
        others = result_type(has_dates=self.has_dates(names)).names[2:]
        unique = UniqueNames(str.casefold, lambda name, count: "rpee_" * (count - 1) + name)
        return [self.events, self.error, *unique.claim_all([*taken, *others])[len(taken) :]]

    def has_dates(self, names: Sequence[str]) -> bool:
        """By name alone, since the blocks of one Ray Dataset may differ in type."""
        return date_column_among(names, self.date) is not None

    def find_date(self, names: Sequence[str], can_hold_dates: Iterable[bool]) -> int | None:
        """The date's position among a table's columns. Only one that the caller named can be a fault."""
        counts = Counter(name.casefold() for name in names)
        pairs = zip(names, can_hold_dates, strict=True)
        found = date_column_among(
            [name for name, can in pairs if can and counts[name.casefold()] == 1], self.date
        )
        if found is None and self.date is not None:
            if self.has_dates(names):
                raise RpeeError(f"date_column {self.date!r} must be one column of dates, strings or numbers.")
            raise RpeeError(f"There is no column {self.date!r} for date_column. {suggest(self.date, names)}")
        return None if found is None else names.index(found)

    def find_text(self, names: Sequence[str]) -> int:
        """The text's position among a table's columns, once the new names are known to be free."""
        # Spark takes names that differ only in letter case for the same.
        folded = [name.casefold() for name in names]
        if self.events.casefold() == self.error.casefold():
            raise RpeeError(f"events_column and error_column are both {self.events!r}. Change one.")
        for setting, name in (("events_column", self.events), ("error_column", self.error)):
            if name.casefold() in folded:
                raise RpeeError(f"There already is a column {name!r}. Drop it, or give another {setting}.")
        if names.count(self.text) == 1:
            return names.index(self.text)
        if self.text.casefold() not in folded:
            raise RpeeError(f"There is no column {self.text!r} for text_column. {suggest(self.text, names)}")
        if folded.count(self.text.casefold()) > 1:
            raise RpeeError(f"Several columns are named {self.text!r}. Rename all but the one with the text.")
        return folded.index(self.text.casefold())

    def not_text(self, kind: object) -> RpeeError:
        return RpeeError(
            f"The column {self.text!r} holds {kind}, not text. Cast it to string, or change text_column."
        )
