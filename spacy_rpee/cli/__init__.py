"""The `rpee` command."""

import sys
from collections.abc import Callable

import typer

from ..errors import RpeeError
from .bundle import bundle
from .convert import convert
from .evaluate import evaluate
from .extract import extract
from .inspect import inspect
from .show import show
from .train import train

app = typer.Typer(
    help="Extract events from text, and train extractors of your own.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.callback()
def _group() -> None:
    """Extract events from text, and train extractors of your own."""


app.command()(extract)
app.command()(train)
app.command()(evaluate)
app.command()(convert)
app.command()(inspect)
app.command()(show)
app.command()(bundle)


def _run(command: Callable[[], object]) -> None:
    try:
        command()
    except (RpeeError, OSError) as error:
        sys.exit(f"Error: {error}")


def main() -> None:
    _run(lambda: app(prog_name="rpee"))


def run_script(function: Callable[..., None]) -> None:
    """Make a function a command that reports errors as `rpee` does."""
    _run(lambda: typer.run(function))
