"""The commands. corpora/real-news/README.md gives their order."""

import json
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from spacy_rpee import RpeeError
from spacy_rpee.data.records import Record
from spacy_rpee.data.schema import read_described, read_schema
from spacy_rpee.files.atomic import check_apart, whole_file
from spacy_rpee.files.reading import read_text
from spacy_rpee.formats import read_corpus, write_corpus
from spacy_rpee.formats.docbin import blank_pipeline
from spacy_rpee.labelling.batch_files import write_requests
from spacy_rpee.labelling.prompt import system_message

from .agreement import agreement, paired
from .choosing import HELD_OUT, SENTENCES, choose, unlabelled
from .exchanges import read_exchanges
from .incident_lines import add_incidents
from .offsets import joined, packed, text_record
from .settling import settle, settling_requests
from .sources import read_texts

CORPORA = Path(__file__).parents[2] / "corpora"
SCHEMA, LABELS = CORPORA / "schemas" / "news-50.yaml", CORPORA / "real-news"
SPLITS = ("train", "dev", "test")
RECORDS = "records.jsonl"

Sources = Annotated[Path, typer.Argument(help="A folder with the repositories, or with archives of them.")]
Batch = Annotated[Path, typer.Argument(help="A folder with requests*.jsonl and their answers, done*.jsonl.")]

app = typer.Typer(help="Build the corpus of real news.", add_completion=False, pretty_exceptions_enable=False)


def _records(path: Path) -> list[Record]:
    return [record for _, record in read_corpus(path)]


def _write(folder: Path, records: Sequence[Record], faults: Sequence[str]) -> None:
    write_corpus(records, folder / RECORDS)
    with whole_file(folder / "faults.txt") as draft:
        draft.write_text("".join(f"{fault}\n" for fault in faults), encoding="utf-8")
    metas = [record["meta"] for record in records if "incidents" in record["meta"]]
    values = Counter(key for meta in metas for one in meta["incidents"] for key in one if key != "id")
    values["name"] = sum(len(meta["names"]) for meta in metas)
    kinds = Counter(fault.split(": ")[1] for fault in faults)
    print(
        f"Wrote {folder / RECORDS}: {sum('events' in one for one in records):,} of {len(records):,} labelled."
    )
    print(f"Incident lines for {len(metas):,} articles: {dict(values.most_common())}")
    print(f"{len(faults):,} faults, in {folder / 'faults.txt'}: {dict(kinds.most_common())}")


@app.command()
def texts(
    sources: Sources,
    output: Path,
    seen: Annotated[Path | None, typer.Option(help="Records whose articles must not be held out.")] = None,
    held_out: Annotated[int, typer.Option(min=1, help="Articles in each of dev and test.")] = HELD_OUT,
    sentences: Annotated[int, typer.Option(help="About how many to train on.")] = SENTENCES,
    seed: int = 0,
) -> None:
    """Choose the texts to label, and write each split into the output folder."""
    used = [record["text"] for record in _records(seen)] if seen else []
    splits = choose(read_texts(sources), seen=used, held_out=held_out, sentences=sentences, seed=seed)
    for split, own in splits.items():
        write_corpus(map(text_record, own), output / f"{split}.jsonl")
        print(f"{split}: {dict(Counter(text.source for text in own))}")


@app.command()
def incidents(batch: Batch) -> None:
    """Add the answers' incident lines to the folder's labelled.jsonl, and write its records.jsonl."""
    records = _records(batch / "labelled.jsonl")
    _write(batch, records, add_incidents(read_exchanges(batch, records), read_schema(SCHEMA)))


@app.command()
def agree(first: Path, second: Path) -> None:
    """Print the agreement between two files of records."""
    pairs = paired(_records(first), _records(second))
    ace = read_schema(CORPORA / "schemas" / "news.json").keys()
    columns = [agreement(pairs, types) for types in (None, ace, read_schema(SCHEMA).keys() - ace)]
    print("| | All types | ACE's 33 | The other 17 |\n|---|---|---|---|")
    for name in sorted(columns[0], key=lambda name: name not in columns[1] | columns[2]):
        print("|", " | ".join([name, *(f"{one[name]:.1f}" if name in one else "" for one in columns)]), "|")


@app.command()
def dispute(first: Path, second: Path, batch: Batch, llm: Annotated[str, typer.Option()]) -> None:
    """Write requests that ask a third model to settle the differences between two files of records."""
    system = system_message(read_described(SCHEMA), read_text(CORPORA / "labelling.md"))
    pairs = paired(_records(first), _records(second))
    requests = list(settling_requests(pairs, system, llm, blank_pipeline("en")))
    write_requests(requests, batch / "requests.jsonl", inputs=[first, second])
    print(
        f"{sum(len(one.group) for one in requests)} of {len(pairs)} texts differ: {len(requests)} requests."
    )


@app.command("settle")
def settle_differences(first: Path, batch: Batch, llm: Annotated[str, typer.Option()]) -> None:
    """Lay the third model's answers on the first labelling, and write the folder's records.jsonl."""
    check_apart(batch / RECORDS, [first])
    records = _records(first)
    _write(batch, records, settle(read_exchanges(batch, records), read_schema(SCHEMA), llm))


@app.command()
def pack(records: Path, output: Path) -> None:
    """Write the labels of records without their text. Those that have none are left out."""
    check_apart(output, [records])
    given = _records(records)
    lines = [json.dumps(packed(one), separators=(",", ":")) + "\n" for one in given if "events" in one]
    with whole_file(output) as draft:
        draft.write_bytes("".join(lines).encode())
    print(f"{output}: {len(lines):,} texts, without {len(given) - len(lines):,} that have no labels")


@app.command()
def join(sources: Sources, output: Path, labels: Path = LABELS) -> None:
    """Join the committed labels to their texts, and write each split's records into the output folder."""
    paths = [labels / f"{split}.jsonl" for split in SPLITS]
    check_apart(output / paths[0].name, paths)
    for path, records in zip(paths, list(joined(paths, sources, read_schema(SCHEMA))), strict=True):
        write_corpus(records, output / path.name)
        n_events = sum(len(one["events"]) for one in records)
        print(f"{output / path.name}: {len(records):,} texts, {n_events:,} events")


@app.command()
def rest(sources: Sources, splits: Path, output: Path, words: int = 2_020_000) -> None:
    """Write unlabelled texts to distill from, apart from the splits in the folder that `join` wrote."""
    used = {split: {str(one["id"]) for one in _records(splits / f"{split}.jsonl")} for split in SPLITS}
    chosen = unlabelled(read_texts(sources), used, words)
    write_corpus(({"id": text.name, "text": text.text} for text in chosen), output)
    print(f"{output}: {dict(Counter(text.source for text in chosen))}")


if __name__ == "__main__":
    try:
        app(prog_name="python -m project.real_news")
    except (RpeeError, OSError) as error:
        sys.exit(f"Error: {error}")
