"""Where events live on a doc: as plain data in the `attrs` of an empty span group.

That survives a default DocBin and retokenizing. `user_data` fails the first, and real spans the second.
"""

from typing import Any

from spacy.tokens import Doc, SpanGroup

from .errors import RpeeError, check_version
from .records import Annotated, EventRecord, in_text_order

EVENTS_KEY = "events"
EVENT_TYPES_KEY = "event_types"
FORMAT_VERSION = 1


def load(doc: Doc, key: str = EVENTS_KEY) -> dict[str, Any]:
    """What is stored under the key; not a copy."""
    if key not in doc.spans:
        return {}
    group = doc.spans[key]
    if "version" not in group.attrs:
        _refuse_foreign_spans(doc, key)
        raise RpeeError(
            f"This doc's {key} were lost in Doc.from_docs or Doc.from_json. Use spacy_rpee.join_docs, "
            "or to_json(underscore=['events']), or run the pipeline on it again."
        )
    check_version(group.attrs["version"], FORMAT_VERSION, f"doc.spans[{key!r}]")
    return group.attrs


def store(doc: Doc, key: str = EVENTS_KEY, **values: Any) -> None:
    """Change some of what is stored under the key. None removes a value."""
    _refuse_foreign_spans(doc, key)
    attrs = {**salvage(doc, key), **values, "version": FORMAT_VERSION}
    doc.spans[key] = SpanGroup(
        doc, name=key, attrs={name: value for name, value in attrs.items() if value is not None}
    )


def salvage(doc: Doc, key: str = EVENTS_KEY) -> dict[str, Any]:
    """Like `load`, for a caller that is about to replace what may have been lost."""
    return load(doc, key) if key in doc.spans and doc.spans[key].attrs else {}


def _refuse_foreign_spans(doc: Doc, key: str) -> None:
    if key in doc.spans and len(doc.spans[key]):
        raise RpeeError(f"doc.spans[{key!r}] holds other spans, and rpee needs that key. Give them another.")


def has_events(doc: Doc) -> bool:
    """Whether the doc was annotated for events, even if it turned out to hold none."""
    return "records" in load(doc)


def stored_events(doc: Doc) -> list[EventRecord]:
    return load(doc).get("records", [])


def stored_annotated(doc: Doc) -> Annotated:
    return load(doc).get("annotated", {})


def store_events(doc: Doc, events: list[EventRecord]) -> None:
    store(doc, records=in_text_order(events))
