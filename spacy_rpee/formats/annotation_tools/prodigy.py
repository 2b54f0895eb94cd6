"""Prodigy's `relations` tasks, as JSON Lines.

A span there has one label. So a trigger of several events is labelled "Sale|Handover", and the roles of the
second are written "Seller#2".
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ...data.quotes import check_quote
from ...data.records import EventRecord, Record, SpanRecord, offsets
from ...doc.blank import blank_pipeline
from ...errors import RpeeError
from ..detection import expecting, refuse_others
from ..jsonl import read_objects, write_json_lines
from ..ledger import Ledger, counts_of
from ..options import Options
from ..shared import carried
from ..shared.token_windows import TokenizedRecord
from .graphs import ARGUMENT, Arrow, Graph, Node, Task, records_of

_NUMBERED = re.compile(r"(.+)#([1-9][0-9]{0,5})", re.DOTALL)
_ANSWERS = {"accept": None, "reject": "rejected", "ignore": "ignored"}
# Interfaces in which an answer is about the spans shown, or about no spans, and not about the whole text.
_PARTIAL_VIEWS = ("ner", "spans", "pos", "dep", "text", "classification", "choice", "text_input", "html")
_VIEWS_WITHOUT_RELATIONS = (*_PARTIAL_VIEWS, "ner_manual", "spans_manual")


def read(path: Path, ledger: Ledger, options: Options) -> Iterator[tuple[str, Record]]:
    tasks: list[Task] = []
    latest: dict[str, Task] = {}
    lines = list(read_objects(path, "spans", "relations", "tokens"))
    types: set[str] = set()
    for place, raw in lines:
        with expecting("prodigy", place, raw):
            refuse_others(raw, "prodigy")
            types.update((raw.get(carried.KEY) or {}).get("types", ()))
    for place, raw in lines:
        with expecting("prodigy", place, raw):
            tasks.append(task := _task(raw, place, types))
        if task.is_reviewed and not task.skip_cause and "_input_hash" in raw:
            key = repr((raw["_input_hash"], task.fields["text"], (task.carried or task.fields).get("id")))
            if key in latest:
                latest[key].skip_cause = "a later answer for the same text was taken"
            latest[key] = task
    return records_of(tasks, "prodigy", ledger, options)


def write(records: Iterable[Record], path: Path, ledger: Ledger, options: Options) -> None:
    span_labels = {ARGUMENT}
    roles: set[str] = set()

    def tasks() -> Iterator[dict[str, Any]]:
        for record in records:
            task = _task_for(record, ledger, options)
            span_labels.update(span["label"] for span in task["spans"])
            roles.update(relation["label"] for relation in task["relations"])
            ledger.wrote(**counts_of(record))
            yield task

    write_json_lines(tasks(), path)
    ledger.note(f"For Prodigy's --span-label: {','.join(sorted(span_labels))}")
    ledger.note(f"For Prodigy's --label: {','.join(sorted(roles))}")


def _task(raw: Any, place: str, types: set[str]) -> Task:
    fields = {"text": raw["text"], "id": raw.get("id"), "meta": raw.get("meta") or None}
    is_reviewed = "answer" in raw
    graph = _Drawing(raw, types).graph if is_reviewed or "spans" in raw or "relations" in raw else None
    return Task(place, fields, raw.get(carried.KEY), graph, is_reviewed, _ANSWERS[_answer(raw)])


def _answer(item: Any) -> str:
    """A task has one, and so may each of its spans and relations."""
    answer = item.get("answer", "accept").strip().lower()
    if answer not in _ANSWERS:
        raise RpeeError(f'the "answer" is {answer!r:.40}. Make it accept, reject or ignore.')
    return answer


def _asks_for_all_spans(raw: Any) -> bool:
    """Where the interface is not named, or may hold anything, the task's keys tell."""
    if (view := raw.get("_view_id")) in (*_VIEWS_WITHOUT_RELATIONS, "relations"):
        return view not in _PARTIAL_VIEWS
    has_question = not raw.keys().isdisjoint(("label", "options", "accept"))
    has_spans = "spans" in raw and view or not (has_question or raw.keys().isdisjoint(("spans", "tokens")))
    return "relations" in raw or bool(has_spans)


