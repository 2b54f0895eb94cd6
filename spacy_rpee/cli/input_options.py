"""Options and progress for the commands that read users' text."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from ..errors import RpeeError
from ..extraction import Observer
from ..extraction.inputs.readers import SUFFIXES
from ..files.reading import STDIO
from .options import DeviceOption, PrecisionOption, messages, option, split_names

SOME_SKIPPED = 3  # the exit status; 1 is an error that left no output, and 2 a wrong option
_INPUT, EVENTS = "Input", "Choosing events"


def _named_or_piped(paths: list[Path] | None) -> list[Path]:
    if not paths and sys.stdin.isatty():
        raise RpeeError("Name the files or folders to read, or pipe text in.")
    return paths or [STDIO]


def _split_types(values: list[str] | None) -> list[str] | None:
    names = split_names(values)
    if values and not names:
        raise RpeeError("--types is empty. Name some event types, as in --types Life:Die,Justice.")
    return names or None


PathsArgument = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="INPUT",
        callback=_named_or_piped,
        help="Text, JSON Lines, CSV, TSV, Parquet or .spacy files, folders of them, or - for standard input.",
        show_default=False,
    ),
]
_FORMATS = f"One of: {', '.join(SUFFIXES)}. 'lines' is a document a line. Usually told by the suffix."
INPUT_OPTIONS = {
    "from_format": option(_INPUT, "FORMAT", _FORMATS, "--from"),
    "text_column": option(
        _INPUT, "NAME", "The column or key with the text, if it has no usual name such as text or body."
    ),
    "id_column": option(_INPUT, "NAME", "The column or key with the id."),
    "encoding": option(
        _INPUT,
        "NAME",
        "The input's encoding if it is not UTF-8, such as cp1252 or utf-16.",
        show_default=False,
    ),
}
_TYPES = "Only these types; comma-separated or repeated. 'Justice' is every 'Justice:...', 'ACE' is ACE's 33."
# For the commands that run a pipeline on the input.
PIPELINE_OPTIONS = {
    "device": DeviceOption,
    "precision": PrecisionOption,
    **INPUT_OPTIONS,
    "date_column": option(
        _INPUT, "NAME", "The column or key with the day of publication, if it has no usual name such as date."
    ),
    "date_order": option(_INPUT, None, "How to read 05/08/2019, if no other date in its column shows it."),
    "limit": option(_INPUT, "N", "Only the first N documents.", min=1),
    "types": Annotated[list[str] | None, option(EVENTS, "TYPE,...", _TYPES, callback=_split_types)],
    "threshold": option(
        EVENTS,
        "SCORE",
        "The least score of a trigger, from 0 to 1, in place of the tuned ones. Higher is stricter.",
    ),
}


class Terminal(Observer):
    """Notes go to standard error. If that is a terminal, so do progress and the time left."""

    def __init__(self, *, quiet: bool = False) -> None:
        self.wants_total = messages.is_terminal and not quiet
        columns = TextColumn("{task.description}"), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
        self.bar = Progress(
            *columns,
            console=messages,
            transient=True,
            disable=not self.wants_total,
            redirect_stdout=False,
            speed_estimate_period=600,  # one step can take longer than the default
        )
        self._task = self.bar.add_task("Reading", total=None)

    def note(self, message: str) -> None:
        messages.print(message)

    def progressed(self, task: str, done: int, total: int | None) -> None:
        if not done:
            self.bar.reset(self._task)
        self.bar.update(self._task, description=task, completed=done, total=total)


def exit_if_skipped(n_skipped: int) -> None:
    if n_skipped:
        messages.print(f"Skipped {n_skipped:,} that could not be done, named above.")
        raise typer.Exit(SOME_SKIPPED)
