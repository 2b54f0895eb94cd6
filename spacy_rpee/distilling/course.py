"""The two long phases, either of which can be resumed: the teacher writes lessons, and the student learns."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from random import Random

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training.batchers import minibatch_by_words

from ..constants import STUDENT_EPOCHS
from ..models.optimizer import GroupedAdamW
from ..training.collapse import Diverged
from ..training.observer import Observer
from ..training.resuming import Job
from ..training.snapshots import Learning, Standing
from .imitation import Imitation
from .lessons import Lesson
from .teacher import Teacher

_TOKENS_IN_A_CHUNK = 20_000  # sorted by length together, and read again if the run is stopped
_CHARACTERS_IN_A_STEP = 1_000  # of progress
_LABELLED, _UNLABELLED = "labelled", "unlabelled"
_LABELLED_REPEATS = 2  # in an epoch
_SAMPLE = 16  # lessons
MIN_STEPS = 400
LEARN_RATE, ENCODER_RATE = 1e-3, 0.5


@dataclass
class Course:
    student: Language
    teacher: Teacher
    job: Job
    observer: Observer

    def prepare(self, unlabelled: Iterable[Doc], labelled: Iterable[Doc], *, n_characters: int) -> None:
        """Write the lessons, holding one chunk of text at a time."""
        standing, _ = self.job.next_phase(Standing([]))
        self.observer.started("Teacher", math.ceil(n_characters / _CHARACTERS_IN_A_STEP))
        chunks = (
            (kind, chunk)
            for kind, docs in ((_UNLABELLED, unlabelled), (_LABELLED, labelled))
            for chunk in minibatch_by_words(docs, _TOKENS_IN_A_CHUNK, tolerance=0)
        )
        n_read = 0
        for number, (kind, chunk) in enumerate(chunks, 1):
            before, n_read = n_read, n_read + sum(len(doc.text) for doc in chunk)
            if number <= standing.step:
                self.observer.skipped(n_read // _CHARACTERS_IN_A_STEP)
                continue
            for index, lesson in enumerate(
                self.teacher.lessons(chunk, self.student, labelled=kind == _LABELLED)
            ):
                lesson.write(self.job.own_folder / f"{kind}-{number}-{index}.safetensors")
            for _ in range(before // _CHARACTERS_IN_A_STEP, n_read // _CHARACTERS_IN_A_STEP):
                self.observer.encoded()
            standing.step = number
            self.job.save(standing, None, place=f"the teacher's reading of {n_read:,} characters")

    def learn(self, *, epochs: float, seed: int) -> None:
        """Train the student's encoder, and give it its heads."""
        unlabelled, labelled = (
            sorted(self.job.own_folder.glob(f"{kind}-*")) for kind in (_UNLABELLED, _LABELLED)
        )
        files = unlabelled + _LABELLED_REPEATS * labelled
        steps = math.ceil(epochs * max(len(files), MIN_STEPS / STUDENT_EPOCHS))
        sample = list(self._read(Random(seed).sample(files, min(_SAMPLE, len(files)))))
        imitation = Imitation(self.student, self.teacher, sample)
        optimizer = GroupedAdamW(LEARN_RATE, total_steps=steps)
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
            optimizer.step_module(imitation.encoder.module, lr_scale=ENCODER_RATE, is_encoder=True)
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
