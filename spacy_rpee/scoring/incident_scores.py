"""Scores for incidents: merging, each kind of value, and the main incident."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any

from spacy.training import Example

from ..data.coverage import Coverage
from ..data.records import EventRecord, Record, offsets
from ..doc.conversion import to_record
from ..doc.stock_examples import scorable
from .cluster_scores import ClusterScorer, f_score, share
from .matching import Item, Span, match, overlap, trigger_item
from .overlap import judged_events
from .verdicts import (
    RIGHT,
    WRONG,
    is_named,
    is_shortened,
    judge_date,
    judge_location,
    judge_name,
    name_one_party,
    name_words_in,
)

KINDS = ("date", "count", "location", "cause", "name", "short_name", "attacker")
ATTACKER = "Attacker"
# The verdict on a value whose incident or argument has no partner in the gold.
UNPAIRED = "unpaired"
# The verdict on one whose partner has no such value.
NOT_IN_GOLD = "not_in_gold"

_Incident = Mapping[str, Any]


def score_incidents(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    return incident_scores(record_pairs(examples))


def record_pairs(examples: Iterable[Example]) -> list[tuple[Record, Record]]:
    return [(to_record(eg.predicted), to_record(eg.reference)) for eg in scorable(examples)]


def incident_scores(pairs: Iterable[tuple[Record, Record]]) -> dict[str, Any]:
    """Of predicted records, each with its gold. All are None if either side has no clusters anywhere."""
    pairs, scorer = list(pairs), IncidentScorer()
    if any(_has_clusters(predicted) for predicted, _ in pairs):
        for predicted, gold in pairs:
            scorer.add(predicted, gold)
    return scorer.scores()


def _has_clusters(record: Record) -> bool:
    return "incidents" in record or any("cluster" in event for event in record.get("events", []))


class _Side:
    """The incidents of a prediction, or of its gold. An event with no cluster is one by itself."""

    def __init__(self, record: Mapping[str, Any], events: Sequence[EventRecord]) -> None:
        self.mentions: dict[Item, Hashable] = {}
        self.arguments: dict[Hashable, list[Mapping[str, Any]]] = defaultdict(list)
        for event in sorted(events, key=lambda event: offsets(event["trigger"])):
            cluster = event.get("cluster", trigger_item(event))
            self.mentions.setdefault(trigger_item(event), cluster)
            self.arguments[cluster] += event["arguments"]
        self.incidents: dict[Hashable, _Incident] = {one["id"]: one for one in record.get("incidents", [])}
        self.main = [cluster for cluster, one in self.incidents.items() if one.get("main")]

    def names(self) -> dict[Span, tuple[Mapping[str, Any], str | None]]:
        """Each argument's span once, with the name that it stands for."""
        names: dict[Span, tuple[Mapping[str, Any], str | None]] = {}
        for arguments in self.arguments.values():
            for argument in arguments:
                name = argument.get("value", {}).get("name")
                if name or (argument["start"], argument["end"]) not in names:
                    names[argument["start"], argument["end"]] = argument, name
        return dict(sorted(names.items()))


