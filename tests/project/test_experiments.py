"""The experiments in miniature."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import srsly

from spacy_rpee import RpeeError, formats
from tests.support import JUDGED, RECORDS, event

pytestmark = pytest.mark.usefixtures("no_tokenizer_exceptions")

EXPERIMENTS = Path(__file__).parents[2] / "project" / "experiments"

with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(EXPERIMENTS)
    import ablation
    import baselines
    import comparison
    import cues
    import learning_curve as curve
    import ours
    import study as studies
    import tables
    import threshold_sweep as sweeps
    import variants


@pytest.fixture
def study(tiny, tmp_path):
    (source := tmp_path / "source").mkdir()
    for split in studies.SPLITS:
        srsly.write_jsonl(source / f"{split}.jsonl", JUDGED * 2)
    formats.convert(source, tmp_path / "mine/corpus", from_format="jsonl", to_format="docbin")
    return studies.Study(
        "mine", "fast", tmp_path, tmp_path / "results", str(tiny), "training.max_steps=1", "cpu"
    )


def test_each_ablation_changes_only_its_own_part(study):
    configs = {
        name: study.config_of(studies.Run(name, ours.train_and_score, own))
        for name, own in variants.ablations(study).items()
    }
    full = configs.pop("Full model")
    changed = {
        name: {key.rpartition(".")[2]: config.get(key) for key in full if config.get(key) != full[key]}
        for name, config in configs.items()
    }
    assert changed == {
        "No reward-penalty (K = 1)": {"k": 1},
        "K = 1, heads' rate times K": {"k": 1, "learn_rate": 0.004, "lr_scale": 0.075},
        "No type weights": {"beta": 0},
        "No SESA pretraining": {"sesa_epochs": 0},
        "No event encoder": {"event_encoder": False},
        "No S in the tokens": {"use_sentence": False},
        "Multi-factor reward-penalty": {"@misc": "spacy_rpee.MultiFactor.v1", "k": None},
        "The paper's argument head": {"use_trigger": False, "decoder": "nearest"},
    }


def test_runs_resume_and_are_shared_until_the_data_changes(study, capsys):
    ablation.ablate(study, seeds=1, jobs=1, limit=1)
    table = capsys.readouterr().out
    assert "| Full model | 1 |" in table and "No type weights" not in table
    (first,) = (study.results / study.name).iterdir()
    assert {"sesa_f", "trig_c_polysemous_f"} < set(json.loads(first.read_text())["test"])

    assert sweeps.sweep(study, ks=[4, 1], jobs=1, limit=None).read_bytes().startswith(b"\x89PNG")
    assert "1 of 2 runs to make" in capsys.readouterr().err

    run = studies.Run("any name", ours.train_and_score, variants.full_model(study))
    assert study.complete([run], limit=0)[0]["name"] == "Full model"
    srsly.write_jsonl(study.work / "other.jsonl", RECORDS)
    formats.convert(study.work / "other.jsonl", study.work / "other.spacy")
    shutil.copy(study.work / "other.spacy", study.path("test"))
    assert replace(study).complete([run], limit=0) == [None]


def test_compare_scores_both_baselines_and_the_attributes(study, capsys):
    comparison.compare(study, jobs=1, limit=None)
    table = capsys.readouterr().out
    assert "| Trigger word list | 100.0 |" in table
    assert "| `spancat` on the same encoder |" in table and "| Ours, `fast` |" in table
    assert "| `realis=negated` | 2 | 100.0 |" in table


def test_published_figures_are_set_beside_as_many_splits_as_were_run(study, tmp_path, capsys, monkeypatch):
    monkeypatch.syspath_prepend(EXPERIMENTS)  # for the workers
    line = {"sentence": ["Zorvan", "caused", "rash"], "event": [[[1, 1, "Adverse_event"], [2, 2, "Effect"]]]}
    (source := tmp_path / "phee").mkdir()
    for index, split in enumerate(studies.SPLITS):
        srsly.write_jsonl(source / f"{split}.json", [{"id": f"{index}_1", **line}])
        for number in range(1, 6):
            (folder := tmp_path / f"lists/split{number}").mkdir(parents=True, exist_ok=True)
            (folder / f"{split}.txt").write_text(f"{(index + number) % 3}_1")
    phee = replace(study, corpus="phee")
    for jobs, limit, made in ((1, 1, 1), (2, 2, 3)):
        comparison.compare_published(phee, source, tmp_path / "lists", jobs=jobs, limit=limit)
        table = capsys.readouterr().out
        assert f"| Ours, `fast` | {made} | " in table and "| DyGIE++, published | 5 | 70.4 |" in table
    assert [record["id"] for record in replace(study, corpus="phee-split2").records("test")] == ["1_1"]
    with pytest.raises(RpeeError, match="are for the corpus phee"):
        comparison.compare_published(study, source, tmp_path / "lists", jobs=1, limit=0)


def test_the_spancat_baseline_can_learn(study):
    settings = (
        "training.optimizer.learn_rate=0.05; components.rpee_encoder.model.lr_scale=0.05; phases.epochs=10"
    )
    result = baselines.spancat(replace(study, settings=settings), studies.Run("spancat", baselines.spancat))
    assert result["test"]["trig_c_f"] == 1


def test_cue_words_are_chosen_for_what_they_tell():
    cases = [({"not", "the"}, True)] * 3 + [({"never", "the"}, True)] * 2 + [({"the"}, False)] * 9
    assert cues._choose([cues.Case(*case) for case in [*cases, ({"rare"}, True)]]) == {"not", "never"}


def test_the_learning_curve_trains_both_ways(study, overfitted_folder, capsys):
    sunk = [
        {"text": f"Holt sank {n} tugs.", "events": [event("Sink", "sank", Agent="Holt")]} for n in range(3)
    ]
    srsly.write_jsonl(study.work / "new.jsonl", [*sunk, *RECORDS])
    for split in studies.SPLITS:
        formats.convert(study.work / "new.jsonl", study.work / "new.spacy")
        shutil.move(study.work / "new.spacy", study.path(split))
    curve.learning_curve(study, base=str(overfitted_folder), types=["Sink"], sizes=[4], jobs=1, limit=None)
    assert capsys.readouterr().out.count("\n| 4 | ") == 2


def test_only_a_clear_difference_over_three_seeds_counts():
    assert ablation.beyond_noise([50, 51, 52], [55, 56, 57])
    assert not ablation.beyond_noise([50, 51, 52], [52, 53, 54])
    assert not ablation.beyond_noise([50, 50.1], [90, 90.1])


def test_a_table_goes_to_its_own_place_in_the_docs(tmp_path):
    (page := tmp_path / "page.md").write_text(
        "<!-- a -->\nold\n<!-- end -->\n<!-- b -->\nkept\n<!-- end -->\n"
    )
    (other := tmp_path / "other.md").write_text("No table.\n")
    tables.publish("a", "new \\1", [other, page])
    assert other.read_text() == "No table.\n"
    assert page.read_text() == "<!-- a -->\nnew \\1\n<!-- end -->\n<!-- b -->\nkept\n<!-- end -->\n"


def test_every_table_in_the_docs_is_where_the_scripts_look():
    root = EXPERIMENTS.parents[1]
    pages = [*root.glob("docs/*.md"), *root.glob("project/*/*.md")]
    assert {page for page in pages if "<!-- end -->" in page.read_text("utf-8")} == set(tables.PAGES)
