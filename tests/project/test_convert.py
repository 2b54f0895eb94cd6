import runpy
from pathlib import Path

import pytest
from typer import Typer
from typer.testing import CliRunner

from spacy_rpee import RpeeError
from spacy_rpee.formats import read_corpus

ROOT = Path(__file__).parents[2]
MINIATURES = ROOT / "corpora" / "miniatures"


def run(corpus, output, source="", splits=""):
    app = Typer()
    app.command()(runpy.run_path(str(ROOT / "project" / "convert.py"))["main"])
    arguments = [corpus, output, "--source", source, "--splits", splits]
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.parametrize(("corpus", "folder"), [("sample", None), ("ace05-e+", "ace05"), ("ere-en", "ere")])
def test_every_part_has_events(tmp_path, corpus, folder):
    folders = (MINIATURES / folder, MINIATURES / folder / "splits") if folder else ()
    assert run(corpus, tmp_path / "out", *folders).exit_code == 0
    for split in ("train", "dev", "test"):
        assert any(record["events"] for _, record in read_corpus(tmp_path / "out" / f"{split}.spacy"))


@pytest.mark.parametrize(
    ("corpus", "source", "message"),
    [
        ("phee", "", "--vars.source"),
        ("sample", MINIATURES, "--vars.corpus"),
        ("phee", "gone", "not a folder"),
    ],
)
def test_corpus_and_source_must_agree(tmp_path, corpus, source, message):
    with pytest.raises(RpeeError, match=message):
        run(corpus, tmp_path / "out", source)
