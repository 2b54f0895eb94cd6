"""The folder beside an output that holds its lock, and the state of each unfinished run."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from pathlib import Path
from time import monotonic
from uuid import uuid4

from safetensors import SafetensorError

from ..errors import RpeeError, cannot_resume, changes
from ..files.atomic import hidden_beside, remove_drafts, sole_writer, write_json
from ..files.reading import read_json
from .checkpoints import Output
from .collapse import Diverged
from .identity import Identity
from .observer import Observer
from .snapshots import Learning, Standing, read_snapshot, write_snapshot

_INDEX = "run.json"
# Seconds between snapshots. A large one on a slow disk waits longer, to take a small share of the time.
_SHORTEST_WAIT, _LONGEST_WAIT, _WAIT_PER_WRITE = 60, 300, 30


@dataclass
class _Run:
    """What says which run to go on with. Where it goes on from is in the snapshots, one for each phase."""

    settings: dict[str, object] = field(default_factory=dict)
    name: str = field(default_factory=lambda: uuid4().hex)
    phase: int = 0
    step: int = 0
    place: str = ""  # in words; empty until there is a snapshot
    seconds: float = 0
    #: Once another run has finished, it can still be resumed, but no longer stands in the way of others.
    is_overtaken: bool = False


@contextmanager
def claim(output: Output, observer: Observer, command: str = "rpee train") -> Iterator["Job"]:
    """Keep other runs from the output."""
    job = Job(output, observer)
    if not output.folder:
        yield job
        return
    with sole_writer(output.folder, job.folder, command):
        try:
            yield job
        except BaseException as error:
            job.leave(error)
            raise


class Job:
    """A resumed run prepares everything again, and each phase then takes up its snapshot, if it has one."""

    def __init__(self, output: Output, observer: Observer) -> None:
        self._output, self._observer = output, observer
        self._run = _Run()
        self._others: list[_Run] = []
        self._phase = 0
        self._is_refused = False
        self._start = monotonic()
        self._due = self._start + _SHORTEST_WAIT

    @property
    def folder(self) -> Path:
        assert self._output.folder
        return hidden_beside(self._output.folder, "state")

    @property
    def own_folder(self) -> Path:
        """For whatever else the run keeps until it is finished."""
        return self.folder / self._run.name

    def start(self, identity: Identity, *, resume: bool) -> bool:
        """Choose the run to go on with. Returns False if it has finished already."""
        output, note = self._output.folder, self._observer.noted
        if not output:
            return True
        settings = self._run.settings = identity.settings | {"spacy-rpee": version("spacy-rpee")}
        self._others = self._unfinished()
        if resume and (matching := [run for run in self._others if run.settings == settings]):
            self._others.remove(run := matching[0])
            self._run, run.is_overtaken = run, False
            self._start -= run.seconds
            note(f"Resuming after {run.place}.")
        elif resume and self._output.holds(identity.checksum):
            note(f"This run has finished already, in {output}. To repeat it, leave out --resume.")
            return False
        elif resume and (waiting := [run for run in self._others if not run.is_overtaken]):
            raise self._refusal(changes(waiting[0].settings, settings))
        elif self._others:
            note(
                f"Starting from the beginning, though an unfinished run to {output} had done "
                f"{self._others[0].place}. To finish that one instead, stop this one, and give that one's "
                "command with --resume."
            )
        elif resume:
            note("There is nothing to resume, so this run starts from the beginning.")
        if self._output.begin(self._run.name):
            self._observer.saved(self._output)
        return True

    def next_phase(self, fresh: Standing) -> tuple[Standing, dict]:
        """The standing and tensors that an earlier run left for it, or else `fresh` and none."""
        self._phase += 1
        if not self._output.folder or not self._snapshot.exists():
            return fresh, {}
        try:
            standing, tensors = read_snapshot(self._snapshot)
        except SafetensorError:
            raise self._refusal(f"{self._snapshot} is damaged") from None
        if standing.encoders != fresh.encoders:
            raise self._refusal("the encoder has changed")
        return standing, tensors

    @property
    def is_due(self) -> bool:
        return monotonic() >= self._due

    def save(self, standing: Standing, learning: Learning | None, *, place: str) -> None:
        if not self._output.folder:
            return
        before, run = monotonic(), self._run
        write_snapshot(self._snapshot, standing, learning.tensors(standing) if learning else {})
        run.phase, run.step, run.place, run.seconds = self._phase, standing.step, place, before - self._start
        self._write_index(run)
        now = monotonic()
        self._due = now + min(max(_SHORTEST_WAIT, _WAIT_PER_WRITE * (now - before)), _LONGEST_WAIT)

    def leave(self, error: BaseException) -> None:
        if isinstance(error, Diverged) or not self._run.place:
            self._remove(self._run.name)
        elif not self._is_refused:
            self._observer.noted(
                f"The work up to {self._run.place} is kept. To go on, give the same command with --resume."
            )

    def finish(self) -> None:
        """A short trial must not cost a long run's work, so another run that had taken longer stays."""
        if not self._output.folder:
            return
        self._remove(self._run.name)
        self._run.place = ""  # nothing is left to resume, if what follows is stopped
        for run in self._others:
            if run.settings == self._run.settings or run.seconds <= monotonic() - self._start:
                self._remove(run.name)
            else:
                run.is_overtaken = True
                self._write_index(run)
                self._observer.noted(
                    f"An unfinished run that had done {run.place} is still kept. "
                    f"Give its command with --resume, or delete {self.folder}."
                )

    @property
    def _snapshot(self) -> Path:
        return self.own_folder / f"phase-{self._phase}.safetensors"

    def _write_index(self, run: _Run) -> None:
        write_json(asdict(run), self.folder / run.name / _INDEX)

    def _remove(self, name: str) -> None:
        (self.folder / name / _INDEX).unlink(missing_ok=True)  # first, so that no half of a run is resumed
        shutil.rmtree(self.folder / name, ignore_errors=True)

    def _unfinished(self) -> list[_Run]:
        """The furthest run with each of the settings, the longest first. Whatever else is there goes."""
        assert self._output.folder
        remove_drafts(self._output.folder)
        names = [path.name for path in self.folder.iterdir() if path.is_dir()]
        found = []
        for name in names:
            with suppress(FileNotFoundError, RpeeError):  # it was killed before its first snapshot was whole
                found.append(_Run(**read_json(self.folder / name / _INDEX) | {"name": name}))
        kept: list[_Run] = []
        for run in sorted(found, key=lambda run: (run.phase, run.step), reverse=True):
            if all(run.settings != other.settings for other in kept):
                kept.append(run)
        for name in set(names) - {run.name for run in kept}:
            self._remove(name)
        return sorted(kept, key=lambda run: -run.seconds)

    def _refusal(self, cause: str) -> RpeeError:
        self._is_refused = True
        return cannot_resume(self._output.folder, cause)
