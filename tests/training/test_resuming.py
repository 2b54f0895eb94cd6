"""`rpee train --resume`."""

import random
import stat
from contextlib import nullcontext, suppress
from itertools import count

import pytest
import spacy
import srsly
from safetensors import safe_open

import spacy_rpee
from spacy_rpee import RpeeError
from spacy_rpee.training import resuming
from spacy_rpee.training.checkpoints import Output
from spacy_rpee.training.collapse import Diverged
from spacy_rpee.training.identity import Identity
from spacy_rpee.training.snapshots import Standing
from spacy_rpee.training.trainer import Observer
from tests.support import JUDGED, TEXTS, event

SETTINGS = {"training.max_steps": 4, "training.eval_frequency": 2, "training.batcher.size": 2}
SETTINGS |= {"method.hidden_width": 16}
ADDED = [
    {"text": TEXTS[0], "events": [event("Sale", "bought", Place="Orvex")]},
    {"text": TEXTS[2], "events": [event("Die", "murdered", Killer="Rebels")]},
    {"text": "Holt sank the barge.", "events": [event("Sink", "sank", Agent="Holt")]},
]


class Follower(Observer):
    """Stops the run in the given phase and step, after the weights have changed."""

    def __init__(self, *stop):
        self.stop, self.notes, self.steps, self.best = stop, [], [], []

    def noted(self, note):
        self.notes.append(note)

    def warned(self, warnings): ...

    def started(self, phase, steps):
        self.phase, self.step = phase, 0

    def skipped(self, steps):
        self.step = steps

    def stepped(self, loss):
        random.random()  # as a caller's own code may
        self.step += 1
        if (self.phase, self.step) == self.stop:
            raise KeyboardInterrupt
        self.steps.append((self.phase, self.step, loss))

    def evaluated(self, step, scores, is_best):
        self.best.append((self.phase, step, is_best))


@pytest.fixture
def clock(monkeypatch):
    """Minutes pass whenever the time is read, so that every step is saved."""
    monkeypatch.setattr(resuming, "monotonic", count(step=400).__next__)


@pytest.fixture(autouse=True)
def no_returned_copy(monkeypatch):
    """Only what is saved counts here, and making the copy is a quarter of so short a run."""
    monkeypatch.setattr("spacy_rpee.training.run.without_seen_words", lambda nlp: nlp)


def follow(corpus, output, *stop, **options):
    follower = Follower(*stop)
    if "encoder" in options:
        options["lang"] = "xx"  # whose tokenizer is quick to build
    with pytest.raises(KeyboardInterrupt) if stop else nullcontext():
        spacy_rpee.train(corpus, output, dev=corpus, observer=follower, **options)
    return follower


def files_of(folder):
    """Each encoder gets a random id, which is in the specs."""
    files = (path for path in folder.rglob("*") if path.is_file())
    kept = (path for path in files if path.name not in ("spec.json", ".rpee-files.json"))
    return {path.relative_to(folder): path.read_bytes() for path in kept}


def check_resumed_equals_unbroken(tmp_path, corpus, stops, **options):
    unbroken = follow(corpus, tmp_path / "unbroken", **options)
    parts = [follow(corpus, tmp_path / "model", *stop, resume=True, **options) for stop in [*stops, ()]]
    assert [step for part in parts for step in part.steps] == unbroken.steps
    assert [best for part in parts for best in part.best] == unbroken.best
    assert files_of(tmp_path / "model") == files_of(tmp_path / "unbroken")
    assert not list(tmp_path.glob(".*")) and not list(tmp_path.glob("*.unfinished*"))
    return unbroken


def test_a_run_that_is_stopped_in_each_phase_equals_an_unbroken_one(tiny, tmp_path, clock):
    stops = [("SESA", 2), ("Events", 3)]
    check_resumed_equals_unbroken(tmp_path, JUDGED, stops, preset="fast", encoder=tiny, settings=SETTINGS)


def test_so_does_one_with_an_encoder_for_each_head_and_thincs_optimizer(tiny, tmp_path, clock):
    settings = SETTINGS | {"training.max_steps": 2, "training.optimizer": {"@optimizers": "Adam.v1"}}
    stops = [("Arguments", 2)]
    check_resumed_equals_unbroken(tmp_path, JUDGED, stops, preset="paper", encoder=tiny, settings=settings)


def test_so_does_one_that_adds_types_and_roles(judging_folder, tmp_path, clock):
    stops = [("New roles", 2)]
    check_resumed_equals_unbroken(tmp_path, ADDED, stops, base=judging_folder, settings=SETTINGS)


def test_so_does_a_step_with_adapters_whose_best_is_before_the_stop(tiny, tmp_path, clock, monkeypatch):
    settings = SETTINGS | {"training.max_steps": 5, "training.eval_frequency": 1, "training.patience": 3}
    settings["phases.sesa_epochs"] = 0
    follow(
        JUDGED, start := tmp_path / "start", encoder=tiny, adapters=True, settings=settings, step="pretrain"
    )
    scores = iter([0.5, 0.1, 0.2, 0.3] * 2)
    monkeypatch.setattr("spacy_rpee.training.trainer.evaluate", lambda *_, **__: {"trig_c_f": next(scores)})
    unbroken = check_resumed_equals_unbroken(tmp_path, JUDGED, [("Events", 3)], step="events", start=start)
    assert [is_best for *_, is_best in unbroken.best] == [True, False, False, False]


