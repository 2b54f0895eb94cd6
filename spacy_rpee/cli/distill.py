"""`rpee distill`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..constants import DEFAULT_MODEL, STUDENT_EPOCHS, STUDENT_LAYERS, Precision
from ..errors import counted
from ..files.reading import ENCODING
from .input_options import INPUT_OPTIONS, PathsArgument, exit_if_skipped
from .options import SEED, DeviceOption, ResumeOption, messages


def distill(
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the small pipeline.")],
    inputs: PathsArgument = None,
    teacher: Annotated[
        str, typer.Option(help="The pipeline to learn from: an installed one's name, or a folder.")
    ] = DEFAULT_MODEL,
    labelled: Annotated[
        list[Path] | None, typer.Option(help="A labelled corpus to learn from too. It may be repeated.")
    ] = None,
    dev: Annotated[
        list[Path] | None, typer.Option(help="Labelled data to tune thresholds on. Default: the teacher's.")
    ] = None,
    encoder: Annotated[
        str | None, typer.Option(help="A small BERT-like model's hub name or folder. Default: a MiniLM.")
    ] = None,
    layers: Annotated[
        int | None,
        typer.Option(
            min=1, help=f"Keep so many of its layers. Default: {STUDENT_LAYERS}, or all of --encoder."
        ),
    ] = None,
    epochs: Annotated[float, typer.Option(help="Passes over the text.")] = STUDENT_EPOCHS,
    seed: Annotated[int, SEED] = 0,
    device: DeviceOption = "auto",
    precision: Annotated[
        Precision | None, typer.Option(help="The teacher's. With int8 it reads about twice as fast.")
    ] = None,
    resume: ResumeOption = False,
    from_format: Annotated[str | None, INPUT_OPTIONS["from_format"]] = None,
    text_column: Annotated[str | None, INPUT_OPTIONS["text_column"]] = None,
    encoding: Annotated[str, INPUT_OPTIONS["encoding"]] = ENCODING,
) -> None:
    """Teach a small, quick pipeline what a large one knows, from unlabelled text."""
    options = dict(locals())
    from ..distilling import run
    from ..distilling.agreement import AGREEMENT
    from ..nn.process import keep_freed_memory
    from ..pipeline.loading import precision_of
    from .terminal import TrainingProgress

    keep_freed_memory()
    with TrainingProgress().shown() as progress:
        nlp = run.distill(**options, observer=progress)
    _print_agreement(nlp.meta[AGREEMENT])
    if nlp.path is None:  # and not loaded from a run that had finished already
        messages.print(f"Saved {output}. On this machine it predicts in {precision_of(nlp)}.")
    exit_if_skipped(progress.n_unread)


def _print_agreement(found: dict[str, Any]) -> None:
    from .terminal import summary

    texts, events = counted(found["texts"], "held-out text"), counted(found["events"], "event")
    if not found["events"]:
        messages.print(
            f"The teacher finds no events in {texts}, and the student {found['float32']['events']:,}, so "
            "their agreement is not known. Give text that has events of the teacher's types."
        )
        return
    messages.print(f"Agreement with the teacher, as F1 on its {events} in {texts}:")
    for precision in ("float32", "int8"):
        if scores := found.get(precision):
            merging = f"  MUC {100 * scores['incident_muc_f']:.1f}" if "incident_muc_f" in scores else ""
            messages.print(f"  {precision:7}  {summary(scores)}{merging}")
