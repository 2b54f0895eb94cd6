"""`spacy project run all`, from the ACE miniature to a wheel that loads by name."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support import QUICK_START

ROOT = Path(__file__).parents[2]


def test_all(tiny, tmp_path):
    shutil.copy(ROOT / "project.yml", tmp_path)
    shutil.copytree(ROOT / "project", tmp_path / "project", ignore=shutil.ignore_patterns("en_rpee*"))
    source = shutil.copytree(ROOT / "corpora/miniatures/ace05", tmp_path / "my corpus")
    variables = {
        "corpus": "ace05-e+",
        "source": source,
        "splits": source / "splits",
        "encoder": tiny,
        "settings": "training.max_steps=2; system.seed=5",
    }
    overrides = [part for name, value in variables.items() for part in (f"--vars.{name}", value)]
    subprocess.run([sys.executable, "-m", "spacy", "project", "run", "all", tmp_path, *overrides], check=True)

    work = tmp_path / "work/ace05-e+"
    metrics = json.loads((work / "metrics.json").read_text(encoding="utf-8"))
    assert sum(row["gold"] for row in metrics["trig_per_type"].values()) > 0
    assert metrics["seed"] == 5
    (wheel,) = (work / "dist").glob("en_rpee_ace05_e_plus-*.whl")
    shutil.unpack_archive(wheel, site := tmp_path / "site", "zip")
    (metadata,) = site.glob("*.dist-info/METADATA")
    # ACE has clusters, so the pipeline has incidents and needs the gazetteer.
    assert "Requires-Dist: spacy-rpee[places]>=0.7.0\n" in metadata.read_text(encoding="utf-8")
    code = f"{QUICK_START}import spacy; print(spacy.load('en_rpee_ace05_e_plus').pipe_names)"
    assert b"rpee_arguments" in subprocess.check_output([sys.executable, "-c", code], cwd=site)
