"""A file-to-file extraction, from start to end."""

import gc
from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from ..constants import DEFAULT_MODEL
from ..errors import RpeeError
from ..files.atomic import check_apart, is_stream
from ..files.reading import ENCODING, File, as_paths
from .actual import actual_results, check_judged
from .chosen_types import of_types
from .inputs.date_cells import DateOrder
from .inputs.source import InputOptions
from .inputs.stream import Inputs
from .jobs.resuming import claim
from .model_choice import ModelChoice, labels_of
from .notes import Notes, Observer
from .outputs.destination import Destination, Summary
from .outputs.table import Rows
from .own_events import labels_in, own_results
from .running import Runner, results_of, run_here

if TYPE_CHECKING:
    from spacy.language import Language

_NONE_FOUND = (
    "A table of incidents needs a pipeline with an rpee_incidents component, and this one has none. Use the "
    'latest en_rpee, train on events that have a "cluster", or write a table with --rows events.'
)
_NONE_HELD = (
    'The input\'s records have no "incidents". Leave out --keep-events, so that a pipeline finds them.'
)


def extract(
    inputs: File | Iterable[File],
    output: File,
    *,
    model: "File | Language" = DEFAULT_MODEL,
    device: str = "auto",
    precision: str | None = None,
    types: Iterable[str] | None = None,
    threshold: float | None = None,
    actual_only: bool = False,
    keep_events: bool = False,
    from_format: str | None = None,
    to_format: str | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    date_column: str | None = None,
    date_order: DateOrder | None = None,
    encoding: str = ENCODING,
    limit: int | None = None,
    rows: Rows | None = None,
    separator: str | None = None,
    resume: bool = False,
    processes: int = 1,
    observer: Observer | None = None,
) -> Summary:
    """Write the events in some files. It takes the options of `rpee extract`, and prints nothing."""
    paths, output = as_paths(inputs), Path(output)
    if not paths:
        raise RpeeError("There are no inputs. Name the files or folders to read.")
    if processes < 1 or (limit is not None and limit < 1):
        raise RpeeError("--processes and --limit must be at least 1.")
    if resume and is_stream(output):
        raise RpeeError(
            "Standard output, a pipe or a device cannot be resumed, since what went there cannot be taken "
            "back. Give --output a file, or leave out --resume."
        )
    if keep_events and (model != DEFAULT_MODEL or threshold is not None):
        raise RpeeError("--keep-events runs no pipeline, so it takes no --model or --threshold.")
    choice = ModelChoice.of(model, device, types, threshold, precision)
    destination = Destination(output, to_format, rows=rows, separator=separator)
    summary = destination.summary
    options = InputOptions(
        from_format, text_column, id_column, encoding, limit, keep_events, date_column, date_order
    )
    with Notes(observer) as notes, ExitStack() as stack:
        documents = Inputs(paths, options, notes)
        check_apart(output, documents.paths)
        job = None if is_stream(output) or keep_events else stack.enter_context(claim(output, notes))
        nlp = None if keep_events else choice.load()
        labels = labels_of(nlp, choice.types_to_keep(nlp)) if nlp else labels_in(documents, choice.types)
        if destination.rows == "incidents" and not labels.has_incidents:
            raise RpeeError(_NONE_HELD if keep_events else _NONE_FOUND)
        if actual_only:
            check_judged(labels)
        if nlp is None:
            results = own_results(documents)
        else:
            if job:
                own = {"--actual-only": "given" if actual_only else None, "spacy-rpee": version("spacy-rpee")}
                settings = documents.settings() | choice.settings(nlp) | own
                summary.n_resumed = job.start(settings, resume=resume)
            runner: Runner
            if processes == 1:
                runner = partial(run_here, nlp)
            else:
                from .jobs.workers import in_workers

                runner = stack.enter_context(in_workers(choice, choice.checksum(nlp), processes))
                del nlp
                gc.collect()  # only the workers need the model, and a pipeline refers to itself
            if job:
                runner = partial(job.run, runner)
            total = documents.survey.n_characters if notes.wants_total and not documents.has_pipe else None
            done = results_of(runner, documents, notes, total=total, n_resumed=summary.n_resumed)
            results = (result for _, result in done)
        results = (of_types(result, labels.types_to_keep) for result in results)
        destination.write(actual_results(results, summary) if actual_only else results, documents, labels)
    summary.n_skipped, summary.notes = notes.n_skipped, notes.kept
    return summary
