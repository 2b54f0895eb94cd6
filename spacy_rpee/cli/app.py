"""The `rpee` command."""

import atexit
import gc
import io
import sys
from collections.abc import Callable
from contextlib import suppress

import typer

from ..errors import RpeeError
from ..files.atomic import naming_full_disk
from .bundle import bundle
from .convert import convert
from .distill import distill
from .evaluate import evaluate
from .extract import extract
from .inspect import inspect
from .interrupts import interruptible
from .label import label
from .show import show
from .train import train

_HELP = "Extract events from text, and train extractors of your own."

app = typer.Typer(help=_HELP, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (extract, label, train, distill, evaluate, convert, inspect, show, bundle):
    app.command()(command)


def _run(command: Callable[[], object]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # its encoding may lack a label's script
    try:
        with interruptible():
            command()
    except (RpeeError, OSError) as error:
        try:
            sys.stdout.flush()
        except OSError:
            with suppress(OSError):
                sys.stdout.close()  # or Python would try again as it ends, and print that failure too
        sys.exit(f"Error: {error}")


def main() -> None:
    atexit.register(gc.freeze)  # or Python would search all of PyTorch for garbage as it ends
    # Every other place that is written to names itself.
    _run(naming_full_disk("standard output", is_guess=True)(lambda: app(prog_name="rpee")))


def run_script(function: Callable[..., None]) -> None:
    """Make a function a command that reports errors as `rpee` does."""
    _run(lambda: typer.run(function))
