"""Scoring a pipeline, or a file of predictions, against gold."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from .. import storage
from ..docs import example_of
from ..errors import RpeeError
from ..loading import components_of
from ..pipeline.sesa import SesaClassifier
from ..pipeline.triggers import TriggerDetector
from ..records import Record
from ..scoring import EventScorer, count_examples, score_event_types


def predict(nlp: Language, references: Iterable[Doc], *, gold_triggers: bool = False) -> list[Example]:
    """Run the pipeline on each gold doc's tokens and sentences, and on its triggers if asked."""
    examples = list(map(example_of, references))
    if gold_triggers:
        for eg in examples:
            triggers = storage.stored_events(eg.reference)
            storage.store_events(eg.predicted, [{**event, "arguments": []} for event in triggers])
    with _triggers_given(nlp if gold_triggers else None):
        for eg, doc in zip(examples, nlp.pipe(eg.predicted for eg in examples), strict=True):
            eg.predicted = doc
    return examples


@contextmanager
def _triggers_given(nlp: Language | None) -> Iterator[None]:
    detectors = [(pipe, pipe.types) for pipe in components_of(nlp, TriggerDetector)] if nlp else []
    for pipe, _ in detectors:
        pipe.types = []
    try:
        yield
    finally:
        for pipe, types in detectors:
            pipe.types = types


def evaluate(nlp: Language, references: Iterable[Doc], *, gold_triggers: bool = False) -> dict[str, Any]:
    return score_examples(nlp, predict(nlp, references, gold_triggers=gold_triggers))


def score_examples(nlp: Language, examples: Sequence[Example]) -> dict[str, Any]:
    scorer = count_examples(examples)
    sesa = score_event_types(examples) if any(True for _ in components_of(nlp, SesaClassifier)) else {}
    return {**scorer.trigger_scores(), **scorer.argument_scores(), **sesa}


def score_predictions(gold: Sequence[Record], predicted: Iterable[tuple[str, Record]]) -> dict[str, Any]:
    """Pair the records by their text, in any order. Gold that has no prediction counts as missed."""
    waiting: dict[str, deque[Record]] = defaultdict(deque)
    for record in gold:
        waiting[record["text"]].append(record)
    scorer = EventScorer()

    def add(reference: Record, prediction: Record | None) -> None:
        if "events" in reference:
            events = prediction.get("events", []) if prediction else []
            scorer.add(events, reference["events"], annotated=reference.get("annotated", {}), text=reference["text"])

    for place, record in predicted:
        if not (same_text := waiting[record["text"]]):
            raise RpeeError(
                f"{place}: no gold record is left with this text ({record['text']!r:.60}). "
                "Predict once for each gold record, with `rpee extract GOLD`."
            )
        reference = next((one for one in same_text if one.get("id") == record.get("id")), same_text[0])
        same_text.remove(reference)
        add(reference, record)
    unanswered = [record for records in waiting.values() for record in records]
    for record in unanswered:
        add(record, None)
    return {**scorer.trigger_scores(), **scorer.argument_scores(), "texts_without_prediction": len(unanswered)}