class _Drawing:
    """A task's spans and relations as a graph. `types` are the labels that rpee wrote for triggers."""

    def __init__(self, raw: Any, types: set[str]) -> None:
        self._raw, self._types, self._is_ours = raw, types, bool(raw.get(carried.KEY))
        self._nodes: defaultdict[tuple[int, int], dict[str | None, list[Node]]] = defaultdict(dict)
        self._by_token: dict[int, Any] = {}
        self._refused: set[tuple[int, int, str | None]] = set()
        self.graph = Graph(can_have_arrows=raw.get("_view_id") not in _VIEWS_WITHOUT_RELATIONS)
        self.graph.gaps.anywhere = not _asks_for_all_spans(raw)
        starts, ends = {}, {}
        for index, token in enumerate(raw.get("tokens") or []):
            # Spans seldom quote their text, so only the tokens show that it has moved.
            check_quote(raw["text"], token["start"], token["end"], token.get("text"))
            starts[token["start"]] = ends[token["end"]] = index
        for span in raw.get("spans") or []:
            self._add(span)
            for index in (
                span.get("token_start", starts.get(span["start"])),
                span.get("token_end", ends.get(span["end"])),
            ):
                if _answer(span) == "accept" or index not in self._by_token:
                    self._by_token[index] = span
        for relation in raw.get("relations") or []:
            heads, children = self._nodes_at(relation, "head"), self._nodes_at(relation, "child")
            if not (heads and children and _answer(relation) == "accept"):
                self.graph.lose("relation or one of its spans not accepted", arguments=1)
                self.graph.gaps.arguments |= _answer(relation) == "ignore"
                continue
            role, number = relation.get("label"), 1
            if self._is_ours and (numbered := _NUMBERED.fullmatch(role or "")):
                role, number = numbered[1], int(numbered[2])
            # A role of an event that was since taken off the span leads nowhere.
            head = heads[number - 1] if number <= len(heads) else Node(0, 0, None, is_trigger=False)
            child = children[0]
            self.graph.arrows.append(
                Arrow(head, Node(child.start, child.end, None, False) if number > len(heads) else child, role)
            )

    def _add(self, span: Any) -> list[Node]:
        start, end, label = span["start"], span["end"], span.get("label") or None
        check_quote(self._raw["text"], start, end, span.get("text"))
        if (answer := _answer(span)) != "accept":
            self._refused.add((start, end, label))
            if answer == "reject":
                self.graph.rejected.append(Node(start, end, label))
            else:
                self.graph.lose("span ignored", events=1)
                self.graph.gaps.spans.append((start, end))
            return []
        if label not in self._nodes[start, end]:
            labels = label.split("|") if label and self._is_ours else [label]
            nodes = [
                Node(start, end, part, True if part in self._types or len(labels) > 1 else None)
                for part in labels
            ]
            self._nodes[start, end][label] = nodes
            self.graph.nodes += nodes
        return self._nodes[start, end][label]

    def _nodes_at(self, relation: Any, side: str) -> list[Node]:
        span = relation.get(f"{side}_span") or self._by_token.get(relation[side])
        if not span:
            if not 0 <= relation[side] < len(self._raw.get("tokens") or []):
                raise RpeeError(f'a relation\'s {side} is at no span or token. Give it a "{side}_span".')
            span = {**self._raw["tokens"][relation[side]], "label": None}
        # A relation holds a copy of its span, whose label may since have been corrected.
        by_label = self._nodes[span["start"], span["end"]]
        if (
            span.get("label") not in by_label
            and (span["start"], span["end"], span.get("label")) in self._refused
        ):
            return []
        return by_label.get(span.get("label")) or next(iter(by_label.values()), None) or self._add(span)


