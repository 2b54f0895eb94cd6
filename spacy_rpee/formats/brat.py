"""brat standoff: a folder of .txt files, each with an .ann, or with BioNLP's .a1 and .a2."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import RpeeError, located
from ..limits import check_text_length
from ..reading import STDIN, read_json, read_text
from ..records import Record
from ..writing import whole_folder
from . import carried
from .brat_labels import Labels
from .folders import files_in
from .ledger import Ledger, counts_of
from .names import UniqueNames, file_key, file_stem
from .options import Options
from .shapes import expecting
from .standoff import EVENT_SHAPE, Standoff, lines_of

INDEX = "rpee.json"
_SUFFIXES = (".txt", ".ann", ".a1", ".a2")


@dataclass(frozen=True)
class _Index:
    """What `write` keeps beside the documents: labels as they were, and what brat has no place for."""

    names: Mapping[str, Any]
    documents: Mapping[str, Any]

    @classmethod
    def read(cls, path: Path) -> "_Index":
        raw = read_json(path) if path.is_file() else {"names": {}, "documents": {}}
        with expecting("brat", str(path)):
            return cls(dict(raw["names"]), {stem: dict(entry) for stem, entry in raw["documents"].items()})


def read(path: Path, ledger: Ledger, options: Options) -> Iterator[tuple[str, Record]]:
    """A folder at any depth, or the document that one file belongs to."""
    root = path if path.is_dir() else path.parent
    folders = _documents_in(path)
    used = set() if options.keep_role_numbers else _roles_in(folders)
    unused: Counter[str] = Counter()
    for folder, documents in folders.items():
        # The documents may have been sorted into train and dev since they were written.
        index = _Index.read(folder / INDEX if (folder / INDEX).is_file() else folder.resolve().parent / INDEX)
        roles = _bases(used, {*used, *index.names})
        for stem in [stem for stem in {**index.documents, **documents} if stem in documents]:
            files = documents[stem]
            if ".txt" not in files:
                raise RpeeError(f"{min(files.values())} has no text. Put {stem}.txt beside it.")
            name = (folder / stem).relative_to(root).as_posix()
            standoff, entry = _standoff(files), index.documents.get(stem, {})
            record = _record(name, files, standoff, entry, index.names, roles, ledger)
            unused.update(str(index.names.get(label, label)) for label in standoff.unused_labels())
            ledger.read(**counts_of(record))
            yield str(files[".txt"]), record
    ledger.note_unused(unused, f"If some are triggers, give each an event line, as in {EVENT_SHAPE}.")


def write(records: Iterable[Record], path: Path, ledger: Ledger, options: Options) -> None:
    if path == STDIN:
        raise RpeeError("brat files cannot go to standard output. Name a folder.")
    stems, labels, documents = UniqueNames(file_key), Labels(), {}
    with whole_folder(path, "corpus") as draft:
        for number, record in enumerate(records, 1):
            stem = stems.claim(file_stem(record.get("id", f"{number:06}")))
            text = record["text"].replace("\0", "\ufffd")
            ledger.change("NUL character replaced", documents=int(text != record["text"]))
            documents[stem] = carried.pack({**record, "text": text}, ledger, native=("end", "attributes"))
            # brat has counted CRLF as one character and others as two. All count a space and LF as two.
            if returns := [found.start() for found in re.finditer("\r\n", text)]:
                documents[stem]["crlf"] = returns
            _write_text(draft / f"{stem}.txt", text.replace("\r\n", " \n"))
            if "events" in record:
                lines = "".join(f"{line}\n" for line in lines_of(record["events"], text, labels))
                _write_text(draft / f"{stem}.ann", lines)
            ledger.wrote(**counts_of(record))
        _write_text(draft / "annotation.conf", labels.annotation_conf())
        _write_text(draft / "visual.conf", labels.visual_conf())
        _write_text(
            draft / INDEX, json.dumps({"names": labels.originals, "documents": documents}, default=str)
        )
    if any(name != label for name, label in labels.originals.items()):
        ledger.note(f"Some labels were respelled for brat. Keep {INDEX} with the files, to get them back.")


def _write_text(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", newline="")


def _documents_in(path: Path) -> dict[Path, dict[str, dict[str, Path]]]:
    """Files by their folder, stem and suffix."""
    if path == STDIN:
        raise RpeeError("brat files cannot come from standard input. Name their folder.")
    if path.is_dir():
        files = files_in(path, _SUFFIXES)
    else:
        files = [file for file in path.parent.iterdir() if file.stem == path.stem and file.is_file()]
    if not any(file.suffix.lower() in _SUFFIXES[1:] for file in files) and not (path / INDEX).is_file():
        raise RpeeError(f"{path}: there are no .ann, .a1 or .a2 files. Check the path, and --from.")
    folders: dict[Path, dict[str, dict[str, Path]]] = {}
    for file in files:
        folders.setdefault(file.parent, {}).setdefault(file.stem, {})[file.suffix.lower()] = file
    return folders


def _standoff(files: Mapping[str, Path]) -> Standoff:
    suffixes = (".ann",) if ".ann" in files else (".a1", ".a2")
    return Standoff.read(files[suffix] for suffix in suffixes if suffix in files)


def _roles_in(folders: Mapping[Path, Mapping[str, Mapping[str, Path]]]) -> set[str]:
    return {
        role
        for documents in folders.values()
        for files in documents.values()
        for event in _standoff(files).events.values()
        for role, _ in event.arguments
    }


def _bases(roles: set[str], known: set[str]) -> dict[str, str]:
    """Theme2 is a second Theme if the corpus has a Theme. Arg0 and Arg1 stay, as it has no Arg."""
    return {role: base for role in roles if (base := role.rstrip("0123456789")) != role and base in known}


def _record(
    name: str,
    files: Mapping[str, Path],
    standoff: Standoff,
    entry: Mapping[str, Any],
    names: Mapping[str, Any],
    roles: Mapping[str, str],
    ledger: Ledger,
) -> Record:
    with expecting("brat", INDEX):
        returns = set(entry.get("crlf", ()))
    text = _annotated_text(files[".txt"], standoff, entry.get("checksum"), returns)
    found: dict[str, Any] = {"id": name, "text": text}
    if ".ann" in files or ".a2" in files:
        found["events"] = standoff.events_in(text, names, roles, ledger)
    else:
        ledger.change("no .ann or .a2 file, so not labelled", documents=1)
    if standoff.has_others:
        ledger.note("Relations, equivalences, links and notes are not events, and were left out.")
    with expecting("brat", str(files[".txt"])):
        return carried.restore(found, entry, ledger, reviewed=True)


def _annotated_text(path: Path, standoff: Standoff, checksum: object, returns: set[int]) -> str:
    """Tools differ on whether a byte-order mark counts, and on whether CRLF is one character or two."""
    with located(path):
        check_text_length(path.stat().st_size // 4)
    saved = read_text(path, encoding="utf-8", newline="")
    readings = [
        reading
        for text in (saved.removeprefix("\ufeff"), saved)
        for reading in (re.sub(r"\r\n?", "\n", text), text)
    ]

    def original(text: str) -> str | None:
        """What `write` was given, unless this is another text."""
        text = re.sub(" \n", lambda found: "\r\n" if found.start() in returns else found[0], text)
        return text if carried.checksum(text) == checksum else None

    text = min(
        dict.fromkeys(readings),
        key=lambda text: (len(standoff.misfits(text)), text != saved or original(text) is None),
    )
    standoff.check(text)
    return original(text) or text
