import json

import pytest

from spacy_rpee import RpeeError
from spacy_rpee.formats import convert, read_corpus

LINE = {
    "id": "123_4",
    "sentence": ["Zorvan", "-", "induced", "skin", "rash", "."],
    "event": [[[2, 2, "Adverse_event"], [0, 0, "Treatment"], [0, 0, "Treatment.Drug"], [3, 4, "Effect"]]],
}


def test_repository_folder(tmp_path):
    (tmp_path / "PHEE/data/eeqa").mkdir(parents=True)
    for split in ("train", "dev", "test"):
        (tmp_path / f"PHEE/data/eeqa/{split}.json").write_text(json.dumps(LINE))
    ledger = convert(tmp_path / "PHEE", tmp_path / "out", from_format="PHEE")
    assert ledger.total_read == ledger.total_written == {"documents": 3, "events": 3, "arguments": 9}
    ((_, record),) = read_corpus(tmp_path / "out/dev.jsonl")
    assert (record["id"], record["doc_id"], record["text"]) == ("123_4", "123", "Zorvan-induced skin rash.")
    assert (len(record["tokens"]), record["sentences"]) == (6, [[0, 25]])
    (event,) = record["events"]
    assert event["trigger"] == {"text": "induced", "start": 7, "end": 14}
    assert [each["text"] for each in event["arguments"]] == ["Zorvan", "Zorvan", "skin rash"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (LINE | {"event": [[[2, 6, "Adverse_event"]]]}, "line 1: tokens 2 to 7 are not a span"),
        (LINE | {"event": [[2]]}, "line 1: this is not in the phee format"),
        (LINE | {"event": []}, "there are no events"),
        ({"id": "1", "context": "A rash."}, "its eeqa folder"),
        ({"doc_key": "d", "sentences": []}, "Try --from dygie"),
    ],
)
def test_bad_input(tmp_path, line, message):
    (tmp_path / "dev.json").write_text(json.dumps(line))
    with pytest.raises(RpeeError, match=message):
        convert(tmp_path / "dev.json", tmp_path / "out.jsonl", from_format="phee")
    assert not (tmp_path / "out.jsonl").exists()
