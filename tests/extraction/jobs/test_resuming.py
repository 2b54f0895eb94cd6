import os
import shutil
from itertools import count
from pathlib import Path

import pytest
import spacy
from filelock import FileLock

from spacy_rpee import RpeeError
from spacy_rpee.extraction import Notes, running
from spacy_rpee.extraction.jobs.resuming import claim
from spacy_rpee.extraction.outputs.destination import OUTPUT_FORMATS
from spacy_rpee.files.atomic import whole_file
from spacy_rpee.formats import read_corpus
from spacy_rpee.pipeline.loading import load_pipeline, precision_of
from tests.support import fit

pytestmark = pytest.mark.usefixtures("small_batches")

# Ids are repeated and missing, and rows fail in the reader and in the pipeline, both early and late.
ROWS = """id,text
x,Zoë bought hats
x,CRASH
1,a,b
,Bo never bought
x,Zoë bought hats
2,a,b
,CRASH
,Cy bought
9,Hi
"""
COMMAND = ["a.csv", "-o", "b.jsonl"]


@pytest.fixture
def interrupt(extract, seen, save, monkeypatch):
    """Run the command, with Ctrl-C after some batches."""
    save("a.csv", ROWS)
    outcomes_of = running.outcomes_of

    def interrupt(*arguments, after=2, **options):
        numbers = count()

        def until_ctrl_c(nlp, batch):
            if next(numbers) == after:
                raise KeyboardInterrupt
            return outcomes_of(nlp, batch)

        with monkeypatch.context() as patch:
            patch.setattr(running, "outcomes_of", until_ctrl_c)
            result = extract(*arguments, **options)
        assert result.exit_code == 130
        seen.texts.clear()
        return result

    return interrupt


def files():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.mark.parametrize("name", OUTPUT_FORMATS)
def test_a_resumed_run_equals_an_unbroken_one(extract, interrupt, seen, models, name, tmp_path_factory):
    command = "a.csv", "--to", name, "-o", "out", "--actual-only", "-m", str(models / "counting")
    unbroken, expected = extract(*command, "--resume"), files()
    Path("out").rename(tmp_path_factory.mktemp("unbroken") / "out")
    interrupt(*command, after=1)
    interrupt(*command, "--resume", after=2)  # the first is the document that failed
    assert not Path("out").exists()
    resumed = extract(*command, "--resume")
    assert files() == expected
    assert resumed.exit_code == unbroken.exit_code == 3
    assert resumed.stderr == "Resuming after 3 documents.\n" + unbroken.stderr
    assert seen.texts == {"CRASH", "Cy bought", "Hi"}


def test_a_document_that_failed_is_tried_again(extract, interrupt, seen):
    interrupt(*COMMAND)
    seen.is_mended = True
    assert "pipeline failed" not in extract(*COMMAND, "--resume").stderr
    assert [record["text"] for _, record in read_corpus("b.jsonl")][:3] == [
        "Zoë bought hats",
        "CRASH",
        "Bo never bought",
    ]
    assert seen.texts == {"CRASH", "Cy bought", "Hi"}


def test_what_a_kill_leaves_is_cleared_away(extract, interrupt):
    extract(*COMMAND)
    expected = files()
    interrupt(*COMMAND)
    (journal,) = Path(".b.jsonl.journal").iterdir()
    journal.write_bytes(journal.read_bytes()[:-9])
    journal.with_name("lock").touch()
    with whole_file(Path("b.jsonl")) as draft:
        draft.touch()
    draft.parent.mkdir()
    draft.write_text("half")
    assert "Resuming after 1 document." in extract(*COMMAND, "--resume").stderr
    assert files() == expected


@pytest.mark.parametrize(
    "option, message",
    [
        ("--threshold 0.5", "--threshold was not given and is now 0.5"),
        ("--types Sale", "--types was not given and is now Sale"),
        ("--precision bfloat16", "--precision was float32 and is now bfloat16"),
        ("--limit 5", "--limit was not given and is now 5"),
        ("--text-column id", "--text-column was not given"),
        ("--encoding cp1252", "--encoding was utf-8-sig"),
        ("--actual-only", "--actual-only was not given"),
    ],
)
def test_other_settings_are_refused(extract, interrupt, option, message):
    interrupt(*COMMAND, model="judging")
    before = files()
    with pytest.raises(RpeeError, match=message):
        extract(*COMMAND, "--resume", *option.split(), model="judging")
    assert files() == before


@pytest.mark.parametrize("changed", [ROWS.replace("Bo", "Di"), ROWS.replace("Hi", "Ho"), ROWS + "1,More\n"])
def test_changed_input_is_refused_but_a_copy_is_not(extract, interrupt, save, changed):
    interrupt(*COMMAND)
    save("a.csv", changed)
    with pytest.raises(RpeeError, match="the input has changed"):
        extract(*COMMAND, "--resume")
    assert "Resuming after 3" in extract(save("copy/a.csv", ROWS), "-o", "b.jsonl", "--resume").stderr


