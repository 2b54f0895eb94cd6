from functools import partial

import pytest
import spacy
import srsly
from spacy.lang.en import English

import spacy_rpee
from spacy_rpee.distilling import course
from spacy_rpee.doc.blank import blank_pipeline
from tests.distilling.school import UNLABELLED


@pytest.fixture(scope="module", autouse=True)
def short_runs():
    """As `no_tokenizer_exceptions`, but for the modules' fixtures too, and with no least number of steps."""
    for options in ({}, {"scratch": True}):
        blank_pipeline("en", **options)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(English.Defaults, "tokenizer_exceptions", {})
        patch.setattr(course, "_MIN_STEPS", 0)
        yield


@pytest.fixture(scope="session")
def teacher_folder(judging_folder, tmp_path_factory):
    """`judging` without the tokenizer's exceptions, which are half the time of a run."""
    nlp = spacy.load(judging_folder)
    nlp.tokenizer.rules = {}
    nlp.to_disk(folder := tmp_path_factory.mktemp("teacher"))
    return folder


@pytest.fixture(scope="session")
def texts(tmp_path_factory):
    path = tmp_path_factory.mktemp("unlabelled") / "texts.jsonl"
    srsly.write_jsonl(path, [{"text": text} for text in UNLABELLED])
    return path


@pytest.fixture
def distill(texts, tmp_path, teacher_folder, other_tiny, monkeypatch):
    """One epoch, which is a step or a few. It makes no copies of the student, to save time."""
    monkeypatch.setattr("spacy_rpee.distilling.run.without_seen_words", lambda nlp: nlp)
    defaults = {"teacher": teacher_folder, "encoder": other_tiny, "epochs": 1, "device": "cpu"}
    return partial(spacy_rpee.distill, inputs=texts, output=tmp_path / "small", **defaults)