def _task_for(record: Record, ledger: Ledger, options: Options) -> dict[str, Any]:
    events = [_with_plain_type(event, ledger) for event in record.get("events", [])]
    tokens = _tokens(record, options.lang)
    _count_cut_tokens(record, ledger, options.lang)
    first_at = {token["start"]: token["id"] for token in tokens}
    last_at = {token["end"]: token["id"] for token in tokens}
    by_trigger: defaultdict[tuple[int, int], list[EventRecord]] = defaultdict(list)
    for event in events:
        by_trigger[offsets(event["trigger"])].append(event)
    labels = {place: "|".join(event["type"] for event in group) for place, group in by_trigger.items()}

    def span_for(span: SpanRecord) -> dict[str, Any]:
        start, end = offsets(span)
        label = labels.get((start, end), ARGUMENT)
        indices = {"token_start": first_at[start], "token_end": last_at[end]}
        return {"start": start, "end": end, **indices, "label": label}

    relations = []
    for group in by_trigger.values():
        for number, event in enumerate(group, 1):
            for argument in event["arguments"]:
                head, child, role = span_for(event["trigger"]), span_for(argument), argument["role"]
                label = f"{role}#{number}" if number > 1 or _NUMBERED.fullmatch(role) else role
                ends = {"head": head["token_end"], "child": child["token_end"]}
                relations.append({**ends, "label": label, "head_span": head, "child_span": child})
    shown = _without_overlaps([span_for(event["trigger"]) for event in events], relations, ledger)
    kept = carried.pack({**record, "events": events} if events else record, ledger)
    return {
        "text": record["text"],
        "tokens": tokens,
        "spans": shown,
        "relations": relations,
        "meta": {key: value for key, value in record.items() if key == "id"},
        carried.KEY: {**kept, "types": sorted({event["type"] for event in events})},
    }


def _count_cut_tokens(record: Record, ledger: Ledger, lang: str) -> None:
    """`rel.manual` is reported to tokenize the text again, which moves a span that ends inside a token."""
    doc = blank_pipeline(lang).make_doc(record["text"])
    edges = {edge for token in doc for edge in (token.idx, token.idx + len(token))}
    for event in record.get("events", []):
        ledger.change(
            "starts or ends inside a token, which Prodigy may not honour",
            events=int(not edges.issuperset(offsets(event["trigger"]))),
            arguments=sum(not edges.issuperset(offsets(argument)) for argument in event["arguments"]),
        )


def _with_plain_type(event: EventRecord, ledger: Ledger) -> EventRecord:
    label = "Argument_" if event["type"] == ARGUMENT else event["type"].replace("|", "/")
    ledger.change('type respelled, as "|" and "Argument" are taken', events=int(label != event["type"]))
    return {**event, "type": label}


def _without_overlaps(triggers: list[Any], relations: list[Any], ledger: Ledger) -> list[Any]:
    """All triggers, then the shortest arguments that fit. The rest are only in their relations."""
    shown: dict[tuple[int, int], Any] = {}
    taken: set[int] = set()
    children = sorted(
        (relation["child_span"] for relation in relations), key=lambda span: span["end"] - span["start"]
    )
    for column, spans in (("events", triggers), ("arguments", children)):
        for span in spans:
            if offsets(span) in shown:
                continue
            tokens = range(span["token_start"], span["token_end"] + 1)
            if not taken.isdisjoint(tokens):
                ledger.change("overlaps another span, so Prodigy cannot show it", **{column: 1})
                if column == "arguments":
                    continue
            taken.update(tokens)
            shown[offsets(span)] = span
    return [shown[place] for place in sorted(shown)]


def _tokens(record: Record, lang: str) -> list[dict[str, Any]]:
    from ...doc.text.words import doc_with_tokens

    doc = doc_with_tokens(blank_pipeline(lang).vocab, record["text"], TokenizedRecord(record, lang).offsets)
    return [
        {"text": t.text, "start": t.idx, "end": t.idx + len(t), "id": t.i, "ws": bool(t.whitespace_)}
        for t in doc
    ]
