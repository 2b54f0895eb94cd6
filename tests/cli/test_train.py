"""`rpee train` and `rpee evaluate`, and `rpee extract` with a trained pipeline."""

import json

import pytest
import spacy
import srsly
from spacy.cli.train import train as spacy_train

from spacy_rpee.cli.terminal import TrainingProgress
from tests.support import HEADS, RECORDS, TEXTS, event, moved, plain, weights_of

pytestmark = pytest.mark.usefixtures("no_tokenizer_exceptions")

QUICK = ["training.optimizer.learn_rate=0.005", "components.rpee_encoder.model.bfloat16=false"]


@pytest.fixture
def corpus(tmp_path):
    srsly.write_jsonl(tmp_path / "gold.jsonl", RECORDS)
    return tmp_path / "gold.jsonl"


@pytest.fixture
def train(run_rpee, corpus, tiny, tmp_path):
    def run(*options, settings=("training.max_steps=2",), output="model"):
        assignments = [part for setting in [*QUICK, *settings] for part in ("--set", setting)]
        chosen = [] if "--from" in options else ["--encoder", tiny, *assignments]
        return run_rpee("train", corpus, "--dev", corpus, "--output", tmp_path / output, *chosen, *options)

    return run


def test_from_labels_to_scores_and_events(train, run_rpee, corpus, tmp_path):
    status, output, messages = train("--preset", "fast", "--seed", 3, settings=["phases.epochs=15"])
    assert (status, output) == (0, "")
    assert "SESA 2/2" in messages and "Events 90/90" in messages
    model, metrics = tmp_path / "model", tmp_path / "metrics.json"
    assert set(spacy.load(model).get_pipe("rpee_triggers").cfg["tuned_thresholds"]) == {
        "Attack",
        "Die",
        "Quit",
        "Sale",
    }

    status, output, _ = run_rpee("evaluate", corpus, "--model", model, "--output", metrics)
    assert "Buyer" in output and "AC+" in output
    scores = srsly.read_json(metrics)
    expected = {
        "data": str(corpus),
        "seed": 3,
        "precision": "float32",
        "sesa_f": 1,
        "trig_c_f": 1,
        "arg_c_plus_f": 1,
    }
    assert {key: scores[key] for key in expected} == expected

    (tmp_path / "a.txt").write_text(TEXTS[0])
    _, output, _ = run_rpee("extract", tmp_path / "a.txt", "--model", model)
    assert json.loads(output)["events"][0]["arguments"][0]["text"] == "Orvex"
    run_rpee("extract", corpus, "--model", model, "--types", "Sale", "--output", tmp_path / "found.jsonl")
    run_rpee("evaluate", corpus, "--predictions", tmp_path / "found.jsonl", "--output", metrics)
    assert [srsly.read_json(metrics)[key] for key in ("trig_c_p", "trig_c_r")] == [1, 1 / 5]


def test_gold_that_cannot_be_represented_counts_against_recall(run_rpee, overfitted_folder, tmp_path):
    sale = event("Sale", "bought", Buyer="Orvex", Goods="the barge", Place="Kano")
    sale["arguments"].append({"role": "Buyer", "start": 0, "end": 3})
    record = {"text": f"{TEXTS[0]} Kano", "events": [sale, event("Unknown", "Kano")]}
    srsly.write_jsonl(gold := tmp_path / "hard.jsonl", [record])
    run_rpee(
        "evaluate", gold, "--model", overfitted_folder, "--gold-triggers", "--output", tmp_path / "m.json"
    )
    assert [srsly.read_json(tmp_path / "m.json")[key] for key in ("trig_c_f", "arg_c_p", "arg_c_r")] == [
        1,
        1,
        0.5,
    ]


def test_predictions_pair_by_text_and_absent_ones_are_misses(run_rpee, corpus, tmp_path):
    srsly.write_jsonl(found := tmp_path / "found.jsonl", [RECORDS[2], RECORDS[0]])
    _, _, messages = run_rpee("evaluate", corpus, "--predictions", found, "--output", tmp_path / "m.json")
    assert "2 gold texts have no prediction" in messages
    assert srsly.read_json(tmp_path / "m.json")["trig_c_r"] == pytest.approx(3 / 5)
    srsly.write_jsonl(found, [RECORDS[0], {"text": "Other"}])
    assert "found.jsonl, line 2" in run_rpee("evaluate", corpus, "--predictions", found)[0]


