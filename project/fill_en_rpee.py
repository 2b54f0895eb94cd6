"""Copy a trained pipeline into the en_rpee distribution."""

import shutil
from pathlib import Path

import spacy

from spacy_rpee.cli import run_script
from spacy_rpee.reading import read_json
from spacy_rpee.writing import whole_folder

PACKAGE = Path(__file__).with_name("en_rpee") / "en_rpee"


def main(model: Path) -> None:
    nlp = spacy.load(model)
    nlp.meta.update(read_json(PACKAGE / "meta.json"))
    nlp.meta.pop("performance", None)  # dev scores; the model card has the test figures
    # The words of the training text are of no use to the pipeline, and are not all ours to publish.
    with whole_folder(PACKAGE / "pipeline", "pipeline") as draft:
        nlp.to_disk(draft)
        shutil.rmtree(draft / "vocab")
        spacy.blank("en").vocab.to_disk(draft / "vocab")


if __name__ == "__main__":
    run_script(main)
