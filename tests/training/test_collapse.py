"""An encoder that comes to give every token the same state."""

from itertools import count

import pytest
import spacy
import srsly
import torch

from spacy_rpee.models.encoder import EncoderShim
from spacy_rpee.training import phases
from spacy_rpee.training.collapse import CollapseWatch
from spacy_rpee.training.config import create_pipeline
from spacy_rpee.training.corpus import labelled_docs, sentence_examples
from tests.support import HEADS, RECORDS, moved, weights_of

SCALE = "components.rpee_encoder.model.lr_scale"


@pytest.fixture
def train(run_rpee, tiny, tmp_path):
    srsly.write_jsonl(corpus := tmp_path / "gold.jsonl", RECORDS)

    def run(output, *settings):
        chosen = "; ".join(["training.max_steps=4", "phases.evaluations=1", *settings])
        options = ["--preset", "fast", "--encoder", tiny, "--set", chosen]
        status, _, messages = run_rpee("train", corpus, "--dev", corpus, "-o", tmp_path / output, *options)
        return status, messages

    return run


@torch.no_grad()
def collapse(shim):
    norm = shim.module.transformer.encoder.layer[-1].output.LayerNorm
    norm.weight.zero_()
    norm.bias.fill_(1)
    shim.weights_changed()


def collapse_when(monkeypatch, condition):
    finish_update = EncoderShim.finish_update

    def finish(self, optimizer):
        finish_update(self, optimizer)
        if condition(self):
            collapse(self)

    monkeypatch.setattr(EncoderShim, "finish_update", finish)


def differing(first, second):
    one, other = spacy.load(first), spacy.load(second)
    names = ["rpee_encoder", *HEADS]
    return [name for name in names if moved(weights_of(one.get_pipe(name)), weights_of(other.get_pipe(name)))]


def test_each_phase_starts_again_as_if_at_half_the_encoders_rate(train, tmp_path, monkeypatch):
    assert "collapsed" not in train("halved", f"{SCALE}=0.2")[1]
    collapse_when(monkeypatch, lambda shim: shim.lr_scale > 0.3)
    status, messages = train("mended", f"{SCALE}=0.4")
    assert status == 0
    assert [line.split()[0] for line in messages.splitlines() if "collapsed" in line] == ["SESA", "Events"]
    assert differing(tmp_path / "halved", tmp_path / "mended") == []


def test_an_encoder_that_always_collapses_gives_an_error_and_no_pipeline(train, tmp_path, monkeypatch):
    collapse_when(monkeypatch, lambda shim: True)
    status, messages = train("model")
    assert "lower training.optimizer.learn_rate" in status
    assert messages.count("Starting this phase again") == 3
    assert not (tmp_path / "model").exists()


def test_a_heads_own_encoder_is_watched_too(train, monkeypatch):
    collapse_when(monkeypatch, lambda shim: shim.lr_scale > 0.3)
    status, messages = train("model", f"{SCALE}=0.4", "phases.share_encoder=false", "phases.sesa_epochs=0")
    assert status == 0
    collapsed = [line.split()[0] for line in messages.splitlines() if "collapsed" in line]
    assert collapsed == ["Triggers", "Arguments"]


def test_watching_changes_no_weight(train, tmp_path, monkeypatch):
    monkeypatch.setattr(phases, "STEPS_BETWEEN_CHECKS", 1)
    train("watched")
    monkeypatch.setattr(CollapseWatch, "_spread", lambda self: 1)
    train("unwatched")
    assert differing(tmp_path / "watched", tmp_path / "unwatched") == []


def test_a_second_try_has_its_own_patience(train, monkeypatch):
    steps, scores = count(1), iter([0.5, 0.1, 0.2, 0.3, 0.6])
    collapse_when(monkeypatch, lambda shim: next(steps) == 2)
    monkeypatch.setattr(phases, "evaluate", lambda *args, **kwargs: {"trig_c_f": next(scores)})
    _, messages = train("model", "phases.sesa_epochs=0", "training.eval_frequency=1", "training.patience=1")
    assert [line.split()[1] for line in messages.splitlines() if "(best)" in line] == ["1/4", "4/4"]


@pytest.mark.parametrize("text, is_noticed", [("Rebels shelled the airport.", True), ("Fire", False)])
def test_a_collapse_before_the_watch_is_noticed_if_the_words_can_tell(tiny, text, is_noticed):
    nlp = create_pipeline("fast", encoder=str(tiny))
    (shim,) = nlp.get_pipe("rpee_encoder").model.initialize().shims
    examples = sentence_examples(labelled_docs(nlp, [{"text": text, "events": []}] * 4), context=0)
    assert not CollapseWatch(shim, examples).has_collapsed()
    collapse(shim)
    assert CollapseWatch(shim, examples).has_collapsed() == is_noticed
