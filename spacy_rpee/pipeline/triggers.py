"""`rpee_triggers`: finds and types triggers, and creates the events."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy
from numpy.typing import NDArray
from spacy.language import Language
from spacy.scorer import PRFScore
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model

from ..data.records import Annotated, EventRecord, Record, offsets, span_at
from ..doc import storage
from ..models.head_models import Query
from ..models.token_rows import TokenRows, rows_for
from ..nn.decoding import decode_triggers, decode_whole_triggers
from ..scoring.calibration import Outcome, trigger_outcomes
from ..scoring.event_scores import count_examples, score_triggers
from .base.head_pipe import (
    UNREPORTED_TYPES,
    HeadPipe,
    Lesson,
    docs_of,
    gold_in,
    head_factory,
    index_of,
    rounded,
)

#: In the `user_data` of a doc whose triggers are given, and are to stay as they are.
TRIGGERS_GIVEN = "rpee_triggers_given"
# Where few triggers have several tokens, judging each token alone does as well or better.
_FEWEST_PHRASES, _SHARE_OF_PHRASES = 20, 0.15


def trigger_targets(
    examples: Sequence[Example], rows: TokenRows, labels: Sequence[str], *, n_span_lengths: int
) -> tuple[NDArray, NDArray]:
    """For each of the head's outputs the right answer, and whether that is known."""
    targets = numpy.zeros((rows.n_rows, len(labels)), bool)
    known = numpy.zeros_like(targets)
    spans = numpy.zeros((rows.n_rows, n_span_lengths), bool)
    for gold in gold_in(examples):
        covered = [row for row in rows.of_doc(gold.doc) if gold.coverage.has_span(*rows.offsets(row, row))]
        known[covered] = list(map(gold.coverage.has_type, labels))
        for event in gold.events:
            first, last = rows.of_span(gold.doc, event["trigger"])
            targets[first : last + 1, index_of(event, labels)] = True
            if n_span_lengths and first <= last:
                length = (rows.sentence_of[first : last + 1] == rows.sentence_of[first]).sum()
                spans[first, min(length, n_span_lengths) - 1] = True
    # A span may be a trigger of a type that the record leaves out, but hardly if it cuts into another.
    spans_known = ~_any_in_span(~known, n_span_lengths) | _any_in_span(targets, n_span_lengths)
    return numpy.hstack([targets, spans]), numpy.hstack([known | targets, spans_known])


def _any_in_span(flags: NDArray, n_lengths: int) -> NDArray:
    """Whether any label is flagged within the spans that start at each row, shape (rows, n_lengths)."""
    rows = numpy.minimum(numpy.arange(len(flags))[:, None] + numpy.arange(n_lengths), len(flags) - 1)
    return numpy.logical_or.accumulate(numpy.take(flags.any(axis=1), rows), axis=1)


def events_from(
    scores: NDArray, rows: TokenRows, labels: Sequence[str], thresholds: NDArray, further_odds: float = 1
) -> list[list[EventRecord]]:
    """Each doc's events, without arguments."""
    events: list[list[EventRecord]] = [[] for _ in rows.texts]
    tokens, spans = numpy.split(scores, [len(labels)], axis=1)
    decode = partial(decode_whole_triggers, spans=spans) if spans.size else decode_triggers
    found = decode(tokens, thresholds, sentence_of=rows.sentence_of, further_odds=further_odds)
    for label, first, last, score in found:
        doc = rows.doc_of[first]
        trigger = span_at(rows.texts[doc], *rows.offsets(first, last))
        events[doc].append(
            {"type": labels[label], "score": rounded(score), "trigger": trigger, "arguments": []}
        )
    return events


class TriggerDetector(HeadPipe):
    ranks_spans = True
    own_phase = "Triggers", "trig_c_f"

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: Model,
        threshold: float | None,
        types: list[str] | None,
        find_all: bool,
        scorer: Callable | None,
    ) -> None:
        super().__init__(nlp, name, model, threshold, types, scorer)
        self.find_all = find_all

    def _shape_for(self, get_examples: Callable[[], Iterable[Example]]) -> dict[str, Any]:
        if self.head.settings["score_spans"] is not None:
            return {}
        lengths = [
            len(eg.predicted.char_span(*offsets(event["trigger"]), alignment_mode="expand") or ())
            for eg in get_examples()
            for event in storage.stored_events(eg.reference)
        ]
        n_phrases = sum(length > 1 for length in lengths)
        return {"score_spans": n_phrases >= max(_FEWEST_PHRASES, _SHARE_OF_PHRASES * len(lengths))}

    def predict(self, docs: Iterable[Doc]) -> NDArray:
        """Probabilities (tokens that are not white space, outputs). The types come first, then any spans."""
        return self._probabilities(Query(list(docs)))

    def set_annotations(self, docs: Iterable[Doc], scores: NDArray) -> None:
        """Replace the events of the types that it reports, and leave any others."""
        docs, labels, reported = list(docs), self.labels, set(self.reported_labels)
        sought = [self.find_all or label in reported for label in labels]
        thresholds = numpy.where(sought, self.thresholds, numpy.inf)
        events = events_from(scores, rows_for(docs), labels, thresholds, self.further_odds)
        calibration = self.calibration
        for doc, found in zip(docs, events, strict=True):
            for event in found:
                event["score"] = calibration.reported(event["score"])
            if TRIGGERS_GIVEN not in doc.user_data:
                stored = storage.salvage(doc)
                others = [event for event in stored.get("records", []) if event["type"] not in reported]
                taken = {event["type"] for event in others}
                found = [event for event in found if event["type"] not in taken]
                if unreported := {event["type"] for event in found}.difference(reported):
                    doc.user_data.setdefault(UNREPORTED_TYPES, []).extend(sorted(unreported))
                storage.store_events(doc, others + found, annotated=self._annotated(stored) or None)

    def _annotated(self, stored: dict) -> Annotated:
        """Output that is limited to some types says so, or training on it would take the rest as absent."""
        annotated: Annotated = {**stored.get("annotated", {})}
        if "types" in annotated or ("records" not in stored and self.types is not None):
            annotated["types"] = sorted({*annotated.get("types", []), *self.reported_labels})
        return annotated

    def count(self, examples: Sequence[Example]) -> dict[str, PRFScore]:
        return count_examples(examples).per_type

    def outcomes(self, pairs: Sequence[tuple[Sequence[EventRecord], Record]]) -> list[Outcome]:
        return [one for one in trigger_outcomes(pairs) if one.labels[0] in self.cfg["labels"]]

    def lesson(self, examples: Sequence[Example], rows: TokenRows) -> Lesson:
        answers = trigger_targets(examples, rows, self.labels, n_span_lengths=self.head.module.n_span_lengths)
        return Lesson(Query(docs_of(examples)), *answers)


make_triggers = head_factory(
    "rpee_triggers",
    TriggerDetector,
    architecture="spacy_rpee.Triggers.v1",
    scorer=("spacy_rpee.trigger_scorer.v1", score_triggers),
    score_weights={"trig_c_f": 1.0, "trig_c_p": 0.0, "trig_c_r": 0.0, "trig_per_type": None},
    settings={"types": None, "find_all": False},
)
