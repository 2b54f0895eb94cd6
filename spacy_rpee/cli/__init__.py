"""The `rpee` command."""

import sys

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


def main() -> None:
    try:
        app(prog_name="rpee")
    except (RpeeError, OSError) as error:
        sys.exit(f"Error: {error}")
