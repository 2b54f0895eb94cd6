"""Events as labelled spans and arrows, for Prodigy and Label Studio, which have no event of their own.

A trigger is a span labelled with an event type, and an argument is an arrow from it, labelled with the role.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..errors import RpeeError
from ..records import Record, span_at
from . import carried
from .ledger import Ledger, counts_of
from .options import Options
from .shapes import expecting

ARGUMENT = "Argument"  # both tools want a label on every span


@dataclass(frozen=True, eq=False)
class Node:
    start: int
    end: int
    label: str | None
    is_trigger: bool | None = None  # None where the file does not say
    attributes: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not isinstance(self.label, str | None):
            raise RpeeError(f"a span's label must be a name in quotes, not {self.label!r:.60}.")


@dataclass(frozen=True)
class Arrow:
    head: Node
    child: Node
    role: str | None
    is_directed: bool = True


@dataclass
class Graph:
    nodes: list[Node] = field(default_factory=list)
    arrows: list[Arrow] = field(default_factory=list)


@dataclass
class Task:
    place: str
    fields: dict[str, Any]  # of the record, but for its events
    carried: Any
    graph: Graph | None  # None if nobody labelled it
    is_reviewed: bool
    skip_cause: str | None = None
    # Labels that are not used, each with the cause.
    passed_over: list[tuple[str, Graph]] = field(default_factory=list)


def records_of(
    tasks: Sequence[Task], name: str, ledger: Ledger, options: Options
) -> Iterator[tuple[str, Record]]:
    graphs = (task.graph for task in tasks if task.graph and not task.skip_cause)
    types = set(options.event_types) or _evident_types(graphs, ledger)
    unused: Counter[str] = Counter()
    for task in tasks:
        with expecting(name, task.place):
            for cause, graph in task.passed_over:
                _drop(graph, cause, types, ledger, documents=0)
            if task.skip_cause:
                _drop(task.graph or Graph(), task.skip_cause, types, ledger, documents=1)
                continue
            found = task.fields
            if task.graph:
                found = {**found, "events": _events(task.graph, found["text"], types, ledger)}
                unused.update(_unused_labels(task.graph, types))
            else:
                ledger.change("nobody labelled it, so it has no events key", documents=1)
            record = carried.restore(found, task.carried, ledger, reviewed=task.is_reviewed)
        ledger.read(**counts_of(record))
        yield task.place, record
    ledger.note_unused(unused, "If some are triggers, name all the event types with --event-types.")


def _evident_types(graphs: Iterable[Graph], ledger: Ledger) -> set[str]:
    """A label is a type if, in the whole file, more of its spans start arrows than only receive them.

    So an event may lack arguments or be one, and an arrow drawn backwards is outvoted.
    """
    stated: set[str] = set()
    starts: Counter[str] = Counter()
    ends: Counter[str] = Counter()
    for graph in graphs:
        stated.update(node.label for node in graph.nodes if node.is_trigger and node.label)
        arrows = [arrow for arrow in graph.arrows if arrow.is_directed and not arrow.child.is_trigger]
        heads = {arrow.head for arrow in arrows}
        for votes, nodes in ((starts, heads), (ends, {arrow.child for arrow in arrows} - heads)):
            votes.update(node.label for node in nodes if node.is_trigger is None and node.label)
    candidates = starts.keys() - {ARGUMENT, *stated}
    inferred = {label for label in candidates if starts[label] > ends[label]}
    for labels, verdict in (
        (inferred, "Taken for event types, as relations start there"),
        (candidates - inferred, "Taken for arguments, as relations end there at least as often"),
    ):
        if labels:
            ledger.note(f"{verdict}: {', '.join(sorted(labels))}. If not, give --event-types.")
    return stated | inferred


def _is_trigger(node: Node, types: set[str]) -> bool:
    return node.label in types if node.is_trigger is None else node.is_trigger


def _events(graph: Graph, text: str, types: set[str], ledger: Ledger) -> list[dict[str, Any]]:
    events: dict[Node, dict[str, Any]] = {
        node: {
            "type": node.label,
            "trigger": span_at(text, node.start, node.end),
            "arguments": [],
            "attributes": node.attributes,
        }
        for node in graph.nodes
        if _is_trigger(node, types)
    }
    for arrow in graph.arrows:
        head, child = (arrow.head, arrow.child) if arrow.head in events else (arrow.child, arrow.head)
        if head not in events or not arrow.role:
            ledger.read(arguments=1)
            ledger.drop("relation has no label" if head in events else "relation has no trigger", arguments=1)
            continue
        ledger.change("relation turned to start at its trigger", arguments=int(head is not arrow.head))
        events[head]["arguments"].append({"role": arrow.role, **span_at(text, child.start, child.end)})
    return list(events.values())


def _drop(graph: Graph, cause: str, types: set[str], ledger: Ledger, *, documents: int) -> None:
    events = sum(_is_trigger(node, types) for node in graph.nodes)
    counts = {"documents": documents, "events": events, "arguments": len(graph.arrows)}
    ledger.read(**counts)
    ledger.drop(cause, **counts)


def _unused_labels(graph: Graph, types: set[str]) -> Iterator[str]:
    linked = {node for arrow in graph.arrows for node in (arrow.head, arrow.child)}
    return (str(node.label) for node in graph.nodes if node not in linked and not _is_trigger(node, types))
