"""`rpee extract`"""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer
from spacy.language import Language

from ..defaults import DEFAULT_MODEL
from ..extraction import InputOptions
from ..extraction.outputs import OUTPUT_FORMATS, Output
from ..reading import ENCODING, STDIN
from .inputs import (
    EncodingOption,
    FromOption,
    IdColumnOption,
    LimitOption,
    PathsArgument,
    TextColumnOption,
    ThresholdOption,
    TypesOption,
    exit_if_skipped,
    open_inputs,
    running,
    split_types,
)
from .options import DeviceOption, ModelOption, messages

_OUTPUT = "Output"


def extract(
    paths: PathsArgument = None,
    model: ModelOption = DEFAULT_MODEL,
    device: DeviceOption = "auto",
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            help="A .jsonl, .csv, .tsv, .parquet or .spacy file. Without it, standard output.",
            show_default=False,
            readable=False,
            rich_help_panel=_OUTPUT,
        ),
    ] = STDIN,
    to_format: Annotated[
        str | None,
        typer.Option(
            "--to",
            metavar="FORMAT",
            help=f"One of: {', '.join(OUTPUT_FORMATS)}. Usually told by the suffix.",
            rich_help_panel=_OUTPUT,
        ),
    ] = None,
    rows: Annotated[
        Literal["events", "arguments"] | None,
        typer.Option(help="A table has a row for each event, or for each argument.", rich_help_panel=_OUTPUT),
    ] = None,
    separator: Annotated[
        Literal[",", ";"] | None,
        typer.Option(
            metavar="MARK",
            help='For CSV: "," or, with decimal commas, ";" as Excel expects in much of Europe.',
            rich_help_panel=_OUTPUT,
        ),
    ] = None,
    from_format: FromOption = None,
    text_column: TextColumnOption = None,
    id_column: IdColumnOption = None,
    encoding: EncodingOption = ENCODING,
    limit: LimitOption = None,
    types: TypesOption = None,
    threshold: ThresholdOption = None,
) -> None:
    """Find the events in text, and write them as records or as a table."""
    chosen_types = split_types(types)
    destination = Output(output, to_format, rows=rows, separator=separator)
    options = InputOptions(
        format=from_format,
        text_column=text_column,
        id_column=id_column,
        encoding=encoding,
        limit=limit,
        labels=False,
    )
    inputs = open_inputs(paths, options)
    destination.check_apart_from(inputs.paths)

    from ..loading import load_pipeline  # PyTorch is slow to import

    nlp = load_pipeline(model, device=device, types=chosen_types, threshold=threshold)
    # A bar would be drawn over results that go to the same terminal.
    with running(nlp, inputs, quiet=output == STDIN and sys.stdout.isatty()) as results:
        destination.write((doc for _, doc in results), inputs, roles=_roles_of(nlp), lang=nlp.lang or "xx")
    messages.print(destination.summary())
    exit_if_skipped(inputs.report)


def _roles_of(nlp: Language) -> list[str]:
    """The roles of the types that the pipeline reports."""
    from ..loading import components_of
    from ..pipeline.arguments import ArgumentExtractor
    from ..pipeline.triggers import TriggerDetector

    detectors = list(components_of(nlp, TriggerDetector))
    reported = {label for detector in detectors for label in detector.reported_labels}
    left_out = {label for detector in detectors for label in detector.labels} - reported
    schemas = (extractor.schema for extractor in components_of(nlp, ArgumentExtractor))
    return sorted(
        {role for schema in schemas for label in schema.keys() - left_out for role in schema[label]}
    )
