"""`rpee evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from ..files.reading import STDIO
from .options import DeviceOption, PrecisionOption, messages


def evaluate(
    gold: Annotated[Path, typer.Argument(help="A labelled .jsonl or .spacy corpus.")],
    model: Annotated[str | None, typer.Option("--model", "-m", help="The pipeline to score.")] = None,
    predictions: Annotated[
        Path | None, typer.Option(help="Records to score, in place of a pipeline.")
    ] = None,
    gold_triggers: Annotated[
        bool,
        typer.Option("--gold-triggers", help="Give the pipeline the triggers, to score arguments alone."),
    ] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the scores as JSON too.")
    ] = None,
    train: Annotated[
        list[Path] | None,
        typer.Option(help="The training data, to tell polysemous triggers by. A model knows its own."),
    ] = None,
    device: DeviceOption = "auto",
    precision: PrecisionOption = None,
) -> None:
    """Score a pipeline, or its predictions, against labelled events."""
    options = dict(locals())
    from ..training import file_evaluation
    from .score_tables import print_scores

    scores = file_evaluation.evaluate(**options)
    if n_unlabelled := scores["texts_without_labels"]:
        messages.print(f'Leaving out {n_unlabelled:,} records with no "events" key.')
    if n_missing := scores.get("texts_without_prediction"):
        messages.print(f"{n_missing:,} gold texts have no prediction. Their events count as missed.")
    if output != STDIO:
        print_scores(scores)
