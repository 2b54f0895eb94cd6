"""What more real news would buy: train `fast` on a quarter, a half and all of it."""

import random
from pathlib import Path

from srsly import write_json

import spacy_rpee
from spacy_rpee.cli.app import run_script
from spacy_rpee.cli.options import messages
from spacy_rpee.files.atomic import whole_file
from spacy_rpee.files.reading import read_json
from spacy_rpee.training.corpus import events_in, labelled_docs, read_labelled
from spacy_rpee.training.evaluation import evaluate

SCHEMA = Path(__file__).resolve().parents[2] / "corpora" / "schemas" / "news-50.yaml"
SHARES = (0.25, 0.5, 1.0)
SCORES = ("trig_c_overlap_f", "arg_c_plus_overlap_f", "trig_c_f", "arg_c_plus_f")


def main(real_news: Path, output: Path, epochs: float = 1) -> None:
    """REAL_NEWS is the folder of the joined corpus. Shares that OUTPUT already has are not trained again."""
    train, dev, test = (read_labelled(real_news / f"{split}.jsonl") for split in ("train", "dev", "test"))
    random.Random(0).shuffle(train)
    results = read_json(output) if output.exists() else {}
    settings = {
        "phases.epochs": epochs,
        "phases.sesa_epochs": 0,
        "phases.min_steps": 0,
        "phases.evaluations": 1,
        "phases.incidents": False,
    }
    for share in SHARES:
        if str(share) not in results:
            part = train[: round(share * len(train))]
            nlp = spacy_rpee.train(part, dev=dev, preset="fast", schema=SCHEMA, settings=settings)
            scores = evaluate(nlp, labelled_docs(nlp, test))
            sizes = {"epochs": epochs, "texts": len(part), "events": len(events_in(part))}
            results[str(share)] = sizes | {key: round(scores[key], 4) for key in SCORES}
            with whole_file(output) as draft:
                write_json(draft, results)
        messages.print(share, results[str(share)])


if __name__ == "__main__":
    run_script(main)
