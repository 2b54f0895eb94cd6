"""Matching predicted spans with gold ones that they overlap, one to one."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence

from ..data.records import ArgumentRecord, EventRecord, offsets

Span = tuple[int, int]
#: Labels that must be equal, and spans that must overlap.
Item = tuple[tuple[str, ...], tuple[Span, ...]]


def trigger_item(event: EventRecord) -> Item:
    return (event["type"],), (offsets(event["trigger"]),)


def argument_item(event: EventRecord, argument: ArgumentRecord) -> Item:
    return (event["type"], argument["role"]), (offsets(event["trigger"]), offsets(argument))


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def overlapping(found: Sequence[Item], wanted: Sequence[Item]) -> Iterator[tuple[int, int]]:
    """The indexes of every two that could match, by one sweep along the text."""
    sides = (found, wanted)
    still_open: dict[tuple, list[int]] = defaultdict(list)
    places = ((item[1], side, index) for side in (0, 1) for index, item in enumerate(sides[side]))
    for spans, side, index in sorted(places):
        labels, others = sides[side][index][0], sides[1 - side]
        waiting = still_open[labels, 1 - side]
        waiting[:] = (other for other in waiting if others[other][1][0][1] > spans[0][0])
        for other in waiting:
            if all(map(overlap, spans, others[other][1])):
                yield (other, index) if side else (index, other)
        still_open[labels, side].append(index)


def match(found: Sequence[Item], wanted: Sequence[Item]) -> dict[int, int]:
    """From indexes of `found` to those of `wanted`: as many as can be, with equal spans preferred."""
    options: dict[int, list[int]] = defaultdict(list)
    partners: dict[int, int] = {}
    owners: dict[int, int] = {}
    for ours, theirs in overlapping(found, wanted):
        options[ours].append(theirs)
        if found[ours] == wanted[theirs] and ours not in partners and theirs not in owners:
            partners[ours], owners[theirs] = theirs, ours
    for ours in options:
        if ours not in partners:
            _make_room(ours, options, partners, owners)
    return partners


def _make_room(
    newcomer: int, options: dict[int, list[int]], partners: dict[int, int], owners: dict[int, int]
) -> None:
    """Match it by the shortest chain of others that move to another option, if there is one."""
    asked_by: dict[int, int] = {}
    queue = deque([newcomer])
    while queue:
        ours = queue.popleft()
        for theirs in options[ours]:
            if theirs in asked_by:
                continue
            asked_by[theirs] = ours
            if theirs in owners:
                queue.append(owners[theirs])
                continue
            free: int | None = theirs
            while free is not None:
                mover = owners[free] = asked_by[free]
                partners[mover], free = free, partners.get(mover)
            return
