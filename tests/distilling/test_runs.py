"""Stopping and resuming, bad input, and what a run keeps in memory and on disk."""

import re
import shutil
from itertools import count
from types import SimpleNamespace

import pytest
import spacy
import srsly

from spacy_rpee import RpeeError
from spacy_rpee.distilling import course
from spacy_rpee.distilling.teacher import Teacher
from spacy_rpee.distilling.texts import Texts
from spacy_rpee.doc.conversion import doc_of
from spacy_rpee.extraction import InputDocument, Notes, chunks
from spacy_rpee.training import resuming
from tests.distilling.school import UNLABELLED, Follower, weights_in
from tests.support import RECORDS, TEXTS


@pytest.fixture
def in_pieces(monkeypatch):
    """The text is four chunks, and minutes pass whenever the time is read, so that every step is saved."""
    monkeypatch.setattr(course, "_TOKENS_IN_A_CHUNK", 60)
    monkeypatch.setattr(course, "_TOKENS_IN_A_STEP", 30)
    monkeypatch.setattr(resuming, "monotonic", count(step=400).__next__)


def stopped(distill, *stop, **options):
    with pytest.raises(KeyboardInterrupt):
        distill(observer=(follower := Follower(*stop)), resume=True, **options)
    return follower


def lessons_in(folder):
    return sorted(folder.glob(".small.state/*/*labelled-*"))


def test_a_run_that_was_stopped_in_each_phase_ends_with_the_same_weights(
    distill, in_pieces, teacher_folder, tmp_path
):
    options = {"teacher": spacy.load(teacher_folder), "labelled": RECORDS[:1]}
    distill(output=tmp_path / "unbroken", observer=(whole := Follower()), **options)
    runs = [stopped(distill, *stop, **options) for stop in [("Teacher", 4), ("Student", 3)]]
    assert ("Teacher", 1) in runs[0].steps and ("Teacher", 1) not in runs[1].steps
    lessons_in(tmp_path)[1].unlink()
    lessons_in(tmp_path)[-1].write_bytes(b"cut short")
    with pytest.raises(
        RpeeError, match="unlabelled-4-0.safetensors was damaged or missing. --resume writes it"
    ):
        distill(resume=True, observer=Follower(), **options)
    last = stopped(distill, "Agreement", 0, **options)
    assert [one for one in last.steps if one[0] == "Student"] == whole.steps[
        whole.steps.index(("Student", 3)) :
    ]
    distill(resume=True, observer=(follower := Follower()), **options)
    assert follower.steps == []
    assert weights_in(tmp_path / "small") == weights_in(tmp_path / "unbroken") != {}
    assert sorted(path.name for path in tmp_path.iterdir()) == ["small", "unbroken"]


def test_only_the_same_run_is_resumed(distill, judging_folder, tmp_path):
    stopped(distill, "Student", 0)
    srsly.write_jsonl(tmp_path / "other.jsonl", [{"text": text} for text in UNLABELLED[1:]])
    changes = {"inputs": tmp_path / "other.jsonl", "teacher": judging_folder, "labelled": RECORDS}
    changes |= {"dev": RECORDS, "precision": "float32", "layers": 1, "epochs": 2, "seed": 1}
    with pytest.raises(RpeeError, match="cannot be resumed") as refusal:
        distill(resume=True, observer=Follower(), **changes)
    for name in ("the input", "the teacher", "the labelled data", "the dev data"):
        assert f"{name} has changed" in str(refusal.value)
    assert all(f"--{name} was" in str(refusal.value) for name in ("precision", "layers", "epochs", "seed"))
    assert lessons_in(tmp_path)


def test_the_command_reports_what_it_skipped_and_keeps_no_text(
    run_rpee, teacher_folder, other_tiny, tmp_path
):
    lines = [f'{{"text": "The weather was fine, Zanzibar{number}."}}' for number in range(4)]
    (tmp_path / "in.jsonl").write_text("\n".join([*lines, "{broken"]))
    command = ["distill", tmp_path / "in.jsonl", "-o", tmp_path / "small", "--teacher", teacher_folder]
    command += ["--encoder", other_tiny, "--epochs", 1, "--resume"]
    status, _, messages = run_rpee(*command)
    assert status == 3 and "in.jsonl, line 5" in messages and "Skipped 1 that" in messages
    assert "The teacher finds no events in 1 held-out text" in messages and "Saved" in messages
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert [path.name for path in files if b"anzibar" in path.read_bytes()] == ["in.jsonl"]
    written = (tmp_path / "small/meta.json").stat()
    status, _, messages = run_rpee(*command)
    assert status == 3 and "has finished already" in messages and "Saved" not in messages
    assert (tmp_path / "small/meta.json").stat().st_ino == written.st_ino