@pytest.mark.parametrize("changed", [ROWS.replace("Bo", "Di"), ROWS[:40]])
def test_a_pipe_must_bring_the_same_documents(extract, interrupt, pipe_in, changed):
    pipe_in(ROWS)
    interrupt("-", "-o", "b.jsonl")
    pipe_in(changed)
    with pytest.raises(RpeeError, match="the input has changed"):
        extract("-", "-o", "b.jsonl", "--resume")
    pipe_in(ROWS)
    assert "Resuming after 3" in extract("-", "-o", "b.jsonl", "--resume").stderr


def test_a_retrained_model_is_refused(extract, interrupt, save, models):
    model = shutil.copytree(models / "plain", Path("model").resolve())
    interrupt(*COMMAND, model=model)
    nlp = spacy.load(model)
    fit(nlp, 1, records=[{"text": "Cy bought", "events": []}])
    nlp.to_disk(model)
    with pytest.raises(RpeeError, match="the model has changed"):
        extract(*COMMAND, "--resume", model=model)
    shutil.copytree(models / "plain", model, dirs_exist_ok=True)
    save("model/metrics.json", "{}")
    assert "Resuming after 3" in extract(*COMMAND, "--resume", model=model).stderr


def test_auto_precision_is_resolved(extract, interrupt, models):
    resolved = precision_of(load_pipeline(models / "plain", precision="auto"))
    interrupt(*COMMAND, "--precision", "auto")
    with pytest.raises(RpeeError, match=f"--precision was {resolved} and is now float16"):
        extract(*COMMAND, "--resume", "--precision", "float16")
    assert "Resuming after 3" in extract(*COMMAND, "--resume", "--precision", resolved).stderr


def test_without_resume_it_starts_again(extract, interrupt, seen):
    interrupt(*COMMAND)
    assert "Starting from the beginning" in extract(*COMMAND).stderr
    assert "Zoë bought hats" in seen.texts and sorted(os.listdir()) == ["a.csv", "b.jsonl"]


@pytest.mark.parametrize("after", [0, 1])
def test_forgetting_resume_loses_nothing(extract, interrupt, after):
    interrupt(*COMMAND)
    interrupt(*COMMAND, after=after)
    assert "Resuming after 3" in extract(*COMMAND, "--resume").stderr
    assert sorted(os.listdir()) == ["a.csv", "b.jsonl"]


def test_a_short_trial_neither_loses_a_long_run_nor_is_blocked_by_it(extract, interrupt):
    interrupt(*COMMAND)
    assert "3 documents is still kept" in extract(*COMMAND, "--limit", "1").stderr
    assert extract(*COMMAND, "--limit", "1", "--resume").exit_code == 0
    assert "Resuming after 3" in extract(*COMMAND, "--resume").stderr
    assert sorted(os.listdir()) == ["a.csv", "b.jsonl"]


def test_a_second_run_on_one_output_is_refused(extract, save, seen):
    save("a.csv", ROWS)
    with claim(Path("b.jsonl").resolve(), Notes()) as job:
        job.start({}, resume=False)
        before = files()
        with pytest.raises(RpeeError, match="Another rpee extract is writing b.jsonl"):
            extract(*COMMAND)
        assert files() == before and not seen.n_loads


def test_a_journal_inside_the_input_folder_is_not_input(extract, interrupt):
    interrupt(".", "-o", "b.jsonl")
    assert extract(".", "-o", "b.jsonl", "--resume").stderr.startswith("Resuming after 3")


def test_a_run_that_did_nothing_leaves_nothing(extract, save):
    with pytest.raises(RpeeError, match="failed on every document"):
        extract(save("a.txt", "CRASH"), "-o", "b.jsonl")
    assert os.listdir() == ["a.txt"]


def test_an_output_with_the_longest_name(extract, save):
    assert extract(save("a.txt", "Hi"), "-o", "b" * 249 + ".jsonl").exit_code == 0


@pytest.mark.skipif(os.name != "posix", reason="permissions are POSIX's")
def test_only_its_owner_can_read_a_journal(interrupt):
    interrupt(*COMMAND)
    assert Path(".b.jsonl.journal").stat().st_mode & 0o077 == 0


def test_another_users_journal_is_named(extract, save, monkeypatch):
    def refuse(lock):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(FileLock, "acquire", refuse)
    with pytest.raises(RpeeError, match="journal belongs to another user"):
        extract(save("a.txt", "Hi"), "-o", "b.jsonl")
