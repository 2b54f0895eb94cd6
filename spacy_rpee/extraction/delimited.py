"""CSV and TSV, as spreadsheets save them and people type them."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, count, repeat

from ..errors import RpeeError, located
from ..limits import MAX_TEXT_CHARACTERS
from ..phrases import counted
from ..reading import line_of, name_of
from .columns import Columns, bare, check_text_column, choose_columns, distinct
from .header import Header, find_header
from .sources import Document, Source

MAX_CELL_CHARACTERS = 8 * MAX_TEXT_CHARACTERS
_NO_SEPARATOR = "\x1f"


def read_delimited(source: Source, lines: Iterator[str]) -> Iterator[Document]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
    head = first_lines(lines, 100)
    header = find_header([line[:MAX_TEXT_CHARACTERS] for line in head], source.options)
    if header is None:
        # So many empty rows that the header lies further down, or nothing else.
        if any(line.strip(',;|" \t\n') for line in lines):
            raise RpeeError(f"{name_of(source.path)}: its first lines hold no header. Remove the empty rows.")
        return
    source.check_decoded("".join(head[: header.last_line]))
    names = distinct(header.cells)
    with located(line_of(source.path, header.last_line)):
        columns = _choose(header, names, source)
        at = names.index(columns.text)
        first_rows = (cells for _, _, cells in _rows(iter(head[header.last_line :]), header) if cells)
        check_text_column(columns.text, (cells[at] for cells in first_rows if at < len(cells)), source)
    if header.n_titles:
        source.report.say(
            f"{line_of(source.path, header.last_line)} is the header, "
            f"under {counted(header.n_titles, 'row')} taken as a title."
        )
    if header.separator == ";":
        source.report.saw_semicolons = True
    nameless = {name for name, cell in zip(names, header.cells, strict=True) if not cell.strip()}
    numbers = count(1)
    for first_line, text, cells in _rows(chain(head[header.last_line :], lines), header):
        # Files that were joined repeat their header.
        if cells is not None and (not "".join(cells).strip() or cells == header.cells):
            continue
        place, number = line_of(source.path, first_line), next(numbers)
        with source.skipping():
            source.check_decoded(text, first_line)
            with located(place):
                if '\\"' in text and (cells is None or len(cells) > len(names)):
                    raise RpeeError('a backslash does not escape a quotation mark. Write "" for each \\".')
                row = _by_name(cells, names, columns, header.separator)
            row = {name: cell for name, cell in row.items() if cell or name not in nameless}
            yield source.document(place, columns.record({columns.text: "", **row}), number)


def first_lines(lines: Iterator[str], limit: int) -> list[str]:
    head, size = [], 0
    for line in lines:
        head.append(line)
        size += len(line)
        if len(head) == limit or size > MAX_TEXT_CHARACTERS // 10:
            break
    return head


def _choose(header: Header, names: list[str], source: Source) -> Columns:
    try:
        columns = choose_columns(names, source.options)
    except RpeeError as error:
        raise RpeeError(f"{error} If there is no header, add one, or give --from lines.") from None
    twins = [name for name, cell in zip(names, header.cells, strict=True) if bare(cell) == bare(columns.text)]
    if len(twins) > 1 and source.options.text_column is None:
        raise RpeeError(
            f"{len(twins)} columns are named {columns.text!r}. "
            f"Choose with --text-column {twins[0]} or --text-column {twins[1]}."
        )
    return columns


def _by_name(cells: list[str] | None, names: list[str], columns: Columns, separator: str) -> dict[str, str]:
    if cells is None:
        raise RpeeError(
            f"a quotation mark is not closed, or a cell is over the limit of {MAX_CELL_CHARACTERS:,} "
            'characters. Put the cell in quotation marks, and write each one inside it twice ("").'
        )
    if "".join(cells[len(names) :]).strip() or len(cells) <= names.index(columns.text):
        raise RpeeError(
            f"the row has {counted(len(cells), 'cell')} and the header has {len(names)}. "
            f"Put text that holds {separator!r} or a line break in quotation marks."
        )
    filled = zip(names, chain(cells, repeat("")), strict=False)
    return {name: cell if name == columns.text else cell.strip(" ") for name, cell in filled}


def _rows(lines: Iterator[str], header: Header) -> Iterator[tuple[int, str, list[str] | None]]:
    """Each row's first line, text and cells. It has no cells if its quotation marks make no sense."""
    # With one column, a comma is part of the text.
    separator = header.separator if len(header.cells) > 1 else _NO_SEPARATOR
    spaces_after_quote = re.compile(rf'(?<!")((?:"")*") +(?={re.escape(separator)}|$)')
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(lines, None)) is not None:
            taken.append(line)
            yield spaces_after_quote.sub(r"\1", line) if '" ' in line else line

    number, n_read_again = header.last_line + 1, 0
    while True:
        taken.clear()
        cells: list[str] | None
        try:
            cells = next(csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True))
        except StopIteration:
            return
        except csv.Error:
            # An open quotation mark must not swallow the rows after it. The cap keeps the time linear.
            if n_read_again < 10 * (number + len(taken)):
                n_read_again += len(taken) - 1
                again.extendleft(reversed(taken[1:]))
                del taken[1:]
            cells = _unquoted(taken[0], separator, len(header.cells)) if len(taken) == 1 else None
        if separator == "\t" and len(taken) > 1 and _are_whole_rows(taken, len(header.cells)):
            for offset, line in enumerate(taken):
                yield number + offset, line, line.rstrip("\n").split("\t")
        else:
            yield number, "".join(taken), cells
        number += len(taken)


def _are_whole_rows(lines: list[str], width: int) -> bool:
    """TSV is often written without quoting, so that a quotation opens in one row and closes in another."""
    return all(line.count("\t") == width - 1 for line in lines if line.strip())


def _unquoted(line: str, separator: str, width: int) -> list[str] | None:
    """The cells of a line whose quotation marks are only text, as in: 7;"No," she said."""
    cells = line.rstrip("\n").split(separator)
    if '\\"' in line and any(cell.lstrip().startswith('"') for cell in cells):
        return None
    is_plain = separator == "\t" or all(cell.count('"') % 2 == 0 for cell in cells)
    return cells if is_plain and len(cells) == width else None
