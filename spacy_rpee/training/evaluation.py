"""Scoring a pipeline, or a file of predictions, against gold."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..data.records import Record
from ..doc import storage
from ..doc.conversion import example_of
from ..errors import RpeeError
from ..models.listener import STATES_KEY
from ..pipeline.encoder import Encoder
from ..pipeline.loading import components_of
from ..pipeline.sesa import SesaClassifier
from ..pipeline.triggers import TRIGGERS_GIVEN
from ..scoring.attribute_scores import AttributeScorer, score_attributes
from ..scoring.calibration import calibration_scores
from ..scoring.event_scores import EventScorer, count_examples, score_event_types
from ..scoring.incident_scores import incident_scores, record_pairs
from ..scoring.intervals import bootstrap_intervals
from ..scoring.overlap import overlap_scores
from ..scoring.pairing import pair_with_gold
from ..scoring.polysemy import META_KEY


def examples_of(references: Iterable[Doc]) -> list[Example]:
    """If the gold docs hold the states of an encoder that does not learn, those are used again."""
    examples = list(map(example_of, references))
    for eg in examples:
        if STATES_KEY in eg.reference.user_data:
            eg.predicted.user_data[STATES_KEY] = eg.reference.user_data[STATES_KEY]
    return examples


def keep_states(nlp: Language, references: Sequence[Doc]) -> None:
    """Encode the gold docs that hold no states yet, so that they can be scored with the encoder disabled."""
    examples = examples_of(doc for doc in references if STATES_KEY not in doc.user_data)
    for encoder in components_of(nlp, Encoder):
        for eg, doc in zip(examples, encoder.pipe(eg.predicted for eg in examples), strict=True):
            eg.reference.user_data[STATES_KEY] = doc.user_data[STATES_KEY]


def predict(nlp: Language, references: Iterable[Doc], *, gold_triggers: bool = False) -> list[Example]:
    """Run the pipeline on each gold doc's tokens and sentences, and on its triggers if asked."""
    examples = examples_of(references)
    if gold_triggers:
        for eg in examples:
            give_triggers(eg)
    for eg, doc in zip(examples, nlp.pipe(eg.predicted for eg in examples), strict=True):
        eg.predicted = doc
    return examples


def give_triggers(eg: Example) -> None:
    gold = storage.stored_events(eg.reference)
    eg.predicted.user_data[TRIGGERS_GIVEN] = True
    storage.store_events(
        eg.predicted, [{"type": one["type"], "trigger": one["trigger"], "arguments": []} for one in gold]
    )


def evaluate(nlp: Language, references: Iterable[Doc], *, gold_triggers: bool = False) -> dict[str, Any]:
    return score_examples(nlp, predict(nlp, references, gold_triggers=gold_triggers))


def score_examples(nlp: Language, examples: Sequence[Example], *, intervals: bool = False) -> dict[str, Any]:
    scorer = count_examples(examples, nlp.meta.get(META_KEY))
    sesa = score_event_types(examples) if components_of(nlp, SesaClassifier) else {}
    return _together(scorer, score_attributes(examples), record_pairs(examples), intervals=intervals) | sesa


def _together(
    scorer: EventScorer, attributes: dict[str, Any], pairs: list[tuple[Record, Record]], *, intervals: bool
) -> dict[str, Any]:
    events = [(predicted.get("events", []), gold) for predicted, gold in pairs]
    optional = attributes | incident_scores(pairs) | (bootstrap_intervals(events) if intervals else {})
    optional |= calibration_scores(events)
    judged = {key: value for key, value in optional.items() if value is not None}
    return scorer.trigger_scores() | scorer.argument_scores() | overlap_scores(events) | judged


def score_predictions(
    gold: Sequence[Record], predicted: Iterable[tuple[str, Record]], polysemous: Collection[str] | None = None
) -> dict[str, Any]:
    """Pair the records by their text, in any order. Gold that has no prediction counts as missed."""
    placed = list(predicted)
    answers: dict[int, Record] = {}
    partners = pair_with_gold([record for _, record in placed], gold)
    for (place, record), partner in zip(placed, partners, strict=True):
        if partner is None:
            raise RpeeError(
                f"{place}: no gold record is left with this text ({record['text']!r:.60}). "
                "Predict once for each gold record, with `rpee extract GOLD`."
            )
        answers[id(partner)] = record
    scorer, attributes = EventScorer(polysemous), AttributeScorer()
    pairs = [(answers.get(id(one), Record(text=one["text"])), one) for one in gold if "events" in one]
    for answer, record in pairs:
        found = answer.get("events", [])
        scorer.add(found, record["events"], annotated=record.get("annotated", {}), text=record["text"])
        attributes.add(found, record["events"])
    scores = _together(scorer, attributes.scores(), pairs, intervals=True)
    return scores | {"texts_without_prediction": len(gold) - len(answers)}
