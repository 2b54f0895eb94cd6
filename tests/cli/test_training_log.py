"""What `rpee train` writes to a log that is no terminal."""

from threading import Event

import pytest
from rich.console import Console

from spacy_rpee.cli import terminal
from spacy_rpee.cli.terminal import TrainingProgress


def test_there_is_a_line_each_minute_whatever_the_run_is_doing(monkeypatch, capsys):
    now = [0]
    monkeypatch.setattr(terminal, "monotonic", lambda: now[0])
    progress = TrainingProgress()

    def wait(seconds):
        for _ in range(seconds):
            now[0] += 1
            progress.log_if_due()

    wait(60)
    progress.started("Events", 100)
    progress.skipped(40)
    for loss in (4, 2, 2, 1, 1, 1):
        wait(19)
        progress.stepped(loss)
        wait(1)
    progress.evaluating()
    wait(90)
    progress.evaluated(46, {"trig_c_f": 0.5}, True)
    progress.started("Thresholds", 0)
    wait(60)
    progress.started("Encoding", 3)
    progress.encoded()
    wait(60)
    assert capsys.readouterr().err.splitlines() == [
        "Loading  1.0 min  still working",
        "Events 43/100  2.0 min  loss 2.667  about 19 min left in this phase",
        "Events 46/100  3.0 min  loss 1.000  about 18 min left in this phase",
        "Events 46/100  4.0 min  scoring dev data",
        "Events 46/100  4.5 min  loss 1.833  dev F1: TC 50.0  (kept)",
        "Thresholds  5.5 min  still working",
        "Encoding 1/3  6.5 min  about 2 min left in this phase",
    ]


@pytest.mark.parametrize("is_terminal", [False, True])
def test_a_log_is_written_while_the_run_is_inside_one_long_call(monkeypatch, is_terminal):
    looked = Event()
    monkeypatch.setattr(terminal, "messages", Console(stderr=True, force_interactive=is_terminal))
    monkeypatch.setattr(terminal, "_SECONDS_BETWEEN_LOOKS", 0)
    monkeypatch.setattr(TrainingProgress, "log_if_due", lambda self: looked.set())
    with TrainingProgress().shown():
        assert looked.wait(0.05 if is_terminal else 60) != is_terminal
