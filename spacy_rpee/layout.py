"""How a batch of docs maps to rows of the encoder's states: one for each token but white space."""

from collections.abc import Sequence
from functools import cached_property

import numpy
from numpy.typing import NDArray
from spacy.attrs import IDX, LENGTH, ORTH, SENT_START
from spacy.tokens import Doc

from .records import SpanRecord
from .sentences import sentence_starts


class Layout:
    def __init__(self, docs: Sequence[Doc]) -> None:
        arrays = [doc.to_array([ORTH, IDX, LENGTH, SENT_START]).reshape(-1, 4) for doc in docs]
        orths, offsets, lengths, flags = numpy.concatenate([numpy.zeros((0, 4), "uint64"), *arrays]).T
        first_tokens = numpy.cumsum([0, *map(len, docs)])
        doc_of = numpy.repeat(numpy.arange(len(docs)), numpy.diff(first_tokens))
        opens = flags == 1
        opens[first_tokens[first_tokens < len(opens)]] = True
        for index in numpy.unique(doc_of[(flags == 0) & ~opens]):
            opens[first_tokens[index] + sentence_starts(docs[index])] = True

        distinct, examples, word_of = numpy.unique(orths, return_index=True, return_inverse=True)
        stores = [doc.vocab.strings for doc in docs]
        self._texts = [
            stores[doc][orth] for doc, orth in zip(doc_of[examples].tolist(), distinct.tolist(), strict=True)
        ]
        kept = ~numpy.array([text.isspace() for text in self._texts], bool)[word_of]
        self._word_of = word_of[kept]
        #: Each row's character offsets in its doc.
        self.starts: NDArray = offsets[kept].astype("int64")
        self.ends: NDArray = self.starts + lengths[kept].astype("int64")
        self.doc_of: NDArray = doc_of[kept]
        _, first_rows, self.sentence_of = numpy.unique(
            opens.cumsum()[kept], return_index=True, return_inverse=True
        )
        self.n_rows, self.n_sentences = len(self.starts), len(first_rows)
        #: The first row of each doc and of each sentence, and then the number of rows.
        self.doc_rows: NDArray = numpy.searchsorted(self.doc_of, numpy.arange(len(docs) + 1))
        self.sentence_rows: NDArray = numpy.append(first_rows, self.n_rows)
        self._doc_sentences: list[int] = numpy.searchsorted(self.sentence_rows, self.doc_rows).tolist()

    @cached_property
    def words(self) -> list[str]:
        return [self._texts[word] for word in self._word_of.tolist()]

    def rows_of_doc(self, doc: int) -> range:
        return range(self.doc_rows[doc], self.doc_rows[doc + 1])

    def rows_of_sentence(self, sentence: int) -> range:
        return range(self.sentence_rows[sentence], self.sentence_rows[sentence + 1])

    def sentences_of_doc(self, doc: int) -> range:
        return range(*self._doc_sentences[doc : doc + 2])

    def rows_of_span(self, doc: int, span: SpanRecord) -> tuple[int, int]:
        """The first and last row that the span touches."""
        low, high = self.doc_rows[doc : doc + 2]
        first = self.ends[low:high].searchsorted(span["start"], side="right")
        last = self.starts[low:high].searchsorted(span["end"]) - 1
        return int(low + first), int(low + last)

    def offsets(self, first: int, last: int) -> tuple[int, int]:
        return int(self.starts[first]), int(self.ends[last])

    def sentence_offsets(self, sentence: int) -> tuple[int, int]:
        rows = self.rows_of_sentence(sentence)
        return self.offsets(rows[0], rows[-1])
