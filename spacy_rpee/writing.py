"""Files and folders that appear whole or not at all."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from .errors import RpeeError

MANIFEST = ".rpee-files.json"
_LEFT_BY_FILE_BROWSERS = {".DS_Store", "Thumbs.db"}


@contextmanager
def _scratch_beside(path: Path) -> Iterator[Path]:
    # A rename is atomic only within one file system.
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        scratch = TemporaryDirectory(dir=path.parent, prefix=".rpee-")
    except OSError as error:
        raise RpeeError(f"{path}: cannot write there ({error.strerror}). Choose another place.") from None
    with scratch as name:
        yield Path(name)


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """A draft to write, which replaces `path` if the block ends well."""
    if path.is_dir():
        raise RpeeError(f"{path} is a folder. Give the name of a file.")
    if path.exists() and not path.is_file():
        yield path  # a pipe or a device such as /dev/null must not be replaced
        return
    path = path.resolve()
    with _scratch_beside(path) as scratch:
        yield scratch / path.name
        os.replace(scratch / path.name, path)


def _files_in(folder: Path) -> set[str]:
    files = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    ignored = {MANIFEST, *_LEFT_BY_FILE_BROWSERS}
    return {path.relative_to(folder).as_posix() for path in files if path.name not in ignored}


def check_replaceable(folder: Path) -> None:
    """Refuse a folder that holds anything that `whole_folder` did not put there."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise RpeeError(f"{folder} is a file. Give the name of a new folder.")
    if folder.resolve() == Path.cwd():
        raise RpeeError(f"{folder} is the current folder, which cannot be replaced. Name a new folder.")
    manifest = folder / MANIFEST
    ours = json.loads(manifest.read_text(encoding="utf-8")) if manifest.is_file() else []
    if foreign := _files_in(folder).difference(ours):
        raise RpeeError(
            f"{folder} holds files that rpee did not write, such as {min(foreign)}. "
            "Move them, or choose another folder."
        )


@contextmanager
def whole_folder(folder: Path) -> Iterator[Path]:
    """An empty draft to fill, which replaces `folder` if the block ends well."""
    check_replaceable(folder)
    folder = folder.resolve()
    with _scratch_beside(folder) as scratch:
        draft, former = scratch / "draft", scratch / "former"
        draft.mkdir()
        yield draft
        (draft / MANIFEST).write_text(json.dumps(sorted(_files_in(draft))), encoding="utf-8")
        check_replaceable(folder)
        try:
            if folder.exists():
                folder.rename(former)
            draft.rename(folder)
        finally:
            if former.exists() and not folder.exists():
                former.rename(folder)
