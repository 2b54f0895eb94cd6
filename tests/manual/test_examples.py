"""Every example in the manual runs, page by page and in order, unless a reason below says why not.

A `text` block directly under an example is its output, in which `...` stands for anything.
"""

import doctest
import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest
import spacy
import srsly

import spacy_rpee
from spacy_rpee.data.records import parse_record
from tests.manual.inputs import write_inputs
from tests.manual.pages import PAGES, ROOT, examples_on, text_of

RUN_ELSEWHERE = {
    "docs/labelling.md": "tests/labelling/test_guide.py runs it against a mock server",
    "docs/clusters.md": "tests/engines/test_spark.py and test_ray.py run it on their clusters",
}
#: What a command holds, and why it is not run.
NOT_RUN = {
    r"^make ": "it installs packages; .ci/run runs make",
    r"^pip install": "it installs packages; .ci/installed does that",
    r"^prodigy ": "Prodigy is a commercial program",
    r"project run all$": "it trains for minutes; tests/project/test_workflow.py runs it on the tiny encoder",
    r"project( run |\.)benchmark": "it takes minutes; tests/project/test_benchmark.py runs it in miniature",
    r"project run .*--vars\.(source|wikievents|news_text) ": "it needs an outside corpus",
    r"--from (phee|fewfc)|fewfc-model|phee-paper|--ecb-plus": "it needs an outside corpus",
}
_EXAMPLES = {page: found for page in PAGES if (found := list(examples_on(page)))}


def commands_in(example):
    """Each command, with the output that is shown for it."""
    code = example.code.replace("\\\n", "")
    if example.language == "console":
        return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", code, re.M)
    *first, last = filter(None, code.splitlines())
    return [*((line, None) for line in first), (last, example.shown)]


def all_commands():
    examples = [one for found in _EXAMPLES.values() for one in found if one.language in ("sh", "console")]
    return [command for example in examples for command, _ in commands_in(example)]


def check_output(shown, printed, place):
    matches = doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS)
    assert matches, f"{place} shows\n{shown}\nbut prints\n{printed}"


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    write_inputs(folder := tmp_path_factory.mktemp("inputs"))
    return folder


@pytest.fixture(scope="module", autouse=True)
def one_en_rpee():
    """Loads it anew only after an example has changed it."""
    load, kept = spacy.load, {}

    def load_once(name, **options):
        if name != "en_rpee" or options:
            return load(name, **options)
        if not kept or kept["nlp"].config.to_str() != kept["config"]:
            kept.update(nlp=(nlp := load(name)), config=nlp.config.to_str())
        return kept["nlp"]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(spacy, "load", load_once)
        yield


@pytest.fixture
def shell(run_rpee, tiny, tmp_path, monkeypatch):
    """Runs a command and gives what it prints. `rpee` runs in this process."""

    def stand_ins(arguments):
        if arguments[0] == "train" and "corpora/tutorial/recalls.jsonl" not in arguments:
            yield from ["--set", "training.max_steps=2"]  # only the tutorial shows what its model finds
        if arguments[0] == "train" and not {"--base", "--init"} & set(arguments):
            yield from ["--encoder", tiny]
        if arguments[0] == "distill":
            yield from ["--encoder", tiny, "--epochs", "0.001"]  # one step
        if "--processes" in arguments:
            yield from ["--processes", "1"]  # test_workers.py starts real workers
        if "ace_2005_td_v7" in arguments:
            yield from ["--splits", ROOT / "corpora/miniatures/ace05/splits"]  # in place of the download

    def run(command):
        assert "://" not in command, f"{command}: give it a mock server, or a reason not to run"
        words = shlex.split(command, comments=True)
        if all(re.match(r"\w+=", word) for word in words):
            for word in words:
                monkeypatch.setenv(*os.path.expandvars(word).split("=", 1))
            return ""
        if words[0] == "cd":
            monkeypatch.chdir(words[1])
            return ""
        piped = ""
        if words[0] == "echo" and words[2:4] == ["|", "rpee"]:
            piped, words = words[1], words[3:]
        if words[0] != "rpee":
            return subprocess.check_output(command, shell=True, text=True, stderr=subprocess.STDOUT)
        (tmp_path / "piped").write_text(piped, encoding="utf-8")
        with open(tmp_path / "piped", encoding="utf-8") as stdin:
            monkeypatch.setattr(sys, "stdin", stdin)
            status, output, messages = run_rpee(*words[1:], *stand_ins(words[1:]))
        assert status == 0, f"{command}\n{messages}"
        return output + messages

    return run


