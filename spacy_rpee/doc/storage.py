"""Where events live on a doc: as plain data in the `attrs` of an empty span group.

That survives a default DocBin and retokenizing. `user_data` fails the first, and real spans the second.
"""

import warnings
from typing import Any

from spacy.tokens import Doc, SpanGroup

from ..data.incidents import following
from ..data.records import Annotated, EventRecord, IncidentRecord, has_values, in_text_order
from ..errors import RpeeError, check_version

EVENTS_KEY = "events"
EVENT_TYPES_KEY = "event_types"
# A doc without incidents or values is stored as version 1, so that releases which lack them can read it.
FORMAT_VERSION = 2

CUT = (
    "The doc was cut out of another by Span.as_doc, which drops events; so does spacy.Corpus.v1 with "
    "max_length or gold_preproc. Use spacy_rpee.split_doc, or the reader spacy_rpee.Corpus.v1."
)


def load(doc: Doc, key: str = EVENTS_KEY) -> dict[str, Any]:
    """What is stored under the key; not a copy."""
    if key not in doc.spans:
        # Not an error: the other doc may have had no events either.
        if key == EVENTS_KEY and was_cut(doc):
            warnings.warn(CUT, stacklevel=1)
        return {}
    group = doc.spans[key]
    if "version" not in group.attrs:
        _refuse_foreign_spans(doc, key)
        raise RpeeError(
            f"This doc's {key} were lost when spaCy rebuilt it. If an augmenter did that, wrap it in "
            "spacy_rpee.KeepEvents.v1. For Example.from_dict use spacy_rpee.to_example, for Doc.from_docs "
            "spacy_rpee.join_docs, and for Doc.from_json to_json(underscore=['events'])."
        )
    check_version(group.attrs["version"], FORMAT_VERSION, f"doc.spans[{key!r}]")
    return group.attrs


def store(doc: Doc, key: str = EVENTS_KEY, **values: Any) -> None:
    """Change some of what is stored under the key. None removes a value."""
    _refuse_foreign_spans(doc, key)
    attrs = {**salvage(doc, key), **values}
    is_new = attrs.get("incidents") is not None or has_values(attrs.get("records") or ())
    attrs["version"] = FORMAT_VERSION if is_new else 1
    doc.spans[key] = SpanGroup(
        doc, name=key, attrs={name: value for name, value in attrs.items() if value is not None}
    )


def salvage(doc: Doc, key: str = EVENTS_KEY) -> dict[str, Any]:
    """Like `load`, for a caller that is about to replace what may have been lost."""
    return load(doc, key) if key in doc.spans and doc.spans[key].attrs else {}


def _refuse_foreign_spans(doc: Doc, key: str) -> None:
    if key in doc.spans and len(doc.spans[key]):
        raise RpeeError(f"doc.spans[{key!r}] holds other spans, and rpee needs that key. Give them another.")


def was_cut(doc: Doc) -> bool:
    """Whether `Span.as_doc` made the doc, and nothing has been stored on it since."""
    # Its one trace is the span's vector norm: an array's scalar, or 0.0. A doc's own is a float, or 0.
    norm = doc._vector_norm  # type: ignore[attr-defined]
    return (hasattr(norm, "dtype") or (isinstance(norm, float) and not norm)) and EVENTS_KEY not in doc.spans


def has_events(doc: Doc) -> bool:
    """Whether the doc was annotated for events, even if it turned out to hold none."""
    return "records" in load(doc)


def stored_events(doc: Doc) -> list[EventRecord]:
    return load(doc).get("records", [])


def stored_annotated(doc: Doc) -> Annotated:
    return load(doc).get("annotated", {})


def stored_incidents(doc: Doc) -> list[IncidentRecord] | None:
    """None if the doc was not annotated for them."""
    return load(doc).get("incidents")


def store_events(doc: Doc, events: list[EventRecord], **others: Any) -> None:
    """An incident stays only if one of its mentions does, so that new events inherit nothing by a name."""
    stored = salvage(doc)
    if (incidents := stored.get("incidents")) is not None:
        staying = {cluster for cluster, *_ in _edges(stored["records"]) & _edges(events)}
        events, incidents = following(events, (one for one in incidents if one["id"] in staying))
    store(doc, records=in_text_order(events), incidents=incidents, **others)


def store_incidents(doc: Doc, events: list[EventRecord], incidents: list[IncidentRecord] | None) -> None:
    """Incidents, with the events whose clusters name them. Nothing is checked."""
    # A part's new incidents are its own, and no longer those of the doc that it came from.
    store(doc, records=in_text_order(events), incidents=incidents, origin=None)


def _edges(events: list[EventRecord]) -> set[tuple[object, str, int]]:
    """A trigger that was lengthened or shortened keeps one of its edges."""
    return {(one.get("cluster"), edge, one["trigger"][edge]) for one in events for edge in ("start", "end")}
