"""`doc._.events`, `span._.events` and `sent._.event_types`."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Self, cast

from spacy.tokens import Doc, Span, Token

from ..attributes import Attributes, is_actual, respelled
from ..data.records import EventRecord, copied, extent_of, parse_events
from ..errors import RpeeError
from . import storage

if TYPE_CHECKING:
    from .incidents import Incident


class View(dict[str, Any]):
    """Part of a record, tied to its doc."""

    __slots__ = ("doc",)
    doc: Doc

    @classmethod
    def all_of(cls, doc: Doc, records: Iterable[Mapping[str, Any]]) -> list[Self]:
        views = list(map(cls, records))  # an `__init__` of our own would take twice as long
        for view in views:
            view.doc = doc
        return views

    @property
    def score(self) -> float | None:
        """The model's confidence from 0 to 1; None for gold data."""
        return dict.get(self, "score")

    def _span(self, start: int, end: int, label: str) -> Span:
        return cast(Span, self.doc.char_span(start, end, label=label, alignment_mode="expand"))


class Argument(View):
    """A span that fills a role in an event."""

    @property
    def role(self) -> str:
        return self["role"]

    @property
    def span(self) -> Span:
        return self._span(self["start"], self["end"], self.role)

    @property
    def value(self) -> dict[str, Any]:
        """The date, count, amount or name that its words stand for. Empty if there is nothing to say."""
        return self.get("value", {})

    @property
    def ents(self) -> list[Span]:
        """The doc's entities that overlap the argument."""
        span, doc = self.span, self.doc
        start, end = span.start, span.end
        while start > 0 and doc[start].ent_iob_ == "I":
            start -= 1
        while end < len(doc) and doc[end].ent_iob_ == "I":
            end += 1
        # `Span.ents` would list the whole doc's entities for every argument.
        bounds = [*(token.i for token in doc[start:end] if token.ent_iob_ != "I"), end]
        return [
            Span(doc, first, last, doc[first].ent_type, kb_id=doc[first].ent_kb_id, span_id=doc[first].ent_id)
            for first, last in pairwise(bounds)
            if doc[first].ent_type
        ]

    def __repr__(self) -> str:
        return f"{self.role}={self['text']!r}"


def _unsharing(inherited: Any) -> Any:
    def method(self: "Event", /, *args: Any, **kwargs: Any) -> Any:
        if self._is_shared:
            dict.update(self, copied(dict(dict.items(self))))
            self._is_shared = False
        return inherited(self, *args, **kwargs)

    return method


class Event(View):
    """One mention of an event. It is a copy: assign to `doc._.events` to change the doc."""

    # It shares the doc's nested data until a method could hand that out or change it, so reading is cheap.
    # With an `__iter__` of its own, `dict(event)` and `{**event}` go through `__getitem__`.
    _is_shared = True
    __getitem__, __setitem__, __iter__ = map(_unsharing, (dict.__getitem__, dict.__setitem__, dict.__iter__))
    __or__, __ror__, __ior__ = map(_unsharing, (dict.__or__, dict.__ror__, dict.__ior__))
    get, items, values, copy = map(_unsharing, (dict.get, dict.items, dict.values, dict.copy))
    pop, popitem, setdefault, update = map(_unsharing, (dict.pop, dict.popitem, dict.setdefault, dict.update))

    @property
    def type(self) -> str:
        return dict.__getitem__(self, "type")

    @property
    def trigger(self) -> Span:
        trigger = dict.__getitem__(self, "trigger")
        return self._span(trigger["start"], trigger["end"], self.type)

    @property
    def extent(self) -> Span:
        """From the first to the last of the trigger and the arguments."""
        return self._span(*extent_of(cast(EventRecord, self)), self.type)

    @property
    def arguments(self) -> list[Argument]:
        return Argument.all_of(self.doc, copied(dict.__getitem__(self, "arguments")))

    def role(self, name: str) -> list[Argument]:
        """The arguments that fill that role."""
        return [argument for argument in self.arguments if argument.role == name]

    @property
    def cluster(self) -> str | int | None:
        return self.get("cluster")

    @property
    def incident(self) -> "Incident | None":
        """The incident that it mentions."""
        from .incidents import incident_named  # which imports this module

        return incident_named(self.doc, dict.get(self, "cluster"))

    @property
    def attributes(self) -> Attributes:
        """Names to values, such as {"realis": "negated"}. What is not among them is unknown."""
        return respelled(self.get("attributes", {}))

    @property
    def is_actual(self) -> bool | None:
        """Whether it happened, rather than being denied, planned or feared. None if that was not judged."""
        return is_actual(self)

    def __repr__(self) -> str:
        return f"{self.type}({', '.join([repr(self['trigger']['text']), *map(repr, self.arguments)])})"


def get_events(doc: Doc | Span) -> list[Event]:
    """What `._.events` gives, even where another plugin has that name."""
    return _events_in(doc) if isinstance(doc, Span) else Event.all_of(doc, storage.stored_events(doc))


def set_events(doc: Doc, events: Iterable[Mapping[str, Any]] | None) -> None:
    """Replace the events. A trigger or an argument's "span" may be a Span or Token. None unannotates."""
    if events is None:
        storage.store(doc, records=None, annotated=None, incidents=None)
        return
    if isinstance(events, Mapping | str):
        raise RpeeError("doc._.events takes a list. Put the event in square brackets.")
    storage.store_events(doc, parse_events(with_offsets(list(events)), doc.text))


def with_offsets(value: Any) -> Any:
    if isinstance(value, Token):
        value = value.doc[value.i : value.i + 1]
    if isinstance(value, Span):
        return {"text": value.text, "start": value.start_char, "end": value.end_char}
    if isinstance(value, list | tuple):
        return [with_offsets(item) for item in value]
    if isinstance(value, Mapping):
        plain = {key: with_offsets(item) for key, item in value.items()}
        if isinstance(value.get("span"), Span | Token):
            plain.update(plain.pop("span"))
        return plain
    return value


def _events_in(span: Span) -> list[Event]:
    events = storage.stored_events(span.doc)
    first, last = (
        bisect_left(events, offset, key=lambda event: event["trigger"]["start"])
        for offset in (span.start_char, span.end_char)
    )
    inside = (event for event in events[first:last] if event["trigger"]["end"] <= span.end_char)
    return Event.all_of(span.doc, inside)


def get_event_types(span: Span) -> dict[str, float]:
    """The types that `sesa_classifier` found in the sentences that the span touches, with scores."""
    sentences = storage.load(span.doc, storage.EVENT_TYPES_KEY).get("records", [])
    first = bisect_right(sentences, span.start_char, key=lambda sentence: sentence["end"])
    last = bisect_left(sentences, span.end_char, key=lambda sentence: sentence["start"])
    types: dict[str, float] = {}
    for sentence in sentences[first:last]:
        for label, score in sentence["types"].items():
            types[label] = max(score, types.get(label, 0.0))
    return types
