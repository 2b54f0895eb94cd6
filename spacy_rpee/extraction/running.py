"""Streaming documents through a pipeline."""

from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc

from .. import storage
from ..docs import from_record
from ..errors import RpeeError
from ..records import without_labels
from .report import Report
from .sources import Document

# Enough sentences for the encoder to sort by length, and few enough that their states fit in memory.
BATCH_DOCUMENTS = 128
BATCH_CHARACTERS = 100_000


def run_pipeline(
    nlp: Language, documents: Iterable[Document], report: Report
) -> Iterator[tuple[Document, Doc]]:
    """Each document as it was read, with a doc that holds only predictions, in order.

    A document that the pipeline fails on goes to the report, and the rest are done.
    """
    n_given = n_done = 0
    for batch in _batches(documents):
        done = _run(nlp, batch, report)
        n_given, n_done = n_given + len(batch), n_done + len(done)
        yield from done
    if n_given and not n_done:
        raise RpeeError("The pipeline failed on every document.")


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    for document in documents:
        length = len(document.record["text"])
        if batch and size + length > BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
        batch.append(document)
        size += length
        if len(batch) == BATCH_DOCUMENTS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _run(nlp: Language, batch: list[Document], report: Report) -> list[tuple[Document, Doc]]:
    try:
        docs = [from_record(nlp, without_labels(document.record)) for document in batch]
        done = list(zip(batch, nlp.pipe(docs, batch_size=len(docs)), strict=True))
    except Exception as error:  # any component may be in the pipeline
        if len(batch) == 1:
            report.fail(f"{batch[0].place}: the pipeline failed on it ({type(error).__name__}: {error}).")
            return []
    else:
        for _, doc in done:
            if not storage.has_events(doc):
                storage.store_events(doc, [])
        return done
    # Outside the `except`, so that the failed batch's memory is free again.
    return [pair for document in batch for pair in _run(nlp, [document], report)]
