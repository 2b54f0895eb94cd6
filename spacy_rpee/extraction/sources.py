"""One input file, with what every reader needs: options, lines, and ids for documents that have none."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import RpeeError, located
from ..limits import MAX_LINE_CHARACTERS
from ..reading import ENCODING, check_decoded, line_of, name_of, open_text
from ..records import Record, parse_record
from .report import Report

# A file that starts with so many bad documents has one fault, which need not be told for every line.
PATIENCE = 100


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


@dataclass
class Source:
    path: Path
    name: str  # what the ids of its documents are made from
    options: InputOptions
    report: Report
    _n_failures: int = field(default=0, init=False)
    _has_good_document: bool = field(default=False, init=False)

    @contextmanager
    def skipping(self) -> Iterator[None]:
        """Around each document: report an RpeeError raised inside, and go on after the block."""
        try:
            yield
        except RpeeError as error:
            self.report.fail(str(error))
            self._n_failures += 1
        else:
            self._has_good_document = True
        if self._n_failures == PATIENCE and not self._has_good_document:
            raise RpeeError(
                f"{name_of(self.path)}: none of its first {PATIENCE} documents could be read, so the rest "
                "were not tried. Mend the fault named above."
            )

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

    def joined(self, lines: Iterable[str], limit: int, remedy: str) -> str:
        """The whole file, unless it has more characters than `limit`."""
        parts, length = [], 0
        for line in lines:
            parts.append(line)
            length += len(line)
            if length > limit:
                raise RpeeError(
                    f"{name_of(self.path)}: it is over the limit of {limit:,} characters. {remedy}"
                )
        text = "".join(parts)
        self.check_decoded(text)
        return text

    def check_decoded(self, text: str, first_line: int = 1) -> None:
        stray = " If the encoding is right, remove the NUL character there." if "\x00" in text else ""
        check_decoded(text, self.path, first_line, fault=self._encoding_fault + stray)

    @property
    def _encoding_fault(self) -> str:
        encoding = "UTF-8" if self.options.encoding == ENCODING else self.options.encoding
        return (
            f"this is not {encoding} text. Save the file as UTF-8, or name its encoding: --encoding cp1252 "
            "for Excel's plain CSV in Western languages, --encoding utf-16 for Windows' \"Unicode\"."
        )
