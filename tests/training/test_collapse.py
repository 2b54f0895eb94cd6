"""An encoder that comes to give every token the same state."""

import pytest
import spacy
import srsly
import torch

from spacy_rpee.models.encoder_model import EncoderShim
from spacy_rpee.training import fitting, trainer
from spacy_rpee.training.collapse import CollapseWatch
from spacy_rpee.training.config import create_pipeline
from spacy_rpee.training.corpus import labelled_docs, sentence_examples
from tests.support import HEADS, RECORDS, initialized, moved, weights_of

pytestmark = pytest.mark.usefixtures("no_tokenizer_exceptions")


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


def differing(first, second):
    one, other = spacy.load(first), spacy.load(second)
    names = ["rpee_encoder", *HEADS]
    return [name for name in names if moved(weights_of(one.get_pipe(name)), weights_of(other.get_pipe(name)))]


@pytest.mark.parametrize(
    "settings, phase",
    [
        ([], "SESA"),
        (["phases.sesa_epochs=0"], "Events"),
        (["phases.sesa_epochs=0", "phases.share_encoder=false"], "Triggers"),
    ],
)
def test_a_collapse_stops_with_advice_and_is_never_saved(train, tmp_path, monkeypatch, settings, phase):
    finish_update = EncoderShim.finish_update
    monkeypatch.setattr(
        EncoderShim, "finish_update", lambda *given: finish_update(*given) or collapse(given[0])
    )
    status, _ = train("model", *settings)
    assert f"of {phase}:" in status and "--set training.optimizer.learn_rate=0.0005." in status
    assert not (tmp_path / "model").exists()


def test_pretraining_warms_up_no_faster_than_the_main_phase(train, monkeypatch):
    rates = []
    monkeypatch.setattr(EncoderShim, "finish_update", lambda shim, optimizer: rates.append(optimizer.rate))
    lengths = ["phases.min_steps=0", "phases.sesa_epochs=4", "phases.epochs=20", "training.max_steps=0"]
    train("model", *lengths, "training.optimizer.warmup=0.5")
    assert rates[:4] == rates[4:8] == pytest.approx([0.0001, 0.0002, 0.0003, 0.0004])


def test_sesa_starts_at_the_share_of_sentences_that_have_each_type(tiny):
    head = initialized(tiny, records=[RECORDS[0]] * 7 + [RECORDS[1]] * 2).get_pipe("sesa_classifier").head
    # Two events of a type in one sentence count once.
    assert head.probabilities(head.module.output.bias.detach()) == pytest.approx([0.2, 0.7])


def test_watching_changes_no_weight(train, tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "STEPS_BETWEEN_CHECKS", 1)
    train("watched")
    monkeypatch.setattr(CollapseWatch, "_spread", lambda self: 1)
    train("unwatched")
    assert differing(tmp_path / "watched", tmp_path / "unwatched") == []


def test_patience_counts_from_the_best_step(train, monkeypatch):
    scores = iter([0.1, 0.5, 0.2, 0.6])
    monkeypatch.setattr(trainer, "evaluate", lambda *args, **kwargs: {"trig_c_f": next(scores)})
    _, messages = train("model", "phases.sesa_epochs=0", "training.eval_frequency=1", "training.patience=1")
    steps = [(line.split()[1], "(kept)" in line) for line in messages.splitlines() if "loss" in line]
    assert steps == [("1/4", True), ("2/4", True), ("3/4", False)]


@pytest.mark.parametrize(
    "n_events, total_steps, kept",
    [
        (99, "null", [True, True, True, True]),
        (100, "null", [True, True, True, False]),
        (2500, "null", [True, True, False, False]),
        (99, "0", [True, True, False, False]),
    ],
)
def test_a_later_step_is_kept_unless_it_is_clearly_worse(train, monkeypatch, n_events, total_steps, kept):
    scores = iter([0.1, 0.5, 0.44, 0.38])
    monkeypatch.setattr(trainer, "evaluate", lambda *args, **kwargs: {"trig_c_f": next(scores)})
    monkeypatch.setattr(trainer, "Fitting", lambda *args: fitting.Fitting(*args[:5], n_events, *args[6:]))
    rate = f"training.optimizer.total_steps={total_steps}"
    _, messages = train("model", "phases.sesa_epochs=0", "training.eval_frequency=1", rate)
    assert ["(kept)" in line for line in messages.splitlines() if "loss" in line] == kept


@pytest.mark.parametrize("text, is_noticed", [("Rebels shelled the airport.", True), ("Fire", False)])
def test_a_collapse_before_the_watch_is_noticed_if_the_words_can_tell(tiny, text, is_noticed):
    nlp = create_pipeline("fast", encoder=str(tiny))
    (shim,) = nlp.get_pipe("rpee_encoder").model.initialize().shims
    examples = sentence_examples(labelled_docs(nlp, [{"text": text, "events": []}] * 4), context=0)
    assert not CollapseWatch(shim, examples).has_collapsed()
    collapse(shim)
    assert CollapseWatch(shim, examples).has_collapsed() == is_noticed
