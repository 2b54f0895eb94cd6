"""Build en_rpee's data from the written news text, WikiEvents and FrameNet.

`train.jsonl` is the first stage's, with ACE's types. `beside-real.jsonl` joins real news in the second.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Annotated

import spacy
import typer
from from_framenet import FrameNet
from from_wikievents import WikiEvents, sentences_of
from labels import CORPORA, Lexicon, sentence_record, stable_hash, text_key
from spacy.language import Language

from spacy_rpee import RpeeError
from spacy_rpee.cli.app import run_script
from spacy_rpee.data.records import Record, offsets, spans_of
from spacy_rpee.data.schema import Schema, check_against, read_schema, roles_of
from spacy_rpee.errors import located
from spacy_rpee.files.reading import read_json
from spacy_rpee.formats import Ledger, Options, read_corpus, write_corpus
from spacy_rpee.formats.registry import FORMATS

WRITTEN_DEV, WRITTEN_TEST = CORPORA / "news" / "dev.jsonl", CORPORA / "news" / "test.jsonl"
REALIS = CORPORA / "realis"
# The docs show what the pipeline makes of these, so it must not have seen them.
EXAMPLES = (
    "In Baghdad, a cameraman died when an American tank fired on the Palestine Hotel.",
    "The board fired its chief executive.",
)
WRITTEN_FOR_FIFTY = [CORPORA / "news-50" / f"{name}.jsonl" for name in ("business", "short", "denials")]
# The second stage sees one in this many of the first stage's sentences again.
THINNING = {"written": 4, "wikievents": 2, "framenet": 4}
FRAMENET_HELD_OUT = {"dev": {"n": 200, "n_other": 100}, "test": {"n": 400, "n_other": 250}}


def written(paths: Iterable[Path], schema: Schema) -> list[Record]:
    """The project's own text, which is complete for all types and roles."""
    records = []
    for path in paths:
        for number, (place, record) in enumerate(read_corpus(path), 1):
            with located(place):
                for event in record["events"]:
                    check_against(schema, event)
            name = str(record.get("id", f"{path.stem}-{number}"))
            records.append(
                sentence_record(
                    record["text"],
                    record["events"],
                    id=name,
                    doc_id=str(record.get("doc_id", name)),
                    meta={"source": "written"},
                    types=schema,
                    roles=roles_of(schema),
                )
            )
    return records


def unseen(records: Iterable[Record], held_out: Iterable[Record], dropped: Counter[str]) -> list[Record]:
    """The records whose text is not held out, not one of the docs' examples, and not a repeat."""
    banned = {text_key(record["text"]) for record in held_out}
    # Any sentence holds a fragment such as "Images" by chance.
    banned_inside = [text_key(text) for text in EXAMPLES] + [key for key in banned if len(key) >= 40]
    kept: dict[str, Record] = {}
    for record in records:
        key = text_key(record["text"])
        if key in banned or any(text in key for text in banned_inside):
            dropped["sentences: also held out"] += 1
        elif kept.setdefault(key, record) is not record:
            dropped["sentences: repeated"] += 1
    return list(kept.values())


def beside_real(first_stage: list[Record]) -> list[Record]:
    """Each record says which types it is complete for, so the older ones teach nothing of the new types."""
    contrasts = {text_key(record["text"]) for _, record in read_corpus(REALIS / "contrasts.jsonl")}
    again = [
        record
        for record in first_stage
        if text_key(record["text"]) in contrasts
        or stable_hash(record["text"]) % THINNING[record["meta"]["source"]] == 0
    ]
    return written(WRITTEN_FOR_FIFTY, read_schema(CORPORA / "schemas" / "news-50.yaml")) + again