@pytest.fixture(autouse=True)
def quick_training(tiny, monkeypatch):
    """Does for `spacy_rpee.train` what `shell` does for the command."""
    train = spacy_rpee.train

    def quickly(*arguments, settings=None, **options):
        encoder = {} if options.get("base") else {"encoder": str(tiny)}
        return train(*arguments, settings={**(settings or {}), "training.max_steps": 2}, **options | encoder)

    monkeypatch.setattr(spacy_rpee, "train", quickly)


@pytest.fixture
def in_a_clone(inputs, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(inputs, tmp_path / "clone"))
    yield
    monkeypatch.chdir(tmp_path)
    shutil.rmtree(tmp_path / "clone")  # a bundle is 500 MB


@pytest.mark.parametrize("page", sorted(_EXAMPLES.keys() - RUN_ELSEWHERE.keys()))
def test_the_examples_run_and_print_what_is_shown(page, in_a_clone, shell, judging_folder, capsys, request):
    if not all(map(spacy.util.is_package, ["en_rpee", "en_rpee_sm"])) and not os.environ.get("CI"):
        pytest.skip("pip install ./project/en_rpee ./project/en_rpee_sm")
    if not re.search("rpee train .*my-model", text_of(page)):
        shutil.copytree(judging_folder, "my-model")
    names = {}
    for example in _EXAMPLES[page]:
        if example.language == "python":
            assert "://" not in example.code, f"{example.place}: give it a mock server"
            if "en_core_web_sm" in example.code:
                request.getfixturevalue("en_core_web_sm")
            capsys.readouterr()
            exec(compile(example.code, example.place, "exec"), names)
            check_output(example.shown or "", capsys.readouterr().out, example.place)
        elif example.language in ("sh", "console"):
            for command, shown in commands_in(example):
                if not any(re.search(pattern, command) for pattern in NOT_RUN):
                    printed = shell(command)
                    if shown:
                        check_output(shown, printed, example.place)
        elif example.language == "json":
            for record in re.split(r"\n(?=\{)", example.code):
                parse_record(json.loads(record))
        else:
            assert example.language == "ini", f"{example.place}: name the block's language"
            config = spacy.util.load_config_from_str(f"[corpora]\n[training]\n{example.code}")
            assert config["corpora"] or config["training"]


@pytest.mark.parametrize("pattern", NOT_RUN)
def test_every_reason_is_for_some_command(pattern):
    assert any(re.search(pattern, command) for command in all_commands())


def test_project_commands_name_real_workflows_and_variables():
    project = srsly.read_yaml(ROOT / "project.yml")
    runnable = {*project["workflows"], *(command["name"] for command in project["commands"])}
    commands = "\n".join(all_commands())
    assert {"all"} <= set(re.findall(r"project run (\S+)", commands)) <= runnable
    assert {"corpus"} <= set(re.findall(r"--vars\.(\w+)", commands)) <= project["vars"].keys()


def test_the_clusters_page_has_only_the_examples_that_the_engines_tests_run():
    assert [one.language for one in _EXAMPLES["docs/clusters.md"]] == ["python", "python"]


def test_make_has_the_targets():
    targets = {command.split()[1] for command in all_commands() if command.startswith("make ")}
    assert {"demo", "test"} <= targets <= set(re.findall(r"^(\w+):", text_of("Makefile"), re.M))


def test_the_tutorials_records_are_lines_of_its_file():
    [records] = [one.code for one in _EXAMPLES["docs/tutorial.md"] if one.language == "json"]
    assert set(records.splitlines()) <= set(text_of("corpora/tutorial/recalls.jsonl").splitlines())
