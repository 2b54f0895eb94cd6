import importlib
import os
import re
import string
import sys
from pathlib import Path

import pytest
import torch
from spacy.lang.en import English

from spacy_rpee.cli.app import main
from spacy_rpee.doc.blank import blank_pipeline
from tests.support import ALL_HEADS, JUDGED, TEXTS, fit, initialized

torch.set_num_threads(1)  # more only slow a model this small

ROOT = Path(__file__).parents[1]


def save_tiny_bert(folder, seed):
    from transformers import BertConfig, BertModel, BertTokenizer

    characters = string.ascii_lowercase + string.digits
    text = " ".join([*TEXTS, (ROOT / "corpora/tutorial/recalls.jsonl").read_text(encoding="utf-8")])
    pieces = dict.fromkeys(
        ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters, *string.punctuation]
        + [f"##{character}" for character in characters]
        + re.findall("[a-z]+", text.lower())
    )
    BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(seed)
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=66,
        hidden_dropout_prob=0.0,
        initializer_range=0.1,
    )
    BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """The folder of a real BERT with random weights, 32 wide, that takes 64 word pieces."""
    return save_tiny_bert(tmp_path_factory.mktemp("tiny"), seed=0)


@pytest.fixture(scope="session")
def other_tiny(tmp_path_factory):
    return save_tiny_bert(tmp_path_factory.mktemp("other_tiny"), seed=1)


@pytest.fixture(scope="session")
def overfitted(tiny):
    """A pipeline that knows the support records by heart. Tests must not change it."""
    nlp = initialized(tiny)
    nlp.meta["last_losses"] = fit(nlp, 80)
    return nlp


@pytest.fixture(scope="session")
def overfitted_folder(overfitted, tmp_path_factory):
    folder = tmp_path_factory.mktemp("overfitted")
    overfitted.to_disk(folder)
    return folder


@pytest.fixture(scope="session")
def judging(tiny):
    """Like `overfitted`, with attributes too."""
    nlp = initialized(tiny, heads=ALL_HEADS, records=JUDGED)
    nlp.meta["last_losses"] = fit(nlp, 80, records=JUDGED)
    return nlp


@pytest.fixture(scope="session")
def judging_folder(judging, tmp_path_factory):
    folder = tmp_path_factory.mktemp("judging")
    judging.to_disk(folder)
    return folder


@pytest.fixture
def no_tokenizer_exceptions(monkeypatch):
    """For tests that make many pipelines for plain text. English's exceptions take most of that time."""
    for options in ({}, {"scratch": True}):
        blank_pipeline("en", **options)  # these outlast the test
    monkeypatch.setattr(English.Defaults, "tokenizer_exceptions", {})


@pytest.fixture
def en_core_web_sm():
    """A new copy of spaCy's small English pipeline. Without it a test skips, but in CI it fails."""
    find = importlib.import_module if os.environ.get("CI") else pytest.importorskip
    return find("en_core_web_sm").load()


@pytest.fixture
def run_rpee(monkeypatch, capsys):
    """Runs the command in this process. Gives its exit status or error, its output and its messages."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["rpee", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run
