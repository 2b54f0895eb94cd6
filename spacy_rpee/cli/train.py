"""`rpee train`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from .options import SEED, DeviceOption, ResumeOption, messages


def train(
    corpus: Annotated[
        list[Path], typer.Argument(metavar="TRAIN...", help="Labelled .jsonl or .spacy corpora.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the trained pipeline.")],
    dev: Annotated[
        list[Path] | None, typer.Option(help="Dev data. Without it, a tenth of the documents is held out.")
    ] = None,
    preset: Annotated[str | None, typer.Option(help="fast, accurate or paper. Default: accurate.")] = None,
    encoder: Annotated[str | None, typer.Option(help="A BERT-like model's hub name or folder.")] = None,
    lang: Annotated[
        str | None, typer.Option(help="The text's language code, such as zh. Default: en.")
    ] = None,
    adapters: Annotated[
        bool, typer.Option("--adapters", help="Save only low-rank adapters and heads, without the encoder.")
    ] = False,
    base: Annotated[
        str | None,
        typer.Option(help="A trained pipeline to add types or roles to. Its own stay as they are."),
    ] = None,
    init: Annotated[
        str | None,
        typer.Option(
            help="A trained pipeline to start from. All of it learns, and gets the corpus's labels."
        ),
    ] = None,
    schema: Annotated[
        Path | None, typer.Option(help="Types and roles, in JSON or YAML. Default: learnt from the data.")
    ] = None,
    seed: Annotated[int | None, SEED] = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change any setting of the config.")
    ] = None,
    device: DeviceOption = "auto",
    resume: ResumeOption = False,
    curve: Annotated[
        bool,
        typer.Option("--curve", help="Also train on a half and a quarter of the data, and print the scores."),
    ] = False,
    step: Annotated[
        Literal["pretrain", "events", "thresholds", "incidents"] | None,
        typer.Option(help="Run one step alone.", rich_help_panel="Step by step"),
    ] = None,
    start: Annotated[
        Path | None,
        typer.Option("--from", help="The folder that the step before wrote.", rich_help_panel="Step by step"),
    ] = None,
) -> None:
    """Train a pipeline on labelled events."""
    options = dict(locals())
    from ..nn.process import keep_freed_memory
    from ..training import run
    from ..training.config import parse_settings
    from ..training.curve import CURVE
    from .score_tables import print_curve
    from .terminal import TrainingProgress

    keep_freed_memory()
    with TrainingProgress().shown() as progress:
        options |= {"dev": dev or None, "settings": parse_settings(settings or [])}
        nlp = run.train(**options, observer=progress)
    if nlp.path is None:  # and not loaded from a run that had finished already
        messages.print(f"Saved {output}")
    if curve:
        print_curve(nlp.meta[CURVE])
