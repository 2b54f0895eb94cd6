"""What a model that had learnt its targets perfectly would output: the heads' own targets, decoded."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy
from spacy.tokens import Doc

from ..data.records import EventRecord, SpanRecord, offsets
from ..data.schema import learn_schema, roles_of
from ..doc import storage
from ..doc.conversion import example_of
from ..models.token_rows import TokenRows, rows_for
from ..nn.span_scorer import SPAN_LENGTHS
from ..pipeline.base.fillers import filler_targets, fillers_from
from ..pipeline.base.head_pipe import DEFAULT_THRESHOLD, docs_of
from ..pipeline.base.questions import ask
from ..pipeline.triggers import events_from, trigger_targets


class PerfectOutput(NamedTuple):
    events: list[EventRecord]
    on_gold_triggers: list[EventRecord]


def perfect_outputs(docs: Sequence[Doc], *, context: int = 0) -> tuple[TokenRows, list[PerfectOutput]]:
    """The batch's rows and each doc's output, with the default presets. The docs are left as they are."""
    examples = list(map(example_of, docs))
    rows = rows_for(blanks := docs_of(examples))
    schema = learn_schema(event for doc in docs for event in storage.stored_events(doc))
    types = list(schema)
    by_type, by_role = (numpy.full(len(labels), DEFAULT_THRESHOLD) for labels in (types, roles_of(schema)))
    found = events_from(trigger_targets(examples, rows, types, n_span_lengths=0)[0], rows, types, by_type)
    questions, targets, _ = filler_targets(
        examples, rows, schema, context=context, n_span_lengths=SPAN_LENGTHS, use_trigger=True
    )
    answers = fillers_from(targets, blanks, questions, schema, by_role)
    outputs = []
    for index, doc in enumerate(docs):
        distinct = {(event["type"], offsets(event["trigger"])): event for event in storage.stored_events(doc)}
        events: list[EventRecord] = [
            {**event, "arguments": answers[ask(rows, index, event, context=context)]}
            for event in distinct.values()
        ]
        outputs.append(PerfectOutput([*found[index], *_moved_to(found[index], events)], events))
    return rows, outputs


def _moved_to(found: list[EventRecord], events: list[EventRecord]) -> Iterator[EventRecord]:
    """Each event on the decoded trigger that its own became, which may be wider, fused or cut short."""
    triggers: dict[str, list[SpanRecord]] = defaultdict(list)
    for event in found:
        triggers[event["type"]].append(event["trigger"])
    for event in events:
        of_type = triggers[event["type"]]
        index = bisect_right(of_type, event["trigger"]["start"], key=lambda trigger: trigger["end"])
        yield {**event, "trigger": of_type[index]}