def report(name: str, records: list[Record], nlp: Language) -> None:
    print(f"\n{name}: {len(records):,} sentences, {sum(len(one['text'].split()) for one in records):,} words")
    by_source = defaultdict(list)
    for record in records:
        by_source[record["meta"]["source"]].append(record)
    for source, own in by_source.items():
        types = Counter(event["type"] for record in own for event in record["events"])
        aligned = [
            doc.char_span(*offsets(span)) is not None
            for record, doc in ((one, nlp.make_doc(one["text"])) for one in own if one["events"])
            for event in record["events"]
            for span in spans_of(event)
        ]
        print(
            f"  {source}: {len(own):,} sentences ({sum(not one['events'] for one in own):,} without events), "
            f"{sum(len(one['text'].split()) for one in own):,} words, {types.total():,} events of "
            f"{len(types)} types, {len(aligned) - types.total():,} arguments, "
            f"{aligned.count(False)} spans off token boundaries"
        )
        print("   ", ", ".join(f"{event_type} {count}" for event_type, count in sorted(types.items())))


def build(
    wikievents: Annotated[Path, typer.Option(help="The folder with its train, dev and test files.")],
    framenet: Annotated[Path, typer.Option(help="The folder framenet_v17.")],
    output: Annotated[Path, typer.Option(help="The folder to write to.")],
    wikievents_with_events: Annotated[int, typer.Option(min=0, help="Sentences with events.")] = 1150,
    wikievents_without_events: Annotated[int, typer.Option(min=0, help="Sentences without.")] = 450,
    framenet_per_type: Annotated[int, typer.Option(min=0, help="Sentences of each type.")] = 45,
    framenet_other_senses: Annotated[int, typer.Option(min=0, help="Sentences with another sense.")] = 600,
    parser: Annotated[str, typer.Option(help="The spaCy pipeline that finds phrases.")] = "en_core_web_sm",
) -> None:
    """Build en_rpee's training and held-out data. The same input gives the same files."""
    schema = read_schema(CORPORA / "schemas" / "news.json")
    read_splits = FORMATS["wikievents"].read_splits
    assert read_splits
    splits = read_splits(wikievents, Ledger(), Options())
    try:
        nlp = spacy.load(parser)
    except OSError:
        raise RpeeError(f"{parser} is not installed. Run `python -m spacy download {parser}`.") from None
    dropped: defaultdict[str, Counter[str]] = defaultdict(Counter)
    paths = {path for folder in ("sample", "news") for path in (CORPORA / folder).glob("*.jsonl")}
    train = written(sorted(paths - {WRITTEN_DEV, WRITTEN_TEST}), schema)

    mapping = read_json(CORPORA / "mappings" / "framenet.json")
    frames = FrameNet(framenet, mapping, schema, nlp, dropped["framenet"])
    lexicon = Lexicon(train)
    frames.add_triggers_to(lexicon)
    mapping = read_json(CORPORA / "mappings" / "wikievents.json")
    for rule in mapping["types"].values():
        lexicon.add(rule["type"], rule.get("triggers", []))
    wiki = WikiEvents(mapping, schema, lexicon, nlp)
    sentences = {
        split: list(sentences_of((one for _, one in placed), nlp)) for split, placed in splits.items()
    }

    dev = written([WRITTEN_DEV, REALIS / "dev.jsonl"], schema)
    files = {"dev": dev + wiki.for_training(sentences["dev"], dropped["dev"])}
    for split, sizes in FRAMENET_HELD_OUT.items():
        name = f"wikievents-{split}"
        files[name] = [wiki.as_published(sentence, dropped[name]) for sentence in sentences[split]]
        files[f"framenet-{split}"] = frames.sample(split, lexicon, **sizes)
    held_out = list(chain(*files.values(), written([WRITTEN_TEST, REALIS / "test.jsonl"], schema)))

    train += written([REALIS / "contrasts.jsonl"], schema)
    lost = dropped["wikievents-train"]
    chosen = wiki.choose(sentences["train"], wikievents_with_events, wikievents_without_events, lost)
    train += wiki.for_training(chosen, lost)
    train += frames.sample("train", lexicon, per_type=framenet_per_type, n_other=framenet_other_senses)
    files["train"] = unseen(train, held_out, dropped["train"])
    files["beside-real"] = unseen(beside_real(files["train"]), held_out, dropped["beside-real"])

    for name, records in files.items():
        write_corpus(records, output / f"{name}.jsonl")
        report(f"{name}.jsonl", records, nlp)
    print("\nDropped")
    for name, causes in dropped.items():
        for cause, count in sorted((+causes).items()):
            print(f"  {name}, {cause}: {count:,}")


if __name__ == "__main__":
    run_script(build)