def test_steps_one_by_one_equal_one_run(train, tmp_path):
    train(output="whole")
    train("--step", "pretrain", output="a")
    train("--step", "events", "--from", tmp_path / "a", output="b")
    train("--step", "thresholds", "--from", tmp_path / "b", output="c")
    assert "--step pretrain wrote" in train("--step", "events", "--from", tmp_path / "c")[0]
    whole, stepped = (spacy.load(tmp_path / name) for name in ("whole", "c"))
    for name in ["rpee_encoder", *HEADS]:
        assert not moved(weights_of(whole.get_pipe(name)), weights_of(stepped.get_pipe(name)))
        assert whole.get_pipe(name).cfg == stepped.get_pipe(name).cfg


def test_paper_fine_tunes_a_copy_of_sesas_encoder_for_each_head(train, tmp_path):
    train("--preset", "paper", "--step", "pretrain", output="sesa")
    assert train("--step", "events", "--from", tmp_path / "sesa")[0] == 0
    pretrained, nlp = (
        weights_of(spacy.load(tmp_path / "sesa").get_pipe("rpee_encoder")),
        spacy.load(tmp_path / "model"),
    )
    assert nlp.pipe_names == ["rpee_sentencizer", *HEADS]
    sesa, triggers, arguments = (weights_of(nlp.get_pipe(name)) for name in HEADS)
    assert not moved(pretrained, sesa)
    assert moved(pretrained, triggers) and moved(pretrained, arguments)
    assert moved({key: triggers[key] for key in pretrained}, arguments)
    assert nlp(TEXTS[0]).user_data == {}


@pytest.fixture(scope="module")
def trained_weights():
    """By the settings, so that the full model is trained once."""
    return {}


@pytest.mark.parametrize(
    "setting",
    [
        "phases.sesa_epochs=0",
        "phases.event_encoder=false",
        "method.beta=1",
        "method.use_sentence=false",
        "method.reward_penalty.k=1",
        'method.reward_penalty={"@misc": "spacy_rpee.MultiFactor.v1"}',
        "components.rpee_arguments.model.use_trigger=false",
    ],
)
def test_each_ablation_is_a_setting_that_changes_the_model(train, trained_weights, tmp_path, setting):
    for extra in {(), (setting,)} - trained_weights.keys():
        assert train("--preset", "fast", settings=["training.max_steps=2", *extra])[0] == 0
        trained_weights[extra] = weights_of(spacy.load(tmp_path / "model").get_pipe("rpee_encoder"))
    assert moved(trained_weights[()], trained_weights[(setting,)])


def test_adapters_and_a_schema_file(train, tmp_path):
    schema = {
        "Sale": ["Buyer", "Goods", "Price"],
        "Quit": ["Person"],
        "Die": ["Victim", "Place"],
        "Unseen": [],
    }
    srsly.write_json(tmp_path / "schema.json", schema)
    assert (
        "gold.jsonl, line 3: the schema has no type 'Attack'"
        in train("--schema", tmp_path / "schema.json")[0]
    )
    srsly.write_json(
        tmp_path / "schema.json", schema := {**schema, "Attack": ["Attacker", "Target", "Place"]}
    )
    assert train("--schema", tmp_path / "schema.json", "--adapters")[0] == 0
    assert spacy.load(tmp_path / "model").get_pipe("rpee_arguments").schema == schema
    assert not list((tmp_path / "model").rglob("tokenizer.json"))


def test_text_without_spaces_trains(run_rpee, tiny, tmp_path):
    records = [{"text": "ab收购cd。", "events": [event("收购", "收购", 买方="ab")]}]
    srsly.write_jsonl(corpus := tmp_path / "zh.jsonl", records)
    options = [
        "--encoder",
        tiny,
        "--lang",
        "zh",
        "--preset",
        "fast",
        "--set",
        QUICK[0],
        "--set",
        "phases.epochs=12",
    ]
    assert run_rpee("train", corpus, "--dev", corpus, "--output", tmp_path / "zh", *options)[0] == 0
    assert plain(spacy.load(tmp_path / "zh")("ab收购cd。")) == [("收购", "收购", [("买方", "ab")])]


