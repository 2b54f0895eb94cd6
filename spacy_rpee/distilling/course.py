"""The two long phases, either of which can be resumed: the teacher writes lessons, and the student learns."""

import math
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, islice
from pathlib import Path
from random import Random

from spacy.language import Language
from spacy.training.batchers import minibatch_by_words

from ..constants import STUDENT_EPOCHS
from ..data.records import Record
from ..doc.conversion import doc_of
from ..errors import RpeeError
from ..extraction.chunks import forgetting_rare_words
from ..models.optimizer import GroupedAdamW
from ..training.collapse import Diverged
from ..training.observer import Observer
from ..training.resuming import Job
from ..training.snapshots import Learning, Standing
from .imitation import Imitation
from .lessons import Lesson
from .student import encoder_of
from .teacher import Teacher
from .texts import Text, Texts

_MIN_STEPS = 400  # at the default number of epochs
_LEARN_RATE, _ENCODER_RATE = 1e-3, 0.4
_LABELLED_REPEATS = 2  # in an epoch
_SAMPLE = 16  # lessons
_TOKENS_IN_A_CHUNK = 20_000  # sorted by length together, and read again if the run is stopped
_TOKENS_IN_A_STEP = 200  # of progress
_COPIES_ON_DISK = 6  # of the student's weights: they and their two moments, in a snapshot and in its draft
_LABELLED, _UNLABELLED = "labelled", "unlabelled"


@dataclass
class Course:
    student: Language
    teacher: Teacher
    job: Job
    observer: Observer
    _files: dict[str, list[Path]] = field(default_factory=lambda: {_UNLABELLED: [], _LABELLED: []})

    def prepare(self, texts: Texts, gold: Iterable[Record]) -> None:
        """Write the lessons that are not there yet, holding one chunk of text at a time."""
        standing, _ = self.job.next_phase(Standing([]))
        labelled = [Text(record, len(doc_of(self.teacher.nlp, record))) for record in gold]
        n_tokens = sum(text.n_tokens for text in chain(texts.to_learn(), labelled))
        self.observer.started("Teacher", n_tokens // _TOKENS_IN_A_STEP)
        chunks = (
            (kind, chunk)
            for kind, own in ((_UNLABELLED, texts.to_learn()), (_LABELLED, labelled))
            for chunk in minibatch_by_words(own, _TOKENS_IN_A_CHUNK, 0, get_length=lambda one: one.n_tokens)
        )
        n_read = n_bytes = 0
        for number, (kind, chunk) in enumerate(chunks, 1):
            before, n_read = n_read, n_read + sum(text.n_tokens for text in chunk)
            is_new = number > standing.step
            n_files = 0 if is_new else standing.n_files[number - 1]
            files = list(islice(self._places(kind, number), n_files))
            if is_new or not all(map(Path.exists, files)):
                files = self._write(chunk, self._places(kind, number), labelled=kind == _LABELLED)
                for _ in range(before // _TOKENS_IN_A_STEP, n_read // _TOKENS_IN_A_STEP):
                    self.observer.encoded()
            else:
                self.observer.skipped(n_read // _TOKENS_IN_A_STEP)
            self._files[kind] += files
            n_bytes += sum(file.stat().st_size for file in files)
            if is_new:
                standing.step = number
                standing.n_files.append(len(files))
                self.job.save(standing, None, place=f"the teacher's reading of {n_read:,} tokens")
                self._check_room(n_bytes * (n_tokens - n_read) / n_read)

    def _places(self, kind: str, chunk: int) -> Iterator[Path]:
        return (self.job.own_folder / f"{kind}-{chunk}-{index}.safetensors" for index in count())

    def _write(self, chunk: Sequence[Text], places: Iterator[Path], *, labelled: bool) -> list[Path]:
        files = []
        with forgetting_rare_words(self.teacher.nlp):
            docs = [doc_of(self.teacher.nlp, text.record) for text in chunk]
            for lesson in self.teacher.lessons(docs, self.student, labelled=labelled):
                files.append(next(places))
                lesson.write(files[-1])
        return files

    def _check_room(self, for_lessons: float) -> None:
        """Their size depends on the teacher and on how many events the text has, so it is measured."""
        weights = sum(weight.nbytes for weight in encoder_of(self.student).module.parameters())
        needed, free = for_lessons + _COPIES_ON_DISK * weights, shutil.disk_usage(self.job.folder).free
        if needed > free:
            raise RpeeError(
                f"This run needs about {needed / 1e6:,.0f} MB more in {self.job.folder.parent}, where "
                f"{free / 1e6:,.0f} MB are free. Free some space, put the output on another disk, "
                "or give less text."
            )

    def learn(self, *, epochs: float, seed: int) -> None:
        """Train the student's encoder, and give it its heads."""
        files = sorted(self._files[_UNLABELLED]) + _LABELLED_REPEATS * sorted(self._files[_LABELLED])
        steps = math.ceil(epochs * max(len(files), _MIN_STEPS / STUDENT_EPOCHS))
        sample = list(self._read(Random(seed).sample(files, min(_SAMPLE, len(files)))))
        imitation = Imitation(self.student, self.teacher, sample)
        optimizer = GroupedAdamW(_LEARN_RATE, total_steps=steps)
        learning = Learning([imitation.encoder, imitation.rest], optimizer)
        standing, tensors = self.job.next_phase(Standing([imitation.encoder.spec["base"]["fingerprint"]]))
        self.observer.started("Student", steps)
        if tensors:
            learning.restore(standing, tensors)
            self.observer.skipped(standing.step)
        for lesson in self._read(islice(_shuffled_again_and_again(files, seed), standing.step, steps)):
            loss = imitation.loss(lesson)
            if not math.isfinite(loss.item()):
                raise Diverged("The loss is no longer a number. Try another --seed or --encoder.")
            loss.backward()
            optimizer.step_module(imitation.encoder.module, lr_scale=_ENCODER_RATE, is_encoder=True)
            imitation.rest.finish_update(optimizer)
            optimizer.step_schedules()
            standing.step += 1
            self.observer.stepped(loss.item())
            if self.job.is_due or standing.step == steps:
                self.job.save(standing, learning, place=f"the student's step {standing.step:,} of {steps:,}")
        imitation.encoder.weights_changed()
        imitation.hand_over(sample)

    def _read(self, files: Iterable[Path]) -> Iterator[Lesson]:
        return (Lesson.read(file, self.teacher.device) for file in files)


def _shuffled_again_and_again(files: Sequence[Path], seed: int) -> Iterator[Path]:
    for epoch in count():
        yield from Random(f"{seed} {epoch}").sample(files, len(files))
