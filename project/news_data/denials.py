"""Write the sentences that taught en_rpee "Nobody was arrested" as a corpus, for its student."""

from pathlib import Path
from random import Random

from realis import sentences

from spacy_rpee.cli.app import run_script
from spacy_rpee.data.records import Annotated
from spacy_rpee.doc.conversion import to_record
from spacy_rpee.formats import write_corpus
from spacy_rpee.training.config import create_pipeline


def main(real_news: Path, output: Path) -> None:
    """REAL_NEWS is the folder of the joined corpus."""
    *_, made = sentences(create_pipeline(), real_news, Random(0))
    only_realis: Annotated = {"types": [], "roles": []}  # their other events and all arguments are left out
    write_corpus(({**to_record(eg.reference), "annotated": only_realis} for eg in made), output)


if __name__ == "__main__":
    run_script(main)
