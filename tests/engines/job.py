"""One job with every kind of row, and what must be true after it on any engine."""

from collections import Counter

import pytest
import torch

from spacy_rpee import to_record
from spacy_rpee.constants import MAX_TEXT_CHARACTERS
from spacy_rpee.nn.precision import has_int8
from tests.engines.witness import FATAL, POISON, notes_in
from tests.support import TEXTS

PRECISION = "int8" if has_int8(torch.device("cpu")) else "float32"  # as en_rpee_sm's
TOO_LONG = "a" * (MAX_TEXT_CHARACTERS + 1)
FAULTS = {POISON: "the pipeline failed on it (RuntimeError: cannot stomach it).", TOO_LONG: "the limit of"}
GOOD = [*TEXTS, "", " ".join(TEXTS), f"\U0001f6a2 Hi. {TEXTS[0]}", TEXTS[1]]
# In parts of eight: some are all null, or without events. The worker dies in the last but one.
ROWS = [*GOOD, *[None] * 8, *[TEXTS[3]] * 8, POISON, None, TOO_LONG, *GOOD[:5], *GOOD[:7], FATAL, *GOOD]
N_PARTS = len(ROWS) // 8


def comparable(event, score=lambda value: value):
    arguments = [
        {"value": None, **argument, "score": score(argument["score"])} for argument in event["arguments"]
    ]
    return event["type"], score(event["score"]), event["trigger"], arguments


def check_results(results, texts, nlp):
    """`results` are mappings with "events" and "error". Good texts have the events of `nlp.pipe`."""
    docs = nlp.pipe(text for text in texts if text is not None and text not in FAULTS)
    n_events = 0
    for text, result in zip(texts, results, strict=True):
        if text is None:
            assert (result["events"], result["error"]) == (None, None)
        elif text in FAULTS:
            assert result["events"] is None and FAULTS[text] in result["error"]
        else:
            expected = to_record(next(docs))["events"]
            assert result["error"] is None
            assert [comparable(event) for event in result["events"]] == [
                comparable(event, lambda score: pytest.approx(score, abs=2e-4)) for event in expected
            ]
            for event in result["events"]:
                assert dict(event["attributes"]) == {"realis": "actual", "sure": "true"}
                n_events += 1
    assert n_events


def check_incidents(results, day):
    """The witness makes an incident of each event, on the day of publication."""
    for result in results:
        found = [(one["id"], one["date"]) for one in result["incidents"] or ()]
        assert found == [(event["cluster"], day) for event in result["events"] or ()]
        assert result["date_error"] is None


def check_kill(notes):
    [kill] = notes_in(notes, "kill")
    readers = [note["pid"] for note in notes_in(notes, "text") if note["text"] == FATAL]
    assert readers.count(kill["pid"]) == 1 and len(set(readers)) == 2


def check_precision(notes):
    assert {note["precision"] for note in notes_in(notes, "text")} == {PRECISION}


def check_one_load_a_worker(notes, at_most):
    loads = Counter(note["pid"] for note in notes_in(notes, "load"))
    assert set(loads) == {note["pid"] for note in notes_in(notes, "text")}
    assert set(loads.values()) == {1} and len(loads) <= at_most < N_PARTS
