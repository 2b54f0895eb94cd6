"""brat standoff: a folder of .txt files, each with an .ann, or with BioNLP's .a1 and .a2."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from ..errors import RpeeError, located
from ..limits import check_text_length
from ..reading import STDIN, read_json, read_text
from ..records import Record
from ..writing import whole_folder
from . import carried
from .brat_flags import CONFIGURATION, Flags, configuration_of
from .brat_labels import Labels
from .folders import files_in
from .ledger import Ledger, counts_of
from .names import UniqueNames, file_key, file_stem
from .options import Options
from .realis import from_flags
from .shapes import expecting
from .standoff import EVENT_SHAPE, Standoff, lines_of

INDEX = "rpee.json"
_SUFFIXES = (".txt", ".ann", ".a1", ".a2")
_SPLIT_NAME = re.compile(
    r"(?<![a-z])(train(ing)?|dev(el(opment)?)?|val(id(ation)?)?|test(ing)?)(?![a-z])", re.IGNORECASE
)
_Folders = dict[Path, dict[str, dict[str, Path]]]  # files by their folder, stem and suffix
_CorpusFlags = defaultdict[Path | None, Flags]  # by `_corpus_of`


@dataclass(frozen=True)
class _Index:
    """What `write` keeps beside the documents: labels as they were, and what brat has no place for."""

    names: Mapping[str, Any]
    documents: Mapping[str, Any]
    flags: tuple[str, ...] = ()
    derives_realis: bool = True

    @classmethod
    def read(cls, path: Path | None) -> "_Index":
        if path is None:
            return cls({}, {})
        raw = read_json(path)
        with expecting("brat", str(path)):
            documents = {stem: dict(entry) for stem, entry in raw["documents"].items()}
            flags = tuple(map(str, raw.get("flags", ())))
            return cls(dict(raw["names"]), documents, flags, bool(raw.get("derives_realis")))

    def flags_of(self, flags: Flags, label: str) -> list[str]:
        """Of the attributes that `write` wrote, only the index can say that no line means false."""
        return [*self.flags, *(name for name in flags.of_type(label) if name not in self.names)]


def read(path: Path, ledger: Ledger, options: Options) -> Iterator[tuple[str, Record]]:
    """A folder at any depth, or the document that one file belongs to."""
    root = path if path.is_dir() else path.parent
    folders = _documents_in(path)
    used, flags = _survey(folders)
    _add_flags_of_other_splits(path, flags)
    unused: Counter[str] = Counter()
    for folder, documents in folders.items():
        index = _Index.read(_index_of(folder))
        flags_of = cache(partial(index.flags_of, flags[_corpus_of(folder)]))
        roles = {} if options.keep_role_numbers else _bases(used, {*used, *index.names})
        for stem in [stem for stem in {**index.documents, **documents} if stem in documents]:
            files = documents[stem]
            if ".txt" not in files:
                raise RpeeError(f"{min(files.values())} has no text. Put {stem}.txt beside it.")
            name = (folder / stem).relative_to(root).as_posix()
            standoff, entry = _standoff(files), index.documents.get(stem, {})
            record = _record(name, files, standoff, entry, index, roles, flags_of, ledger)
            unused.update(str(index.names.get(label, label)) for label in standoff.unused_labels())
            ledger.read(**counts_of(record))
            yield str(files[".txt"]), record
    ledger.note_unused(unused, f"If some are triggers, give each an event line, as in {EVENT_SHAPE}.")


def write(records: Iterable[Record], path: Path, ledger: Ledger, options: Options) -> None:
    if path == STDIN:
        raise RpeeError("brat files cannot go to standard output. Name a folder.")
    stems, documents = UniqueNames(file_key), {}
    with whole_folder(path, "corpus") as draft, TemporaryFile("w+", encoding="ascii", dir=draft) as held:
        # How an attribute is written depends on every event, so the records wait on disk.
        labels = Labels(event for record in _holding(records, held) for event in record.get("events", []))
        held.seek(0)
        for number, record in enumerate(map(json.loads, held), 1):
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
        _write_text(draft / CONFIGURATION, labels.annotation_conf())
        _write_text(draft / "visual.conf", labels.visual_conf())
        index = {"names": labels.originals, "flags": labels.flags, "derives_realis": labels.derives_realis}
        _write_text(draft / INDEX, json.dumps({**index, "documents": documents}, default=str))
    if any(name != label for name, label in labels.originals.items()):
        ledger.note(f"Some labels were respelled for brat. Keep {INDEX} with the files, to get them back.")


def _holding(records: Iterable[Record], file: IO[str]) -> Iterator[Record]:
    for record in records:
        print(json.dumps(record, default=str), file=file)
        yield record


def _write_text(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", newline="")


def _documents_in(path: Path) -> _Folders:
    if path == STDIN:
        raise RpeeError("brat files cannot come from standard input. Name their folder.")
    if path.is_dir():
        files = files_in(path, _SUFFIXES)
    else:
        files = [file for file in path.parent.iterdir() if file.stem == path.stem and file.is_file()]
    if not any(file.suffix.lower() in _SUFFIXES[1:] for file in files) and not (path / INDEX).is_file():
        raise RpeeError(f"{path}: there are no .ann, .a1 or .a2 files. Check the path, and --from.")
    folders: _Folders = {}
    for file in files:
        folders.setdefault(file.parent, {}).setdefault(file.stem, {})[file.suffix.lower()] = file
    return folders


def _standoff(files: Mapping[str, Path]) -> Standoff:
    suffixes = (".ann",) if ".ann" in files else (".a1", ".a2")
    return Standoff.read(files[suffix] for suffix in suffixes if suffix in files)


def _index_of(folder: Path) -> Path | None:
    # The documents may have been sorted into train and dev since they were written.
    return next(filter(Path.is_file, (folder.resolve() / INDEX, folder.resolve().parent / INDEX)), None)


def _corpus_of(folder: Path) -> Path | None:
    """Folders are one corpus if they share an index or a configuration, or have neither."""
    return _index_of(folder) or configuration_of(folder)


def _survey(folders: _Folders) -> tuple[set[str], _CorpusFlags]:
    """The roles, and each corpus's flags."""
    roles: set[str] = set()
    flags: _CorpusFlags = defaultdict(Flags)
    for folder, documents in folders.items():
        own = flags[_corpus_of(folder)]
        if configuration := configuration_of(folder):
            own.add_declared(configuration)
        for standoff in map(_standoff, documents.values()):
            own.add_used(standoff)
            roles.update(role for event in standoff.events.values() for role, _ in event.arguments)
    return roles, flags


