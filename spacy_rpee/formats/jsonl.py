"""Records as JSON Lines, and the JSON that other formats are in."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from ..attributes import folded
from ..data.records import Record, parse_record
from ..files.atomic import json_line, whole_output
from ..files.reading import TextFile
from .detection import evident_format, expecting, needs_converting
from .ledger import Ledger, count_lost_incidents, counts_of
from .options import Options

_REMARKS = ("note", "notes", "comment", "comments", "remark", "remarks")


def read_objects(path: Path, *label_keys: str, item: str = "item") -> Iterator[tuple[str, Any]]:
    """Each object with its place, from JSON Lines, a JSON array, or a file of one object.

    In its ids and under the `label_keys`, 7.0 becomes 7, as it was before it went through a table.
    """
    for place, raw in TextFile(path).json_values(item=item):
        if isinstance(raw, dict):
            raw.update(
                {key: _with_whole_numbers(raw[key]) for key in ("id", "doc_id", *label_keys) if key in raw}
            )
        yield place, raw


def read_each(
    path: Path, name: str, record_of: Callable[[Any], Record], ledger: Ledger, *label_keys: str
) -> Iterator[tuple[str, Record]]:
    """For a format with a record in each object."""
    for place, raw in read_objects(path, *label_keys):
        with expecting(name, place, raw):
            record = record_of(raw)
        ledger.read(**counts_of(record))
        yield place, record


def _with_whole_numbers(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_with_whole_numbers, value))
    if isinstance(value, dict):
        return {
            key: each if key == "attributes" else _with_whole_numbers(each) for key, each in value.items()
        }
    # A larger number has already lost digits.
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**53 else value


def read(path: Path, ledger: Ledger, options: Options) -> Iterator[tuple[str, Record]]:
    def record_of(raw: Any) -> Record:
        if other := evident_format(raw):
            raise needs_converting(other)
        record = parse_record(_with_remarks_aside(raw, ledger))
        if "incidents" in record:
            count_lost_incidents(raw.get("incidents"), record, ledger)
        return record

    return read_each(path, "jsonl", record_of, ledger, "events", "incidents")


def _with_remarks_aside(raw: Any, ledger: Ledger) -> Any:
    """A labeller's note on an event goes to `meta`. Any other unknown key may be a label, and is refused."""
    events = raw.get("events") if isinstance(raw, dict) else None
    remarks = []
    for event in events if isinstance(events, list) else ():
        if isinstance(event, dict) and (keys := [key for key in event if folded(key) in _REMARKS]):
            named = {key: value for key, value in event.items() if folded(key) in ("type", "trigger")}
            remarks.append(named | {key: event.pop(key) for key in keys})
    ledger.change("note moved to its record's meta", events=len(remarks))
    if remarks:
        raw["event_notes"] = [raw["event_notes"], *remarks] if "event_notes" in raw else remarks
    return raw


def write(records: Iterable[Record], path: Path, ledger: Ledger, options: Options) -> None:
    def counted() -> Iterator[Record]:
        for record in records:
            ledger.wrote(**counts_of(record))
            yield record

    write_json_lines(counted(), path)


def write_json_lines(values: Iterable[object], path: Path) -> None:
    """One value a line, to a file that appears whole, or to standard output for "-"."""
    with whole_output(path) as file:
        file.writelines(map(json_line, values))
