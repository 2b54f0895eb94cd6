"""Where the releases of ERE keep their files."""

import re
from pathlib import Path

from ...errors import RpeeError
from ..folders import files_in
from ..ledger import Ledger
from .annotation import RESTORE

_SUFFIXES = (".rich_ere.xml", ".ere.xml")
_ENDING = re.compile(r"(-kbp)?(\.(cmp|mp|mpdf))?(\.txt)?\.(rich_)?ere\.xml$", re.IGNORECASE)
_SOURCE_SUFFIXES = (".cmp.txt", ".mp.txt", ".txt", ".mpdf.xml", ".xml")


def document_id(path: Path) -> str:
    """From the file's name, since the `doc_id` inside may differ from the name in the split lists."""
    return _ENDING.sub("", path.name)


def annotation_files(path: Path, ledger: Ledger) -> dict[str, Path]:
    if path.is_dir():
        paths = [file for file in files_in(path, _SUFFIXES) if "cmn" not in file.relative_to(path).parts]
    else:
        paths = [path] if path.name.lower().endswith(_SUFFIXES) else []
    if not paths:
        raise RpeeError(
            f"{path} does not hold ERE in English. Give the folder that the releases were unpacked into, "
            "with files named <id>.rich_ere.xml or <id>.ere.xml somewhere under it."
        )
    files: dict[str, Path] = {}
    for file in sorted(paths, key=lambda file: (not is_rich(file), file.parent.name == "mpdfxml")):
        files.setdefault(document_id(file), file)
    if repeats := len(paths) - len(files):
        ledger.note(
            f"Files that repeat a document, and are not read: {repeats}. "
            "Rich ERE goes before Light, and cmptxt before mpdfxml."
        )
    return dict(sorted(files.items()))


def is_rich(path: Path) -> bool:
    return path.name.lower().endswith(_SUFFIXES[0])


def source_file(annotation: Path) -> Path:
    """The text in the folder that mirrors the annotation's, so that two renderings are never mixed."""
    folders = [annotation.parent]
    for ancestor in annotation.absolute().parents:
        if ancestor.name in ("ere", "rich_ere"):
            below = annotation.absolute().parent.relative_to(ancestor)
            folders = [ancestor.parent / name / below for name in ("translation", "source")] + folders
            break
    name = document_id(annotation)
    for candidate in (folder / f"{name}{suffix}" for folder in folders for suffix in _SOURCE_SUFFIXES):
        if candidate.is_file():
            return candidate
    raise RpeeError(f"{annotation}: its text, such as {name}.txt, is not in the source folder. {RESTORE}")
