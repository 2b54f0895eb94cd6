"""Users' files as one HTML page, with a pipeline's events or their own."""

from functools import partial
from pathlib import Path

from ..data.coverage import Coverage
from ..data.records import Record, with_events
from ..errors import RpeeError, counted, located
from ..files.atomic import check_apart, check_writable, whole_output
from ..files.reading import STDIO, name_of
from ..formats import read_corpus
from ..render import render
from ..render.page import Page
from ..scoring.pairing import pair_with_gold
from .chosen_types import of_types
from .inputs.stream import Inputs
from .model_choice import ModelChoice
from .running import results_of, run_here


def draw(
    inputs: Inputs, output: Path, choice: ModelChoice, *, predict_all: bool, gold: Path | None, title: str
) -> Page:
    """With `predict_all`, documents' own events are the gold. Otherwise they are drawn as they are."""
    if output != STDIO and output.suffix.lower() not in (".html", ".htm"):
        raise RpeeError(f"{output}: a browser knows a page by its name. End the name in .html.")
    check_apart(output, inputs.paths)
    check_writable(output)
    documents = list(inputs)
    records = [document.record for document in documents]
    has_labels = any("events" in record for record in records)
    if has_labels and not predict_all and (choice.types or choice.threshold is not None):
        raise RpeeError(
            "--types and --threshold steer a pipeline, but the input has its events already. "
            "Use the page's own filters, or give --model."
        )
    reference = _read_gold(gold, records) if gold else records if predict_all and has_labels else None
    if waiting := [document for document in documents if predict_all or "events" not in document.record]:
        if len(waiting) < len(documents):
            inputs.notes.note(
                f'{choice.model} is needed for {counted(len(waiting), "document")} without "events".'
            )
        total = sum(len(document.record["text"]) for document in waiting)
        nlp = choice.load()
        types = choice.types_to_keep(nlp)
        done = results_of(partial(run_here, nlp), waiting, inputs.notes, total=total)
        predicted: dict[int, Record | None] = dict.fromkeys(map(id, waiting))  # None where it failed
        predicted.update((id(document), of_types(result, types).record) for document, result in done)
        records = [record for one in documents if (record := predicted.get(id(one), one.record))]
    if reference and choice.types and records:
        reference = _of_reported_types(reference, records[0])
    page = render(records, gold=reference, title=title)
    with whole_output(output) as file:
        file.write(page.encode(errors="replace"))
    return page


def _read_gold(path: Path, records: list[Record]) -> list[Record]:
    gold = [record for _, record in read_corpus(path)]
    with located(name_of(path)):
        pair_with_gold(records, gold)  # refuses the wrong file before a model has run
    return gold


def _of_reported_types(gold: list[Record], prediction: Record) -> list[Record]:
    """A type that --types left out was not looked for, and so was not missed."""
    reported = Coverage(prediction.get("annotated", {}), prediction["text"])
    return [
        with_events(record, [event for event in record["events"] if reported.has_type(event["type"])])
        if "events" in record
        else record
        for record in gold
    ]
