"""A saved pipeline with each of its files missing or cut short."""

import shutil

import pytest
import spacy

from spacy_rpee import RpeeError
from spacy_rpee.models.damage import check_complete, first_unreadable
from spacy_rpee.pipeline.loading import load_pipeline

pytestmark = pytest.mark.usefixtures("no_tokenizer_exceptions")

HARMS = {
    "missing": lambda path, content: path.unlink(),
    "empty": lambda path, content: path.write_bytes(b""),
    "half": lambda path, content: path.write_bytes(content[: len(content) // 2]),
}


@pytest.fixture
def folder(judging_folder, tmp_path):
    return shutil.copytree(judging_folder, tmp_path / "model")


@pytest.mark.parametrize("harm", HARMS)
def test_the_file_is_named(folder, harm):
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert len(files) > 20
    for path in files:
        content = path.read_bytes()
        HARMS[harm](path, content)
        with pytest.raises(RpeeError, match="is missing" if harm == "missing" else "is cut short") as caught:
            load_pipeline(folder)
        assert str(caught.value).startswith(f"{path} ")
        path.write_bytes(content)


def test_a_config_that_is_cut_after_any_line_is_refused(folder):
    lines = (folder / "config.cfg").read_text(encoding="utf-8").rstrip().splitlines()
    for kept in range(lines.index("[components.rpee_attributes.model.tok2vec]") + 2):
        (folder / "config.cfg").write_text("\n".join(lines[:kept]), encoding="utf-8")
        with pytest.raises(RpeeError, match="config.cfg is cut short"):
            check_complete(folder)


@pytest.mark.parametrize("lost", ["rpee_arguments", "rpee_arguments/model", "rpee_encoder/model/encoder"])
def test_a_lost_folder_is_named(folder, lost):
    shutil.rmtree(folder / lost)
    with pytest.raises(RpeeError, match="is missing") as caught:
        load_pipeline(folder)
    assert str(caught.value).startswith(str(folder / lost))


def test_every_way_of_loading_says_so(folder, run_rpee, tmp_path, pytestconfig):
    (folder / "tokenizer").write_bytes(b"")
    corpus, model = pytestconfig.rootpath / "corpora/tutorial/recalls.jsonl", ("--model", folder)
    for command in (
        ("extract", corpus, *model),
        ("evaluate", corpus, *model),
        ("show", corpus, *model, "--output", tmp_path / "page.html"),
        ("bundle", folder, tmp_path / "out"),
        ("train", corpus, "--base", folder, "--output", tmp_path / "out"),
        ("train", corpus, "--step", "events", "--from", folder, "--output", tmp_path / "out"),
    ):
        assert f"{folder / 'tokenizer'} is cut short" in run_rpee(*command)[0]
    host = spacy.blank("en")
    host.add_pipe("rpee", config={"model": str(folder)})
    with pytest.raises(RpeeError, match="tokenizer is cut short"):
        host("They met.")


def test_a_missing_plugin_is_not_called_damage(folder):
    config = (folder / "config.cfg").read_text(encoding="utf-8")
    (folder / "config.cfg").write_text(config.replace('factory = "rpee_cleaner"', 'factory = "theirs"'))
    with pytest.raises(RpeeError, match="could not be loaded: .*factory for 'theirs'"):
        load_pipeline(folder)


def test_a_stock_pipeline_is_whole(en_core_web_sm):
    check_complete(en_core_web_sm.path)
    assert first_unreadable(en_core_web_sm.path) is None
    with pytest.raises(RpeeError, match="has no rpee components"):
        load_pipeline("en_core_web_sm")
