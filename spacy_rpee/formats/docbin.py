"""Records as spaCy's DocBin (.spacy)."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..data.records import Record, meta_with, parse_record
from ..doc.blank import blank_pipeline
from ..errors import RpeeError, located
from ..files.atomic import whole_file
from ..files.reading import STDIO, unreadable
from .ledger import Ledger, counts_of
from .options import Options

if TYPE_CHECKING:
    from spacy.tokens import Doc, DocBin
    from srsly.msgpack import Packer


def read(path: Path, ledger: Ledger, options: Options) -> Iterator[tuple[str, Record]]:
    for place, doc in docs_in(path):
        with located(place):
            record = record_of(doc, ledger)
        ledger.read(**counts_of(record))
        yield place, record


def record_of(doc: Doc, ledger: Ledger) -> Record:
    """Also for a doc from another tool, whose tokens, sentences and user data are kept."""
    from ..doc import storage
    from ..doc.conversion import to_record

    try:
        record = parse_record(to_record(doc, segments=not storage.load(doc)))
    except RpeeError:
        raise
    except (LookupError, TypeError, ValueError):
        raise RpeeError("what is stored on it is damaged. Write the file again.") from None
    fields = list(_plain_user_data(doc))
    if len(fields) < len(doc.user_data):
        ledger.change("left out user data on tokens or spans, or that JSON cannot hold", documents=1)
    if fields:
        record["meta"] = meta_with(record.get("meta", {}), fields)
    return record


def _plain_user_data(doc: Doc) -> Iterator[tuple[str, Any]]:
    for key, value in doc.user_data.items():
        is_extension = isinstance(key, tuple) and len(key) == 4 and key[::2] == ("._.", None)  # of the doc
        if isinstance(name := key[1] if is_extension else key, str):
            with suppress(TypeError, ValueError):
                yield name, json.loads(json.dumps(value, allow_nan=False))


def write(records: Iterable[Record], path: Path, ledger: Ledger, options: Options) -> None:
    from spacy.tokens import DocBin

    if path == STDIO:
        raise RpeeError("A DocBin cannot go to standard output. Name a .spacy file.")
    doc_bin = DocBin()
    with whole_file(path) as draft:
        for number, record in enumerate(records, 1):
            with located(f"{path}, document {number}"):
                add_record(doc_bin, parse_record(record), ledger, options.lang)
        doc_bin.to_disk(draft)


def add_record(doc_bin: DocBin, checked: Record, ledger: Ledger, lang: str) -> None:
    from ..doc import storage
    from ..doc.conversion import doc_of, to_record

    doc = doc_of(blank_pipeline(lang), checked)
    kept = to_record(doc)
    if kept["text"] != checked["text"]:
        raise RpeeError(f'the tokenizer of {lang!r} alters the text. Give "tokens".')
    if any(kept.get(key) != checked.get(key) for key in ("tokens", "sentences")):
        ledger.change("tokens and sentences made to cover the text", documents=1)
    # As spaCy packs a group without spans. Its own way takes longer than all the rest of a short doc.
    group = doc.spans.pop(storage.EVENTS_KEY)
    doc_bin.add(doc)
    packed = pack({"name": group.name, "attrs": group.attrs, "spans": []})
    doc_bin.span_groups[-1] = pack({packed: [group.name]})
    ledger.wrote(**counts_of(kept))


def pack(value: object) -> bytes:
    """As `srsly.msgpack_dumps`, which searches all installed packages' entry points at each call."""
    return _packer().pack(value)


@cache
def _packer() -> Packer:
    from srsly.msgpack import Packer

    return Packer(use_bin_type=True)


def docs_in(path: Path) -> Iterator[tuple[str, Doc]]:
    """Each doc with its place."""
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    try:
        for number, doc in enumerate(DocBin().from_bytes(path.read_bytes()).get_docs(Vocab()), 1):
            yield f"{path}, document {number}", doc
    except OSError as error:
        raise unreadable(path, error) from None
    except Exception:  # spaCy lets through whatever zlib, msgpack and numpy raise
        raise RpeeError(
            f"{path}: this is not a DocBin, or it is damaged. Write it again with `rpee convert`, "
            "or name its real format with `rpee convert --from`."
        ) from None
