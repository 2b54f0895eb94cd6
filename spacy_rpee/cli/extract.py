"""`rpee extract`"""

import sys
from pathlib import Path
from typing import Annotated, Any, Literal

from ..errors import counted
from ..extraction import Summary, job
from ..extraction.outputs.destination import OUTPUT_FORMATS
from ..files.reading import STDIO
from .input_options import EVENTS, PIPELINE_OPTIONS, PathsArgument, Terminal, exit_if_skipped
from .options import RESUME_HELP, ModelOption, messages, option, options_of

_OUTPUT, _LONG_JOBS = "Output", "Long jobs"
_FILE = "A .jsonl, .csv, .tsv, .parquet, .geojson or .spacy file. Without it, standard output."


@options_of(
    job.extract,
    model=ModelOption,
    to_format=option(
        _OUTPUT, "FORMAT", f"One of: {', '.join(OUTPUT_FORMATS)}. Usually told by the suffix.", "--to"
    ),
    rows=option(_OUTPUT, None, "A table has a row for each event, for each argument, or for each incident."),
    separator=Annotated[
        Literal[",", ";"] | None,
        option(
            _OUTPUT, "MARK", 'For CSV: "," or, with decimal commas, ";" as Excel expects in much of Europe.'
        ),
    ],
    **PIPELINE_OPTIONS,
    actual_only=option(
        EVENTS, None, "Only events that happened: none that are denied, planned, feared or generic."
    ),
    keep_events=option(
        EVENTS, None, "Run no pipeline: write the events and incidents that the input's records hold."
    ),
    resume=option(_LONG_JOBS, None, RESUME_HELP),
    processes=option(
        _LONG_JOBS,
        "N",
        "Share the work and the cores among N processes. Each holds the model in memory.",
        min=1,
    ),
)
def extract(
    inputs: PathsArgument = None,
    output: Annotated[
        Path, option(_OUTPUT, None, _FILE, "--output", "-o", show_default=False, readable=False)
    ] = STDIO,
    **options: Any,
) -> None:
    """Find the events in text, and write them as records or as a table."""
    # A bar would be drawn over results that go to the same terminal.
    terminal = Terminal(quiet=output == STDIO and sys.stdout.isatty())
    with terminal.bar:
        summary = job.extract(inputs or [], output, **options, observer=terminal)
    messages.print(_described(summary, "" if output == STDIO else f" to {output}"))
    if options["actual_only"]:
        messages.print(f"--actual-only left out {counted(summary.n_not_actual, 'event')}.")
    exit_if_skipped(summary.n_skipped)


def _described(summary: Summary, where: str) -> str:
    found = f"Found {counted(summary.n_events, 'event')} in {counted(summary.n_documents, 'document')}."
    if summary.n_incidents:
        found += f" They make {counted(summary.n_incidents, 'incident')}."
        if n_undated := summary.n_documents - summary.n_dated:
            found += f" The input gave no date for {counted(n_undated, 'document')}."
    if summary.n_rows is None:
        return found + (f" Wrote them{where}." if where else "")
    n_empty = summary.n_without_events
    empty = f" {counted(n_empty, 'document')} had no events, and so no row." if n_empty else ""
    return f"{found} Wrote {counted(summary.n_rows, 'row')}{where}.{empty}"
