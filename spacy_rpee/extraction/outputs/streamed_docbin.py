"""Writing a .spacy file in flat memory. A DocBin holds all its docs, so small ones are joined on disk."""

import struct
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import srsly
from spacy.tokens import DocBin

from ...data.records import Record
from ...doc.blank import blank_pipeline
from ...errors import RpeeError, located
from ...files.atomic import whole_file
from ...formats import Ledger, Options, docbin
from ..chunks import batched, forgetting_rare_words

_PART_DOCUMENTS, _PART_CHARACTERS = 1_000, 300_000
_SAME_IN_EVERY_PART = ("version", "attrs")
# A DocBin is a compressed MessagePack map. Its other values are bytes or lists, counted in 32 bits.
_MAP, _BYTES, _LIST = 0xDF, 0xC6, 0xDD
_MAX_LENGTH = 2**32 - 1


def write_docbin(records: Iterable[Record], path: Path, ledger: Ledger, options: Options) -> None:
    """The records have been checked."""
    # On the output's disk, since the system's temporary folder may be small, or in memory.
    with whole_file(path) as draft, TemporaryDirectory(dir=None if draft.exists() else draft.parent) as name:
        folder = Path(name)
        fields = _fields_of(DocBin())
        lengths = {key: 0 for key in fields if key not in _SAME_IN_EVERY_PART}
        for key in lengths:
            (folder / key).touch()
        for part in _parts(records, path, ledger, options.lang):
            for key in lengths:
                lengths[key] += len(value := part[key])
                with (folder / key).open("ab") as file:
                    file.writelines([value] if isinstance(value, bytes) else map(docbin.pack, value))
            if max(lengths.values()) > _MAX_LENGTH:
                raise RpeeError(
                    f"{path}: a .spacy file holds at most about 38 million tokens. "
                    "Divide the input, or give --to jsonl."
                )
        compressor = zlib.compressobj()
        with draft.open("wb") as file:
            file.writelines(map(compressor.compress, _joined(fields, lengths, folder)))
            file.write(compressor.flush())


def _parts(records: Iterable[Record], path: Path, ledger: Ledger, lang: str) -> Iterator[dict[str, Any]]:
    numbered = enumerate(records, 1)
    for batch in batched(numbered, lambda one: len(one[1]["text"]), _PART_DOCUMENTS, _PART_CHARACTERS):
        doc_bin = DocBin()
        with forgetting_rare_words(blank_pipeline(lang)):
            for number, record in batch:
                with located(f"{path}, document {number}"):
                    docbin.add_record(doc_bin, record, ledger, lang)
        yield _fields_of(doc_bin)


def _fields_of(doc_bin: DocBin) -> Any:
    return srsly.msgpack_loads(zlib.decompress(doc_bin.to_bytes()))


def _joined(empty: dict[str, Any], lengths: dict[str, int], folder: Path) -> Iterator[bytes]:
    yield struct.pack(">BI", _MAP, len(empty))
    for key, value in empty.items():
        yield srsly.msgpack_dumps(key)
        if key in _SAME_IN_EVERY_PART:
            yield srsly.msgpack_dumps(value)
            continue
        yield struct.pack(">BI", _BYTES if isinstance(value, bytes) else _LIST, lengths[key])
        with (folder / key).open("rb") as file:
            yield from iter(partial(file.read, 2**20), b"")
