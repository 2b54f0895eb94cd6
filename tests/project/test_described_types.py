"""The measurement of a language model's labels, in miniature."""

import json
from pathlib import Path

import pytest
import srsly

from spacy_rpee.data.schema import read_described

with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(Path(__file__).parents[2] / "project" / "experiments")
    import described_types


def test_every_type_and_role_of_the_schemas_is_described():
    for path in described_types.SCHEMAS.values():
        assert all(one["description"] and all(one["roles"].values()) for one in read_described(path).values())


def test_the_sentences_go_out_without_labels_and_both_labellings_are_scored(tiny, tmp_path):
    event = [[1, 1, "Adverse_event"], [0, 0, "Treatment"]]
    lines = [{"id": f"{n}_1", "sentence": [f"Drug{n}", "caused", "pain"], "event": [event]} for n in range(9)]
    for split in ("train", "dev", "test"):
        srsly.write_jsonl(tmp_path / f"{split}.json", lines)
    texts, gold = tmp_path / "texts.jsonl", tmp_path / "gold"
    described_types.prepare("phee", tmp_path, texts, gold, size=6)
    records = list(srsly.read_jsonl(texts))
    assert len(records) == 6
    assert not any("events" in record for record in records)
    wider = [{"type": "Adverse_event", "trigger": "caused pain"}]
    srsly.write_jsonl(labelled := tmp_path / "labelled.jsonl", [{**one, "events": wider} for one in records])
    settings = ["training.max_steps=1", f"components.rpee_encoder.model.name={json.dumps(str(tiny))}"]
    described_types.score("phee", labelled, gold, tmp_path / "work", assignments=settings)
    themselves, *trained = srsly.read_json(tmp_path / "work/scores.json").values()
    assert (themselves["strict"]["trig_c_f"], themselves["overlap"]["trig_c_f"]) == (0, pytest.approx(1))
    assert len(trained) == 2
