"""`render`, and the page that it returns."""

from __future__ import annotations

import hashlib
import html
from base64 import b64encode
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from ..attributes import ACTUAL, NEGATED, OTHER, realis_of
from ..data.records import Record, parse_record
from ..errors import RpeeError, counted, located
from ..files.atomic import whole_file
from ..scoring.outcomes import OUTCOMES, Marked, compare, marks_of
from ..scoring.pairing import pair_with_gold
from .incident_list import listed_incidents, value_in_words
from .text_runs import cut

if TYPE_CHECKING:
    from jinja2 import Template
    from spacy.tokens import Doc

    Documents = Doc | Mapping[str, Any] | Iterable[Doc | Mapping[str, Any]]


_REALIS_NAMES = {
    ACTUAL: "Actual",
    NEGATED: "Negated",
    OTHER: "Other: planned, feared, general",
    "": "Unknown",
}
_FIRST_HUE = 255
_GOLDEN_ANGLE = 137.5  # each new hue falls far from those before it


class Page(str):
    """A whole HTML page. `summary` says what it holds, and `notes` what could not be compared."""

    summary = ""
    notes: tuple[str, ...] = ()

    def save(self, path: str | Path) -> None:
        with whole_file(Path(path)) as draft:
            # An id made from a file's name can hold undecodable bytes.
            draft.write_bytes(self.encode(errors="replace"))

    def _repr_html_(self) -> str:
        # A frame keeps each output's styles, ids and script apart from the notebook and from each other.
        style = "width: 100%; height: 420px; border: 0; border-radius: 8px"
        return f'<iframe title="Events" style="{style}" srcdoc="{html.escape(self)}"></iframe>'

    def __repr__(self) -> str:
        return f"<Page: {self.summary}>"


def render(docs: Documents, *, gold: Documents | None = None, title: str = "Events") -> Page:
    """Draw a doc, a record, or many of either. With `gold` for the same texts, mark what differs."""
    records = _records(docs, "document")
    partners: list[Record | None] = [None] * len(records)
    notes = []
    if gold is None:
        events = [cast(list[Marked], record.get("events", [])) for record in records]
    else:
        gold_records = _records(gold, "gold document")
        partners = pair_with_gold(records, gold_records)
        events = list(map(compare, records, partners))
        if unlabelled := sum(partner is None or "events" not in partner for partner in partners):
            notes.append(
                f"Not judged, for want of gold with the same text: {counted(unlabelled, 'document')}."
            )
        if unused := len(gold_records) - sum(partner is not None for partner in partners):
            notes.append(f"Left out, for want of predictions: {counted(unused, 'gold document')}.")
    every = [event for own in events for event in own]
    for event in every:
        event["realis"] = realis_of(event) or ""
        if gold is not None:
            event["marks"] = marks_of(event)
        for argument in event["arguments"]:
            if "value" in argument:
                argument["meaning"] = value_in_words(argument.pop("value"))
        # A NaN from pandas is not JSON, and would stop the page's script.
        if "attributes" in event:
            event["attributes"] = {name: str(value) for name, value in event["attributes"].items()}
    types = Counter(event[key] for event in every for key in ("type", "expected") if key in event)
    summary = f"{counted(len(every), 'event')} in {counted(len(records), 'document')}"
    page = Page(
        _template().render(
            title=title,
            summary=summary,
            notes=notes,
            compared=gold is not None,
            documents=list(zip(records, partners, events, map(listed_incidents, records), strict=True)),
            types=types,
            hues={name: (_FIRST_HUE + rank * _GOLDEN_ANGLE) % 360 for rank, name in enumerate(sorted(types))},
            outcomes=Counter(mark for event in every for mark in event.get("marks", [])),
            realis_names=_REALIS_NAMES,
            realis_counts=Counter(event["realis"] for event in every),
            scores=[event["score"] for event in every if event.get("score") is not None],
        )
    )
    page.summary, page.notes = summary, tuple(notes)
    return page


def _records(docs: Documents, what: str) -> list[Record]:
    from spacy.tokens import Doc, Span

    from ..doc.conversion import to_record

    items = (
        docs if isinstance(docs, Iterable) and not isinstance(docs, Doc | Mapping | Span | str) else [docs]
    )
    records = []
    for number, item in enumerate(items, 1):
        with located(f"{what} {number}"):
            if not isinstance(item, Doc | Mapping):
                remedy = "span.doc" if isinstance(item, Span) else "nlp(text)"
                raise RpeeError(f"render takes docs or records, not {type(item).__name__}. Pass {remedy}.")
            records.append(to_record(item) if isinstance(item, Doc) else parse_record(item))
    return records


@cache
def _template() -> Template:
    from jinja2 import Environment

    markup, style, *scripts = (
        files(__package__).joinpath(name).read_text(encoding="utf-8")
        for name in ("page.html", "page.css", "lighting.js", "panel.js", "folding.js", "page.js")
    )
    script = "\n".join(scripts)
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    digest = b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return environment.from_string(
        markup,
        {
            "style": style,
            "script": script,
            "digest": digest,
            "cut": cut,
            "counted": counted,
            "outcome_names": OUTCOMES,
        },
    )
