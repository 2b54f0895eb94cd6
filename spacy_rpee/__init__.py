"""Event extraction for spaCy. Importing this registers `doc._.events`."""

from .docs import from_record, to_example, to_record
from .errors import RpeeError
from .events import Argument, Event
from .extraction.rows import to_rows
from .loading import choose, to_device
from .render import render
from .splitting import join_docs, split_doc
from .storage import has_events

__all__ = [
    "Argument",
    "Event",
    "RpeeError",
    "choose",
    "from_record",
    "has_events",
    "join_docs",
    "render",
    "split_doc",
    "to_device",
    "to_example",
    "to_record",
    "to_rows",
]
