"""Finding a CSV file's separator, and its header under whatever title stands above it."""

import csv
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .columns import bare, names_id, names_text
from .sources import InputOptions

SEPARATORS = ",;\t|"
_DECLARED = re.compile(r'"?sep=([^\w\s"]|\t)', re.IGNORECASE)


class Header(NamedTuple):
    last_line: int
    cells: list[str]
    separator: str
    n_titles: int  # rows above it that are not empty
    is_after_gap: bool

    @property
    def n_filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)


def find_header(lines: Sequence[str], options: InputOptions) -> Header | None:
    """The first row that names a text column, or else the row most like a header. None if all are empty."""
    declared = _DECLARED.match(lines[0]) if lines else None
    readings = [
        list(_rows(["\n", *lines[1:]] if declared else lines, separator))
        for separator in (declared[1] if declared else SEPARATORS)
    ]
    found = sorted(
        (row for rows in readings for row in _naming_text(rows, options)),
        key=lambda row: (row.last_line, -row.n_filled, -len(row.cells)),
    )
    if not found:
        return max((row for rows in readings for row in rows[:5]), key=_likeness, default=None)
    if bare("".join(found[0].cells)) == "text":
        return found[0]
    # A title can be the one word "Article".
    return next((row for row in found if row.n_filled > 1), found[0])


def looks_like_header(line: str, options: InputOptions) -> bool:
    """Whether the first line of a file of no known format is "id,text", and not "Call, text, or write"."""
    rows = (row for separator in SEPARATORS for row in _rows([line], separator, skip_spaces=False))
    return bool(_DECLARED.match(line)) or any(
        row.n_filled > 1
        and any(names_text(cell, options) for cell in row.cells)
        and all(cell == cell.strip() and len(cell.split()) < 4 for cell in row.cells)
        for row in rows
    )


def _rows(lines: Sequence[str], separator: str, *, skip_spaces: bool = True) -> Iterator[Header]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=skip_spaces)
    n_titles, is_after_gap = 0, False
    try:
        for cells in reader:
            is_filled = bool("".join(cells).strip(f"{SEPARATORS} "))
            if is_filled:
                yield Header(reader.line_num, cells, separator, n_titles, is_after_gap)
            n_titles, is_after_gap = n_titles + is_filled, not is_filled
    except csv.Error:
        return


def _naming_text(rows: Sequence[Header], options: InputOptions) -> Iterator[Header]:
    for above, row in zip([None, *rows], rows, strict=False):
        if not any(names_text(cell, options) for cell in row.cells):
            continue
        # Straight under a row as wide as itself, "text" is more likely a value, as in a column "kind".
        is_data = above and not row.is_after_gap and above.n_filled >= row.n_filled > 1
        is_data = is_data or (row.n_filled == 1 and row.n_titles > 3)
        if not is_data or any(map(names_id, row.cells)):
            yield row


def _likeness(row: Header) -> tuple[int, int]:
    return sum(0 < len(cell) < 30 for cell in row.cells) > 1, -row.last_line
