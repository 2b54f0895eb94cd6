"""The record: one text with its events, as plain data. Offsets count characters, end exclusive.

These classes are its one description. A field that is added here, last in its class, is checked by its type
and passes through docs, splitting, joining, tables, the engines and the formats. An object with a "start" and
an "end" is a span, and moves with the text. `With` gives a field marks, or a check of its own.
"""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Annotated as With
from typing import Any, NotRequired, TypedDict, cast

from ..attributes import REALIS_VALUES, Attributes, folded
from ..constants import check_text_length
from ..errors import RpeeError, located
from . import checks
from .fields import Mark, described, fields_of
from .incidents import check_links, following
from .value_checks import between, code_like, day, day_of, needing, one_of, period

Name = With[str, checks.label]
Cluster = With[str | int, Mark.CLUSTER]
Pair = With[list[int], Mark.PAIR, checks.pair]
Period = With[str, period]
Count = With[int, between(0, 10**18, int)]
Bound = With[str, one_of("at least", "about", "at most")]


class SpanRecord(TypedDict):
    text: str
    start: int
    end: int


class Value(TypedDict):
    """What an argument's words stand for. The offsets are those of the name."""

    date: NotRequired[Period]
    count: NotRequired[Count]
    bound: NotRequired[Bound]
    amount: NotRequired[float]
    currency: NotRequired[With[str, code_like("USD")]]
    name: NotRequired[Name]
    start: NotRequired[int]
    end: NotRequired[int]
    kb_id: NotRequired[Name]


class ArgumentRecord(TypedDict):
    role: Name
    text: str
    start: int
    end: int
    score: NotRequired[float]
    value: NotRequired[With[Value, needing(Value, currency="amount", start="name")]]


class EventRecord(TypedDict):
    type: Name
    score: NotRequired[float]
    trigger: SpanRecord
    arguments: list[ArgumentRecord]
    attributes: NotRequired[With[Attributes, checks.attributes]]
    cluster: NotRequired[Cluster]


class Location(TypedDict):
    name: NotRequired[Name]
    country: NotRequired[With[str, code_like("NG")]]
    latitude: NotRequired[With[float, between(-90, 90, float)]]
    longitude: NotRequired[With[float, between(-180, 180, float)]]
    #: What the point stands for. That of a region or a country is only its middle.
    level: NotRequired[With[str, one_of("town", "region", "country")]]


class ParticipantRecord(TypedDict):
    text: str
    start: int
    end: int
    kb_id: NotRequired[Name]


class Evidence(TypedDict):
    """The words behind an incident's values."""

    date: NotRequired[SpanRecord]
    count: NotRequired[SpanRecord]
    location: NotRequired[SpanRecord]


class IncidentRecord(TypedDict):
    """One occurrence. Its mentions are the events whose cluster is its id."""

    id: Cluster
    type: Name
    realis: NotRequired[With[str, one_of(*REALIS_VALUES)]]
    main: NotRequired[bool]
    cause: NotRequired[Cluster]
    date: NotRequired[Period]
    count: NotRequired[Count]
    bound: NotRequired[Bound]
    location: NotRequired[With[Location, needing(Location, latitude="longitude", longitude="latitude")]]
    roles: NotRequired[dict[str, list[ParticipantRecord]]]
    evidence: NotRequired[Evidence]


class Annotated(TypedDict):
    """What the labels are complete for. A key left out means all."""

    types: NotRequired[list[Name]]
    roles: NotRequired[list[Name]]
    spans: NotRequired[With[list[Pair], lambda *given: sorted(checks.pairs(*given))]]


def _events(raw: object, name: str, text: checks.SearchedText) -> list[EventRecord]:
    events = []
    for number, event in enumerate(checks.listed(raw, name), 1):
        with located(f"event {number}"):
            events.append(checks.checked(event, described(EventRecord), "an event", text))
    return in_text_order(events)


def _incidents(raw: object, name: str, text: checks.SearchedText) -> list[IncidentRecord]:
    incidents, check = [], needing(IncidentRecord, bound="count")
    for number, incident in enumerate(checks.listed(raw, name), 1):
        with located(f"incident {number}"):
            incidents.append(check(incident, "an incident", text))
    return incidents


class Record(TypedDict):
    id: NotRequired[str | int]
    doc_id: NotRequired[str | int]
    text: str
    events: NotRequired[With[list[EventRecord], Mark.LABEL, _events]]
    tokens: NotRequired[With[list[Pair], checks.segments]]
    sentences: NotRequired[With[list[Pair], checks.segments]]
    annotated: NotRequired[With[Annotated, Mark.LABEL]]
    meta: NotRequired[dict[str, Any]]
    published: NotRequired[With[str, day]]
    incidents: NotRequired[With[list[IncidentRecord], Mark.LABEL, _incidents]]