class IncidentScorer:
    """Counts one text at a time. Gold with clusters alone judges only merging."""

    def __init__(self) -> None:
        self.merging = ClusterScorer()
        self._verdicts: dict[str, Counter[str]] = {kind: Counter() for kind in KINDS}
        self._gold: Counter[str] = Counter()
        self._other_bounds = 0
        self._main: list[bool] = []

    def add(self, predicted: Record, gold: Record) -> None:
        if "events" not in gold or not _has_clusters(gold):
            return
        events = predicted.get("events", [])
        ours, theirs = _Side(predicted, judged_events(events, gold)), _Side(gold, gold["events"])
        our_clusters, their_clusters = list(ours.mentions.values()), list(theirs.mentions.values())
        matches = sorted(match(list(ours.mentions), list(theirs.mentions)).items())
        shared = [(our_clusters[one], their_clusters[other]) for one, other in matches]
        self.merging.add(shared)
        if "incidents" not in gold:
            return
        partners = _pair(shared)
        for cluster in {event.get("cluster") for event in events} - ours.arguments.keys():
            ours.incidents.pop(cluster, None)  # the gold is silent about all its mentions
        self._add_values(ours, theirs, partners)
        self._add_names(ours, theirs, Coverage(gold.get("annotated", {}), gold["text"]))
        self._add_attackers(ours, theirs, partners, name_words_in(gold["text"]))
        self._main.append([partners.get(cluster) for cluster in ours.main] == theirs.main)

    def _add_values(self, ours: _Side, theirs: _Side, partners: Mapping[Hashable, Hashable]) -> None:
        judges: dict[str, Callable[[Any, Any], str]] = {
            "date": judge_date,
            "count": lambda given, wanted: RIGHT if given == wanted else WRONG,
            "location": judge_location,
            "cause": lambda given, wanted: RIGHT if partners.get(given) == wanted else WRONG,
        }
        for kind, judge in judges.items():
            self._gold[kind] += sum(kind in incident for incident in theirs.incidents.values())
            for cluster, incident in ours.incidents.items():
                if kind not in incident:
                    continue
                wanted = theirs.incidents.get(partners.get(cluster), {})
                if cluster not in partners:
                    verdict = UNPAIRED
                else:
                    verdict = judge(incident[kind], wanted[kind]) if kind in wanted else NOT_IN_GOLD
                if kind == "count" and verdict == RIGHT and incident.get("bound") != wanted.get("bound"):
                    self._other_bounds += 1
                self._verdicts[kind][verdict] += 1

    def _add_names(self, ours: _Side, theirs: _Side, coverage: Coverage) -> None:
        found, wanted = ours.names(), theirs.names()
        partners = match([((), (span,)) for span in found], [((), (span,)) for span in wanted])
        golds = list(wanted.values())
        self._gold.update(_name_kind(argument["text"], name) for argument, name in golds if name)
        for index, (argument, name) in enumerate(found.values()):
            if not name or not (index in partners or coverage.has_role(argument["role"])):
                continue
            partner, right_name = golds[partners[index]] if index in partners else (argument, None)
            if right_name:
                verdict = judge_name(name, right_name)
                # "ETA" is a fair name for "the group", but tells nothing about "ETA".
                verdict = "partial" if verdict == RIGHT and name == partner["text"] != right_name else verdict
            else:
                verdict = NOT_IN_GOLD if index in partners else UNPAIRED
            self._verdicts[_name_kind(partner["text"], right_name or name)][verdict] += 1

    def _add_attackers(
        self, ours: _Side, theirs: _Side, partners: Mapping[Hashable, Hashable], name_words: set[str]
    ) -> None:
        for cluster, incident in ours.incidents.items():
            for given in incident.get("roles", {}).get(ATTACKER, []):
                if not is_named(given["text"], name_words):
                    continue
                if cluster not in partners:
                    verdict = UNPAIRED
                elif known := _attackers(theirs, partners[cluster]):
                    verdict = RIGHT if any(_is_party(given, one) for one in known) else WRONG
                else:
                    verdict = NOT_IN_GOLD
                self._verdicts["attacker"][verdict] += 1

    def scores(self) -> dict[str, Any]:
        scores: dict[str, Any] = {f"incident_{key}": value for key, value in self.merging.scores().items()}
        scores["incident_mentions"] = self.merging.mentions or None
        counts = {}
        for kind, verdicts in self._verdicts.items():
            right, given = verdicts[RIGHT], verdicts.total()
            parts = {"p": share(right, given), "paired_p": share(right, given - verdicts[UNPAIRED])}
            counts[kind] = {"given": given, RIGHT: right, UNPAIRED: 0} | dict(sorted(verdicts.items()))
            if kind != "attacker":
                parts["r"] = share(right, self._gold[kind])
                parts["f"] = f_score(parts["p"], parts["r"])
                counts[kind]["gold"] = self._gold[kind]
            scores |= {f"incident_{kind}_{part}": value for part, value in parts.items()}
        counts["count"]["other_bound"] = self._other_bounds
        return scores | {
            "incident_main_acc": share(sum(self._main), len(self._main)),
            "incident_texts": len(self._main) or None,
            "incident_counts": counts if self._main else None,
        }


def _pair(shared: Iterable[tuple[Hashable, Hashable]]) -> dict[Hashable, Hashable]:
    """Those that share the most mentions first, and of equals the earliest. Values play no part."""
    partners: dict[Hashable, Hashable] = {}
    taken = set()
    for (ours, theirs), _ in Counter(shared).most_common():
        if ours not in partners and theirs not in taken:
            partners[ours] = theirs
            taken.add(theirs)
    return partners


def _name_kind(mention: str, name: str) -> str:
    return "short_name" if is_shortened(mention, name) else "name"


def _attackers(side: _Side, cluster: Hashable) -> list[Mapping[str, Any]]:
    stated = [argument for argument in side.arguments[cluster] if argument["role"] == ATTACKER]
    named = [
        one["value"] | {"text": one["value"]["name"]} for one in stated if "name" in one.get("value", {})
    ]
    return [*stated, *named, *side.incidents.get(cluster, {}).get("roles", {}).get(ATTACKER, [])]


def _is_party(given: Mapping[str, Any], known: Mapping[str, Any]) -> bool:
    places = [(one.get("start", 0), one.get("end", 0)) for one in (given, known)]
    return overlap(*places) or name_one_party(given["text"], known["text"])
