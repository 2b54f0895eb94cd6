import json
from copy import deepcopy
from pathlib import Path

import pytest
import spacy
import srsly

import spacy_rpee
from spacy_rpee.training.evaluation import predict
from tests.support import RECORDS


@pytest.fixture
def gold(tmp_path):
    srsly.write_jsonl(path := tmp_path / "gold.jsonl", [*RECORDS, {"text": "Not labelled."}])
    return path


def test_a_loaded_pipeline_its_folder_and_its_predictions_score_alike(
    gold, overfitted, overfitted_folder, capfd
):
    meta, output = deepcopy(overfitted.meta), gold.with_name("scores.json")
    spacy_rpee.extract(gold, predictions := gold.with_name("found.spacy"), model=overfitted)
    for options in ({"model": overfitted}, {"model": overfitted_folder}, {"predictions": str(predictions)}):
        scores = spacy_rpee.evaluate(str(gold), train=gold, output=output, **options)
        assert [scores[key] for key in ("trig_c_f", "arg_c_f", "texts", "texts_without_labels")] == [
            1,
            1,
            4,
            1,
        ]
        assert "trig_c_polysemous_f" in scores and json.loads(output.read_bytes()) == scores
    assert overfitted.meta == meta and capfd.readouterr().out == ""


def test_the_scores_do_not_replace_the_gold(gold):
    with pytest.raises(spacy_rpee.RpeeError, match="would replace the input"):
        spacy_rpee.evaluate(gold, predictions=gold, output=str(gold))


def test_gold_triggers_bring_the_day_of_publication_and_no_cluster_or_value():
    articles = srsly.read_jsonl(Path(__file__).parents[1] / "project" / "sample_articles.jsonl")
    nlp = spacy.blank("en")
    for eg in predict(nlp, [spacy_rpee.from_record(nlp, one) for one in articles], gold_triggers=True):
        given, gold = map(spacy_rpee.to_record, (eg.predicted, eg.reference))
        triggers = [
            {"type": one["type"], "trigger": one["trigger"], "arguments": []} for one in gold["events"]
        ]
        assert given == {"text": gold["text"], "published": gold["published"], "events": triggers}


def test_the_command_prints_incidents_and_a_missing_text_costs_its_values(run_rpee, tmp_path):
    gold = Path(__file__).parents[1] / "project" / "sample_articles.jsonl"
    srsly.write_jsonl(found := tmp_path / "found.jsonl", list(srsly.read_jsonl(gold))[1:])
    _, output, _ = run_rpee("evaluate", gold, "--predictions", found, "--output", tmp_path / "metrics.json")
    scores = srsly.read_json(tmp_path / "metrics.json")
    assert [scores[f"incident_{key}"] for key in ("muc_f", "count_p", "count_r")] == pytest.approx(
        [1, 1, 0.7]
    )
    assert "The main incident is right for 80.0%" in output and "95% interval" in output
    assert scores["trig_c_f_interval"][0] < scores["trig_c_overlap_f"] < scores["trig_c_f_interval"][1]
