"""What the heads share: thresholds, and learning from the logits of a query."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

import numpy
from numpy.typing import NDArray
from spacy.errors import Errors
from spacy.language import Language
from spacy.scorer import PRFScore
from spacy.tokens import Doc
from spacy.training import Example, validate_get_examples
from spacy.util import registry
from thinc.api import Model
from torch import Tensor

from ...data.coverage import Coverage
from ...data.records import EventRecord, Record
from ...data.schema import Schema
from ...data.type_names import select_types
from ...doc import storage
from ...doc.stock_examples import refuse_cut, warn_of_max_length
from ...errors import RpeeError
from ...models.head_models import HeadShim, Query, head_of, initialize_head
from ...models.listener import ASSIGNS_STATES
from ...models.token_rows import TokenRows, rows_for
from ...scoring.calibration import Calibration, Outcome
from .learner import Learner

DEFAULT_THRESHOLD = 0.5
#: In a doc's `user_data`: the types whose events are there only for incidents, until the cleaner takes them.
UNREPORTED_TYPES = "rpee_unreported_types"


class Gold(NamedTuple):
    doc: int
    events: list[EventRecord]
    coverage: Coverage


class Lesson(NamedTuple):
    """A batch's query, and for each of its logits the right answer and whether that is known."""

    query: Query
    targets: NDArray
    known: NDArray


def index_of(event: EventRecord, labels: Sequence[str]) -> int:
    if event["type"] not in labels:
        raise RpeeError(
            f"The component has no label {event['type']!r}. Initialize it with examples of every type."
        )
    return labels.index(event["type"])


def model_config(architecture: str) -> dict[str, Any]:
    return {
        "@architectures": architecture,
        "tok2vec": {"@architectures": "spacy_rpee.Listener.v1"},
        "reward_penalty": {"@misc": "spacy_rpee.SingleFactor.v1"},
    }


def gold_in(examples: Iterable[Example]) -> Iterator[Gold]:
    for index, eg in enumerate(examples):
        refuse_cut([eg])
        if storage.has_events(eg.reference):
            text = eg.reference.text
            if eg.predicted.text != text:
                raise RpeeError(
                    f"An example's two docs differ in text ({text!r:.60}), so its offsets do not hold. "
                    "Make examples with spacy_rpee.to_example."
                )
            coverage = Coverage(storage.stored_annotated(eg.reference), text)
            yield Gold(index, storage.stored_events(eg.reference), coverage)


