"""Where results go, and in what format."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ...data.records import Record
from ...errors import RpeeError
from ...files.atomic import check_replaceable, check_writable, is_stream
from ...files.reading import STDIO
from ...formats import Ledger, Options
from ...formats.ledger import counts_of
from ...formats.registry import FORMATS, OWN_SUFFIXES, WRITABLE, Format, format_name, told_by_suffix
from ..inputs.readers import TABLE_SUFFIXES
from ..inputs.stream import Inputs
from ..model_choice import PipelineLabels
from ..parquet import require_pyarrow, write_parquet
from ..running import Result
from .columns import Row, Table
from .csv_writer import write_csv
from .geojson_writer import write_geojson
from .table import Rows, checked_rows, table_of

_TABLE_SUFFIXES = TABLE_SUFFIXES | {"geojson": (".geojson",)}
OUTPUT_FORMATS = [*_TABLE_SUFFIXES, *WRITABLE]


@dataclass
class Summary:
    n_documents: int = 0
    n_events: int = 0
    n_without_events: int = 0  # documents
    n_rows: int | None = None  # if the output is a table
    n_not_actual: int = 0  # events that `actual_only` left out
    n_resumed: int = 0  # documents that an earlier run had done
    n_skipped: int = 0  # documents and files, which the notes name
    notes: list[str] = field(default_factory=list)
    n_incidents: int = 0
    n_dated: int = 0  # documents whose day of publication the input gave


class Destination:
    """Making one checks the path, so that a fault shows before a model has been loaded."""

    def __init__(
        self,
        path: Path,
        to_format: str | None = None,
        *,
        rows: Rows | None = None,
        separator: str | None = None,
    ) -> None:
        self.path = path
        self._name = format_name(to_format or _told_by_suffix(path), OUTPUT_FORMATS, "an output format")
        self._records = FORMATS.get(self._name)
        if rows and self._records:
            raise RpeeError(
                "--rows is for tables. End the output's name in .csv or .parquet, or give --to csv."
            )
        if separator and (self._name != "csv" or separator not in (",", ";")):
            raise RpeeError(
                '--separator is for CSV, and is "," or ";". End the name in .csv, or give --to csv.'
            )
        self.rows = checked_rows(rows or ("incidents" if self._name == "geojson" else "events"))
        if self._name == "geojson" and self.rows != "incidents":
            raise RpeeError(f"GeoJSON holds incidents, since {rows} have no coordinates. Leave out --rows.")
        self._separator = separator
        self.summary = Summary()
        if self._name == "parquet":
            require_pyarrow()
        is_folder = self._records is not None and not self._records.suffixes
        if path == STDIO and (is_folder or self._name in ("parquet", "docbin")):
            raise RpeeError(f"{self._name} cannot go to standard output. Give --output.")
        if is_folder:
            check_replaceable(path, "corpus")
        else:
            check_writable(path)

    def write(self, results: Iterable[Result], inputs: Inputs, labels: PipelineLabels) -> None:
        """`results` are those for `inputs`, of a pipeline that has these labels."""
        if self._records:
            self._write_records(self._records, results, inputs, labels.lang)
            return
        table = table_of(self.rows, labels.roles, inputs.fix_columns(), labels.attributes)
        rows = self._rows_of(table, results)
        if self._name == "parquet":
            write_parquet(rows, table.columns, self.path)
        elif self._name == "geojson":
            write_geojson(rows, table.columns, self.path, inputs.notes)
        else:
            separator = "\t" if self._name == "tsv" else self._separator or ","
            write_csv(rows, table.columns, self.path, separator, inputs.notes)
        for note in table.left_out():
            inputs.notes.note(note)

    def _counted(self, results: Iterable[Result]) -> Iterator[Result]:
        for result in results:
            self.summary.n_documents += 1
            self.summary.n_events += len(result.record["events"])
            self.summary.n_incidents += len(result.record.get("incidents", []))
            self.summary.n_without_events += not result.record["events"]
            self.summary.n_dated += "published" in result.record
            yield result
            if self.path == STDIO:
                sys.stdout.buffer.flush()  # the next batch may take long

    def _rows_of(self, table: Table, results: Iterable[Result]) -> Iterator[Row]:
        self.summary.n_rows = 0
        for result in self._counted(results):
            for row in table.rows_of(result):
                self.summary.n_rows += 1
                yield row

    def _write_records(self, writer: Format, results: Iterable[Result], inputs: Inputs, lang: str) -> None:
        ledger = Ledger()

        def records() -> Iterator[Record]:
            for result in self._counted(results):
                ledger.read(**counts_of(result.record))
                yield result.record

        write = writer.write
        if writer is FORMATS["docbin"]:
            from .streamed_docbin import write_docbin

            write = write_docbin
        assert write
        write(records(), self.path, ledger, Options(lang=lang))
        if ledger.dropped or ledger.changed or ledger.notes:
            inputs.notes.note(ledger.report())


def _told_by_suffix(path: Path) -> str:
    if name := told_by_suffix(path, _TABLE_SUFFIXES | OWN_SUFFIXES):
        return name
    if is_stream(path):
        return "jsonl"
    raise RpeeError(
        f"{path}: its format is not clear. End the name in .jsonl, .csv (which Excel opens), .tsv, .parquet, "
        ".geojson or .spacy, or give --to."
    )
