"""What every component that learns from events shares: its labels, and the frame of a training step."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.errors import Errors
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.training import Example, validate_examples
from thinc.api import Model, Optimizer

from ...errors import RpeeError
from .batched import Batched
from .saving import SavedAsFiles


def check_threshold(threshold: float | None) -> None:
    if threshold is not None and not 0 < threshold <= 1:
        raise RpeeError(f"A threshold must be above 0 and at most 1, not {threshold}.")


class Learner(Batched, SavedAsFiles, TrainablePipe):  # type: ignore[misc]
    """Its labels are event types."""

    def __init__(
        self, nlp: Language, name: str, model: Model, threshold: float | None, scorer: Callable | None
    ) -> None:
        check_threshold(threshold)
        self.vocab, self.model, self.name, self.scorer = nlp.vocab, model, name, scorer
        self.threshold = threshold  # not in cfg, where the saved one would override that of `spacy.load`
        self.cfg = self.fresh_cfg()

    def fresh_cfg(self) -> dict[str, Any]:
        return {**super().fresh_cfg(), "labels": {}, "tuned_thresholds": {}}

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["labels"])

    def add_label(self, label: str) -> int:
        if not isinstance(label, str):
            raise ValueError(Errors.E187)
        if label in self.labels:
            return 0
        self.cfg["labels"][label] = self._nothing_learnt()
        self.vocab.strings.add(label)
        return 1

    def _nothing_learnt(self) -> Any:
        """What is known of a label that was only named."""
        raise NotImplementedError

    def _is_built(self) -> bool:
        raise NotImplementedError

    def _require_initialized(self) -> None:
        if not self._is_built():
            raise ValueError(Errors.E109.format(name=self.name))

    def _backpropagate(self, examples: list[Example]) -> float:
        """Returns the loss."""
        raise NotImplementedError

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """`drop` does not reach torch modules; the model has a `dropout` setting."""
        examples = list(examples)
        validate_examples(examples, f"{self.name}.update")
        self._require_initialized()
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if examples:
            losses[self.name] += self._backpropagate(examples)
            if sgd:
                self.finish_update(sgd)
        return losses
