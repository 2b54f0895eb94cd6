"""What a run saves: none of its text, and never at the cost of an earlier model."""

import shutil
import stat

import numpy
import pytest
import spacy
import srsly
from spacy.cli.train import train as spacy_train

from spacy_rpee.cli.terminal import TrainingProgress
from spacy_rpee.errors import RpeeError
from spacy_rpee.training.privacy import for_saving, without_seen_words
from spacy_rpee.training.trainer import Trainer
from tests.support import JUDGED, TEXTS, event, initialized, plain

pytestmark = pytest.mark.usefixtures("no_tokenizer_exceptions")

PRIVATE = {
    "id": "case-77123",
    "doc_id": "file-88456",
    "text": "Zorbatrix Quenneville unshelved patient 4417-2290 via zq@example.org.",
    "meta": {"metakey": "metasecret"},
    "events": [
        {**event("Recall", "unshelved", Company="Zorbatrix Quenneville"), "attributes": {"note": "Xylander"}}
    ],
}
PRIVATE_DEV = {"text": "Brillowe unracked it.", "events": [event("Recall", "unracked", Company="Brillowe")]}
SECRETS = ["case-77123", "file-88456", "zorbatrix", "quenneville", "unshelved", "4417-2290", "zq@example.org"]
SECRETS += ["metakey", "metasecret", "xylander", "brillowe", "unracked"]


def secrets_in(content):
    return [secret for secret in SECRETS if secret.encode() in content.lower()]


def leaks(folder):
    assert (folder / "vocab/strings.json").is_file()
    files = filter(lambda path: path.is_file(), folder.rglob("*"))
    return {path.name: found for path in files if (found := secrets_in(path.read_bytes()))}


def content_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def train(run_rpee, tiny, tmp_path):
    srsly.write_jsonl(corpus := tmp_path / "train.jsonl", [PRIVATE, *JUDGED])
    srsly.write_jsonl(dev := tmp_path / "dev.jsonl", [PRIVATE_DEV, *JUDGED])

    def run(*options, output="model"):
        fresh = [] if {"--base", "--from"} & set(options) else ["--preset", "fast", "--encoder", tiny]
        quick = [] if "--from" in options else ["--set", "training.max_steps=2"]
        return run_rpee("train", corpus, "--dev", dev, "-o", tmp_path / output, *fresh, *quick, *options)

    return run


@pytest.fixture
def leaky(judging_folder, tmp_path):
    """A pipeline as spaCy saves it after it has read the text."""
    nlp = spacy.load(judging_folder)
    nlp.make_doc(PRIVATE["text"])
    nlp.to_disk(tmp_path / "leaky")
    assert list(leaks(tmp_path / "leaky")) == ["strings.json"]
    return tmp_path / "leaky"


def stop_before_the_end(monkeypatch, error):
    def stop(self):
        raise error

    monkeypatch.setattr(Trainer, "tune", stop)


def test_no_step_saves_the_text(train, tmp_path):
    train("--step", "pretrain", output="a")
    train("--step", "events", "--from", tmp_path / "a", output="b")
    train("--step", "thresholds", "--from", tmp_path / "b", output="c")
    assert [leaks(tmp_path / name) for name in "abc"] == [{}, {}, {}]


def test_no_checkpoint_saves_the_text(train, tmp_path, monkeypatch):
    stop_before_the_end(monkeypatch, KeyboardInterrupt)
    assert train("--set", "phases.share_encoder=false")[0] == 130
    assert leaks(tmp_path / "model") == {}


def test_an_extension_and_a_bundle_drop_the_words_that_their_source_held(train, run_rpee, leaky, tmp_path):
    assert train("--base", leaky)[0] == 0
    assert run_rpee("bundle", leaky, tmp_path / "bundle")[0] == 0
    assert leaks(tmp_path / "model") == leaks(tmp_path / "bundle") == {}
    assert spacy.load(tmp_path / "bundle")(TEXTS[2])._.events == spacy.load(leaky)(TEXTS[2])._.events


def test_neither_a_whole_run_nor_spacy_train_with_its_config_saves_the_text(train, tmp_path):
    train()
    paths = {f"paths.{split}": str(tmp_path / f"{split}.jsonl") for split in ("train", "dev")}
    spacy_train(tmp_path / "model/config.cfg", tmp_path / "stock", overrides=paths)
    assert [leaks(tmp_path / name) for name in ("model", "stock/model-best", "stock/model-last")] == [{}] * 3


def test_a_copy_without_seen_words_works_and_saves_none(leaky, tmp_path):
    nlp = without_seen_words(seen := spacy.load(leaky))
    nlp.to_disk(tmp_path / "saved")
    assert leaks(tmp_path / "saved") == {} and secrets_in(nlp.to_bytes()) == []
    assert plain(nlp(TEXTS[2])) == plain(seen(TEXTS[2])) != []


def test_other_components_keep_their_labels_and_word_vectors(tiny, tmp_path):
    nlp = initialized(tiny)
    tagger = nlp.add_pipe("tagger")
    tagger.add_label("OWN_TAG")
    tagger.initialize(lambda: [spacy.training.Example.from_dict(nlp.make_doc("a"), {"tags": ["OWN_TAG"]})])
    nlp.vocab.set_vector("tugboat", numpy.ones(3, "float32"))
    nlp.make_doc(PRIVATE["text"])
    for_saving(nlp).to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert loaded("Holt")[0].tag_ == "OWN_TAG"
    assert [loaded.vocab.strings[key] for key in loaded.vocab.vectors] == ["tugboat"]
    assert leaks(tmp_path) == {}


@pytest.mark.parametrize("error", [KeyboardInterrupt, RpeeError("Failed."), OSError("Disk full.")])
def test_a_stopped_run_leaves_the_earlier_model_and_names_its_checkpoint(
    train, run_rpee, judging_folder, tmp_path, monkeypatch, error
):
    run_rpee("bundle", judging_folder, model := tmp_path / "model")
    model.chmod(0o700)
    before = content_of(model)
    stop_before_the_end(monkeypatch, error)
    status, _, messages = train()
    assert status != 0 and content_of(model) == before
    checkpoint = tmp_path / "model.unfinished"
    assert f"Thebestmodelsofarisin{checkpoint}." in "".join(messages.split())
    assert "Recall" in spacy.load(checkpoint).get_pipe("rpee_triggers").labels
    assert stat.S_IMODE(checkpoint.stat().st_mode) == 0o700


def test_the_earlier_model_is_whole_at_each_checkpoint_and_replaced_at_the_end(
    train, run_rpee, judging_folder, tmp_path, monkeypatch
):
    run_rpee("bundle", judging_folder, model := tmp_path / "model")
    stopped = shutil.copytree(model, tmp_path / "model.unfinished")
    before, of_stopped, is_whole = content_of(model), content_of(stopped), []
    monkeypatch.setattr(
        TrainingProgress, "evaluated", lambda *_: is_whole.append(content_of(model) == before)
    )
    status, _, messages = train("--base", model)
    assert status == 0 and is_whole == [True, True]
    assert "model.unfinished-2." in "".join(messages.split())
    assert spacy.load(model).get_pipe("rpee_triggers_2").labels == ("Recall",)
    assert content_of(stopped) == of_stopped
    assert {path.name for path in tmp_path.iterdir() if path.is_dir()} == {"model", "model.unfinished"}
