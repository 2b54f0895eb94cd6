"""The tutorial's commands and code, run as they are written, but on the tiny encoder."""

import csv
import re
import shlex
import shutil
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_tutorial(run_rpee, tiny, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "corpora/tutorial", tmp_path / "corpora/tutorial")
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
    for language, block in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        if language == "json":
            assert set(block.splitlines()) <= set(
                Path("corpora/tutorial/recalls.jsonl").read_text().splitlines()
            )
        elif language == "python":
            exec(block, {})
            assert capsys.readouterr().out.startswith("[Recall('recalled'")
        elif language == "sh":
            for _, *arguments in map(shlex.split, block.splitlines()):
                if arguments[0] == "train":
                    arguments += ["--encoder", tiny, "--set", "training.optimizer.learn_rate=0.005"]
                assert run_rpee(*arguments)[0] == 0
    with open("work/recalls.csv", encoding="utf-8-sig", newline="") as table:
        first = next(csv.DictReader(table))
    assert (first["type"], first["trigger"]) == ("Recall", "recalled")
    assert {"Company", "Product"} <= first.keys()
    assert "Merrow Audio" in Path("work/recalls.html").read_text(encoding="utf-8")
