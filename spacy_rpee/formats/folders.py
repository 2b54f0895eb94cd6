"""Finding a corpus's files in a folder."""

from collections.abc import Sequence
from pathlib import Path

from ..errors import RpeeError

SPLITS = ("train", "dev", "test")


def files_in(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    """The files with these endings, at any depth, in order. Hidden ones, such as macOS's ._x, are not data."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.name.lower().endswith(suffixes)
        and path.is_file()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


def split_files(
    folder: Path, what: str, *, inside: Sequence[str], suffixes: Sequence[str]
) -> dict[str, Path]:
    """The train, dev and test files, from the first of the subfolders that has all three."""
    for subfolder in inside:
        candidates = (
            (split, folder / subfolder / f"{split}{suffix}") for split in SPLITS for suffix in suffixes[::-1]
        )
        found = {split: path for split, path in candidates if path.is_file()}
        if len(found) == len(SPLITS):
            return found
    names = ", ".join(split + suffixes[0] for split in SPLITS)
    raise RpeeError(f"{folder} does not hold {what}. Give the folder that has {names}.")
