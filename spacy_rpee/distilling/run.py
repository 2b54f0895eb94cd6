"""A whole run of distilling, from text and a teacher to a small pipeline."""

import math
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryFile

from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import fix_random_seed

from ..constants import DEFAULT_MODEL, STUDENT_EPOCHS, STUDENT_LAYERS
from ..errors import RpeeError, counted
from ..extraction import InputOptions, Inputs, Notes
from ..extraction import Observer as InputObserver
from ..files.atomic import check_apart
from ..files.reading import ENCODING, File, as_paths
from ..pipeline.loading import load_pipeline, resolve_device, schema_of, to_device
from ..training.checkpoints import Output
from ..training.corpus import Corpora, labelled_docs, read_labelled
from ..training.identity import Identity, checksum_of
from ..training.observer import Observer
from ..training.privacy import without_seen_words
from ..training.resuming import claim
from ..training.thresholds import tune_thresholds
from .agreement import measure_agreement
from .course import Course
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
    if not (0 < epochs < math.inf and (layers is None or layers >= 1)):
        raise RpeeError("--epochs must be more than 0, and --layers at least 1.")
    if not (paths := as_paths(inputs)):
        raise RpeeError("There are no inputs. Name the files or folders to read.")
    observer, saved = observer or Observer(), Output(Path(output))
    resolve_device(device)
    notes = Notes(_Relay(observer))
    options = InputOptions(from_format, text_column, encoding=encoding, labels=False, dates=False)
    documents = Inputs(paths, options, notes)
    elder = Teacher(teacher, device=device, precision=precision)
    check_apart(Path(output), [*documents.paths, *filter(None, [elder.folder])])
    if elder.left_out:
        observer.noted(f"The student has only the rpee components, and not {', '.join(elder.left_out)}.")
    schema = schema_of(elder.nlp)
    gold = read_labelled(labelled, schema=schema, mixed=True, name="labelled") if labelled else []
    dev_gold = read_labelled(dev, schema=schema, name="dev") if dev else []
    fix_random_seed(seed)
    nlp = student_of(elder, encoder=encoder, layers=layers or (None if encoder else STUDENT_LAYERS))

    with TemporaryFile("w+", encoding="ascii") as file, claim(saved, observer, "rpee distill") as job:
        texts = Texts((record for _, record in documents), file, without=[*gold, *dev_gold])
        if texts.n_repeats:
            observer.noted(
                f"Leaving out {counted(texts.n_repeats, 'text')} that the inputs or corpora repeat."
            )
        texts.check_enough(elder.nlp)
        settings: dict[str, object] = {
            "the input": texts.checksum,
            "the labelled data": checksum_of(gold),
            "the dev data": checksum_of(dev_gold),
            "the teacher": elder.checksum,
            **{"--encoder": encoder and str(encoder), "--layers": layers, "--epochs": epochs, "--seed": seed},
        }
        identity = Identity(settings, checksum_of(settings.items()))
        if not job.start(identity, resume=resume):
            return load_pipeline(output, device=device)

        held_out: list[Doc] = []
        course = Course(nlp, elder, job, observer)
        course.prepare(
            texts.docs(elder.nlp, held_out),
            (doc for record in gold for doc in labelled_docs(elder.nlp, [record])),
            n_characters=texts.n_characters + sum(len(record["text"]) for record in gold),
        )
        course.learn(epochs=epochs, seed=seed)
        to_device(nlp := without_seen_words(nlp), device)  # from here on its weights are as they are saved
        if dev_gold:
            observer.started("Thresholds", 0)
            nlp.meta["performance"] = tune_thresholds(nlp, labelled_docs(nlp, dev_gold))
            observer.tuned(nlp.meta["performance"])
        observer.started("Agreement", 0)
        measure_agreement(nlp, elder, held_out)
        if notes.n_skipped:
            observer.noted(f"Skipped {notes.n_skipped:,} that could not be read, named above.")
        saved.save_finished(nlp, identity.checksum)
        job.finish()
    to_device(nlp := without_seen_words(nlp), device)
    return nlp
