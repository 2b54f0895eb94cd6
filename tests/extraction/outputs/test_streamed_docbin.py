import os
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_rpee import RpeeError, from_record
from spacy_rpee.data.records import parse_record
from spacy_rpee.extraction import chunks
from spacy_rpee.extraction.outputs import streamed_docbin
from spacy_rpee.formats import Ledger, Options

RECORDS = [
    parse_record({"id": 1, "text": "Zoë bought hats.", "events": [{"type": "Sale", "trigger": "bought"}]}),
    {"text": "", "events": []},
    {"text": "", "events": []},
    {"text": "", "events": []},
    {"text": "Zoë can't  sell.\n", "meta": {"a": [1]}, "sentences": [[0, 3], [4, 16]]},
]


def docs_in(name):
    return [doc.to_bytes(exclude=["strings"]) for doc in DocBin().from_disk(name).get_docs(Vocab())]


@pytest.mark.parametrize("n_records", [0, 1, 5])
def test_joined_parts_are_what_spacy_would_write(save, monkeypatch, n_records):
    nlp = spacy.blank("en")
    DocBin(docs=(from_record(nlp, record) for record in RECORDS[:n_records])).to_disk("whole.spacy")
    monkeypatch.setattr(streamed_docbin, "_PART_DOCUMENTS", 2)
    monkeypatch.setattr(chunks, "WORDS_REMEMBERED", 0)
    streamed_docbin.write_docbin(RECORDS[:n_records], Path("joined.spacy"), Ledger(), Options())
    assert len(docs := docs_in("joined.spacy")) == n_records and docs == docs_in("whole.spacy")
    assert DocBin().from_disk("joined.spacy").span_groups == DocBin().from_disk("whole.spacy").span_groups
    assert sorted(os.listdir()) == ["joined.spacy", "whole.spacy"]


def test_more_than_the_format_holds(save, monkeypatch):
    monkeypatch.setattr(streamed_docbin, "_MAX_LENGTH", 100)
    with pytest.raises(RpeeError, match="at most about 38 million tokens"):
        streamed_docbin.write_docbin(RECORDS, Path("a.spacy"), Ledger(), Options())
    assert not os.listdir()