def test_an_interrupted_run_leaves_its_best_model(train, tmp_path, monkeypatch):
    def interrupt(self, step, scores, is_best):
        if self._phase == "Events":
            raise KeyboardInterrupt

    monkeypatch.setattr(TrainingProgress, "evaluated", interrupt)
    status, _, messages = train()
    assert status == 130 and "best model so far" in messages
    assert spacy.load(tmp_path / "model").get_pipe("rpee_triggers").labels == (
        "Attack",
        "Die",
        "Quit",
        "Sale",
    )
    assert {path.name for path in tmp_path.iterdir()} == {"gold.jsonl", "model", ".model.state"}


def test_someone_elses_folder_is_not_overwritten(train, tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model/thesis.txt").write_text("mine")
    assert "thesis.txt" in train()[0]
    assert [path.name for path in (tmp_path / "model").iterdir()] == ["thesis.txt"]


@pytest.mark.parametrize(
    "options, message",
    [
        (["--set", "phases.epoch=3"], "Did you mean 'phases.epochs'"),
        (["--set", "phases.epochs=many"], "epochs"),
        (["--set", "training.batcher.size=big"], "size"),
        (["--set", "epochs"], "key=value"),
        (["--preset", "quick"], "no preset"),
        (["--lang", "klingon"], "xx for any language"),
        (["--step", "events"], "--from"),
        (["--set", "training.dropout=0.5"], "method.dropout"),
        (["--set", "training.max_steps=-1"], "from 0 up"),
    ],
)
def test_bad_options_are_explained(train, options, message):
    assert message in train(*options)[0]


@pytest.mark.parametrize(
    "lines, message",
    [
        ([{"text": "a", "events": []}], "there are no events"),
        ([{"text": "a"}], 'no record has an "events" key'),
        ([RECORDS[0], {"text": "a", "events": [event("T", "b")]}], "gold.jsonl, line 2: event 1: 'b' is not"),
    ],
)
def test_a_bad_corpus_is_explained(train, corpus, lines, message):
    srsly.write_jsonl(corpus, lines)
    assert message in train()[0]


def test_spacy_train_runs_a_saved_config(train, corpus, tmp_path):
    train("--preset", "fast")
    saved = spacy.load(tmp_path / "model").config["training"]
    assert (saved["max_steps"], saved["eval_frequency"]) == (2, 1)
    overrides = {
        "paths.train": str(corpus),
        "paths.dev": str(corpus),
        "training.max_steps": 80,
        "training.eval_frequency": 40,
    }
    spacy_train(tmp_path / "model/config.cfg", tmp_path / "stock", overrides=overrides)
    assert plain(spacy.load(tmp_path / "stock/model-last")(TEXTS[0]))[0][:2] == ("Sale", "bought")


def test_a_folder_of_splits_is_not_read_as_one_corpus(run_rpee, tmp_path):
    for name in ("train", "test"):
        srsly.write_jsonl(tmp_path / f"{name}.jsonl", RECORDS)
    assert "Name one file" in run_rpee("evaluate", tmp_path, "--predictions", tmp_path / "test.jsonl")[0]


def test_evaluate_keeps_its_input_and_takes_gold_without_events(run_rpee, corpus):
    assert "would replace the input" in run_rpee("evaluate", corpus, "--predictions", corpus, "-o", corpus)[0]
    assert "no pipeline 'spacy-rpee'" in run_rpee("evaluate", corpus, "--model", "spacy-rpee")[0]
    srsly.write_jsonl(corpus, RECORDS[3:])
    assert run_rpee("evaluate", corpus, "--predictions", corpus)[0] == 0


def test_dev_data_from_one_of_mixed_corpora_does_not_judge_the_others_types(run_rpee, tiny, tmp_path):
    sales, deaths, dev = (tmp_path / f"{name}.jsonl" for name in ("sales", "deaths", "dev"))
    srsly.write_jsonl(sales, RECORDS[:1])
    srsly.write_jsonl(deaths, RECORDS[2:])
    srsly.write_jsonl(dev, [RECORDS[0], {"text": TEXTS[2], "events": []}])
    options = ["--encoder", tiny, "--preset", "fast", "--set", QUICK[0], "--set", "phases.epochs=12"]
    run_rpee("train", sales, deaths, "--dev", dev, "--output", tmp_path / "model", *options)
    nlp = spacy.load(tmp_path / "model")
    assert "Die" in [one.type for one in nlp(TEXTS[2])._.events]
    assert nlp.meta["performance"]["trig_c_p"] == 1
