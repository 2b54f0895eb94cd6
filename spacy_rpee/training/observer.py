"""What a run of training tells whoever follows it."""

from typing import Any
from warnings import warn_explicit

from .checkpoints import Output


class Observer:
    """Is told how training goes. This one keeps it to itself, but for what the caller must know."""

    def noted(self, note: str) -> None:
        warn_explicit(note, UserWarning, "spacy_rpee.train", 0)  # `warn` would be silent in a second run

    def warned(self, warnings: list[str]) -> None:
        for warning in warnings:
            self.noted(warning)

    def left_unread(self, n_documents: int) -> None:
        self.noted(f"Skipped {n_documents:,} that could not be done, named above.")

    def divided(self, n_train: int, n_dev: int, *, held_out: bool) -> None: ...

    def started(self, phase: str, steps: int) -> None:
        """`steps` is 0 if they are not counted."""

    def skipped(self, steps: int) -> None:
        """An earlier run has taken the first steps of the phase."""

    def stepped(self, loss: float) -> None: ...

    def encoded(self) -> None:
        """A step that learns nothing: one text was encoded."""

    def evaluating(self) -> None: ...

    def evaluated(self, step: int, scores: dict[str, Any], is_best: bool) -> None: ...

    def saved(self, output: Output) -> None: ...

    def tuned(self, scores: dict[str, Any]) -> None: ...

    def linked(self, scores: dict[str, Any]) -> None: ...

    def curving(self, share: float, output: Output) -> None:
        """The pipeline is finished, and the curve's point for that share of the data is next."""
