from functools import partial
from itertools import count, islice

import pytest
import spacy

from spacy_rpee import RpeeError
from spacy_rpee.extraction import InputDocument, Notes, chunks, running


def run_pipeline(nlp, documents, notes):
    return running.results_of(partial(running.run_here, nlp), documents, notes)


def documents(texts):
    return (
        InputDocument(f"line {number}", {"id": number, "text": text}) for number, text in enumerate(texts)
    )


def test_batches_are_bounded_in_documents_and_characters(rules, monkeypatch):
    monkeypatch.setattr(running, "BATCH_DOCUMENTS", 3)
    monkeypatch.setattr(running, "BATCH_CHARACTERS", 10)
    texts = ["a", "b", "c", "d", "e" * 20, "f" * 6, "g" * 6]
    assert [result.record["text"] for _, result in run_pipeline(rules, documents(texts), Notes())] == texts
    assert [len(batch) for batch in rules.get_pipe("rules").batches] == [3, 1, 1, 1, 1]


def test_it_streams(rules):
    results = run_pipeline(rules, documents(map(str, count())), Notes())
    assert [result.record["text"] for _, result in islice(results, 2)] == ["0", "1"]


def test_the_vocabulary_stops_growing(monkeypatch):
    nlp = spacy.blank("en")
    monkeypatch.setattr(chunks, "WORDS_REMEMBERED", len(nlp.vocab))
    texts = [f"word{number} and more{number}" for number in range(500)]
    done = run_pipeline(nlp, documents(texts), Notes())
    seen = [(len(nlp.vocab.strings), result.record["text"]) for _, result in done]
    assert [text for _, text in seen] == texts and seen[0][0] == seen[-1][0]


def test_labels_are_dropped_and_segments_kept(rules):
    kept = {"id": "x", "text": "a-b sold", "tokens": [[0, 3], [4, 8]], "sentences": [[0, 3], [4, 8]]}
    gold = kept | {"events": [{"type": "Old", "trigger": "sold"}], "annotated": {"types": ["Old"]}}
    ((document, result),) = run_pipeline(rules, [InputDocument("here", gold)], Notes())
    assert document.record == gold
    assert result.record == kept | {"events": []}


def test_a_document_that_the_pipeline_fails_on_costs_no_other(rules):
    notes = Notes()
    results = run_pipeline(rules, documents(["Ann bought", "CRASH", "Bo bought"]), notes)
    assert [(record["id"], len(record["events"])) for _, (record, *_) in results] == [(0, 1), (2, 1)]
    assert notes.kept == ["Skipped line 1: the pipeline failed on it (RuntimeError: out of order)."]
    with pytest.raises(RpeeError, match="every document"):
        list(run_pipeline(rules, documents(["CRASH"]), Notes()))
