import io
import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from spacy_rpee.cli.interrupts import interruptible

LABELLED = {"text": "Orvex sold it.", "events": [{"type": "出售", "trigger": "sold", "arguments": []}]}
# Python imports this as it starts. It presses Ctrl-C when the package comes to spaCy or Typer.
PRESSING = """
import signal, sys
def press(event, arguments):
    if event == "import" and arguments[0].partition(".")[0] in ("spacy", "typer"):
        signal.raise_signal(signal.SIGINT)
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(press)
"""
ASKING = """
import sys
sys.argv = ["rpee"]
from spacy_rpee.cli.app import app, main
commands = [[command.callback.__name__, "--help"] for command in app.registered_commands]
for sys.argv[1:] in [["--help"], *commands, ["extract", "--wrong"], ["extract", "missing.txt"]]:
    try:
        main()
    except SystemExit as stop:
        assert bool(stop.code) != ("--help" in sys.argv)
sys.exit(" ".join({"spacy", "thinc", "torch", "numpy"} & set(sys.modules)) or None)
"""


@pytest.fixture
def corpus(tmp_path):
    (path := tmp_path / "gold.jsonl").write_text(json.dumps(LABELLED))
    return path


@pytest.mark.parametrize("start, is_quiet", [("-m spacy_rpee", True), ("rpee", True), ("own.py", False)])
def test_ctrl_c_during_imports_is_quiet_in_the_command_alone(tmp_path, start, is_quiet):
    (tmp_path / "sitecustomize.py").write_text(PRESSING)
    for name in ("rpee", "own.py"):
        (tmp_path / name).write_text("from spacy_rpee.cli.app import main")
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join([str(tmp_path), str(Path(__file__).parents[2])])
    }
    command = [sys.executable, *start.split(), "extract"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "") if is_quiet else "KeyboardInterrupt" in done.stderr


def test_help_and_mistakes_do_not_wait_for_spacy_or_torch():
    command = [sys.executable, "-c", ASKING]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "--text-column" in re.sub(r"\x1b.*?m", "", done.stdout)


@pytest.fixture
def ctrl_c():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda: signal.raise_signal(signal.SIGINT)
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_that_a_library_turns_into_another_error(ctrl_c):
    with pytest.raises(SystemExit, match="130"), interruptible():
        try:
            ctrl_c()
        except KeyboardInterrupt:
            raise ImportError("half imported") from None
    with pytest.raises(ImportError), interruptible():
        raise ImportError("missing")


def test_ctrl_c_in_a_finalizer_is_not_lost(ctrl_c):
    class Pressing:
        def __del__(self):
            ctrl_c()

    with pytest.raises(SystemExit, match="130"), interruptible():
        Pressing()
        for _ in range(1000):
            time.sleep(0.01)


def test_a_label_that_the_terminal_cannot_show(run_rpee, corpus, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(screen := io.BytesIO(), encoding="cp1252"))
    output = corpus.with_name("scores.json")
    assert run_rpee("evaluate", corpus, "--predictions", corpus, "--output", output)[0] == 0
    assert rb"\u51fa\u552e" in screen.getvalue()
    assert list(json.loads(output.read_bytes())["trig_per_type"]) == ["出售"]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_standard_output_is_named_and_does_not_cost_the_scores(run_rpee, corpus, monkeypatch):
    output = corpus.with_name("scores.json")
    with open("/dev/full", "w") as full, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", full)
        status, _, _ = run_rpee("evaluate", corpus, "--predictions", corpus, "--output", output)
    assert status.startswith("Error: standard output: there is no room")
    assert json.loads(output.read_bytes())["trig_c_f"] == 1
