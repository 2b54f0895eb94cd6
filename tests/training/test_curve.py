"""`rpee train --curve`."""

import random

import pytest
import srsly

import spacy_rpee
from spacy_rpee import RpeeError
from spacy_rpee.training import curve
from spacy_rpee.training.checkpoints import Output
from spacy_rpee.training.corpus import Split
from spacy_rpee.training.curve import CURVE, part_of
from spacy_rpee.training.observer import Observer
from tests.support import RECORDS, event

pytestmark = pytest.mark.usefixtures("no_tokenizer_exceptions")

SETTINGS = {"training.max_steps": 1, "method.hidden_width": 16, "phases.sesa_epochs": 0}
SINKINGS = [
    {"text": f"Holt sank {number} barges.", "events": [event("Sink", "sank", Agent="Holt")]}
    for number in range(4)
]


@pytest.fixture(autouse=True)
def no_returned_copy(monkeypatch):
    """Making it is a quarter of so short a run."""
    monkeypatch.setattr("spacy_rpee.training.run.without_seen_words", lambda nlp: nlp)


@pytest.mark.parametrize("seed", range(5))
def test_the_parts_are_nested_whole_documents(seed):
    records = [
        {"text": f"{number} {line}", "doc_id": number, "events": [{}] * (number < 8 and line == 0)}
        for number in range(20)
        for line in range(3)
    ]
    random.Random(seed).shuffle(records)
    parts = [part_of([*records, {"text": "Unlabelled"}], share, seed=seed) for share in (0.25, 0.5, 1)]
    quarter, half, whole = ({record["doc_id"] for record in part} for part in parts)
    assert quarter < half < whole
    assert [len(one) for one in (quarter, half, whole, *parts)] == [5, 10, 20, 15, 30, 60]
    assert [sum(number < 8 for number in one) for one in (quarter, half)] == [2, 4]
    assert part_of(records, 0.5, seed=seed) == parts[1] != part_of(records, 0.5, seed=seed + 1)


def test_the_pipeline_is_saved_first_and_a_stopped_curve_goes_on(tiny, tmp_path, run_rpee):
    def weights():
        files = (path for path in model.rglob("*") if path.is_file())
        return {
            path: path.read_bytes() for path in files if path.name not in ("meta.json", ".rpee-files.json")
        }

    class Stopper(Observer):
        def noted(self, note):
            assert "--resume" not in note

        def curving(self, share, output):
            if share == 0.5:
                raise KeyboardInterrupt

    srsly.write_jsonl(corpus := tmp_path / "gold.jsonl", SINKINGS)
    options = {"encoder": tiny, "lang": "xx", "settings": SETTINGS}
    with pytest.raises(KeyboardInterrupt):
        spacy_rpee.train(corpus, model := tmp_path / "model", curve=True, observer=Stopper(), **options)
    before, meta = weights(), srsly.read_json(model / "meta.json")
    assert [point["trig_c_f"] for point in meta[CURVE]] == [meta["performance"]["trig_c_f"]]

    settings = ";".join(f"{key}={value}" for key, value in SETTINGS.items())
    command = ["train", corpus, "-o", model, "--encoder", tiny, "--lang", "xx", "--set", settings]
    status, output, messages = run_rpee(*command, "--curve", "--resume")
    assert status == 0 and messages.count("Events 1/1") == 1 and weights() == before
    rows = [line.split() for line in output.splitlines()[1:4]]
    assert [row[:3] for row in rows] == [["25%", "0", "0"], ["50%", "1", "1"], ["100%", "3", "3"]]
    assert [row[3] == "-" for row in rows] == [True, False, False] and "25%: It has no events" in output
    assert srsly.read_json(model / "meta.json")[CURVE][2:] == meta[CURVE]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("start", ["base", "init"])
def test_the_parts_start_from_the_same_pipeline(start, overfitted_folder, monkeypatch):
    scored, scores = [], curve._scores

    def spy(nlp, dev):
        scored.append((nlp.pipe_names, [record["text"] for record in dev]))
        return scores(nlp, dev)

    monkeypatch.setattr(curve, "_scores", spy)
    options = {start: overfitted_folder, "settings": {"training.max_steps": 1}}
    nlp = spacy_rpee.train(SINKINGS[:2], dev=SINKINGS[2:], curve=True, **options)
    assert scored == [(nlp.pipe_names, [record["text"] for record in SINKINGS[2:]])] * 2
    assert ["trig_c_f_interval" in point for point in nlp.meta[CURVE]] == [False, True, True]


def test_a_part_that_fails_or_lacks_a_type_gets_a_note(overfitted, monkeypatch):
    def train(part, **_):
        if len(part) == 1:
            raise RpeeError("The encoder collapsed.")
        return overfitted

    monkeypatch.setitem(overfitted.meta, CURVE, [])
    curve.add_curve(
        overfitted, Split(SINKINGS, RECORDS), train, seed=0, output=Output(None), observer=Observer()
    )
    quarter, half, _ = overfitted.meta[CURVE]
    assert "collapsed" in quarter["note"] and "trig_c_f" not in quarter
    assert half["note"].endswith("4 types of the dev data: Attack, Die, Quit, ...") and half["trig_c_f"] == 1


def test_what_does_not_go_with_a_curve_is_refused(tmp_path):
    with pytest.raises(RpeeError, match="does not go with --step"):
        spacy_rpee.train(SINKINGS, curve=True, step="pretrain")
    for start in ("base", "init"):
        with pytest.raises(RpeeError, match="Choose another output"):
            spacy_rpee.train(SINKINGS, tmp_path, curve=True, **{start: tmp_path})