class HeadPipe(Learner):
    """Subclasses say what to ask the model, and what the gold answers."""

    #: Whether it reads the events that are on the doc, so that it can be given gold triggers.
    follows_triggers = False
    #: Whether a label's further spans may need better odds than its best one.
    ranks_spans = False
    #: Whether its model has weights for each type. If not, a type can be added at any time.
    sees_types = True
    #: If it trains an encoder of its own: that phase's name, and the score that chooses its best step.
    own_phase: tuple[str, str] | None = None

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: Model,
        threshold: float | None,
        types: list[str] | None,
        scorer: Callable | None,
    ) -> None:
        """`types` are those to report; None for all."""
        super().__init__(nlp, name, model, threshold, scorer)
        self.types = types

    def fresh_cfg(self) -> dict[str, Any]:
        odds = {"further_odds": 1} if self.ranks_spans else {}
        return {**super().fresh_cfg(), **odds}

    @property
    def further_odds(self) -> float:
        """As a multiple of the threshold's. It is tuned, and a given threshold replaces it too."""
        return 1 if self.threshold else self.cfg["further_odds"]

    @property
    def calibration(self) -> Calibration:
        return Calibration(*self.cfg.get("calibration", ()))

    @property
    def head(self) -> HeadShim:
        return head_of(self.model)

    @property
    def reported_labels(self) -> Sequence[str]:
        return self.labels if self.types is None else select_types(self.types, self.labels)

    def types_on(self, docs: Iterable[Doc]) -> list[set[str]]:
        """For each doc, the types whose events it works on."""
        reported, known = set(self.reported_labels), self.cfg["labels"].keys()
        return [reported | (known & doc.user_data.get(UNREPORTED_TYPES, ())) for doc in docs]

    @property
    def label_data(self) -> dict[str, Any]:
        """Each type, with what is known of it: by default, how often the training data has it."""
        return deepcopy(self.cfg["labels"])

    @property
    def decided_labels(self) -> Sequence[str]:
        """The labels that have a threshold each."""
        return self.labels

    @property
    def thresholds(self) -> NDArray:
        """As raw scores, whereas a given `threshold` is one of the scores that are reported."""
        tuned, given = (
            self.cfg["tuned_thresholds"],
            self.threshold and self.calibration.raw_for(self.threshold),
        )
        return numpy.array(
            [given or tuned.get(label, DEFAULT_THRESHOLD) for label in self.decided_labels],
            "float32",
        )

    def add_label(self, label: str) -> int:
        if self.head.is_built and self.sees_types and isinstance(label, str) and label not in self.labels:
            raise RpeeError(
                f"'{self.name}' is initialized and cannot take {label!r}. Add labels before that."
            )
        return super().add_label(label)

    def take_schema(self, schema: Schema) -> None:
        for event_type in schema:
            self.add_label(event_type)

    def _nothing_learnt(self) -> Any:
        return 0

    def _learn_labels(self, events: Iterable[EventRecord]) -> dict[str, Any]:
        return dict(sorted(Counter(event["type"] for event in events).items()))

    def _take_labels(self, labels: dict[str, Any]) -> None:
        self.cfg["labels"].update(labels)

    def _sizes(self) -> dict[str, Any]:
        return {"counts": list(self.cfg["labels"].values())}

    def _shape_for(self, get_examples: Callable[[], Iterable[Example]]) -> dict[str, Any]:
        """The head's settings that were left for the corpus to decide."""
        return {}

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: dict[str, Any] | list[str] | None = None,
    ) -> None:
        if nlp is not None:
            warn_of_max_length(nlp)
        validate_get_examples(get_examples, f"{self.name}.initialize")
        if labels is None:
            labels = self._learn_labels(event for gold in gold_in(get_examples()) for event in gold.events)
        elif not isinstance(labels, dict):
            labels = {label: self._nothing_learnt() for label in labels}
        self._take_labels(labels)
        if not self.labels:
            raise ValueError(Errors.E143.format(name=self.name))
        self.cfg = self.fresh_cfg() | {"labels": self.cfg["labels"]}
        initialize_head(self.model, **self._sizes(), **self._shape_for(get_examples))

    def _is_built(self) -> bool:
        return self.head.is_built

    def _probabilities(self, query: Query) -> NDArray:
        self._require_initialized()
        return self.head.probabilities(self.model.predict(query))

    def lesson(self, examples: Sequence[Example], rows: TokenRows) -> Lesson:
        raise NotImplementedError

    def count(self, examples: Sequence[Example]) -> Mapping[str, PRFScore]:
        """The matches by which each of its thresholds is tuned."""
        raise NotImplementedError

    def outcomes(self, pairs: Sequence[tuple[Sequence[EventRecord], Record]]) -> list[Outcome]:
        """Its own scores among the predicted events, and whether each is right, to calibrate by."""
        return []

    def _backpropagate(self, examples: list[Example]) -> float:
        rows = rows_for(docs_of(examples))
        query, targets, known = self.lesson(examples, rows)
        logits, backprop = self.model.begin_update(query)
        loss, d_logits = self.head.loss(logits, targets=targets, known=known, per=rows.n_sentences)
        backprop(d_logits)
        return loss

    def get_loss(self, examples: Iterable[Example], scores: Tensor) -> tuple[float, Tensor]:  # type: ignore[override]
        """The model's loss for these logits, and its gradient."""
        examples = list(examples)
        rows = rows_for(docs_of(examples))
        _, targets, known = self.lesson(examples, rows)
        return self.head.loss(scores, targets=targets, known=known, per=rows.n_sentences)


def head_factory(
    name: str,
    pipe: type[HeadPipe],
    *,
    architecture: str,
    scorer: tuple[str, Callable],
    score_weights: dict[str, float | None],
    settings: dict[str, Any],
    assigns: str = "doc._.events",
) -> Callable:
    """Register a head, and its scorer by name. `settings` are the defaults of its own parameters."""
    scorer_name, score = scorer
    registry.scorers.register(scorer_name, func=lambda: score)
    defaults = {"model": model_config(architecture), "threshold": None, **settings}
    return Language.factory(
        name,
        assigns=["doc.spans", assigns],
        requires=[ASSIGNS_STATES, "doc._.events"] if pipe.follows_triggers else [ASSIGNS_STATES],
        default_config={**defaults, "scorer": {"@scorers": scorer_name}},
        default_score_weights=score_weights,
        func=pipe,
    )


def rounded(score: float) -> float:
    return round(float(score), 4)


def docs_of(examples: Iterable[Example]) -> list[Doc]:
    return [eg.predicted for eg in examples]