def _add_flags_of_other_splits(path: Path, flags: _CorpusFlags) -> None:
    """A folder named like dev is one corpus with the train beside it, which may alone use some flag."""
    path = path.resolve()
    if not (path.is_dir() and _SPLIT_NAME.search(path.name)):
        return
    corpus = _SPLIT_NAME.sub("*", path.name)
    with suppress(OSError):
        for other in path.parent.iterdir():
            if other != path and _SPLIT_NAME.sub("*", other.name) == corpus and other.is_dir():
                # Its faults are for its own conversion to report.
                with suppress(RpeeError):
                    for key, theirs in _survey(_documents_in(other))[1].items():
                        flags[key].update(theirs)


def _bases(roles: set[str], known: set[str]) -> dict[str, str]:
    """Theme2 is a second Theme if the corpus has a Theme. Arg0 and Arg1 stay, as it has no Arg."""
    return {role: base for role in roles if (base := role.rstrip("0123456789")) != role and base in known}


def _record(
    name: str,
    files: Mapping[str, Path],
    standoff: Standoff,
    entry: Mapping[str, Any],
    index: _Index,
    roles: Mapping[str, str],
    flags_of: Callable[[str], list[str]],
    ledger: Ledger,
) -> Record:
    with expecting("brat", INDEX):
        returns = set(entry.get("crlf", ()))
    text = _annotated_text(files[".txt"], standoff, entry.get("checksum"), returns)
    found: dict[str, Any] = {"id": name, "text": text}
    if ".ann" in files or ".a2" in files:
        found["events"] = standoff.events_in(text, index.names, roles, flags_of, ledger)
        for event in found["events"] if index.derives_realis else ():
            event["attributes"] = from_flags(event["attributes"])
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
