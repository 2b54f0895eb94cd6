"""One input file, with what every reader needs: options, lines, and ids for documents that have none."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import RpeeError, located
from ..limits import MAX_LINE_CHARACTERS
from ..reading import ENCODING, check_decoded, line_of, name_of, open_text
from ..records import Record, parse_record
from .report import Report


class Document(NamedTuple):
    place: str  # such as "articles.csv, line 3"
    record: Record


@dataclass(frozen=True, kw_only=True)
class InputOptions:
    format: str | None = None  # None tells it from each file's name or first lines
    text_column: str | None = None
    id_column: str | None = None
    encoding: str = ENCODING
    limit: int | None = None
    labels: bool = True  # whether a record's own events are checked and kept


@dataclass(frozen=True)
class Source:
    path: Path
    name: str  # what the ids of its documents are made from
    options: InputOptions
    report: Report

    def document(self, place: str, raw: dict[str, Any], number: int | None = None) -> Document:
        """`number` counts the file's documents from 1; a file that is one document has none."""
        with located(place):
            return Document(place, parse_record({"id": self.id_for(number), **raw}))

    def id_for(self, number: int | None) -> str:
        return self.name if number is None else f"{self.name}-{number}"

    def lines(self) -> Iterator[str]:
        """Every line, with "\\n" for its end. Pass each to `check_decoded`."""
        with open_text(self.path, encoding=self.options.encoding) as file:
            try:
                for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_CHARACTERS + 1), ""), 1):
                    if len(line) > MAX_LINE_CHARACTERS:
                        raise RpeeError(
                            f"{line_of(self.path, number)} and all after it: the line is longer than the "
                            f"limit of {MAX_LINE_CHARACTERS:,} characters. Give each document its own line."
                        )
                    yield line.lstrip("\ufeff")
            except UnicodeError:
                raise RpeeError(f"{name_of(self.path)}: {self._encoding_fault}") from None

    def check_decoded(self, text: str, first_line: int = 1) -> None:
        check_decoded(text, self.path, first_line, fault=self._encoding_fault)

    @property
    def _encoding_fault(self) -> str:
        encoding = "UTF-8" if self.options.encoding == ENCODING else self.options.encoding
        return (
            f"this is not {encoding} text. Save the file as UTF-8, or name its encoding: --encoding cp1252 "
            "for Excel's plain CSV in Western languages, --encoding utf-16 for Windows' \"Unicode\"."
        )
