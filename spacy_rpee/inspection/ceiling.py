"""The recall that a perfect model would reach, and the cause of each label that it would miss."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from spacy.tokens import Doc
from spacy.util import minibatch

from ..constants import MAX_CONTEXT_SENTENCES
from ..data.records import ArgumentRecord, EventRecord, SpanRecord, offsets
from ..doc import storage
from ..errors import counted
from ..models.token_rows import TokenRows
from ..pipeline.base.questions import REACH, ask
from ..scoring.event_scores import EventScorer
from .perfect_model import PerfectOutput, perfect_outputs

CAUSES = {
    "off_tokens": "off token boundaries",
    "crosses_sentence": "across the end of a sentence",
    "fused": "touching another trigger of the same type",
    "other_sentence": "outside the trigger's sentence",
    "out_of_reach": f"more than {REACH} tokens from the trigger",
    "tangled": "overlapping another filler of the same role",
    "trigger_missed": "on a trigger that is missed",
}
_DOCS_IN_BATCH = 64
# A sentence of context is more candidates to reject, so it must bring this share of the arguments.
_WORTHWHILE = 0.02


class Finding(NamedTuple):
    """A trigger or an argument that does not come out as it was labelled."""

    place: str
    kind: str
    label: str
    text: str
    start: int
    end: int
    whole_tokens: str
    cause: str


@dataclass
class Ceiling:
    """A label counts once however often it is repeated, as in scoring."""

    scorer: EventScorer = field(default_factory=EventScorer)
    gold_trigger_scorer: EventScorer = field(default_factory=EventScorer)
    #: One for each miss in TC and in AC+.
    missed: list[Finding] = field(default_factory=list)
    #: Every span that is off token boundaries, once however many events it serves.
    widened: list[Finding] = field(default_factory=list)
    #: Events that come out as one with another of their type on their trigger. That costs no recall.
    merged_events: int = 0
    #: How many of the arguments that are missed in other sentences lie that many sentences away.
    sentences_away: Counter[int] = field(default_factory=Counter)

    @property
    def recall(self) -> dict[str, float | None]:
        """None where there is nothing to find."""
        totals = self.scorer.totals | {
            "arg_c_plus_gold_triggers": self.gold_trigger_scorer.totals["arg_c_plus"]
        }
        return {name: score.recall if score.tp + score.fn else None for name, score in totals.items()}

    def causes(self, kind: str) -> Counter[str]:
        return Counter(miss.cause for miss in self.missed if miss.kind == kind)

    @property
    def context_needed(self) -> int:
        """The argument head's `context_sentences` that pays best, or 0."""
        gold = self.scorer.totals["arg_c_plus"]
        cost = _WORTHWHILE * (gold.tp + gold.fn)
        return max(range(MAX_CONTEXT_SENTENCES + 1), key=lambda reach: self._within(reach) - cost * reach)

    @property
    def context_advice(self) -> str | None:
        if not (reach := self.context_needed):
            return None
        return (
            f"Train with --set components.rpee_arguments.model.context_sentences={reach} to reach "
            f"{counted(self._within(reach), 'argument')} in neighbouring sentences."
        )

    def _within(self, reach: int) -> int:
        return sum(count for distance, count in self.sentences_away.items() if distance <= reach)


def measure_ceiling(placed: Iterable[tuple[str, Doc]], *, context: int = 0) -> Ceiling:
    """`context` is the argument head's `context_sentences`."""
    ceiling = Ceiling()
    with_events = ((place, doc) for place, doc in placed if storage.stored_events(doc))
    for batch in minibatch(with_events, _DOCS_IN_BATCH):
        rows, outputs = perfect_outputs([doc for _, doc in batch], context=context)
        for index, ((place, doc), output) in enumerate(zip(batch, outputs, strict=True)):
            _Text(place, doc, rows, index, context).compare(output, ceiling)
    return ceiling


class _Text:
    def __init__(self, place: str, doc: Doc, rows: TokenRows, index: int, context: int) -> None:
        self.place, self.rows, self.index, self.context = place, rows, index, context
        self.text, self.gold = doc.text, storage.stored_events(doc)

    def compare(self, output: PerfectOutput, ceiling: Ceiling) -> None:
        for scorer, events in zip((ceiling.scorer, ceiling.gold_trigger_scorer), output, strict=True):
            scorer.add(events, self.gold, annotated={}, text=self.text)
        ceiling.merged_events += len(self.gold) - len(output.on_gold_triggers)
        found, found_given_trigger = map(_mentions, output)
        widened = []
        for key, (event, argument) in _mentions(self.gold).items():
            if not self._is_on_tokens(argument or event["trigger"]):
                widened.append(self._finding(event, argument, "off_tokens"))
            if key in found:
                continue
            if argument is None:
                cause = self._trigger_cause(event["trigger"])
            else:
                cause = (
                    "trigger_missed" if key in found_given_trigger else self._argument_cause(event, argument)
                )
                if cause == "other_sentence":
                    ceiling.sentences_away[self._sentences_away(event, argument)] += 1
            ceiling.missed.append(self._finding(event, argument, cause))
        ceiling.widened += dict.fromkeys(widened)

    def _trigger_cause(self, trigger: SpanRecord) -> str:
        first, last = self._ends(trigger)
        if self.rows.sentence_of[first] != self.rows.sentence_of[last]:
            return "crosses_sentence"
        return "fused" if self._is_on_tokens(trigger) else "off_tokens"

    def _argument_cause(self, event: EventRecord, argument: ArgumentRecord) -> str:
        question, ends = ask(self.rows, self.index, event, context=self.context), self._ends(argument)
        if self._sentences_away(event, argument) > self.context:
            return "other_sentence"
        if any(row not in question.rows for row in ends):
            return "out_of_reach"
        return "tangled" if self._is_on_tokens(argument) else "off_tokens"

    def _sentences_away(self, event: EventRecord, argument: ArgumentRecord) -> int:
        own = self.rows.sentence_of[self._ends(event["trigger"])[0]]
        return int(max(abs(self.rows.sentence_of[row] - own) for row in self._ends(argument)))

    def _ends(self, span: SpanRecord) -> tuple[int, int]:
        return self.rows.of_span(self.index, span)

    def _is_on_tokens(self, span: SpanRecord) -> bool:
        return self.rows.offsets(*self._ends(span)) == offsets(span)

    def _finding(self, event: EventRecord, argument: ArgumentRecord | None, cause: str) -> Finding:
        span = argument or event["trigger"]
        kind, label = ("argument", argument["role"]) if argument else ("trigger", event["type"])
        start, end = self.rows.offsets(*self._ends(span))
        return Finding(self.place, kind, label, span["text"], *offsets(span), self.text[start:end], cause)


def _mentions(events: list[EventRecord]) -> dict[tuple, tuple[EventRecord, ArgumentRecord | None]]:
    """Each trigger and argument, keyed by what must agree in TC and in AC+."""
    mentions: dict[tuple, tuple[EventRecord, ArgumentRecord | None]] = {}
    for event in events:
        key = (event["type"], offsets(event["trigger"]))
        mentions[key] = event, None
        for argument in event["arguments"]:
            mentions[*key, argument["role"], offsets(argument)] = event, argument
    return mentions
