"""Dividing and joining docs with their events, which `Span.as_doc` and `Doc.from_docs` lose."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from hashlib import sha256
from itertools import chain, pairwise
from typing import Any

from spacy.tokens import Doc

from ..data.fields import Field, Mark, described, rebuilt
from ..data.incidents import following
from ..data.offsets import cutting, map_offsets, shifting, uncrossed
from ..data.records import Record, SpanRecord, extent_of, offsets
from ..errors import RpeeError
from ..files.safe_names import UniqueNames
from . import storage
from .conversion import store_record, stored_record
from .incident_parts import Divider, Part, reunite
from .text.sentences import sentence_starts, set_sentence_starts

_PARTS_AT_ONCE = 100


def split_doc(doc: Doc, *, sentences: int = 1) -> list[Doc]:
    """Docs of that many sentences. Those that an event runs across stay together, so no argument is lost."""
    record, text, starts = stored_record(doc), doc.text, sentence_starts(doc)
    numbers = {doc[start].idx: number for number, start in enumerate(starts)}
    cuts: list[int] = []
    for cut in uncrossed(numbers, map(extent_of, record.get("events", []))):
        if not cuts or numbers[cut] - numbers[cuts[-1]] >= sentences:
            cuts.append(cut)

    def by_part(items: Iterable[Any], place_of: Callable[[Any], Sequence[int]]) -> list[list[Any]]:
        parts: list[list[Any]] = [[] for _ in cuts]
        for item in items:
            start, end = place_of(item)
            for part in parts[bisect_right(cuts, start) - 1 : bisect_left(cuts, end)]:
                part.append(item)
        return parts

    events = by_part(record.get("events", []), extent_of)
    spans = by_part(record.get("annotated", {}).get("spans", []), tuple)
    types = by_part(_typed_sentences(doc), offsets)
    source = _source_of(doc, record) or sha256(repr((record.get("id"), text)).encode()).hexdigest()
    divider = Divider(record, text, storage.salvage(doc).get("origin"))
    numbers[len(text)], edges = len(starts), [*starts, len(doc)]
    parts = _cut_at(doc, [edges[numbers[cut]] for cut in [*cuts, len(text)]])
    for index, (part, (start, end)) in enumerate(zip(parts, pairwise([*cuts, len(text)]), strict=True)):
        firsts = edges[numbers[start] : numbers[end] + 1]
        if not part.has_annotation("DEP"):
            set_sentence_starts(part, (first - firsts[0] for first in firsts))
        own = {**record, "events": None, "incidents": None}
        if "spans" in record.get("annotated", {}):
            own["annotated"] = {**record["annotated"], "spans": spans[index]}
        if "id" in record:
            own = {"doc_id": record["id"], **own, "id": f"{record['id']}-{index}"}
        own = map_offsets(own, Record, cutting(start, end), text[start:end])
        if "events" in record:
            own |= divider.labels(events[index], start, end)
        origin = divider.origin(events[index], start)
        store_record(part, own, own=storage.salvage(doc).get("own"), source=source, origin=origin)
        if types[index]:
            moved = map_offsets(types[index], list[SpanRecord], shifting(-start))
            storage.store(part, storage.EVENT_TYPES_KEY, records=moved)
    return parts


def _cut_at(doc: Doc, edges: Sequence[int]) -> list[Doc]:
    """`Span.as_doc` goes through the whole doc each time, so a long one is first cut into a few stretches."""
    step = len(edges) // _PARTS_AT_ONCE + 1
    columns = list(doc._get_array_attrs())
    array = doc.to_array(columns)
    parts = []
    for first in range(0, len(edges) - 1, step):
        own = edges[first : first + step + 1]
        part = doc[own[0] : own[-1]].as_doc(array_head=columns, array=array)  # type: ignore[call-arg]
        parts += _cut_at(part, [edge - own[0] for edge in own]) if len(own) > 2 else [part]
    return parts


def join_docs(docs: Sequence[Doc], *, ensure_whitespace: bool = True) -> Doc:
    """One doc with all the docs' events. It is annotated for only what all of them were.

    Clusters of different documents stay apart: the second to be called "e1" becomes "e1-2". So do incidents
    that were found in the parts of one document, each by itself.
    """
    if not docs:
        raise RpeeError("join_docs needs at least one doc.")
    joined = Doc.from_docs(list(docs), ensure_whitespace=ensure_whitespace)
    parts, sources, sentences, spans = [], [], [], []
    clusters, first_token = _Clusters(), 0
    for doc in docs:
        shift = joined[first_token].idx if len(doc) else 0
        first_token += len(doc)
        record = map_offsets(stored_record(doc), Record, shifting(shift))
        sources.append(_source_of(doc, record))
        parts.append(Part(record, shift, len(doc.text), storage.salvage(doc).get("origin")))
        sentences += map_offsets(_typed_sentences(doc), list[SpanRecord], shifting(shift))
        if "events" in record and len(doc):
            spans += record.get("annotated", {}).get("spans", [[shift, shift + len(doc.text)]])

    reunite(parts)
    records = [
        clusters.kept_apart(part.record, _owner_of_clusters(part, source) or position)
        for position, (part, source) in enumerate(zip(parts, sources, strict=True))
    ]
    incidents = [record.pop("incidents") for record in records if "incidents" in record]
    labelled = [(record.pop("events", None), record.pop("annotated", {})) for record in records]
    limits = [annotated for events, annotated in labelled if events is not None]
    whole = _merged(records, described(Record))
    if limits:
        whole["events"], whole["annotated"] = [event for events, _ in labelled for event in events or ()], {}
        for key in ("types", "roles"):
            if known := [set(limit[key]) for limit in limits if key in limit]:
                whole["annotated"][key] = sorted(set.intersection(*known))
        if len(limits) < len(docs) or any("spans" in limit for limit in limits):
            whole["annotated"]["spans"] = spans
    if incidents:
        whole["events"], whole["incidents"] = following(whole["events"], chain.from_iterable(incidents))
    own = set.intersection(*(set(storage.salvage(doc).get("own", ())) for doc in docs))
    store_record(joined, whole, own=sorted(own), source=_merged(sources, described(str)))
    if any(storage.EVENT_TYPES_KEY in doc.spans for doc in docs):
        storage.store(joined, storage.EVENT_TYPES_KEY, records=sentences)
    return joined


def _typed_sentences(doc: Doc) -> list[Any]:
    return storage.salvage(doc, storage.EVENT_TYPES_KEY).get("records", [])


def _source_of(doc: Doc, record: dict[str, Any]) -> str | None:
    """The same for all parts of one document. None for a doc that is not known to be a part."""
    return storage.salvage(doc).get("source", repr(record["doc_id"]) if "doc_id" in record else None)


def _owner_of_clusters(part: Part, source: str | None) -> str | None:
    """The same for the docs whose clusters are one set. A pipeline numbers each doc's incidents anew."""
    if "incidents" not in part.record:
        return source
    return part.origin["whole"] if part.origin else None


