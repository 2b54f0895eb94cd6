"""From the labels of passages to the records of their texts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from textwrap import shorten
from typing import cast

from ..attributes import REALIS
from ..data.records import (
    ArgumentRecord,
    EventRecord,
    Record,
    SpanRecord,
    in_text_order,
    span_at,
    without_labels,
)
from ..data.schema import Schema, roles_of
from ..extraction.inputs.source import InputDocument
from .answers import Excerpt, Mention, SentenceLabels
from .passages import Passage, Placed
from .progress import Summary

META_KEY = "model_labelled"


def labelled_records(
    texts: Iterable[tuple[InputDocument, Sequence[Placed]]],
    labels: Mapping[Passage, Mapping[int, SentenceLabels]],
    *,
    schema: Schema,
    llm: str,
    summary: Summary,
) -> Iterator[Record]:
    """It adds what it finds to the summary. A text of which nothing is known stays unlabelled."""
    # Records of one document must not seem to share a cluster.
    cluster_numbers: dict[object, Iterator[int]] = defaultdict(lambda: count(1))
    for position, ((place, record), pieces) in enumerate(texts):
        text, numbers = record["text"], cluster_numbers[record.get("doc_id", (position,))]
        events: list[EventRecord] = []
        known: list[list[int]] = []
        is_whole = True
        for passage, starts in pieces:
            clusters: dict[object, int] = defaultdict(numbers.__next__)
            for index in range(passage.n_context, len(starts)):
                own = labels[passage][index] if passage in labels else SentenceLabels(faults=["no answer"])
                for mention in _merged(own.mentions):
                    is_named = any(map(str.isalnum, mention.cluster))
                    cluster = clusters[(mention.type, mention.cluster) if is_named else mention]
                    events.append(_event(mention, f"e{cluster}", text, starts))
                summary.n_sentences += 1
                summary.n_dropped += own.n_dropped
                if own.faults:
                    is_whole = False
                    summary.n_unknown += 1
                    opening = shorten(passage.sentences[index], 50, placeholder="...")
                    summary.faults.append(f"{place}, {opening!r}: {own.faults[0]}")
                else:
                    known.append([starts[index], starts[index] + len(passage.sentences[index])])
        summary.events.update(event["type"] for event in events)
        if is_whole or known or events:
            record = {
                **without_labels(record),
                "events": in_text_order(events),
                "annotated": {"types": list(schema), "roles": roles_of(schema)},
                "meta": {**record.get("meta", {}), META_KEY: llm},
            }
            if not is_whole:
                record["annotated"]["spans"] = known
        yield record


def _merged(mentions: Iterable[Mention]) -> Iterable[Mention]:
    """Without the lines that a model has repeated."""
    return {(one.type, one.trigger, frozenset(one.arguments)): one for one in mentions}.values()


def _event(mention: Mention, cluster: str, text: str, starts: Sequence[int]) -> EventRecord:
    def span(words: Excerpt) -> SpanRecord:
        return span_at(text, starts[words.sentence] + words.start, starts[words.sentence] + words.end)

    event: EventRecord = {
        "type": mention.type,
        "trigger": span(mention.trigger),
        "arguments": [
            cast(ArgumentRecord, {"role": role, **span(words)}) for role, words in mention.arguments
        ],
        "cluster": cluster,
    }
    if mention.realis:
        event["attributes"] = {REALIS: mention.realis}
    return event
