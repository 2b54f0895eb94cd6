"""Which column holds a document's date, and giving each record its `published`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from ...attributes import folded
from ...errors import RpeeError, counted, suggest
from ..notes import Notes
from .date_cells import DateOrders, doubt_about, is_empty
from .source import InputDocument, InputOptions
from .text_column import name_key

_OF = "(article|doc|document|story|news|report|post|tweet|dc|web|first|original|originally)?"
_WHEN = "(date|time|datetime|timestamp|day|dt|ts)"
_PUBLISHED = "(pub|publ|publish|published|publishing|publication|posted|posting|issued)"
_CREATED = "(create|created|creation|sent)"
_ZONE = "(utc|gmt|local|iso|ms)?"
# The likeliest first. Only whole names count, so "scrape_date" and "date_of_birth" are none of them.
_NAMES = [
    re.compile(f"{_OF}({names}){_ZONE}")
    for names in (
        f"published|{_PUBLISHED}({_WHEN}|at|on)|{_WHEN}(of)?(first)?{_PUBLISHED}|posted|issued|issuedate",
        "date|datetime|dateandtime|dated|dct|datum|fecha|дата|日期",
        f"created|{_CREATED}({_WHEN}|at|on)|{_WHEN}{_CREATED}|timestamp",
    )
]
_FLAGS = {"true", "false", "yes", "no", "y", "n", "t", "f", "0", "1", "draft", "published"}
_MOST_NAMES_LISTED = 30
_GIVE_ORDER = "Give --date-order dmy if the day comes first, or mdy if the month does."

# Given the documents that are still to come, it returns at least those to look at, and then those to come.
LookAhead = Callable[[Iterator[InputDocument]], tuple[Iterable[InputDocument], Iterator[InputDocument]]]


@lru_cache(maxsize=1024)
def _rank(name: str) -> int:
    return next((rank for rank, usual in enumerate(_NAMES) if usual.fullmatch(name_key(name))), len(_NAMES))


def date_column_among(names: Iterable[str], wanted: str | None = None) -> str | None:
    """The one that is `wanted`, or else the one with the likeliest name."""
    if wanted is not None:
        alike = (name for name in names if name_key(name) == name_key(wanted))
        return max(alike, key=wanted.__eq__, default=None)
    return min((name for name in names if _rank(name) < len(_NAMES)), key=_rank, default=None)


class _Cell(NamedTuple):
    document: InputDocument
    column: str | None
    value: object


class Dating:
    """One pass over the input, which counts the dates that it cannot read."""

    def __init__(self, options: InputOptions, notes: Notes) -> None:
        self._options, self._notes = options, notes
        self._unsettled = DateOrders(options.date_order)
        self._n_unreadable = self._n_doubtful = 0
        self._first_unreadable = self._first_doubtful = ""
        self.has_column = False
        self._other_names: dict[str, None] = {}

    def dated(self, documents: Iterator[InputDocument], look_ahead: LookAhead) -> Iterator[InputDocument]:
        """One file's documents. It is read ahead only if a cell could be either of two days."""
        orders: dict[str | None, DateOrders] = defaultdict(lambda: DateOrders(self._options.date_order))
        for cell in self._cells(documents):
            if len(self._unsettled.days_in(cell.value)) > 1:
                ahead, documents = look_ahead(chain([cell.document], documents))
                for later in self._cells(ahead):
                    orders[later.column].add(later.value)
                yield from (self._with_date(one, orders[one.column]) for one in self._cells(documents))
                return
            orders[cell.column].add(cell.value)
            yield self._with_date(cell, self._unsettled)

    def check(self) -> None:
        """For a column that the user named. One that was only found never stops a run."""
        if (wanted := self._options.date_column) is not None and not self.has_column:
            remedy = suggest(wanted, self._other_names) if self._other_names else "Leave out the option."
            raise RpeeError(f"The input has no column or key {wanted!r} for --date-column. {remedy}")
        if self._n_doubtful:
            raise RpeeError(f"{self._first_doubtful}. {_GIVE_ORDER}")

    def report(self) -> None:
        if self._n_doubtful:
            self._notes.note(
                f"No date was taken for {counted(self._n_doubtful, 'document')}, first at "
                f"{self._first_doubtful}. {_GIVE_ORDER}"
            )
        if self._n_unreadable:
            self._notes.note(
                f"The date could not be read in {counted(self._n_unreadable, 'document')}, first at "
                f"{self._first_unreadable}. Write a whole day, such as 2019-08-05, or give --date-column."
            )

    def _cells(self, documents: Iterable[InputDocument]) -> Iterator[_Cell]:
        wanted, best = self._options.date_column, len(_NAMES)
        for document in documents:
            record = document.record
            own = {"published": record["published"]} if "published" in record else {}
            fields = own | record.get("meta", {}) | own
            if wanted is not None and self._options.id_column is not None:
                fields.setdefault(self._options.id_column, record["id"])
            # In a content system, "published" may only say whether it is.
            names = (name for name in fields if wanted is not None or not _is_flag(name, fields[name]))
            column = date_column_among(names, wanted)
            if column is not None and wanted is None:
                best = min(best, _rank(column))
                # Where an object leaves out its "published", its "created_at" is no stand-in.
                column = None if best < _rank(column) == len(_NAMES) - 1 else column
            yield _Cell(document, column, None if column is None else fields[column])

    def _with_date(self, cell: _Cell, orders: DateOrders) -> InputDocument:
        (place, record), column, value = cell
        record.pop("published", None)
        self.has_column |= column is not None
        if not self.has_column and len(self._other_names) < _MOST_NAMES_LISTED:
            self._other_names |= dict.fromkeys(islice(record.get("meta", {}), _MOST_NAMES_LISTED))
        if is_empty(value):
            return cell.document
        days = orders.days_in(value)
        if len(days) == 1:
            record["published"] = days.pop().isoformat()
            if self._options.date_column is None:
                self._notes.note_once(f"Dates are read from {column!r}. For another, give --date-column.")
        elif days:
            self._n_doubtful += 1
            self._first_doubtful = self._first_doubtful or f"{place}: {doubt_about(value, column, days)}"
        else:
            self._n_unreadable += 1
            self._first_unreadable = self._first_unreadable or f"{place}: {value!r:.60} in {column!r}"
        return cell.document


def _is_flag(name: str, value: object) -> bool:
    return _rank(name) < len(_NAMES) and folded(value) in _FLAGS