def test_the_command_from_a_stop_to_the_end_and_after_it(run_rpee, tiny, tmp_path, monkeypatch):
    private = {
        "id": "case-77123",
        "text": "Zorbatrix unshelved it.",
        "events": [event("Recall", "unshelved")],
    }
    srsly.write_jsonl(corpus := tmp_path / "train.jsonl", [private, *JUDGED])
    model, state = tmp_path / "model", tmp_path / ".model.state"

    def train(*options):
        quick = ["--preset", "fast", "--encoder", tiny, "--lang", "xx"]
        quick += ["--set", "training.max_steps=2;phases.sesa_epochs=0"]
        status, _, messages = run_rpee(
            "train", corpus, "--dev", corpus, "-o", model, *quick, "--resume", *options
        )
        return status, messages

    def stop(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("spacy_rpee.training.trainer.Trainer.tune", stop)
        status, messages = train()
    assert status == 130 and "There is nothing to resume" in messages
    assert "step 2 of 2 in Events is kept. To go on, give the same command with --resume." in messages
    assert stat.S_IMODE(state.stat().st_mode) == 0o700
    (index,), (snapshot,) = state.glob("*/*.json"), state.glob("*/*.safetensors")
    assert set(state.glob("*/*")) == {index, snapshot}
    with safe_open(snapshot, "pt") as file:
        assert srsly.json_loads(file.metadata()["standing"])["step"] == srsly.read_json(index)["step"] == 2
    content = (index.read_bytes() + snapshot.read_bytes()).lower()
    assert not any(word in content for word in (b"case-77123", b"zorbatrix", b"unshelved"))

    srsly.write_jsonl(corpus, JUDGED)
    status, _ = train("--seed", 1, "--set", "training.max_steps=3")
    assert "--seed was not given and is now 1; --set training.max_steps was 2 and is now 3; " in status
    assert "the training data has changed; the dev data has changed" in status
    srsly.write_jsonl(corpus, [private, *JUDGED])

    status, messages = train()
    assert status == 0 and "Resuming after step 2 of 2 in Events." in messages and "loss" not in messages
    assert {path.name for path in tmp_path.iterdir()} == {"train.jsonl", "model"}
    assert spacy.load(model).get_pipe("rpee_triggers").cfg["tuned_thresholds"]

    before = model.stat().st_ino
    status, messages = train()
    assert status == 0 and "has finished already" in messages and "Saved" not in messages
    assert model.stat().st_ino == before


def test_resuming_needs_an_output():
    with pytest.raises(RpeeError, match="resume needs an output"):
        spacy_rpee.train(JUDGED, resume=True)


class NoWeights:
    def tensors(self, standing):
        return {}


@pytest.fixture
def work(tmp_path, monkeypatch):
    """A run that takes a minute for each step up to `until`, and gives its notes and the step it began at."""
    now = [0]
    monkeypatch.setattr(resuming, "monotonic", lambda: now[0])

    def run(seed, until, *, resume=False, error=KeyboardInterrupt, encoder="a"):
        follower = Follower()
        with suppress(KeyboardInterrupt, Diverged), resuming.claim(Output(tmp_path / "m"), follower) as job:
            job.start(Identity({"--seed": seed}, "checksum"), resume=resume)
            standing, _ = job.next_phase(Standing([encoder]))
            first = standing.step
            while standing.step < until:
                standing.step, now[0] = standing.step + 1, now[0] + 60
                if job.is_due:
                    job.save(standing, NoWeights(), place=f"step {standing.step}")
            if error:
                raise error
            job.finish()
        return first, " ".join(follower.notes)

    return run


def test_a_run_without_resume_keeps_the_longer_work_of_another(work, tmp_path):
    work(1, 5)
    first, notes = work(1, 2)
    assert first == 0 and "Starting from the beginning, though" in notes and "had done step 5" in notes
    assert "that had done step 5 is still kept" in work(2, 3, error=None)[1]
    assert work(3, 1, resume=True, error=None)[0] == 0  # and is not refused
    assert work(1, 6, resume=True)[0] == 5
    work(2, 7, error=None)
    assert list(tmp_path.iterdir()) == []


def test_a_write_that_is_cut_short_leaves_the_state_before_it(work, tmp_path, monkeypatch):
    def cut_short(path, content):
        with path.open("wb") as file:
            file.write(content[:20])
        raise KeyboardInterrupt

    work(1, 2)
    with monkeypatch.context() as patch:
        patch.setattr("pathlib.Path.write_bytes", cut_short)
        patch.setattr(
            "tempfile.TemporaryDirectory._rmtree", lambda *_, **__: None
        )  # a kill clears nothing up
        work(1, 3, resume=True)
    assert len(list(tmp_path.rglob("*.safetensors"))) == 2
    assert work(1, 3, resume=True)[0] == 2
    assert len(list(tmp_path.rglob("*.safetensors"))) == 1


def test_another_encoder_and_a_damaged_state_are_refused(work, tmp_path):
    work(1, 2)
    with pytest.raises(RpeeError, match="cannot be resumed: the encoder has changed"):
        work(1, 3, resume=True, encoder="b")
    (snapshot,) = tmp_path.rglob("*.safetensors")
    snapshot.write_bytes(snapshot.read_bytes()[:-5])
    with pytest.raises(RpeeError, match="phase-1.safetensors is damaged"):
        work(1, 3, resume=True)


def test_a_run_that_diverged_is_not_kept(work, tmp_path):
    assert work(1, 2, error=Diverged) == (0, "") and list(tmp_path.iterdir()) == []


def test_a_second_run_to_the_same_output_is_refused(work, tmp_path):
    with (
        resuming.claim(Output(tmp_path / "m"), Follower()),
        pytest.raises(RpeeError, match="Another rpee train"),
    ):
        work(1, 1)
