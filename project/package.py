"""Build a trained pipeline into a wheel named <lang>_rpee_<corpus>."""

import re
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import srsly
from build import ProjectBuilder  # type: ignore[attr-defined]  # mypy finds news_data/build.py
from spacy.cli.package import package
from spacy.util import load_config

from spacy_rpee.cli.app import run_script
from spacy_rpee.cli.options import messages
from spacy_rpee.files.atomic import whole_folder


def requirement_of(model: Path) -> str:
    components = load_config(model / "config.cfg")["components"].values()
    extra = "[places]" if any(one.get("factory") == "rpee_incidents" for one in components) else ""
    return f"spacy-rpee{extra}>={version('spacy-rpee')}"


def main(model: Path, corpus: str, output: Path) -> None:
    name = "rpee_" + re.sub(r"\W", "_", corpus.replace("+", "_plus"))
    with whole_folder(output, "wheel") as draft, TemporaryDirectory() as scratch:
        # Left to itself, spaCy pins our minor version, and each release would strand the wheel.
        meta = srsly.read_json(model / "meta.json")
        meta["requirements"] = [requirement_of(model)]  # type: ignore[index,call-overload]
        srsly.write_json(meta_path := Path(scratch, "meta.json"), meta)
        package(model, Path(scratch), meta_path, name=name, version="1.0.0", create_sdist=False)
        # spaCy's own build would download setuptools, and so fail at the very end on a closed network.
        (setup,) = Path(scratch).glob("*/setup.py")
        wheel = Path(ProjectBuilder(setup.parent).build("wheel", draft))
    messages.print(f"Built {output / wheel.name}")


if __name__ == "__main__":
    run_script(main)
