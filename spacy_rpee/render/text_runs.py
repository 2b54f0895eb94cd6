"""A text cut wherever a span starts or ends, so that overlapping spans need no nested markup."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from ..scoring.outcomes import Marked


class TextRun(NamedTuple):
    start: int
    text: str
    trigger_of: Marked | None  # the innermost, which gives the piece its colour
    ending: list[Marked]  # the events whose labels follow the piece


def cut(text: str, events: Iterable[Marked], incidents: Iterable[Marked] = ()) -> Iterator[TextRun]:
    starting: dict[int, list[Marked]] = defaultdict(list)
    ending: dict[int, list[Marked]] = defaultdict(list)
    cuts = {0, len(text)} | {
        span[edge] for one in incidents for span in one["words"] for edge in ("start", "end")
    }
    for event in sorted(events, key=lambda event: (event["trigger"]["end"], event["type"])):
        starting[event["trigger"]["start"]].append(event)
        ending[event["trigger"]["end"]].append(event)
        for span in (event["trigger"], *event["arguments"]):
            cuts.update((span["start"], span["end"]))
    opened: list[Marked] = []
    for start, end in pairwise(sorted(cuts)):
        opened.extend(reversed(starting[start]))
        while opened and opened[-1]["trigger"]["end"] <= start:
            opened.pop()
        yield TextRun(start, text[start:end], opened[-1] if opened else None, ending[end])
