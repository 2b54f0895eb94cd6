"""Our attributes in spaCy's `._.` namespace, which every plugin shares. Another plugin's come first."""

import sys
import warnings
from contextlib import suppress
from importlib import import_module
from importlib.metadata import entry_points
from typing import Any

from spacy.tokens import Doc, Span

from .events import get_event_types, get_events, set_events
from .incidents import get_incidents, get_published, set_incidents, set_published

# The class, the name, the getter and the setter.
_EXTENSIONS: list[tuple[Any, str, Any, Any]] = [
    (Doc, "events", get_events, set_events),
    (Doc, "incidents", get_incidents, set_incidents),
    (Doc, "published", get_published, set_published),
    (Span, "events", get_events, None),
    (Span, "event_types", get_event_types, None),
]


def register() -> None:
    _import_other_plugins()
    for owner, name, getter, setter in _EXTENSIONS:
        if not owner.has_extension(name):
            owner.set_extension(name, getter=getter, setter=setter)


def _import_other_plugins() -> None:
    """spaCy loads plugins in no fixed order, and one that came after us would find its name taken."""
    for plugin in entry_points(group="spacy_factories"):
        package = plugin.module.partition(".")[0]
        # spacy_transformers is slow to import, and wants none of our names.
        if package not in sys.modules and package != "spacy_transformers":
            with suppress(Exception):  # spaCy reports a broken plugin when it loads it
                import_module(plugin.module)


def warn_if_taken() -> None:
    """For a component to call, since its user will look for the events next."""
    for owner, name, getter, _ in _EXTENSIONS:
        if owner.has_extension(name) and owner.get_extension(name)[2] is not getter:
            variable = owner.__name__.lower()
            warnings.warn(
                f"{variable}._.{name} belongs to another plugin, so spacy-rpee leaves it alone and its "
                f"results are not there. Read them with spacy_rpee.{getter.__name__}({variable}).",
                stacklevel=1,
            )


register()
