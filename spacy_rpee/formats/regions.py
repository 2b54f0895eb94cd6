"""The `result` of a Label Studio annotation, as a graph."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from ..errors import RpeeError
from .graphs import Arrow, Graph, Node
from .wording import bare, check_quote

TRIGGER_TAG = "trigger"
ARGUMENT_TAG = "argument"
_IS_TRIGGER = {TRIGGER_TAG: True, ARGUMENT_TAG: False}


def graph_of(result: Sequence[Any], text: str) -> Graph:
    regions = [item for item in result if item["type"] == "labels"]
    positions = _positions([region["value"] for region in regions], text)
    # Choices made for a region repeat its id.
    attributes: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for item in result:
        if item["type"] == "choices" and "start" in item["value"] and item["value"]["choices"]:
            attributes[item["id"]][item["from_name"]] = ", ".join(item["value"]["choices"])
    graph = Graph()
    nodes: defaultdict[str | None, list[Node]] = defaultdict(list)
    for region in regions:
        value, identifier = region["value"], region.get("id")
        for label in value.get("labels") or [None]:
            is_trigger = _IS_TRIGGER.get(region.get("from_name")) if label else False
            start, end = positions[value["start"]], positions[value["end"]]
            graph.nodes.append(node := Node(start, end, label, is_trigger, attributes[identifier]))
            nodes[identifier].append(node)
    for relation in (item for item in result if item["type"] == "relation"):
        ends, direction = [relation["from_id"], relation["to_id"]], relation.get("direction", "right")
        for identifier in ends:
            if identifier not in nodes:
                raise RpeeError(
                    f"a relation leads to {identifier!r:.40}, which is no labelled span. Delete it."
                )
        heads, children = (nodes[identifier] for identifier in (ends[::-1] if direction == "left" else ends))
        roles = relation.get("labels") or [None]
        graph.arrows += [
            Arrow(head, children[0], role, direction != "bi") for head in heads for role in roles
        ]
    return graph


def is_quoted_by(result: Sequence[Any], text: str) -> bool:
    """Whether some regions quote their words, and all of those fit the text."""
    values = [item["value"] for item in result if item["type"] == "labels" and item["value"].get("text")]
    return bool(values) and _fitting_positions(values, text) is not None


def _fitting_positions(values: Sequence[Any], text: str) -> Sequence[int] | None:
    ways = _ways_of_counting(text)
    return next((way for way in ways if all(_fits(value, text, way) for value in values)), None)


def _positions(values: Sequence[Any], text: str) -> Sequence[int]:
    """Where each offset lies in the text, by the first way of counting that all the quotes bear out."""
    if any(not isinstance(value.get("labels", []), list) for value in values):
        raise RpeeError('a span\'s "labels" must be a list, as in ["Sale"].')
    if positions := _fitting_positions(values, text):
        return positions
    for value in values:
        if not _fits(value, text, range(len(text) + 1)):
            check_quote(text, value["start"], value["end"], value.get("text"))
    return range(len(text) + 1)


def _ways_of_counting(text: str) -> Iterator[Sequence[int]]:
    """Old versions counted an emoji as two characters, or CRLF as one."""
    yield range(len(text) + 1)
    for emoji, line_feed in ((2, 1), (1, 0), (2, 0)):
        widths = (
            emoji
            if character > "\uffff"
            else line_feed
            if text[max(index - 1, 0) : index + 1] == "\r\n"
            else 1
            for index, character in enumerate(text)
        )
        yield [*(index for index, width in enumerate(widths) for _ in range(width)), len(text)]


def _fits(value: Any, text: str, positions: Sequence[int]) -> bool:
    start, end = value["start"], value["end"]
    if not (type(start) is type(end) is int and 0 <= start < end < len(positions)):
        return False
    found = text[positions[start] : positions[end]]
    return value.get("text") is None or _bare(value["text"]) == _bare(found)


def _bare(text: str) -> str:
    # A quote has a backslash and an n for a line break.
    return bare(text.replace("\\n", ""))
