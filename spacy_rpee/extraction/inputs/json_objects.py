"""JSON Lines and JSON: records, or anyone's objects that have a text."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any

from ...constants import MAX_LINE_CHARACTERS
from ...data.checks import has_shape
from ...data.fields import Mark, fields_of
from ...data.records import Record, are_our_incidents, meta_with
from ...data.value_checks import day_of
from ...errors import RpeeError, located
from ...files.reading import TextFile
from ...formats.detection import evident_format, needs_converting
from .json_wrappers import is_status, unwrapped
from .source import InputDocument, InputFile, InputOptions
from .text_column import Columns, check_text_column, choose_columns, name_key, plain


def read_objects(source: InputFile, file: TextFile) -> Iterator[InputDocument]:
    if "\x00" in (first := "".join(file.head(1))):
        file.place_of(first, 1)  # one message for a file in UTF-16, not one a line
    objects = _Objects(source)
    for place, value in file.json_values(objects.skip, limit=MAX_LINE_CHARACTERS):
        yield from objects.documents(place, value)


@dataclass
class _Objects:
    """The objects of one file. All have their text under the key that the first had."""

    source: InputFile
    text_key: str | None = None
    n_seen: int = 0

    def skip(self, error: RpeeError) -> None:
        self.n_seen += 1
        self.source.skip(error)

    def documents(self, place: str, value: Any) -> Iterator[InputDocument]:
        """Those in one value, which is nearly always one."""
        try:
            with located(place):
                items = list(unwrapped(value, self.source))
        except RpeeError as error:
            self.skip(error)
            return
        for number, item in enumerate(items, 1):
            self.n_seen += 1
            own_place = place if len(items) == 1 else f"{place}, document {number}"
            with self.source.skipping():
                with located(own_place):
                    raw = self.record(item)
                yield self.source.document(own_place, raw, self.n_seen)

    def record(self, raw: object) -> dict[str, Any]:
        if not isinstance(raw, dict):
            raise RpeeError(f'a document must be an object, as in {{"text": "..."}}, not {raw!r:.60}.')
        other_format = evident_format(raw)
        if other_format and self.source.options.labels:
            raise needs_converting(other_format)
        try:
            columns = self._choose(raw)
        except RpeeError as error:
            raise needs_converting(other_format) if other_format else error from None
        return _record(raw, columns, self.source.options)

    def _choose(self, raw: dict[str, Any]) -> Columns:
        options = self.source.options
        # In a record, "doc_id" is what several records share.
        names = [key for key in raw if name_key(key) != "docid" or options.id_column]
        if self.text_key is None:
            columns = choose_columns(names, options, what="key")
            if options.text_column is None and is_status(raw, columns.text):
                raise RpeeError(
                    f"this looks like an API's status or error, {raw[columns.text]!r:.80}, and not like a "
                    f"document. If it is one, give --text-column {columns.text}."
                )
            check_text_column(columns.text, [raw[columns.text]], self.source, "key")
            self.text_key = columns.text
            return columns
        if name_key(self.text_key) not in map(name_key, names):
            raise RpeeError(
                f"it has no key {self.text_key!r}, where those before it have their text. "
                "Use one key throughout, or name it with --text-column."
            )
        return choose_columns(names, replace(options, text_column=self.text_key), what="key")


def _record(raw: dict[str, Any], columns: Columns, options: InputOptions) -> dict[str, Any]:
    if not isinstance(raw[columns.text], str):
        raise RpeeError(f"{columns.text!r} must be a string in quotes, not {raw[columns.text]!r:.60}.")
    record = {"text": raw[columns.text], **columns.id_of(raw)}
    fields, others = fields_of(Record, but=("id", "text", "published")), {}
    for key, value in columns.others(raw).items():
        field = fields.get(own := key.strip().lower())
        is_slip = options.labels and own == "events" and _is_meant_as_events(value)
        is_about_other_text = name_key(columns.text) != "text" and field and field.has_offsets
        is_ours = (
            are_our_incidents(value, raw.get("events")) if own == "incidents" else has_shape(value, field)
        )
        if own == "published" and isinstance(value, str) and value == day_of(value):
            record[own] = value
            # In a record that rpee wrote, `meta` has the input's own field already.
            if not (isinstance(raw.get("meta"), dict) and key in raw["meta"]):
                others[key] = value
        elif own in record or is_about_other_text or not (is_slip or is_ours):
            others[key] = plain(value)
        elif options.labels or Mark.LABEL not in fields[own].notes:
            record[own] = plain(value) if own == "meta" else value
    return {**record, "meta": meta_with(record.get("meta") or {}, others.items()) or None}


def _is_meant_as_events(value: object) -> bool:
    """Labels with a slip in them must be refused, not put aside as someone's field."""
    events = value if isinstance(value, list) else [value]
    keys = {name_key(key) for event in events if isinstance(event, dict) for key in event}
    return "arguments" in keys or bool(get_close_matches("trigger", keys, cutoff=0.8))
