"""The user's unlabelled text, on disk, each text once, with a part held out."""

import json
from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import pairwise
from typing import IO, NamedTuple, cast

from spacy.language import Language

from ..data.records import Record
from ..doc.conversion import doc_of, to_record
from ..doc.splitting import split_doc
from ..doc.text.sentences import sentence_starts, set_sentence_starts
from ..errors import RpeeError, counted
from ..extraction import InputDocument, Notes
from ..extraction.chunks import batched, forgetting_rare_words
from ..extraction.running import BATCH_CHARACTERS, BATCH_DOCUMENTS
from ..files.atomic import naming_full_temporary_folder

_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.05, 100_000  # characters
_MOST_SENTENCES = 50  # of a part, so that even a single book has some to hold out
_MOST_TOKENS = 500  # of a sentence, since all of its gradients are in memory at once


class Text(NamedTuple):
    record: Record
    n_tokens: int


class Texts:
    def __init__(self, file: IO[str], nlp: Language, notes: Notes) -> None:
        self._file, self._nlp, self._notes = file, nlp, notes
        self._checksum = sha256()
        self._n_characters = 0

    @property
    def checksum(self) -> str:
        return self._checksum.hexdigest()

    def fill(self, documents: Iterable[InputDocument], *, without: Iterable[Record]) -> None:
        """Copy the documents to the file. Those with a text of `without` are left out, as repeats are."""
        fresh = self._unrepeated(documents, seen=set(map(_digest, without)))
        for batch in batched(fresh, lambda one: len(one.record["text"]), BATCH_DOCUMENTS, BATCH_CHARACTERS):
            with forgetting_rare_words(self._nlp), naming_full_temporary_folder():
                for text in (text for document in batch for text in self._parts(document)):
                    self._checksum.update((line := json.dumps(text)).encode())
                    print(line, file=self._file)
                    self._n_characters += len(text.record["text"])
                self._file.flush()
        if not any(self.held_out()):
            raise RpeeError(
                "The input has too little unlabelled text to hold any of it out. "
                "Give many texts, or a long one."
            )

    def to_learn(self) -> Iterator[Text]:
        return (text for text, is_held_out in self._divided() if not is_held_out)

    def held_out(self) -> Iterator[Record]:
        """From all along the input."""
        return (text.record for text, is_held_out in self._divided() if is_held_out)

    def _divided(self) -> Iterator[tuple[Text, bool]]:
        share = min(_HELD_OUT_SHARE, _MOST_HELD_OUT / max(self._n_characters, 1))
        n_seen = n_held = 0
        self._file.seek(0)
        for line in self._file:
            text, is_held_out = Text(*json.loads(line)), n_held < share * n_seen
            yield text, is_held_out
            n_seen += len(text.record["text"])
            n_held += len(text.record["text"]) * is_held_out

    def _unrepeated(self, documents: Iterable[InputDocument], seen: set[bytes]) -> Iterator[InputDocument]:
        n_repeats = 0
        for document in (one for one in documents if one.record["text"].strip()):
            if (digest := _digest(document.record)) in seen:
                n_repeats += 1
            else:
                seen.add(digest)
                yield document
        if n_repeats:
            self._notes.note(f"Leaving out {counted(n_repeats, 'text')} that the inputs or corpora repeat.")

    def _parts(self, document: InputDocument) -> list[Text]:
        record = _bare(document.record)
        try:
            doc = doc_of(self._nlp, record)
        except Exception as error:  # any tokenizer may be in the pipeline
            self._notes.skip(
                f"{document.place}: the pipeline failed on it ({type(error).__name__}: {error})."
            )
            return []
        own = sentence_starts(doc)
        starts = [cut for edges in pairwise([*own, len(doc)]) for cut in range(*edges, _MOST_TOKENS)]
        if starts == own and len(starts) <= _MOST_SENTENCES:
            return [Text(record, len(doc))]
        set_sentence_starts(doc, starts)
        parts = split_doc(doc, sentences=_MOST_SENTENCES)
        return [Text(_bare(to_record(part, segments=True)), len(part)) for part in parts if part.text.strip()]


def _bare(record: Record) -> Record:
    return cast(Record, {key: record.get(key) for key in ("text", "tokens", "sentences") if key in record})


def _digest(record: Record) -> bytes:
    return sha256(" ".join(record["text"].split()).encode()).digest()[:12]