class _Clusters:
    def __init__(self) -> None:
        self._names = UniqueNames()
        self._given: dict[tuple[object, object], str] = {}

    def kept_apart(self, record: dict[str, Any], source: object) -> dict[str, Any]:
        def renamed(value: Any, field: Field) -> Any:
            if Mark.CLUSTER not in field.notes:
                return value
            if (source, value) not in self._given:
                self._given[source, value] = self._names.claim(str(value))
            return value if self._given[source, value] == str(value) else self._given[source, value]

        return rebuilt(record, described(Record), renamed)


def _merged(values: list[Any], field: Field | None) -> Any:
    """What the values agree on. Lists are put end to end, and their items with one "id" become one."""
    if all(value == values[0] for value in values):
        return values[0]
    if field and field.kind is list:
        alike = defaultdict(list)
        for item in (item for value in values for item in value or ()):
            alike[repr(item.get("id", item) if isinstance(item, dict) else item)].append(item)
        return [_merged(items, field.item) for items in alike.values()]
    if not field or field.kind is not dict or (field.item and field.item.kind is Any):
        return None
    merged = {
        key: _merged([(value or {}).get(key) for value in values], field.parts.get(key, field.item))
        for key in dict.fromkeys(key for value in values for key in value or ())
    }
    return {key: value for key, value in merged.items() if value is not None}
