"""How a batch of docs maps to rows of the encoder's states: one for each token but white space."""

from collections.abc import Sequence

import numpy
from numpy.typing import NDArray
from spacy.attrs import IDX, LENGTH, ORTH
from spacy.tokens import Doc

from .records import SpanRecord
from .sentences import sentence_starts


class Layout:
    def __init__(self, docs: Sequence[Doc]) -> None:
        self.words: list[str] = []
        starts, ends, sentence_rows, doc_rows = [], [], [], [0]
        for doc in docs:
            orths, offsets, lengths = doc.to_array([ORTH, IDX, LENGTH]).reshape(-1, 3).T
            texts = [doc.vocab.strings[orth] for orth in orths.tolist()]
            kept = numpy.flatnonzero([not text.isspace() for text in texts])
            self.words += [texts[index] for index in kept]
            starts.append(offsets[kept])
            ends.append(offsets[kept] + lengths[kept])
            first_rows = numpy.unique(numpy.searchsorted(kept, sentence_starts(doc)))
            sentence_rows.append(first_rows[first_rows < len(kept)] + doc_rows[-1])
            doc_rows.append(len(self.words))
        #: Each row's character offsets in its doc.
        self.starts, self.ends = _joined(starts), _joined(ends)
        #: The first row of each doc and of each sentence, and then the number of rows.
        self.doc_rows = numpy.array(doc_rows)
        self.sentence_rows = _joined([*sentence_rows, [len(self.words)]])
        self.n_sentences = len(self.sentence_rows) - 1
        self.sentence_of = numpy.repeat(numpy.arange(self.n_sentences), numpy.diff(self.sentence_rows))
        self.doc_of = numpy.repeat(numpy.arange(len(docs)), numpy.diff(self.doc_rows))

    def rows_of_doc(self, doc: int) -> range:
        return range(self.doc_rows[doc], self.doc_rows[doc + 1])

    def rows_of_sentence(self, sentence: int) -> range:
        return range(self.sentence_rows[sentence], self.sentence_rows[sentence + 1])

    def sentences_of_doc(self, doc: int) -> range:
        return range(*numpy.searchsorted(self.sentence_rows, self.doc_rows[doc : doc + 2]))

    def rows_of_span(self, doc: int, span: SpanRecord) -> tuple[int, int]:
        """The first and last row that the span touches."""
        low, high = self.doc_rows[doc : doc + 2]
        first = numpy.searchsorted(self.ends[low:high], span["start"], side="right")
        last = numpy.searchsorted(self.starts[low:high], span["end"]) - 1
        return int(low + first), int(low + last)

    def offsets(self, first: int, last: int) -> tuple[int, int]:
        return int(self.starts[first]), int(self.ends[last])

    def sentence_offsets(self, sentence: int) -> tuple[int, int]:
        rows = self.rows_of_sentence(sentence)
        return self.offsets(rows[0], rows[-1])


def _joined(parts: Sequence) -> NDArray:
    return numpy.concatenate([[], *parts]).astype("int64")
