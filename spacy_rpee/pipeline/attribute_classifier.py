"""`rpee_attributes`: gives each event its attributes, such as whether it really happened."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy
from numpy.typing import NDArray
from spacy.scorer import PRFScore
from spacy.tokens import Doc
from spacy.training import Example

from ..attributes import ACTUAL, REALIS, attributes_for_training, value_label
from ..data.records import EventRecord
from ..errors import RpeeError
from ..models.head_models import Query
from ..models.token_rows import TokenRows
from ..scoring.attribute_scores import count_attributes, score_attributes
from .base.head_pipe import HeadPipe, Lesson, docs_of, gold_in, head_factory
from .base.questions import Question, ask, distinct, model_inputs, questions_in, to_answer

MAX_VALUES = 50  # an attribute with more is a note or a number, not a class
_NEAR_ZERO = 1e-7

#: Each attribute's values, the commonest first.
Values = dict[str, list]


def values_in(events: Iterable[EventRecord]) -> Values:
    counts: Counter[str] = Counter()
    seen: dict[str, dict[str, Any]] = defaultdict(dict)
    for event in events:
        for name, value in attributes_for_training(event).items():
            counts[label := value_label(name, value)] += 1
            seen[name].setdefault(label, value)
    return {
        name: [values[label] for label in sorted(values, key=lambda label: (-counts[label], label))]
        for name, values in sorted(seen.items())
    }


def obstacles(attributes: Values) -> dict[str, str]:
    """Why each attribute that cannot be learnt cannot. A model gives only the values that it has seen."""
    unknown = "Where it is missing it is unknown, so give the other events a value too."
    found = {}
    for name, values in attributes.items():
        if name == REALIS and ACTUAL not in values:
            found[name] = f'no event is "{ACTUAL}", so a model would never say that one happened. {unknown}'
        elif len(values) == 1:
            found[name] = f'its only value is "{values[0]!s:.60}". {unknown}'
        elif len(values) > MAX_VALUES:
            found[name] = f"it has over {MAX_VALUES} values."
    return found


def learnable(attributes: Values) -> Values:
    barred = obstacles(attributes)
    return {name: values for name, values in attributes.items() if name not in barred}


class AttributeClassifier(HeadPipe):
    """Its labels are the types that it judges, each with its attributes. Any new type gets `realis`."""

    follows_triggers, sees_types = True, False
    own_phase = "Attributes", "attr_macro_f"

    @property
    def attributes(self) -> Values:
        return dict(sorted({k: v for own in self.cfg["labels"].values() for k, v in own.items()}.items()))

    @property
    def decided_labels(self) -> Sequence[str]:
        """Each attribute's commonest value needs no threshold: it is what the others must beat."""
        return [value_label(name, value) for name, values in self.attributes.items() for value in values[1:]]

    @property
    def columns(self) -> list[str]:
        return [value_label(name, value) for name, values in self.attributes.items() for value in values]

    def _nothing_learnt(self) -> Values:
        return {name: values for name, values in self.attributes.items() if name == REALIS}

    def _take_labels(self, labels: dict[str, Values]) -> None:
        super()._take_labels(labels)
        for own in self.cfg["labels"].values():
            own.update(self._nothing_learnt())

    def _learn_labels(self, events: Iterable[EventRecord]) -> dict[str, Values]:
        events = list(events)
        attributes = learnable(values_in(events))
        labels: dict[str, Values] = {label: {} for label in sorted({event["type"] for event in events})}
        for event in events:
            names = attributes.keys() & attributes_for_training(event)
            labels[event["type"]].update({name: attributes[name] for name in sorted(names)})
        return labels

    def _sizes(self) -> dict[str, Any]:
        if not self.attributes:
            raise RpeeError(
                f"'{self.name}' has nothing to learn. Label events with two values or more of an attribute, "
                'such as "realis" with "actual" and "negated", or take the component out.'
            )
        return {"n_values": len(self.columns)}

    @property
    def judged(self) -> set[tuple[str, str]]:
        """Each pair of a type and an attribute that it sets."""
        return {(label, name) for label in self.reported_labels for name in self.cfg["labels"][label]}

    def leave(self, event_type: str, name: str) -> None:
        """Do not set this attribute on this type."""
        self.cfg["labels"].get(event_type, {}).pop(name, None)

    def predict(self, docs: Iterable[Doc]) -> NDArray:
        """Probabilities (triggers, each attribute's values in turn)."""
        docs = list(docs)
        questions = questions_in(docs, self.types_on(docs))
        return self._probabilities(Query(docs, model_inputs(questions)))

    def set_annotations(self, docs: Iterable[Doc], scores: NDArray) -> None:
        """Replace the attributes that it judges, on the types that it knows, and leave any others."""
        docs = list(docs)
        with to_answer(docs, self.types_on(docs)) as asked:
            answers = self._decode(distinct(asked), scores) if asked else {}
            for event, question in asked:
                if answers[question]:
                    event["attributes"] = {**event.get("attributes", {}), **answers[question]}

    def _decode(self, questions: Sequence[Question], scores: NDArray) -> dict[Question, dict[str, Any]]:
        """The value with the best odds wins, after each one's odds are divided by its threshold's."""
        thresholds = dict(zip(self.decided_labels, self.thresholds, strict=True))
        odds = _odds(scores) / _odds(numpy.array([thresholds.get(label, 0.5) for label in self.columns]))
        answers: dict[Question, dict[str, Any]] = {question: {} for question in questions}
        start = 0
        for name, values in self.attributes.items():
            winners = odds[:, start : start + len(values)].argmax(axis=1)
            start += len(values)
            for question, winner in zip(questions, winners.tolist(), strict=True):
                if name in self.cfg["labels"][question.type]:
                    answers[question][name] = values[winner]
        return answers

    def count(self, examples: Sequence[Example]) -> dict[str, PRFScore]:
        """An attribute's commonest value would drown the rare ones, which are what its thresholds are for."""
        counts = count_attributes(examples).per_value
        return {label: counts[label] for label in self.decided_labels if label in counts}

    def lesson(self, examples: Sequence[Example], rows: TokenRows) -> Lesson:
        given: dict[Question, set[tuple[str, str]]] = defaultdict(set)
        for gold in gold_in(examples):
            for event in gold.events:
                for name, value in attributes_for_training(event).items():
                    given[ask(rows, gold.doc, event)].add((name, value_label(name, value)))
        columns = numpy.array(self.columns)
        names = numpy.array([name for name, values in self.attributes.items() for _ in values])
        targets = numpy.zeros((len(given), len(columns)), bool)
        known = numpy.zeros_like(targets)
        for row, pairs in enumerate(given.values()):
            for name, label in pairs:
                targets[row] |= columns == label
                known[row] |= names == name
        return Lesson(Query(docs_of(examples), model_inputs(list(given))), targets, known)


def _odds(probabilities: NDArray) -> NDArray:
    probabilities = probabilities.astype("float64")
    return probabilities / numpy.maximum(1 - probabilities, _NEAR_ZERO)


make_attributes = head_factory(
    "rpee_attributes",
    AttributeClassifier,
    architecture="spacy_rpee.Attributes.v1",
    scorer=("spacy_rpee.attribute_scorer.v1", score_attributes),
    score_weights={"attr_macro_f": 1.0, "attr_acc": 0.0, "attr_per_value": None},
    settings={"types": None},
)
