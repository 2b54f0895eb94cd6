"""How training looks in a terminal."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any, Self

import typer
from rich.progress import Progress, TimeElapsedColumn

from ..training.checkpoints import Output
from ..training.trainer import Observer
from .options import messages
from .score_tables import SHORT_NAMES

_SHOWN_IN = {
    "SESA": ["sesa"],
    "Triggers": ["trig_c"],
    "Arguments": ["arg_c", "arg_c_plus"],
    "Attributes": ["attr_macro"],
}
_SHOWN_OTHERWISE = ["sesa", "trig_c", "arg_c", "arg_c_plus", "attr_macro"]


def summary(scores: dict[str, Any], phase: str = "") -> str:
    names = _SHOWN_IN.get(phase, _SHOWN_OTHERWISE)
    shown = {SHORT_NAMES.get(name, "Attributes"): scores.get(f"{name}_f") for name in names}
    return "  ".join(f"{name} {100 * score:.1f}" for name, score in shown.items() if score is not None)


class TrainingProgress(Observer):
    """A progress bar on a terminal, and a line for each evaluation anywhere."""

    def __init__(self) -> None:
        columns = (*Progress.get_default_columns(), TimeElapsedColumn())
        self.bar = Progress(*columns, console=messages, transient=True, disable=not messages.is_terminal)
        self._task = self.bar.add_task("Loading", total=None)
        self._phase, self._steps, self._start = "", 0, monotonic()
        self._losses: list[float] = []
        self._output: Output | None = None

    @contextmanager
    def shown(self) -> Iterator[Self]:
        try:
            with self.bar:
                yield self
        except KeyboardInterrupt:
            messages.print("Interrupted." if self._output else "Interrupted. There is no new model.")
            raise typer.Exit(130) from None
        finally:
            if self._output and self._output.checkpoint:
                messages.print(f"The best model so far is in {self._output.checkpoint}.")

    def noted(self, note: str) -> None:
        messages.print(note)

    def warned(self, warnings: list[str]) -> None:
        messages.print(*(f"Warning: {warning}" for warning in warnings), sep="\n")
        messages.print("`rpee inspect TRAIN [DEV]` gives the files and lines.")

    def divided(self, n_train: int, n_dev: int, *, held_out: bool) -> None:
        messages.print(f"{n_train:,} texts to train on, {n_dev:,} {'held out ' if held_out else ''}for dev.")

    def tuned(self, scores: dict[str, Any]) -> None:
        messages.print(f"Final dev F1: {summary(scores)}")

    def linked(self, scores: dict[str, Any]) -> None:
        shown = {"MUC": scores.get("incident_muc_f"), "B³": scores.get("incident_b3_f")}
        parts = [f"{name} {100 * score:.1f}" for name, score in shown.items() if score is not None]
        messages.print(
            f"Incidents, dev F1: {'  '.join(parts) or 'none, as no mentions with clusters were found'}"
        )

    def started(self, phase: str, steps: int) -> None:
        self._phase, self._steps = phase, steps
        self.bar.remove_task(self._task)
        self._task = self.bar.add_task(phase, total=steps or None)

    def stepped(self, loss: float) -> None:
        self._losses.append(loss)
        self.bar.advance(self._task)

    def saved(self, output: Output) -> None:
        # Said now, since a run that is killed can say nothing.
        if output.checkpoint != output.folder and not self._output:
            messages.print(
                f"{output.folder} stays as it is until this run is finished. "
                f"Until then the best model so far is in {output.checkpoint}."
            )
        self._output = output

    def evaluated(self, step: int, scores: dict[str, Any], is_best: bool) -> None:
        loss = sum(self._losses) / len(self._losses)
        self._losses = []
        minutes = (monotonic() - self._start) / 60
        messages.print(
            f"{self._phase} {step}/{self._steps}  {minutes:.1f} min  loss {loss:.3f}  "
            f"dev F1: {summary(scores, self._phase)}{'  (best)' if is_best else ''}"
        )
