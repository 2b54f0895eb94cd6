"""The formats, by the names that --from and --to take."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from ..errors import RpeeError, suggest
from ..records import Record
from . import docbin, jsonl, phee, wikievents
from .ledger import Ledger
from .options import Options

Placed = tuple[str, Record]  # a place such as "file, line 3", and a record that has passed `parse_record`


@dataclass(frozen=True)
class Format:
    read: Callable[[Path, Ledger, Options], Iterator[Placed]]
    write: Callable[[Iterable[Record], Path, Ledger, Options], None] | None = None
    # The endings of its files, the usual one first. With none, `read` and `write` are handed whole folders.
    suffixes: tuple[str, ...] = ()
    # A published corpus: its folder as train, dev and test, which are read in that order.
    read_splits: Callable[[Path, Ledger, Options], Mapping[str, Iterable[Placed]]] | None = None


FORMATS = {
    "jsonl": Format(jsonl.read, jsonl.write, (".jsonl", ".ndjson")),
    "docbin": Format(docbin.read, docbin.write, (".spacy",)),
    "phee": Format(phee.read, read_splits=phee.read_splits),
    "wikievents": Format(wikievents.read, read_splits=wikievents.read_splits),
}
_ALIASES = {"spacy": "docbin", "records": "jsonl", "dygie++": "dygie", "dygiepp": "dygie"}


def format_named(name: str) -> Format:
    """Letter case, hyphens and spaces do not matter."""
    by_bare_name = {_bare(known): found for known, found in FORMATS.items()}
    if found := by_bare_name.get(_ALIASES.get(_bare(name), _bare(name))):
        return found
    raise RpeeError(f"{name!r} is not a format. {suggest(name, FORMATS)}")


def _bare(name: str) -> str:
    return "".join(character for character in name.lower() if character not in "-_ .")
