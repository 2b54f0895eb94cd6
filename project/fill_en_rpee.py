"""Copy a trained pipeline into the en_rpee distribution."""

from pathlib import Path

import spacy

from spacy_rpee.cli.app import run_script
from spacy_rpee.files.reading import read_json
from spacy_rpee.training.checkpoints import save_pipeline

PACKAGE = Path(__file__).with_name("en_rpee") / "en_rpee"


def main(model: Path) -> None:
    nlp = spacy.load(model)
    nlp.meta.update(read_json(PACKAGE / "meta.json"))
    for key in ("performance", "rpee_run"):  # the model card has the test figures
        nlp.meta.pop(key, None)
    save_pipeline(nlp, PACKAGE / "pipeline")


if __name__ == "__main__":
    run_script(main)
