"""A labelled record without its text, which is how the corpus is committed."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from spacy_rpee import RpeeError
from spacy_rpee.attributes import REALIS, realis_of
from spacy_rpee.data.records import Record, offsets, parse_record, span_at
from spacy_rpee.data.schema import Schema, check_against, roles_of
from spacy_rpee.errors import located
from spacy_rpee.formats.jsonl import read_objects
from spacy_rpee.labelling.assembly import META_KEY

from .incident_fields import with_incidents
from .sources import SOURCES, Text, read_texts, remedy

Entry = dict[str, Any]


def text_record(text: Text) -> Record:
    meta = {"checksum": text.checksum} | ({"published": text.published} if text.published else {})
    return {"id": text.name, "text": text.text, "meta": meta}


def _bare(arguments: Sequence[Any]) -> list[list[Any]]:
    return [[one["role"], *offsets(one)] for one in arguments]


def packed(record: Record) -> Entry:
    source, _, id = str(record["id"]).partition("/")
    meta = record["meta"]
    entry: Entry = {"source": source, "id": id, "checksum": Text(source, id, record["text"]).checksum}
    entry[META_KEY] = meta[META_KEY]
    entry["events"] = [
        [one["type"], *offsets(one["trigger"]), realis_of(one), one["cluster"], *_bare(one["arguments"])]
        for one in record["events"]
    ]
    if "spans" in record["annotated"]:
        entry["spans"] = record["annotated"]["spans"]
    if "main" in meta:
        entry["main"] = meta["main"]
    if "incidents" in meta:
        entry["incidents"] = [
            one
            | ({"place": offsets(one["place"])} if "place" in one else {})
            | ({"roles": _bare(one["roles"])} if "roles" in one else {})
            for one in meta["incidents"]
        ]
        entry["names"] = [list(map(offsets, [one["name"], *one["mentions"]])) for one in meta["names"]]
    return entry


def _unpacked(entry: Mapping[str, Any], text: Text, schema: Schema) -> Record:
    def span(pair: Sequence[int]) -> Any:
        return span_at(text.text, *pair)

    def arguments(bare: Sequence[Any]) -> list[Any]:
        return [{"role": role, **span(pair)} for role, *pair in bare]

    events = [
        {"type": name, "trigger": span((start, end)), "arguments": arguments(bare), "cluster": cluster}
        | ({"attributes": {REALIS: realis}} if realis else {})
        for name, start, end, realis, cluster, *bare in entry["events"]
    ]
    annotated = {"types": list(schema), "roles": roles_of(schema), "spans": entry.get("spans")}
    known = {key: value for key, value in annotated.items() if value is not None}
    record = parse_record({**text_record(text), "events": events, "annotated": known})
    for event in record["events"]:
        check_against(schema, event)
    meta = record["meta"]
    meta |= {key: entry[key] for key in (META_KEY, "main") if key in entry}
    if "incidents" in entry:
        meta["incidents"] = [
            one
            | ({"place": span(one["place"])} if "place" in one else {})
            | ({"roles": arguments(one["roles"])} if "roles" in one else {})
            for one in entry["incidents"]
        ]
        meta["names"] = [
            {"name": span(name), "mentions": list(map(span, rest))} for name, *rest in entry["names"]
        ]
    return record


def joined(paths: Sequence[Path], sources: Path, schema: Schema) -> Iterator[list[Record]]:
    """The records of each file of labels."""
    files = [list(read_objects(path)) for path in paths]
    for place, entry in (one for entries in files for one in entries):
        if not isinstance(entry, dict) or entry.get("source") not in SOURCES or "checksum" not in entry:
            raise RpeeError(f"{place}: these are not labels of the real news corpus.")
    needed = {entry["source"] for entries in files for _, entry in entries}
    texts = {(text.source, text.id): text for text in read_texts(sources, needed)}
    for entries in files:
        records = []
        for place, entry in entries:
            with located(place):
                text = texts.get((entry["source"], entry["id"]))
                if text is None or text.checksum != entry["checksum"]:
                    fault = "is not the text that was labelled" if text else "is missing"
                    raise RpeeError(f"{entry['source']}/{entry['id']} {fault}. {remedy(entry['source'])}")
                records.append(with_incidents(_unpacked(entry, text, schema)))
        yield records
