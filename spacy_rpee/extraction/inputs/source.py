"""One input file, with what every reader needs: options, skipping, and ids for documents that have none."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ...data.records import Record, parse_record
from ...errors import RpeeError, located
from ...files.reading import ENCODING, name_of
from ..notes import Notes
from .date_cells import DateOrder

# A file that starts with so many bad documents has one fault, which need not be told for every line.
PATIENCE = 100


class InputDocument(NamedTuple):
    place: str  # such as "articles.csv, line 3"
    record: Record


@dataclass(frozen=True)
class InputOptions:
    from_format: str | None = None  # None tells it from each file's name or first lines
    text_column: str | None = None
    id_column: str | None = None
    encoding: str = ENCODING
    limit: int | None = None
    labels: bool = True  # whether a record's own events are checked and kept
    date_column: str | None = None
    date_order: DateOrder | None = None
    dates: bool = True  # whether a column gives records their `published`


@dataclass
class InputFile:
    path: Path
    name: str  # what the ids of its documents are made from
    options: InputOptions
    notes: Notes
    _n_failures: int = field(default=0, init=False)
    _has_good_document: bool = field(default=False, init=False)

    @contextmanager
    def skipping(self) -> Iterator[None]:
        """Around each document: report an RpeeError raised inside, and go on after the block."""
        try:
            yield
        except RpeeError as error:
            self.skip(error)
        else:
            self._has_good_document = True

    def skip(self, error: RpeeError) -> None:
        self.notes.skip(error)
        self._n_failures += 1
        if self._n_failures == PATIENCE and not self._has_good_document:
            raise RpeeError(
                f"{name_of(self.path)}: none of its first {PATIENCE} documents could be read, so the rest "
                "were not tried. Mend the fault named above."
            ) from None

    def document(self, place: str, raw: dict[str, Any], number: int | None = None) -> InputDocument:
        """`number` counts the file's documents from 1; a file that is one document has none."""
        with located(place):
            return InputDocument(place, parse_record({"id": self.id_for(number), **raw}))

    def id_for(self, number: int | None) -> str:
        return self.name if number is None else f"{self.name}-{number}"
