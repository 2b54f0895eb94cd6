"""TC and AC+ where spans match if they overlap, for labels whose conventions differ."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from spacy.scorer import PRFScore

from ..data.coverage import Coverage
from ..data.records import EventRecord, Record, offsets
from .event_scores import score_table
from .matching import Item, argument_item, match, overlapping, trigger_item


def score_by_overlap(pairs: Iterable[tuple[Sequence[EventRecord], Record]]) -> dict[str, float]:
    """Of predicted events, each with its gold record. The keys are those of the strict scores."""
    return {
        f"{name}_{part}": value
        for name, per_type in count_by_overlap(pairs).items()
        for part, value in total(per_type).to_dict().items()
    }


def overlap_scores(pairs: Sequence[tuple[Sequence[EventRecord], Record]]) -> dict[str, Any]:
    """The same and each type's, under keys of their own."""
    scores: dict[str, Any] = {}
    for name, per_type in count_by_overlap(pairs).items():
        parts = total(per_type).to_dict() | {"per_type": score_table(per_type)}
        scores |= {f"{name}_overlap_{part}": value if pairs else None for part, value in parts.items()}
    return scores


def total(per_type: dict[str, PRFScore]) -> PRFScore:
    return sum(per_type.values(), PRFScore())


def count_by_overlap(pairs: Iterable[tuple[Sequence[EventRecord], Record]]) -> dict[str, dict[str, PRFScore]]:
    """Each score's matches by type. Nothing is matched twice, and `annotated` is heeded."""
    tables: dict[str, dict[str, PRFScore]] = {
        name: defaultdict(PRFScore) for name in ("trig_c", "arg_c_plus")
    }
    for predicted, gold in pairs:
        coverage = Coverage(gold.get("annotated", {}), gold["text"])
        judged = judged_events(predicted, gold)
        _count(tables["trig_c"], _triggers(judged), _triggers(gold["events"]))
        found, wanted = _arguments(judged), _arguments(gold["events"])
        labelled = {index for index, _ in overlapping(found, wanted)}
        found = [one for index, one in enumerate(found) if coverage.has_role(one[0][1]) or index in labelled]
        _count(tables["arg_c_plus"], found, wanted)
    return tables


def judged_events(predicted: Sequence[EventRecord], gold: Record) -> list[EventRecord]:
    """Without those that the gold is silent about."""
    coverage = Coverage(gold.get("annotated", {}), gold["text"])
    labelled = dict(overlapping(list(map(trigger_item, predicted)), _triggers(gold["events"])))
    return [
        event
        for index, event in enumerate(predicted)
        if index in labelled or coverage.has_trigger(event["type"], *offsets(event["trigger"]))
    ]


def _triggers(events: Iterable[EventRecord]) -> list[Item]:
    return sorted(set(map(trigger_item, events)))


def _arguments(events: Iterable[EventRecord]) -> list[Item]:
    return sorted({argument_item(event, one) for event in events for one in event["arguments"]})


def _count(per_type: dict[str, PRFScore], found: Sequence[Item], wanted: Sequence[Item]) -> None:
    partners = match(found, wanted)
    for index, (labels, _) in enumerate(found):
        per_type[labels[0]] += PRFScore(tp=1) if index in partners else PRFScore(fp=1)
    for index in set(range(len(wanted))).difference(partners.values()):
        per_type[wanted[index][0][0]].fn += 1
