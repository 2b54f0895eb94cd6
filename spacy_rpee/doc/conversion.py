"""From a record to a Doc, and back."""

import json
from bisect import bisect_right
from collections.abc import Mapping
from typing import Any, cast

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..data.fields import fields_of
from ..data.records import Record, copied, parse_record
from . import storage
from .incidents import get_published, set_published
from .text.sentences import sentence_starts, set_sentence_starts
from .text.words import doc_with_tokens, text_of

_SEGMENTS = ("tokens", "sentences")
_LABELS = {"events": "records", "annotated": "annotated", "incidents": "incidents"}  # as they are stored


def from_record(nlp: Language, record: Mapping[str, Any]) -> Doc:
    """A doc with the record's events, and its tokens and sentences if it has them. No component runs."""
    return doc_of(nlp, parse_record(record))


def doc_of(nlp: Language, checked: Record) -> Doc:
    """`from_record` for a record that has passed `parse_record`. The doc shares its events."""
    text = checked["text"]
    doc = doc_with_tokens(nlp.vocab, text, checked["tokens"]) if "tokens" in checked else nlp.make_doc(text)
    if "sentences" in checked:
        ends = [token.idx + len(token) for token in doc]
        set_sentence_starts(doc, (bisect_right(ends, start) for start, _ in checked["sentences"][1:]))
    store_record(doc, checked, own=[key for key in _SEGMENTS if key in checked])
    return doc


def store_record(doc: Doc, record: Mapping[str, Any], *, own: list[str] | None, **others: Any) -> None:
    """All but what a doc holds by itself. `own` says which of tokens and sentences came with the record."""
    fields = {key: record[key] for key in record if key not in ("text", *_LABELS, *_SEGMENTS)}
    storage.store(
        doc,
        records=record.get("events"),
        incidents=record.get("incidents"),
        annotated=record.get("annotated") or None,
        # JSON holds any `meta`; msgpack refuses some, such as very large numbers.
        fields=json.dumps(fields, default=str) if fields else None,
        own=own or None,
        **others,
    )


def stored_record(doc: Doc) -> dict[str, Any]:
    """A copy of what `store_record` keeps."""
    stored = storage.load(doc)
    fields = json.loads(stored.get("fields", "{}"))
    return fields | {key: copied(stored[name]) for key, name in _LABELS.items() if name in stored}


def to_record(doc: Doc, *, segments: bool = False) -> Record:
    """The doc's record. It has tokens and sentences if the doc's own record had, or if `segments` is set."""
    record = {**stored_record(doc), "text": text_of(doc)}
    own = _SEGMENTS if segments else storage.salvage(doc).get("own", ())
    if "tokens" in own:
        record["tokens"] = [[token.idx, token.idx + len(token)] for token in doc if not token.text.isspace()]
    if "sentences" in own and doc.has_annotation("SENT_START"):
        sentences = ([token for token in sent if not token.text.isspace()] for sent in doc.sents)
        record["sentences"] = [[words[0].idx, words[-1].idx + len(words[-1])] for words in sentences if words]
    return cast(Record, {key: record[key] for key in fields_of(Record) if key in record} | record)


def to_example(nlp: Language, record: Mapping[str, Any]) -> Example:
    """An example for `nlp.update` or `nlp.evaluate`."""
    return example_of(from_record(nlp, record))


def example_of(reference: Doc) -> Example:
    """Pair a gold doc with one that has its tokens, sentences and day of publication, and nothing else."""
    predicted = Doc(
        reference.vocab,
        words=[token.text for token in reference],
        spaces=[bool(token.whitespace_) for token in reference],
    )
    if reference.has_annotation("SENT_START"):
        set_sentence_starts(predicted, sentence_starts(reference))
    set_published(predicted, get_published(reference))
    return Example(predicted, reference)
