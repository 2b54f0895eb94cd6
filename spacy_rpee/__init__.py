"""Event extraction for spaCy. Importing this registers `doc._.events`."""

from .cli import interrupts  # noqa: F401 (before spaCy, which takes seconds)

# isort: split

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .doc import extensions
from .doc.conversion import from_record, to_example, to_record
from .doc.events import Argument, Event, get_event_types, get_events, set_events
from .doc.incidents import Incident, Participant, get_incidents, get_published, set_incidents, set_published
from .doc.splitting import join_docs, split_doc
from .doc.storage import has_events
from .errors import RpeeError
from .extraction.outputs.table import to_rows
from .render import render

if TYPE_CHECKING:
    from .extraction.job import extract
    from .labelling import label
    from .pipeline.loading import choose, to_device
    from .training.file_evaluation import evaluate
    from .training.run import train

__all__ = [
    "Argument",
    "Event",
    "Incident",
    "Participant",
    "RpeeError",
    "choose",
    "evaluate",
    "extract",
    "from_record",
    "get_event_types",
    "get_events",
    "get_incidents",
    "get_published",
    "has_events",
    "join_docs",
    "label",
    "render",
    "set_events",
    "set_incidents",
    "set_published",
    "split_doc",
    "to_device",
    "to_example",
    "to_record",
    "to_rows",
    "train",
]

# What these import would double the time that every command takes to start.
_LAZY = {
    "choose": "pipeline.loading",
    "to_device": "pipeline.loading",
    "train": "training.run",
    "evaluate": "training.file_evaluation",
    "extract": "extraction.job",
    "label": "labelling",
}


def __getattr__(name: str) -> Any:
    if name in _LAZY:
        return getattr(import_module(f".{_LAZY[name]}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


extensions.register()  # last, since it imports plugins that may import us
