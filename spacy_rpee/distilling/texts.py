"""The user's unlabelled text, on disk, each text once, with a part held out."""

import json
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import IO

from spacy.language import Language
from spacy.tokens import Doc

from ..data.records import Record
from ..doc.conversion import doc_of
from ..doc.splitting import split_doc
from ..doc.text.sentences import sentence_starts
from ..errors import RpeeError
from ..files.atomic import naming_full_temporary_folder

_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.05, 100_000  # characters
_MOST_SENTENCES = 50  # of a part, so that even a single book has some to hold out


class Texts:
    def __init__(self, records: Iterable[Record], file: IO[str], *, without: Iterable[Record]) -> None:
        """The records are copied to the file. Those with a text of `without` are left out, as repeats are."""
        self._file = file
        self.n_characters = self.n_repeats = 0
        seen, whole = {_digest(record) for record in without}, sha256()
        with naming_full_temporary_folder():
            for record in records:
                if (digest := _digest(record)) in seen:
                    self.n_repeats += 1
                elif record["text"].strip():
                    seen.add(digest)
                    kept = {key: record.get(key) for key in ("text", "tokens", "sentences") if key in record}
                    whole.update((line := json.dumps(kept)).encode())
                    print(line, file=file)
                    self.n_characters += len(record["text"])
            file.flush()
        self.checksum = whole.hexdigest()

    def docs(self, nlp: Language, held_out: list[Doc]) -> Iterator[Doc]:
        """Those to learn from. The others, from all along the input, are added to `held_out`."""
        share = min(_HELD_OUT_SHARE, _MOST_HELD_OUT / self.n_characters)
        n_seen = n_held = 0
        self._file.seek(0)
        for line in self._file:
            doc = doc_of(nlp, json.loads(line))
            is_long = len(sentence_starts(doc)) > _MOST_SENTENCES
            for part in split_doc(doc, sentences=_MOST_SENTENCES) if is_long else [doc]:
                size = len(part.text)
                if n_held < share * n_seen:
                    held_out.append(part)
                    n_held += size
                else:
                    yield part
                n_seen += size

    def check_enough(self, nlp: Language) -> None:
        held_out: list[Doc] = []
        for _ in self.docs(nlp, held_out) if self.n_characters else ():
            if held_out:
                return
        if not held_out:
            raise RpeeError(
                "The input has too little unlabelled text to hold any of it out. Give many texts, or a long one."
            )


def _digest(record: Record) -> bytes:
    return sha256(" ".join(record["text"].split()).encode()).digest()[:12]
