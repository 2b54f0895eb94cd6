"""What a language model's labels are worth: the same sentences trained on with its labels and with people's.

`prepare` writes the sentences, `rpee label` labels them, and `score` trains and scores.
"""

import json
import random
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from tables import markdown

from spacy_rpee import RpeeError, formats, to_record, train
from spacy_rpee.data.records import EventRecord, Record, without_labels
from spacy_rpee.data.schema import read_schema
from spacy_rpee.formats.registry import format_named
from spacy_rpee.pipeline.loading import load_pipeline
from spacy_rpee.scoring.event_scores import EventScorer
from spacy_rpee.scoring.overlap import score_by_overlap
from spacy_rpee.scoring.pairing import pair_with_gold
from spacy_rpee.training.config import parse_settings
from spacy_rpee.training.corpus import labelled_docs, read_labelled
from spacy_rpee.training.evaluation import predict

_FOLDER = Path(__file__).resolve().parents[2] / "corpora" / "schemas"
SCHEMAS = {"phee": _FOLDER / "phee.yaml", "geneva": _FOLDER / "geneva-five.yaml"}
_SHARE_WITH_EVENTS = 0.75  # at most, as in the learning curve

Corpus = Literal["phee", "geneva"]
app = typer.Typer(help=__doc__, add_completion=False, pretty_exceptions_enable=False)


@app.command()
def prepare(corpus: Corpus, source: Path, texts: Path, gold: Path, size: int = 600, seed: int = 0) -> None:
    """Write sentences of the corpus in SOURCE to TEXTS, and people's labels into the folder GOLD."""
    types = list(read_schema(SCHEMAS[corpus]))
    read_splits = format_named(corpus).read_splits
    assert read_splits
    splits = read_splits(source, formats.Ledger(), formats.Options())
    training, test = (_only((one for _, one in splits[split]), types) for split in ("train", "test"))
    chosen = sample(training, size, seed)
    formats.write_corpus(map(without_labels, chosen), texts)
    formats.write_corpus(chosen, gold / "train.jsonl")
    formats.write_corpus(test, gold / "test.jsonl")


def _only(records: Iterable[Record], types: list[str]) -> list[Record]:
    return [
        {
            **one,
            "events": [event for event in one["events"] if event["type"] in types],
            "annotated": {"types": types},
        }
        for one in records
    ]


def sample(records: Sequence[Record], size: int, seed: int) -> list[Record]:
    """Shuffled, so that a sentence's place does not tell whether it has events."""
    generator = random.Random(seed)
    shuffled = generator.sample(list(records), len(records))
    with_events, without = ([one for one in shuffled if bool(one["events"]) == has] for has in (True, False))
    n_with = max(round(size * _SHARE_WITH_EVENTS), size - len(without))
    chosen = [*with_events[:n_with], *without][:size]
    if len(chosen) < size:
        raise RpeeError(f"The corpus has too few sentences for a sample of {size}.")
    return generator.sample(chosen, size)


@app.command()
def score(
    corpus: Corpus,
    labelled: Path,
    gold: Path,
    work: Path,
    seed: int = 0,
    assignments: Annotated[list[str] | None, typer.Option("--set", help="As for `rpee train`.")] = None,
    training: Annotated[bool, typer.Option(help="Without it, only the labels are scored.")] = True,
) -> None:
    """Train `fast` on LABELLED and on people's labels, in the folder WORK, and score both on the test set."""
    people, model = read_labelled([gold / "train.jsonl"]), read_labelled([labelled])
    pairs = zip(model, pair_with_gold(model, people), strict=True)
    results = {
        "The model's labels themselves": scores([(one.get("events", []), own) for one, own in pairs if own])
    }
    test = read_labelled([gold / "test.jsonl"])
    labellings = {"model": labelled, "people": gold / "train.jsonl"} if training else {}
    for name, path in labellings.items():
        # As a user would, it gives no dev file, so no label of people's tunes the model's pipeline.
        settings = parse_settings(assignments or [])
        train(path, work / name, preset="fast", schema=SCHEMAS[corpus], seed=seed, settings=settings)
        nlp = load_pipeline(work / name, device="cpu", precision="float32")
        found = [to_record(eg.predicted)["events"] for eg in predict(nlp, labelled_docs(nlp, test))]
        results[f"Trained on the labels of {'the model' if name == 'model' else name}"] = scores(
            list(zip(found, test, strict=True))
        )
    work.mkdir(parents=True, exist_ok=True)
    (work / "scores.json").write_text(json.dumps(results, indent=1), encoding="utf-8")
    print(_table(results))


def scores(pairs: Sequence[tuple[list[EventRecord], Record]]) -> dict[str, dict[str, float]]:
    scorer = EventScorer()
    for found, gold in pairs:
        scorer.add(found, gold["events"], annotated=gold.get("annotated", {}), text=gold["text"])
    strict, by_overlap = scorer.trigger_scores() | scorer.argument_scores(), score_by_overlap(pairs)
    return {"strict": {key: strict[key] for key in by_overlap}, "overlap": by_overlap}


def _table(results: dict[str, Any]) -> str:
    columns = [(way, key) for way in ("strict", "overlap") for key in ("trig_c_f", "arg_c_plus_f")]
    figures = {name: [100 * result[way][key] for way, key in columns] for name, result in results.items()}
    if len(figures) == 3:
        _, model, people = figures.values()
        shares = zip(model, people, strict=True)
        figures["The first as a percentage of the second"] = [100 * a / b if b else 0 for a, b in shares]
    rows = [[name, *(f"{figure:.1f}" for figure in own)] for name, own in figures.items()]
    return markdown(["", "TC", "AC+", "TC by overlap", "AC+ by overlap"], rows)


if __name__ == "__main__":
    try:
        app()
    except (RpeeError, OSError) as error:
        raise SystemExit(f"Error: {error}") from None
