"""Polysemous triggers: those whose word carries more than one type in the training data."""

from collections import defaultdict
from collections.abc import Iterable

from .records import EventRecord

META_KEY = "rpee_polysemous_triggers"


def trigger_word(event: EventRecord) -> str:
    return " ".join(event["trigger"]["text"].lower().split())


def polysemous_words(events: Iterable[EventRecord]) -> list[str]:
    types: dict[str, set[str]] = defaultdict(set)
    for event in events:
        types[trigger_word(event)].add(event["type"])
    return sorted(word for word, own in types.items() if len(own) > 1)
