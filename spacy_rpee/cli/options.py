"""Options that several commands share."""

from collections.abc import Callable
from inspect import Signature, signature
from pathlib import Path
from typing import Annotated, Any, get_origin

import typer
from rich.console import Console

from ..constants import MAX_SEED, Precision
from ..files.reading import File

# Standard output is for results. Markup is off because messages quote users' text.
messages = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def option(panel: str | None, metavar: str | None, text: str, *names: str, **rules: Any) -> Any:
    """An option with its panel in the help, the word for its value, and its explanation."""
    return typer.Option(*names, metavar=metavar, help=text, rich_help_panel=panel, **rules)


def options_of(work: Callable, **options: Any) -> Callable[[Callable], Callable]:
    """Fill a command's `**options` with parameters of `work`, which alone states their types and defaults.

    Each is given as its `option`, or as `Annotated[type, option]` if the command line needs another type.
    """

    def with_options(command: Any) -> Callable:
        *parameters, _ = signature(command).parameters.values()
        for name, annotation in options.items():
            parameter = signature(work).parameters[name]
            if parameter.annotation is bool:  # a flag, without the --no- form that Typer would add
                annotation.param_decls = (f"--{name.replace('_', '-')}",)
            if get_origin(annotation) is not Annotated:
                kind = Path | None if parameter.annotation == File | None else parameter.annotation
                annotation = Annotated[kind, annotation]
            parameters.append(parameter.replace(kind=parameter.KEYWORD_ONLY, annotation=annotation))
        command.__signature__ = Signature(parameters)
        return command

    return with_options


def split_names(values: list[str] | None) -> list[str]:
    """For an option that is comma-separated or repeated."""
    return [name.strip() for value in values or () for name in value.split(",") if name.strip()]


ModelOption = Annotated[str, typer.Option("--model", "-m", help="An installed pipeline's name, or a folder.")]
SEED = typer.Option("--seed", min=0, max=MAX_SEED, help="The random seed.")
RESUME_HELP = "Go on where the same command was stopped. If it was not, run from the beginning."
ResumeOption = Annotated[bool, typer.Option("--resume", help=RESUME_HELP)]
DeviceOption = Annotated[
    str,
    typer.Option("--device", help="cpu, cuda, cuda:1, mps, or auto: a CUDA GPU if there is one."),
]
PrecisionOption = Annotated[
    Precision | None,
    typer.Option(
        "--precision",
        help="Default: the pipeline's, usually auto. int8 is fastest on a CPU, and least exact.",
    ),
]
