"""How far two labellings of the same texts agree."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from spacy_rpee import RpeeError
from spacy_rpee.attributes import realis_of
from spacy_rpee.data.records import EventRecord, Record, SpanRecord, offsets
from spacy_rpee.scoring.cluster_scores import ClusterScorer, share
from spacy_rpee.scoring.matching import overlap

Pair = tuple[Record, Record]


def paired(first: Sequence[Record], second: Sequence[Record]) -> list[Pair]:
    if [one["text"] for one in first] != [one["text"] for one in second]:
        raise RpeeError("The two labellings are not of the same texts in the same order.")
    return list(zip(first, second, strict=True))


def is_known(record: Record, start: int, end: int) -> bool:
    """Whether the record's labels are complete there."""
    spans = record.get("annotated", {}).get("spans", [[start, end]])
    return "events" in record and any(left <= start and end <= right for left, right in spans)


def _same(one: SpanRecord, other: SpanRecord) -> bool:
    return offsets(one) == offsets(other)


def _overlap(one: SpanRecord, other: SpanRecord) -> bool:
    return overlap(offsets(one), offsets(other))


def _matches(
    first: Iterable[Any], second: Iterable[Any], label: str, *, strict: bool
) -> Iterator[tuple[Any, Any]]:
    """Events by type or arguments by role, one to one, with exact spans before overlapping ones."""
    left, right = list(first), list(second)
    for fits in (_same,) if strict else (_same, _overlap):
        for one in list(left):
            for other in right:
                if one[label] == other[label] and fits(one.get("trigger", one), other.get("trigger", other)):
                    left.remove(one)
                    right.remove(other)
                    yield one, other
                    break


def shared_clusters(first: Record, second: Record) -> dict[object, object]:
    """The second's clusters that stand for one of the first's: one to one, by their mentions in common."""
    events = _matches(first.get("events", ()), second.get("events", ()), "type", strict=False)
    shared: dict[object, object] = {}
    for (ours, theirs), _ in Counter(
        (one["cluster"], other["cluster"]) for one, other in events
    ).most_common():
        if theirs not in shared and ours not in shared.values():
            shared[theirs] = ours
    return shared


class _Shares:
    def __init__(self) -> None:
        self._sums: dict[str, list[float]] = defaultdict(lambda: [0, 0])
        self.clusters = ClusterScorer()

    def add(self, name: str, part: float, whole: float = 1) -> None:
        self._sums[name][0] += part
        self._sums[name][1] += whole

    def percentages(self) -> dict[str, float]:
        shares = {name: share(*sums) for name, sums in self._sums.items()}
        clusters = self.clusters.scores()
        shares |= {"Clusters, MUC": clusters["muc_f"], "Clusters, B³": clusters["b3_f"]}
        return {name: 100 * value for name, value in shares.items() if value is not None}


def _add_events(shares: _Shares, first: list[EventRecord], second: list[EventRecord]) -> None:
    n_arguments = sum(len(event["arguments"]) for event in first + second)
    for strict, name in ((True, "strict"), (False, "overlap")):
        events = list(_matches(first, second, "type", strict=strict))
        arguments = [
            match
            for one, other in events
            for match in _matches(one["arguments"], other["arguments"], "role", strict=strict)
        ]
        shares.add(f"TC, {name}", 2 * len(events), len(first) + len(second))
        shares.add(f"AC+, {name}", 2 * len(arguments), n_arguments)
    shares.add("Realis", sum(realis_of(one) == realis_of(other) for one, other in events), len(events))
    shares.clusters.add((one["cluster"], other["cluster"]) for one, other in events)


def _add_incidents(shares: _Shares, first: Record, second: Record) -> None:
    shared, metas = shared_clusters(first, second), (first.get("meta", {}), second.get("meta", {}))
    if all("main" in meta for meta in metas):
        shares.add("Main incident", metas[0]["main"] == (shared | {None: None}).get(metas[1]["main"], ""))
    if not all("incidents" in meta for meta in metas):
        return
    ours, theirs = ({one["id"]: one for one in meta["incidents"]} for meta in metas)
    for other_id, id in shared.items():
        one, other = ours.get(id, {}), dict(theirs.get(other_id, {}))
        if "cause" in other:
            other["cause"] = shared.get(other["cause"])
        for key in ("date", "count", "country", "cause"):
            shares.add(
                key.title(), 2 * (key in one and one[key] == other.get(key)), (key in one) + (key in other)
            )


def agreement(pairs: Iterable[Pair], types: Collection[str] | None = None) -> dict[str, float]:
    """Percentages, where both labellings are complete. Incidents are compared only over all types."""
    shares = _Shares()
    for pair in pairs:
        first, second = (
            [
                event
                for event in record.get("events", ())
                if (types is None or event["type"] in types)
                and all(is_known(one, *offsets(event["trigger"])) for one in pair)
            ]
            for record in pair
        )
        _add_events(shares, first, second)
        if types is None:
            _add_incidents(shares, *pair)
    return shares.percentages()
