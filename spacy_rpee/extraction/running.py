"""Streaming documents through a pipeline."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from ..data.records import IncidentRecord, Record, without_labels
from ..errors import RpeeError, counted
from .chunks import batched, forgetting_rare_words
from .inputs.source import InputDocument
from .notes import Notes

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

# Enough sentences for the encoder to sort by length, and few enough that workers share a small job evenly.
BATCH_DOCUMENTS = 128
BATCH_CHARACTERS = 50_000


class Result(NamedTuple):
    """All that any output needs of a doc, as plain data."""

    record: Record
    sentences: list[int]  # where each starts, if there are events
    all_incidents: list[IncidentRecord] | None = None  # if the record has lost some

    def narrowed_to(self, record: Record) -> Result:
        return Result(record, self.sentences, self.all_incidents or self.record.get("incidents"))


Batch = list[InputDocument]
Outcome = Result | str  # or why the pipeline failed on the document
Done = tuple[Batch, list[Outcome]]
Runner = Callable[[Iterable[Batch]], Iterator[Done]]


def results_of(
    runner: Runner,
    documents: Iterable[InputDocument],
    notes: Notes,
    *,
    total: int | None = None,
    n_resumed: int = 0,
) -> Iterator[tuple[InputDocument, Result]]:
    """Each document with its predictions, in order, less those that fail. `total` counts characters."""
    n_done = n_failed = n_characters = 0
    for batch, outcomes in runner(_batches_of(documents)):
        for document, outcome in zip(batch, outcomes, strict=True):
            n_characters += len(document.record["text"])
            if isinstance(outcome, str):
                n_failed += 1
                notes.skip(f"{document.place}: the pipeline failed on it ({outcome}).")
            else:
                n_done += 1
                yield document, outcome
        if n_done >= n_resumed:  # the time left must not go by how fast a journal is read
            notes.progressed(counted(n_done, "document"), n_characters, total)
    if n_failed and not n_done:
        raise RpeeError("The pipeline failed on every document.")


def _batches_of(documents: Iterable[InputDocument]) -> Iterator[Batch]:
    """The same input gives the same batches, and so the same scores, however the work is divided."""
    return batched(
        documents, lambda document: len(document.record["text"]), BATCH_DOCUMENTS, BATCH_CHARACTERS
    )


def run_here(nlp: Language, batches: Iterable[Batch]) -> Iterator[Done]:
    return ((batch, outcomes_of(nlp, batch)) for batch in batches)


def outcomes_of(nlp: Language, batch: Batch) -> list[Outcome]:
    with forgetting_rare_words(nlp):
        return [doc if isinstance(doc, str) else _result_of(doc) for doc in _run(nlp, batch)]


def _result_of(doc: Doc) -> Result:
    from ..doc.conversion import to_record
    from ..doc.text.sentences import sentence_offsets

    record = to_record(doc)
    return Result(record, sentence_offsets(doc) if record["events"] else [])


def _run(nlp: Language, batch: Batch) -> list[Doc | str]:
    from ..doc import storage
    from ..doc.conversion import doc_of

    try:
        docs = [doc_of(nlp, without_labels(document.record)) for document in batch]
        done = list(zip(batch, nlp.pipe(docs, batch_size=len(docs)), strict=True))
    except Exception as error:  # any component may be in the pipeline
        if len(batch) == 1:
            return [f"{type(error).__name__}: {error}"]
    else:
        for _, doc in done:
            if not storage.has_events(doc):
                storage.store_events(doc, [])
        return [doc for _, doc in done]
    # Outside the `except`, so that the failed batch's memory is free again.
    return [outcome for document in batch for outcome in _run(nlp, [document])]
