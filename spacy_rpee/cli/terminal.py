"""How training looks on a terminal, and in a log."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from threading import Event, Lock, Thread
from time import monotonic
from typing import Any, Self

import typer
from rich.progress import Progress, TimeElapsedColumn

from ..training.checkpoints import Output
from ..training.observer import Observer
from .options import messages
from .score_tables import SHORT_NAMES

_SECONDS_BETWEEN_LINES = 60
_SECONDS_BETWEEN_LOOKS = 1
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
    """A progress bar on a terminal, a line a minute in a log, and a line for each evaluation in both."""

    def __init__(self) -> None:
        columns = (*Progress.get_default_columns(), TimeElapsedColumn())
        self.bar = Progress(*columns, console=messages, transient=True, disable=not messages.is_interactive)
        self._task = self.bar.add_task("Loading", total=None)
        self._phase, self._steps, self._start = "Loading", 0, monotonic()
        self._phase_start = self._last_line = self._start
        self._step = self._n_skipped = 0
        self._is_evaluating = False
        self._losses: list[float] = []  # since the last evaluation
        self._n_logged = 0  # of those losses
        self._lock = Lock()
        self._output: Output | None = None
        self.n_unread = 0

    @contextmanager
    def shown(self) -> Iterator[Self]:
        try:
            with self.bar, nullcontext() if messages.is_interactive else self._logging():
                yield self
        except KeyboardInterrupt:
            messages.print("Interrupted." if self._output else "Interrupted. There is no new model.")
            raise typer.Exit(130) from None
        finally:
            if self._output and self._output.checkpoint:
                messages.print(f"The best model so far is in {self._output.checkpoint}.")

    @contextmanager
    def _logging(self) -> Iterator[None]:
        """From a thread, since loading, scoring and tuning are each one long call."""
        stop = Event()

        def watch() -> None:
            while not stop.wait(_SECONDS_BETWEEN_LOOKS):
                self.log_if_due()

        (thread := Thread(target=watch, daemon=True)).start()
        try:
            yield
        finally:
            stop.set()
            thread.join()

    def log_if_due(self) -> None:
        with self._lock:
            if (now := monotonic()) - self._last_line < _SECONDS_BETWEEN_LINES:
                return
            losses = self._losses[self._n_logged :]
            self._n_logged += len(losses)
            outlook = "still working"
            if self._is_evaluating:
                outlook = "scoring dev data"
            elif n_taken := self._step - self._n_skipped:
                left = (now - self._phase_start) / n_taken * (self._steps - self._step)
                outlook = f"about {max(1, round(left / 60)):,} min left in this phase"
            self._line(losses, outlook)

    def _line(self, losses: list[float], rest: str) -> None:
        self._last_line = monotonic()
        place = f"{self._phase} {self._step}/{self._steps}" if self._steps else self._phase
        loss = [f"loss {sum(losses) / len(losses):.3f}"] if losses else []
        messages.print(place, f"{(self._last_line - self._start) / 60:.1f} min", *loss, rest, sep="  ")

    def noted(self, note: str) -> None:
        messages.print(note)

    def warned(self, warnings: list[str]) -> None:
        messages.print(*(f"Warning: {warning}" for warning in warnings), sep="\n")
        messages.print("`rpee inspect TRAIN [DEV]` gives the files and lines.")

    def left_unread(self, n_documents: int) -> None:
        self.n_unread = n_documents  # for the command's last words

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

    def curving(self, share: float, output: Output) -> None:
        if share == 1:
            messages.print(f"{output.folder} is finished. If the curve is stopped, --resume goes on with it.")
            self.started("Curve", 0)
        else:
            messages.print(f"For the curve, {share:.0%} of the documents:")
            self.started("Loading", 0)

    def started(self, phase: str, steps: int) -> None:
        with self._lock:
            self._phase, self._steps, self._phase_start = phase, steps, monotonic()
            self._step = self._n_skipped = 0
        self.bar.remove_task(self._task)
        self._task = self.bar.add_task(phase, total=steps or None)

    def skipped(self, steps: int) -> None:
        with self._lock:
            self._step = self._n_skipped = steps
        self.bar.reset(self._task, completed=steps)  # an update would count them as speed

    def stepped(self, loss: float) -> None:
        self._losses.append(loss)
        self.encoded()

    def encoded(self) -> None:
        self._step += 1
        self.bar.advance(self._task)

    def evaluating(self) -> None:
        self._is_evaluating = True

    def saved(self, output: Output) -> None:
        # Said now, since a run that is killed can say nothing.
        if output.checkpoint != output.folder and not self._output:
            messages.print(
                f"{output.folder} stays as it is until this run is finished. "
                f"Until then the best model so far is in {output.checkpoint}."
            )
        self._output = output

    def evaluated(self, step: int, scores: dict[str, Any], is_best: bool) -> None:
        with self._lock:
            self._line(self._losses, f"dev F1: {summary(scores, self._phase)}{'  (kept)' if is_best else ''}")
            self._losses, self._n_logged, self._is_evaluating = [], 0, False
