"""Parquet in and out, through the optional pyarrow."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from itertools import chain, islice
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ..errors import RpeeError, located
from ..files.atomic import whole_output
from .chunks import batched
from .inputs.source import InputDocument, InputFile
from .inputs.text_column import as_text, check_text_column, choose_columns, distinct

_ROWS_READ_AT_ONCE = 128
_ROWS_WRITTEN_AT_ONCE = 10_000
_CHARACTERS_WRITTEN_AT_ONCE = 8_000_000  # a user's field may hold a whole page, again in each row


def require_pyarrow() -> Any:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise RpeeError(
            'Parquet needs pyarrow. Install it with `pip install ".[parquet]"` in a clone of spacy_rpee.'
        ) from None
    return pyarrow


def read_parquet(source: InputFile) -> Iterator[InputDocument]:
    pyarrow = require_pyarrow()
    try:
        # Given a name, pyarrow would take some for the address of a remote store.
        with source.path.open("rb") as file:
            table = pyarrow.parquet.ParquetFile(file, buffer_size=2**20, pre_buffer=False)
            names = distinct(table.schema_arrow.names)
            partitions = {key: value for key, value in _partitions(source.path) if key not in names}
            batches = table.iter_batches(_ROWS_READ_AT_ONCE, use_threads=False)
            cells = (row for batch in batches for row in zip(*map(_values, batch.columns), strict=True))
            rows = (dict(zip(names, row, strict=True)) | partitions for row in cells)
            first = list(islice(rows, _ROWS_READ_AT_ONCE))
            with located(source.path):
                columns = choose_columns([*names, *partitions], source.options)
                check_text_column(columns.text, (row[columns.text] for row in first), source)
            for number, row in enumerate(chain(first, rows), 1):
                with source.skipping():
                    yield source.document(f"{source.path}, row {number}", columns.record(row), number)
    except RpeeError:
        raise
    except (pyarrow.ArrowException, ValueError, OverflowError) as error:
        raise RpeeError(
            f"{source.path}: this is not Parquet, or it is damaged ({error}). Write it again."
        ) from None


def _partitions(path: Path) -> Iterator[tuple[str, str | None]]:
    """The columns that a data set keeps only in the names of its folders, as in year=2024."""
    for key, equals, value in (folder.partition("=") for folder in path.parent.parts):
        if key and equals:
            yield unquote(key), None if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value)


def _values(column: Any) -> list[Any]:
    try:
        return column.to_pylist()
    except (ValueError, OverflowError):  # nanoseconds and far years do not fit a datetime
        return column.cast("string").to_pylist()


def write_parquet(rows: Iterable[Mapping[str, Any]], kinds: Mapping[str, type], path: Path) -> None:
    """`kinds` gives each column's type: str, int, float, bool or date."""
    pyarrow = require_pyarrow()
    types = {str: "string", int: "int64", float: "float64", bool: "bool", date: "date32"}
    schema = pyarrow.schema([(_string(name), types[kind]) for name, kind in kinds.items()])
    cells = (typed_cells(row, kinds) for row in rows)
    with whole_output(path) as file, pyarrow.parquet.ParquetWriter(file, schema) as writer:
        for batch in batched(cells, _characters_in, _ROWS_WRITTEN_AT_ONCE, _CHARACTERS_WRITTEN_AT_ONCE):
            writer.write_table(pyarrow.table(list(map(list, zip(*batch, strict=True))), schema=schema))


def typed_cells(row: Mapping[str, Any], kinds: Mapping[str, type]) -> list[object]:
    return [
        row[name] if row[name] is None or kind is date else (_string if kind is str else kind)(row[name])
        for name, kind in kinds.items()
    ]


def _characters_in(cells: list[object]) -> int:
    return sum(len(cell) for cell in cells if isinstance(cell, str))


def _string(value: object) -> str:
    # Half a surrogate pair, from a file's name or a JSON escape, is not UTF-8.
    return as_text(value).encode(errors="backslashreplace").decode()
