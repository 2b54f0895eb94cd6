"""Saving a pipeline. In a run, an earlier model lasts until the new one is finished."""

import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

from spacy.language import Language

from ..errors import RpeeError
from ..files.atomic import check_replaceable, remove_drafts, whole_folder, write_json
from ..files.reading import read_json
from ..pipeline.loading import include_base, load_event_pipeline
from .privacy import for_saving

#: In a pipeline's meta: the name of the run whose checkpoint it is, or the checksum of a finished run.
RUN_KEY = "rpee_run"


def save_pipeline(nlp: Language, folder: Path) -> None:
    with whole_folder(folder, "pipeline") as draft:
        for_saving(nlp).to_disk(draft)


def write_bundle(model: str | Path, folder: Path) -> None:
    """A copy of a pipeline that loads with no network and no cache."""
    check_replaceable(folder, "pipeline")
    include_base(nlp := load_event_pipeline(model))
    save_pipeline(nlp, folder)


class Output:
    def __init__(self, folder: str | Path | None) -> None:
        """With no folder, nothing is saved."""
        self.folder = None if folder is None else Path(folder)
        if self.folder:
            check_replaceable(self.folder, "pipeline")
        #: Where the best model so far is, until the run is finished.
        self.checkpoint: Path | None = None
        self._run = ""

    def holds(self, checksum: str) -> bool:
        """Whether the folder has the result of that finished run."""
        return self.folder is not None and _run_of(self.folder) == checksum

    def begin(self, run: str) -> Path | None:
        """A resumed run takes up its own checkpoint."""
        self._run = run
        if self.folder:
            beside = self.folder.resolve().parent.glob("*.unfinished*")
            self.checkpoint = next((one for one in (self.folder, *beside) if _run_of(one) == run), None)
        if self.checkpoint:
            remove_drafts(self.checkpoint)
        return self.checkpoint

    def save_checkpoint(self, nlp: Language) -> Path | None:
        if self.folder:
            is_taken = (self.folder / "config.cfg").exists()
            place = self.checkpoint or (
                _new_folder_beside(self.folder.resolve()) if is_taken else self.folder
            )
            nlp.meta[RUN_KEY] = self._run
            save_pipeline(nlp, place)
            self.checkpoint = place
        return self.checkpoint

    def save_finished(self, nlp: Language, checksum: str) -> None:
        nlp.meta.pop(RUN_KEY, None)
        if self.folder:
            nlp.meta[RUN_KEY] = checksum
            save_pipeline(nlp, self.folder)
        checkpoint, self.checkpoint = self.checkpoint, None
        if checkpoint and checkpoint != self.folder:
            shutil.rmtree(checkpoint, ignore_errors=True)

    def amend_meta(self, changes: dict[str, object]) -> None:
        """Through a copy, since the folder's list of checksums must change in the same moment."""
        if self.folder:
            with whole_folder(self.folder, "pipeline") as draft:
                shutil.copytree(self.folder, draft, dirs_exist_ok=True)
                write_json(read_json(draft / "meta.json") | changes, draft / "meta.json")


def _run_of(folder: Path) -> object:
    with suppress(OSError, RpeeError):
        return read_json(folder / "meta.json").get(RUN_KEY)
    return None


def _new_folder_beside(folder: Path) -> Path:
    """Always a new one: what a stopped run left may be better than this run's, or be its base."""
    names = (f"{folder.name}.unfinished" + (f"-{number}" if number > 1 else "") for number in count(1))
    place = next(path for path in map(folder.with_name, names) if not path.exists())
    place.mkdir(mode=folder.stat().st_mode)  # as private as the output
    return place
