"""The account of a conversion. In each column, read = written + dropped.

A reader calls `read` for all that its file holds, a writer calls `wrote` for all that it puts out, and both
call `drop` for what they leave out. What `change` counts is kept, and is among the written.
"""

from collections import Counter, defaultdict

from ..data.records import Record
from ..files.plain_table import plain_table

COLUMNS = ("documents", "events", "arguments")


def count_lost_incidents(before: list[object] | None, after: Record, ledger: "Ledger") -> None:
    if len(before or ()) > len(after.get("incidents", ())):
        ledger.change("an incident is lost, as its mentions were edited or deleted", documents=1)


def counts_of(record: Record) -> dict[str, int]:
    """Keyword arguments for a ledger's methods, as in `ledger.wrote(**counts_of(record))`."""
    events = record.get("events", [])
    return {
        "documents": 1,
        "events": len(events),
        "arguments": sum(len(each["arguments"]) for each in events),
    }


class Ledger:
    """Every method takes counts by the keywords `documents`, `events` and `arguments`."""

    def __init__(self) -> None:
        self.total_read: Counter[str] = Counter()
        self.total_written: Counter[str] = Counter()
        self.dropped: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.changed: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.notes: list[str] = []

    def read(self, **counts: int) -> None:
        self.total_read.update(counts)

    def wrote(self, **counts: int) -> None:
        self.total_written.update(counts)

    def drop(self, cause: str, **counts: int) -> None:
        """Count an event's arguments along with it."""
        if any(counts.values()):
            self.dropped[cause].update(counts)

    def lose(self, cause: str, **counts: int) -> None:
        """What a reader finds in its file, and does not put into a record."""
        if any(counts.values()):
            self.read(**counts)
            self.drop(cause, **counts)

    def change(self, cause: str, **counts: int) -> None:
        if any(counts.values()):
            self.changed[cause].update(counts)

    def note(self, message: str) -> None:
        """Something to say under the table, once."""
        if message not in self.notes:
            self.notes.append(message)

    def note_unused(self, labels: Counter[str], remedy: str) -> None:
        if labels:
            listed = ", ".join(f"{label:.40} ({count:,})" for label, count in labels.most_common(20))
            self.note(f"These spans are in no event, and were left out: {listed}. {remedy}")

    @property
    def total_dropped(self) -> Counter[str]:
        return sum(self.dropped.values(), Counter())

    @property
    def unaccounted(self) -> dict[str, int]:
        """Empty when the figures add up."""
        rest = self.total_read.copy()
        rest.subtract(self.total_written + self.total_dropped)
        return {column: count for column, count in rest.items() if count}

    def table(self) -> str:
        rows = [("Read", self.total_read), ("Dropped", self.total_dropped)]
        rows += [(f"  {cause}", counts) for cause, counts in self.dropped.items()]
        rows.append(("Written", self.total_written))
        if self.unaccounted:
            rows.append(("Not accounted for", Counter(self.unaccounted)))
        rows += [(f"  changed: {cause}", counts) for cause, counts in self.changed.items()]
        cells = [[label, *(f"{counts[column]:,}" for column in COLUMNS)] for label, counts in rows]
        return plain_table([["", *map(str.capitalize, COLUMNS)], *cells])

    def report(self) -> str:
        return "\n\n".join([*self.notes, self.table()])
