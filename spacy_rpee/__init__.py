"""Event extraction for spaCy. Importing this registers `doc._.events`."""

from .cli.interrupts import is_command  # first, so that Ctrl-C is quiet from the start

# isort: split

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import RpeeError
from .garbage import starting
from .render import render  # now, or the folder of that name would hide the function

if TYPE_CHECKING:
    from .distilling.run import distill
    from .doc.conversion import from_record, to_example, to_record
    from .doc.events import Argument, Event, get_event_types, get_events, set_events
    from .doc.incidents import (
        Incident,
        Participant,
        get_incidents,
        get_published,
        set_incidents,
        set_published,
    )
    from .doc.splitting import join_docs, split_doc
    from .doc.storage import has_events
    from .extraction.job import extract
    from .extraction.outputs.table import to_rows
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
    "distill",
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

# Each is imported when it is first used, so that a program waits only for what it needs.
_LAZY = {
    "distilling.run": "distill",
    "doc.conversion": "from_record to_example to_record",
    "doc.events": "Argument Event get_event_types get_events set_events",
    "doc.incidents": "Incident Participant get_incidents get_published set_incidents set_published",
    "doc.splitting": "join_docs split_doc",
    "doc.storage": "has_events",
    "extraction.job": "extract",
    "extraction.outputs.table": "to_rows",
    "labelling": "label",
    "pipeline.loading": "choose to_device",
    "training.file_evaluation": "evaluate",
    "training.run": "train",
}


def __getattr__(name: str) -> Any:
    for module, names in _LAZY.items():
        if name in names.split():
            return globals().setdefault(name, getattr(import_module(f".{module}", __name__), name))
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


# The command gives help without spaCy, and gets the extensions with its first pipeline.
if not is_command():
    with starting("spaCy"):
        from .doc import extensions  # noqa: F401 (last, since it imports plugins that may import us)
