"""A whole run of distilling, from text and a teacher to a small pipeline."""

import math
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile

from spacy.language import Language
from thinc.api import fix_random_seed

from ..constants import DEFAULT_MODEL, MAX_SEED, STUDENT_EPOCHS, STUDENT_LAYERS
from ..errors import RpeeError
from ..extraction import InputDocument, InputOptions, Inputs, Notes
from ..extraction import Observer as InputObserver
from ..files.atomic import check_apart
from ..files.reading import ENCODING, File, as_paths
from ..pipeline.loading import load_pipeline, resolve_device, to_device
from ..training.checkpoints import Output
from ..training.corpus import Corpora
from ..training.identity import Identity, checksum_of
from ..training.observer import Observer
from ..training.privacy import without_seen_words
from ..training.resuming import claim
from .agreement import measure_agreement
from .course import Course
from .labels import note_unknown_attributes, read_for, tune
from .student import student_of
from .teacher import Teacher
from .texts import Texts


class _Relay(InputObserver):
    def __init__(self, observer: Observer) -> None:
        self._observer = observer

    def note(self, message: str) -> None:
        self._observer.noted(message)


def distill(
    inputs: File | Iterable[File],
    output: File,
    *,
    teacher: File | Language = DEFAULT_MODEL,
    labelled: Corpora | None = None,
    dev: Corpora | None = None,
    encoder: File | None = None,
    layers: int | None = None,
    epochs: float = STUDENT_EPOCHS,
    seed: int = 0,
    device: str = "auto",
    precision: str | None = None,
    resume: bool = False,
    from_format: str | None = None,
    text_column: str | None = None,
    encoding: str = ENCODING,
    observer: Observer | None = None,
) -> Language:
    """`rpee distill`. The result has seen no text, and its meta has its "agreement" with the teacher."""
    if not (0 < epochs < math.inf and (layers is None or layers >= 1) and 0 <= seed <= MAX_SEED):
        raise RpeeError(
            f"--epochs must be more than 0, --layers at least 1, and --seed from 0 to {MAX_SEED}."
        )
    if not (paths := as_paths(inputs)):
        raise RpeeError("There are no inputs. Name the files or folders to read.")
    observer = observer or Observer()
    resolve_device(device)
    notes = Notes(_Relay(observer))
    options = InputOptions(from_format, text_column, encoding=encoding, labels=False, dates=False)
    documents = Inputs(paths, options, notes)
    check_apart(Path(output), documents.paths)
    elder = Teacher(teacher, device=device, precision=precision)
    check_apart(Path(output), elder.folders)
    saved = Output(Path(output))
    if elder.left_out:
        observer.noted(f"The student has only the rpee components, and not {', '.join(elder.left_out)}.")
    corpus = read_for(elder.nlp, labelled, "labelled", need_events=False)
    dev_gold = read_for(elder.nlp, dev, "dev", need_events=True)
    gold = [record for record in corpus if "events" in record]
    plain = (InputDocument("--labelled", record) for record in corpus if "events" not in record)
    note_unknown_attributes(elder.nlp, gold, observer.noted)
    fix_random_seed(seed)
    nlp = student_of(elder, encoder=encoder, layers=layers or (None if encoder else STUDENT_LAYERS))

    with TemporaryFile("w+", encoding="ascii") as file, claim(saved, observer, "rpee distill") as job:
        texts = Texts(file, elder.nlp, notes)
        texts.fill(chain(documents, plain), without=[*gold, *dev_gold])
        if notes.n_skipped:
            observer.left_unread(notes.n_skipped)
        settings: dict[str, object] = {
            "the input": texts.checksum,
            "the labelled data": checksum_of(gold),
            "the dev data": checksum_of(dev_gold),
            "the teacher": elder.checksum,
            "--precision": precision,
            "--encoder": encoder and str(encoder),
            "--layers": layers,
            "--epochs": float(epochs),
            "--seed": seed,
        }
        identity = Identity(settings, checksum_of(settings.items()))
        if not job.start(identity, resume=resume):
            return load_pipeline(Path(output), device=device)

        course = Course(nlp, elder, job, observer)
        course.prepare(texts, gold)
        course.learn(epochs=epochs, seed=seed)
        to_device(nlp := without_seen_words(nlp), device)  # from here on its weights are as they are saved
        if dev_gold:
            observer.started("Thresholds", 0)
            tune(nlp, dev_gold)
            observer.tuned(nlp.meta["performance"])
        observer.started("Agreement", 0)
        measure_agreement(nlp, elder.nlp, texts.held_out())
        saved.save_finished(nlp, identity.checksum)
        job.finish()
    to_device(nlp := without_seen_words(nlp), device)
    return nlp
