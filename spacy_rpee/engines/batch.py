"""The batch function that both engines wrap: Arrow texts in, Arrow events out."""

import math
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import torch
from spacy.language import Language

from ..data.records import parse_record
from ..errors import RpeeError
from ..extraction.chosen_types import of_types
from ..extraction.chunks import batched
from ..extraction.inputs.source import InputDocument
from ..extraction.model_choice import ModelChoice
from ..extraction.running import BATCH_CHARACTERS, BATCH_DOCUMENTS, outcomes_of
from ..pipeline.loading import to_device
from .arrow_schema import result_of, result_type
from .dates import RowDate
from .devices import device_for_task

_HARMLESS = InputDocument("", {"text": "They met on Monday."})


class _Row(NamedTuple):
    document: InputDocument | str | None  # a text that can be run, what is wrong with it, or null
    date_error: str | None


def extract_batch(
    choice: ModelChoice,
    texts: pa.Array | pa.ChunkedArray,
    cores: float = 1,
    gpus: Sequence[int | str] = (),
    dates: Iterable[RowDate] | None = None,
) -> pa.StructArray:
    """The events and the error of each text. `cores` and `gpus` are what the engine gave this task."""
    _use_threads(max(1, int(cores)))
    # Spark reuses a process for tasks with different GPUs, so the one pipeline moves.
    nlp = _load(replace(choice, device="cpu"), _time_saved(choice.model))
    to_device(nlp, device_for_task(choice.device, gpus))
    # Only one part at a time is held as Python objects, however many texts the engine hands over.
    rows = map(_read, texts, repeat(RowDate()) if dates is None else dates)
    parts = batched(rows, _length, BATCH_DOCUMENTS, BATCH_CHARACTERS)
    kind, types = result_type(has_dates=dates is not None), choice.types_to_keep(nlp)
    return pa.concat_arrays(
        [pa.array([], kind), *(pa.array(_extract(nlp, part, types), kind) for part in parts)]
    )


def _use_threads(count: int) -> None:
    torch.set_num_threads(count)
    os.environ.setdefault("RAYON_NUM_THREADS", str(count))  # the word piece tokenizer's own pool


@lru_cache(maxsize=2)  # a job may run two pipelines; a notebook must not pile up all that it tried
def _load(choice: ModelChoice, time_saved: int | None) -> Language:
    """The pipeline belongs to the process, so it outlives each task's copy of the choice."""
    return choice.load()


def _time_saved(model: str) -> int | None:
    """Workers outlive jobs, and a folder may be trained again in between."""
    config = Path(model, "config.cfg")
    return config.stat().st_mtime_ns if config.is_file() else None


def _read(cell: pa.Scalar, date: RowDate) -> _Row:
    return _Row(_document(cell, date.published), date.error)


def _document(cell: pa.Scalar, published: str | None) -> InputDocument | str | None:
    try:
        text = cell.as_py()
        if text is None or (isinstance(text, float) and math.isnan(text)):  # NaN is pandas' null
            return None
        if not isinstance(text, str):
            return f"the value is {type(text).__name__}, not text."
        return InputDocument("", parse_record({"text": text, "published": published}))
    except UnicodeDecodeError:
        return "the text is not UTF-8. Name its encoding where it is read."
    except RpeeError as error:
        return str(error)


def _length(row: _Row) -> int:
    return len(row.document.record["text"]) if isinstance(row.document, InputDocument) else 0


def _extract(nlp: Language, rows: list[_Row], types: list[str] | None) -> list[dict[str, Any]]:
    documents = [document for document, _ in rows if isinstance(document, InputDocument)]
    outcomes = outcomes_of(nlp, documents) if documents else []
    if any(isinstance(outcome, str) for outcome in outcomes):
        _check_working(nlp)
    found = (
        f"the pipeline failed on it ({outcome})."
        if isinstance(outcome, str)
        else of_types(outcome, types).record
        for outcome in outcomes
    )
    return [
        result_of(next(found) if isinstance(document, InputDocument) else document) | {"date_error": error}
        for document, error in rows
    ]


def _check_working(nlp: Language) -> None:
    """A broken pipeline or device must fail the task, and not be blamed on each document in turn."""
    [outcome] = outcomes_of(nlp, [_HARMLESS])
    if isinstance(outcome, str):
        raise RpeeError(
            f"The pipeline fails on any text on this worker ({outcome}). Check the device and precision."
        )
