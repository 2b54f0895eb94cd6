"""The folder beside an output that holds its lock and the journals of unfinished runs."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from ...errors import RpeeError, cannot_resume, changes, counted
from ...files.atomic import hidden_beside, naming_full_disk, remove_drafts, sole_writer
from ..notes import Notes
from ..running import Batch, Done, Runner
from .journal import Journal, checksum_of_batch

# Once another run has finished, a journal can still be resumed, but no longer stands in the way of others.
_WAITING, _OVERTAKEN = ".waiting", ".overtaken"


@contextmanager
def claim(output: Path, notes: Notes) -> Iterator["Job"]:
    """Keep other runs from the output. If the block ends well, its journal goes."""
    folder = hidden_beside(output, "journal")
    job = Job(output, folder, notes)
    with sole_writer(output, folder, "rpee extract"):
        try:
            with naming_full_disk(output):
                yield job
        except BaseException:
            job.leave()
            raise
        job.finish()


class Job:
    def __init__(self, output: Path, folder: Path, notes: Notes) -> None:
        self._output, self._folder, self._notes = output, folder, notes
        self._journal: Journal | None = None
        self._others: list[Journal] = []
        self._is_refused = False

    def start(self, settings: dict[str, object], *, resume: bool) -> int:
        """Choose the journal to add to, and tell how many documents it has."""
        journals = self._unfinished()
        waiting = [journal for journal in journals if journal.path.suffix == _WAITING]
        matching = [journal for journal in journals if resume and journal.settings == settings]
        if resume and waiting and not matching:
            raise self._refusal(changes(waiting[0].settings, settings))
        chosen = matching[0] if matching else None
        self._others = [journal for journal in journals if journal is not chosen]
        remove_drafts(self._output)
        if chosen:
            chosen.mark(_WAITING)
            self._notes.note(f"Resuming after {counted(chosen.n_documents, 'document')}.")
        elif journals:
            most = max(journal.n_documents for journal in journals)
            self._notes.note(
                f"Starting from the beginning, though an unfinished run to {self._output} had done "
                f"{counted(most, 'document')}. To finish that one instead, stop this one, and give that "
                "one's command with --resume."
            )
        self._journal = chosen or Journal.begin(self._folder / f"{uuid4().hex}{_WAITING}", settings)
        return self._journal.n_documents

    def run(self, runner: Runner, batches: Iterable[Batch]) -> Iterator[Done]:
        """What the journal has, and then the rest. The input is read again, so its faults are told again."""
        assert self._journal
        batches = iter(batches)
        for entry in self._journal.entries():
            batch = next(batches, [])
            if checksum_of_batch(batch) != entry.input:
                raise self._refusal("the input has changed")
            # A failure may have had a passing cause, such as a lack of memory.
            failed = [at for at, outcome in enumerate(entry.outcomes) if isinstance(outcome, str)]
            for at, (_, (outcome,)) in zip(failed, runner([batch[at]] for at in failed), strict=True):
                entry.outcomes[at] = outcome
            yield batch, entry.outcomes
        for batch, outcomes in runner(batches):
            self._journal.add(batch, outcomes)
            yield batch, outcomes

    def leave(self) -> None:
        if self._journal and not self._journal.n_documents:
            self._journal.path.unlink()
        elif self._journal and not self._is_refused:
            self._notes.note(
                f"The work on {counted(self._journal.n_documents, 'document')} is kept. "
                "To go on, give the same command with --resume."
            )

    def finish(self) -> None:
        """A short trial must not cost a long run's work, so a journal that had come further stays."""
        assert self._journal
        for journal in [*self._others, self._journal]:
            if journal.n_documents <= self._journal.n_documents:
                journal.path.unlink()
            else:
                journal.mark(_OVERTAKEN)
                self._notes.note(
                    f"An unfinished run of {counted(journal.n_documents, 'document')} is still kept. "
                    f"Give its command with --resume, or delete {self._folder}."
                )

    def _unfinished(self) -> list[Journal]:
        """The journals that hold work which no other holds, the last written first."""
        kept: list[Journal] = []
        found = (Journal(path) for path in self._folder.iterdir() if path.suffix in (_WAITING, _OVERTAKEN))
        for journal in sorted(found, key=lambda journal: -journal.n_documents):
            if not journal.n_documents or any(other.includes(journal) for other in kept):
                journal.path.unlink()
            else:
                kept.append(journal)
        return sorted(kept, key=lambda journal: -journal.path.stat().st_mtime_ns)

    def _refusal(self, cause: str) -> RpeeError:
        self._is_refused = True
        return cannot_resume(self._output, cause)
