"""Rows as CSV that a spreadsheet opens as it was meant."""

import csv
import re
from codecs import BOM_UTF8, getwriter
from collections.abc import Iterable
from datetime import date
from pathlib import Path

from ...errors import counted
from ...files.atomic import is_stream, whole_output
from ..inputs.text_column import as_text
from ..notes import Notes
from .columns import Row

_EXCEL_CELL_CHARACTERS = 32_767
_EXCEL_ROWS = 1_048_576
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+([.,][0-9]+)?")


def write_csv(rows: Iterable[Row], columns: Iterable[str], path: Path, separator: str, notes: Notes) -> None:
    with whole_output(path) as file:
        if not is_stream(path):
            file.write(BOM_UTF8)  # without it, Excel reads UTF-8 as the system's old encoding
        writer = csv.writer(getwriter("utf-8")(file, "backslashreplace"), delimiter=separator)
        writer.writerow(_cell(name, separator) for name in columns)
        n_rows = n_long = 0
        for row in rows:
            cells = [_cell(value, separator) for value in row.values()]
            writer.writerow(cells)
            n_rows += 1
            n_long += sum(len(cell) > _EXCEL_CELL_CHARACTERS for cell in cells)
    if n_long:
        notes.note(
            f"Excel cannot show {counted(n_long, 'cell')} of over {_EXCEL_CELL_CHARACTERS:,} characters."
        )
    if n_rows >= _EXCEL_ROWS:
        notes.note(f"Excel shows only the first {_EXCEL_ROWS:,} rows. Divide the input, or write .parquet.")


def _cell(value: object, separator: str) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        # Spreadsheets that expect semicolons do so because their decimal mark is the comma.
        return str(value).replace(".", ",") if separator == ";" else str(value)
    text = str(value) if isinstance(value, date) else as_text(value)
    return f"'{text}" if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text) else text