def test_faults_are_named_before_the_work(distill, texts, teacher_folder, tmp_path):
    (tmp_path / "one.txt").write_text(TEXTS[0])
    for options, cause in [
        ({"output": texts.parent}, "would replace the input"),
        ({"output": teacher_folder}, "would replace the input"),
        ({"inputs": tmp_path / "one.txt"}, "too little unlabelled text"),
        ({"inputs": []}, "no inputs"),
        ({"layers": 3}, "more than the encoder's 2"),
        ({"epochs": float("nan")}, "--epochs must be"),
        ({"seed": -1}, "--seed from 0"),
    ]:
        with pytest.raises(RpeeError, match=cause):
            distill(**options)
    assert [path.name for path in tmp_path.iterdir()] == ["one.txt"]


def test_too_little_disk_is_told_after_the_first_chunk(distill, in_pieces, monkeypatch, tmp_path):
    monkeypatch.setattr(course, "_COPIES_ON_DISK", 0)

    def room_for(n_chunks):
        return SimpleNamespace(free=n_chunks * lessons_in(tmp_path)[0].stat().st_size)

    monkeypatch.setattr(shutil, "disk_usage", lambda path: room_for(1.5))
    with pytest.raises(RpeeError, match=r"needs about \d+ MB more in .* MB are free"):
        distill(observer=Follower())
    assert len(lessons_in(tmp_path)) == 1
    monkeypatch.setattr(shutil, "disk_usage", lambda path: room_for(4))
    stopped(distill, "Student", 0)


def test_the_vocabulary_does_not_grow_with_the_text(distill, monkeypatch, tmp_path):
    monkeypatch.setattr(chunks, "WORDS_REMEMBERED", -1)
    monkeypatch.setattr(course, "_TOKENS_IN_A_CHUNK", 100)
    lines = (" ".join(f"w{line}x{word}" for word in range(20)) for line in range(30))
    (tmp_path / "in.txt").write_text("\n".join(lines))
    sizes, lessons = [], Teacher.lessons

    def spy(self, *given, **options):
        sizes.append(sum(bool(re.fullmatch(r"w\d+x\d+", word)) for word in self.nlp.vocab.strings))
        return lessons(self, *given, **options)

    monkeypatch.setattr(Teacher, "lessons", spy)
    stopped(distill, "Agreement", 0, inputs=tmp_path / "in.txt", from_format="lines")
    assert len(sizes) > 4 and max(sizes) == 100


@pytest.mark.parametrize("text", ["The barge sank.\n" * 120, "and so on " * 400], ids=["book", "no stops"])
def test_one_long_text_is_divided_into_short_sentences_and_some_are_held_out(text, tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_rpee.distilling.texts._MOST_TOKENS", 10)
    nlp = spacy.blank("en")
    with open(tmp_path / "texts", "w+") as file:
        texts = Texts(file, nlp, Notes())
        texts.fill([InputDocument("book", {"text": text})], without=[])
        learnt, held_out = [one.record for one in texts.to_learn()], list(texts.held_out())
    assert learnt and held_out and sum(len(one["text"]) for one in learnt + held_out) == len(text)
    assert max(len(sentence) for one in learnt for sentence in doc_of(nlp, one).sents) <= 10


def test_a_text_that_the_tokenizer_fails_on_is_skipped(tmp_path):
    nlp, notes = spacy.blank("en"), Notes()
    nlp.max_length = 40
    with open(tmp_path / "texts", "w+") as file:
        documents = [InputDocument(f"line {n}", {"text": text}) for n, text in enumerate(TEXTS, 1)]
        Texts(file, nlp, notes).fill(documents, without=[])
    assert notes.n_skipped == 1 and "line 2: the pipeline failed on it" in notes.kept[0]
