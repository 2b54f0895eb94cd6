"""Records as JSON Lines."""

import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..errors import located
from ..reading import STDIN, read_json_lines
from ..records import Record, parse_record
from ..writing import whole_file
from .ledger import Ledger, counts_of
from .options import Options
from .shapes import evident_format, needs_converting


def read(path: Path, ledger: Ledger, options: Options) -> Iterator[tuple[str, Record]]:
    for place, raw in read_json_lines(path):
        with located(place):
            if other := evident_format(raw):
                raise needs_converting(other)
            record = parse_record(raw)
        ledger.read(**counts_of(record))
        yield place, record


def write(records: Iterable[Record], path: Path, ledger: Ledger, options: Options) -> None:
    def counted() -> Iterator[Record]:
        for record in records:
            ledger.wrote(**counts_of(record))
            yield record

    write_json_lines(counted(), path)


def write_json_lines(values: Iterable[object], path: Path) -> None:
    """One value a line, to a file that appears whole, or to standard output for "-"."""
    # Half a surrogate pair in a user's `meta` goes out as the JSON escape that it came in as.
    lines = (
        f"{json.dumps(value, ensure_ascii=False, default=str)}\n".encode(errors="backslashreplace")
        for value in values
    )
    if path == STDIN:
        sys.stdout.buffer.writelines(lines)
        sys.stdout.buffer.flush()
        return
    with whole_file(path) as draft, draft.open("wb") as file:
        file.writelines(lines)
