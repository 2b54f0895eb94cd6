"""Copy a trained pipeline into the distribution en_rpee or en_rpee_sm."""

from pathlib import Path

import spacy

from spacy_rpee import RpeeError
from spacy_rpee.cli.app import run_script
from spacy_rpee.constants import DEFAULT_MODEL, ReadyModel
from spacy_rpee.distilling.agreement import AGREEMENT
from spacy_rpee.files.reading import read_json
from spacy_rpee.training.checkpoints import RUN_KEY, save_pipeline
from spacy_rpee.training.config import dotted_items

PROJECT = Path(__file__).parent


def main(model: Path, name: ReadyModel = DEFAULT_MODEL) -> None:
    package, nlp = PROJECT / name / name, spacy.load(model)
    nlp.meta.update(read_json(package / "meta.json"))
    for key in ("performance", AGREEMENT, RUN_KEY):  # the model card has the test figures
        nlp.meta.pop(key, None)
    for key, value in (*dotted_items(nlp.config), *dotted_items(nlp.meta)):
        if isinstance(value, str) and Path(value).is_absolute():
            raise RpeeError(f"{model}: {key} is {value}, a path on this machine. Train with a hub name.")
    save_pipeline(nlp, package / "pipeline")


if __name__ == "__main__":
    run_script(main)