def parse_record(raw: object) -> Record:
    """Check a record against its text and fill in its offsets. Keys that are not ours move to `meta`."""
    given, others = checks.sort_keys(raw, fields_of(Record), "a record")
    text = given.get("text")
    if not isinstance(text, str):
        raise RpeeError('the record needs a "text" that is a string, as in {"text": "Orvex bought it."}.')
    check_text_length(len(text))
    checks.check_unicode(text)
    _put_aside_namesakes(cast(Mapping[str, Any], raw), given, others)
    record = checks.checked_parts(given, fields_of(Record, but=("meta",)), checks.SearchedText(text))
    if "incidents" in record:
        check_links(record["events"], record["incidents"])
        record = dict(with_events(cast(Record, record), record["events"]))
    if "meta" in given or others:
        meta = given.get("meta", {})
        record["meta"] = meta_with(meta if isinstance(meta, Mapping) else {"meta": meta}, others.items())
    return cast(Record, record)


def _put_aside_namesakes(raw: Mapping[str, Any], given: dict[str, Any], others: dict[str, Any]) -> None:
    """Users have keys of these names too, as in "published": true. A time of day is theirs as well."""
    theirs = {}
    if "incidents" in given and not are_our_incidents(given["incidents"], given.get("events")):
        theirs["incidents"] = given.pop("incidents")
    if "published" in given and str(given["published"]) != (published := day_of(given["published"])):
        theirs["published"] = given.pop("published")
        given |= {"published": published} if published else {}
    for key, value in theirs.items():
        others[next(name for name in (key, *raw) if raw.get(name) is value and folded(name) == key)] = value


def are_our_incidents(value: object, events: object) -> bool:
    """Whether the value is meant as the incidents of those events, even with a slip inside."""
    if not (isinstance(value, list | tuple) and isinstance(events, list | tuple)):
        return False
    if not value or not all(isinstance(item, Mapping) for item in (*value, *events)):
        return not value and not events
    incidents, mentions = (
        [{folded(key): part for key, part in item.items() if part is not None} for item in items]
        for items in (value, events)
    )
    known = fields_of(IncidentRecord)
    if not all(get_close_matches(key, known, cutoff=0.8) for key in set().union(*incidents) - set(known)):
        return False
    named = {(key, repr(one.get(key))) for one in mentions if "cluster" in one for key in ("cluster", "type")}
    return any(
        {("cluster", repr(one["id"])), ("type", repr(one["type"]))} & named
        for one in incidents
        if "id" in one and "type" in one
    )


def with_events(record: Record, events: list[EventRecord]) -> Record:
    """A copy with some of its events removed or corrected, and its incidents in step."""
    changed: Record = {**record, "events": events}
    if "incidents" in record:
        changed["events"], incidents = following(events, changed.pop("incidents"))
        if incidents is not None:
            changed["incidents"] = incidents
    return changed


def parse_incidents(raw: object, text: str) -> list[IncidentRecord]:
    return _incidents(raw, '"incidents"', checks.SearchedText(text))


def parse_events(raw: object, text: str) -> list[EventRecord]:
    """Checked events with offsets, in text order."""
    return _events(raw, '"events"', checks.SearchedText(text))


def meta_with(meta: Mapping[str, Any], others: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """A copy with more fields. One whose name is taken gets an underscore before it."""
    merged = dict(meta)
    for key, value in others:
        while key in merged:
            key = f"_{key}"
        merged[key] = value
    return merged


def in_text_order(events: Iterable[EventRecord]) -> list[EventRecord]:
    return sorted(events, key=lambda event: (*offsets(event["trigger"]), event["type"]))


def offsets(span: SpanRecord) -> tuple[int, int]:
    return span["start"], span["end"]


def span_at(text: str, start: int, end: int) -> SpanRecord:
    return {"text": text[start:end], "start": start, "end": end}


def spans_of(event: EventRecord) -> list[SpanRecord]:
    return [event["trigger"], *event["arguments"]]


def extent_of(event: EventRecord) -> tuple[int, int]:
    starts, ends = zip(*map(offsets, spans_of(event)), strict=True)
    return min(starts), max(ends)


def has_values(events: Iterable[EventRecord]) -> bool:
    return any("value" in argument for event in events for argument in event.get("arguments", ()))


def without_labels(record: Record) -> Record:
    labels = [key for key, field in fields_of(Record).items() if Mark.LABEL in field.notes]
    return cast(Record, {key: value for key, value in record.items() if key not in labels})


def copied(value: Any) -> Any:
    """A deep copy of plain data, many times as quick as `deepcopy`."""
    if isinstance(value, dict):
        return {key: copied(item) for key, item in value.items()}
    return list(map(copied, value)) if isinstance(value, list) else value
