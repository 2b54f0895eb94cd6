"""Labelled records for training: reading them, mixing corpora, and holding some out."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..data.records import EventRecord, Record, parse_record
from ..data.schema import Schema, check_against, learn_schema, roles_of
from ..doc.conversion import example_of, from_record
from ..doc.splitting import split_doc
from ..doc.text.sentences import sentence_starts
from ..errors import RpeeError, located
from ..formats import read_corpus
from ..models.encoder_model import sentences_in, shim_of
from ..models.token_rows import TokenRows
from ..pipeline.arguments import ArgumentExtractor
from ..pipeline.encoder import Encoder
from ..pipeline.incidents import IncidentLinker, gold_of
from ..pipeline.loading import components_of, names_of
from .batcher import LENGTH_KEY, SENTENCES_KEY

DEV_SHARE = 0.1
_PASSAGE_PER_CONTEXT = 4

Corpus = str | Path | Sequence[Mapping[str, Any]]
Corpora = Corpus | Sequence[Corpus]


class Split(NamedTuple):
    train: list[Record]
    dev: list[Record]


def events_in(records: Iterable[Record]) -> list[EventRecord]:
    return [event for record in records for event in record.get("events", [])]


def listed(corpora: Any) -> list[Corpus]:
    given: list = [corpora] if isinstance(corpora, str | Path | Mapping) else list(corpora)
    return [given] if any(isinstance(one, Mapping) for one in given) or not given else given


def _placed(corpus: Corpus, name: str) -> Iterator[tuple[str, Record]]:
    if isinstance(corpus, str | Path):
        yield from read_corpus(corpus)
        return
    for number, raw in enumerate(corpus, 1):
        with located(place := f"{name}, record {number}"):
            yield place, parse_record(raw)


def read_labelled(
    corpora: Corpora,
    *,
    schema: Schema | None = None,
    owner: str = "the schema",
    mixed: bool = False,
    need_events: bool = True,
    name: str = "corpus",
) -> list[Record]:
    """The corpora's records. If several, or `mixed` with others, each is annotated for its own labels."""
    records: list[Record] = []
    sources = listed(corpora)
    paths = [
        str(one) if isinstance(one, str | Path) else f"{name} {number}" if sources[1:] else name
        for number, one in enumerate(sources, 1)
    ]
    for source, path in zip(sources, paths, strict=True):
        corpus = []
        for place, record in _placed(source, path):
            if schema is not None:
                with located(place):
                    for event in record.get("events", []):
                        check_against(schema, event, owner)
            corpus.append(record)
        if not any("events" in record for record in corpus):
            raise RpeeError(f'{path}: no record has an "events" key, so nothing is labelled. Add the labels.')
        own = learn_schema(events_in(corpus))
        # A file with no events at all was written to say that its texts have none.
        if (mixed or len(paths) > 1) and own:
            for record in corpus:
                limits = {"types": list(own), "roles": roles_of(own)}
                record["annotated"] = {**limits, **record.get("annotated", {})}  # type: ignore[typeddict-item]
        records += corpus
    if need_events and not any(record.get("events") for record in records):
        raise RpeeError(f"{', '.join(paths)}: there are no events. Give a corpus that has some.")
    return records


def check_covered(records: Sequence[Record]) -> None:
    """A type that no record is complete for has no negatives, and would be found on every word."""
    limits = [record.get("annotated", {}).get("types") for record in records if "events" in record]
    if None not in limits and (uncovered := learn_schema(events_in(records)).keys() - set().union(*limits)):  # type: ignore[arg-type]
        raise RpeeError(
            f'No record is complete for the type {min(uncovered)!r}: each has "annotated" types that leave '
            "it out. Add it to them where all its events are labelled."
        )


def documents_of(records: Iterable[Record]) -> list[list[Record]]:
    by_document: dict[object, list[Record]] = defaultdict(list)
    for record in records:
        by_document[("id", record["doc_id"]) if "doc_id" in record else record["text"]].append(record)
    return list(by_document.values())


def shuffled_documents(records: Iterable[Record], *, seed: int) -> list[list[list[Record]]]:
    """Those with events, and those without."""
    random.Random(seed).shuffle(documents := documents_of(records))
    return [[one for one in documents if bool(events_in(one)) == wanted] for wanted in (True, False)]


def hold_out(records: Sequence[Record], *, seed: int, keep_roles: bool = False) -> Split:
    """No document is divided, and training keeps at least half of each type, and if asked of each role."""

    def uses(records: Iterable[Record]) -> Counter:
        events = events_in(records)
        roles = [(event["type"], one["role"]) for event in events for one in event["arguments"] if keep_roles]
        return Counter([*(event["type"] for event in events), *roles])

    spare, split = Counter({label: count // 2 for label, count in uses(records).items()}), Split([], [])
    for has_events, group in zip((True, False), shuffled_documents(records, seed=seed), strict=True):
        wanted = max(int(has_events), round(DEV_SHARE * len(group)))
        for document in group:
            if wanted and (counts := uses(document)) <= spare:
                wanted -= 1
                spare -= counts
                split.dev.extend(document)
            else:
                split.train.extend(document)
    if not events_in(split.dev):
        raise RpeeError("Too few documents have events for any to be held out. Label more, or give --dev.")
    return split


def labelled_docs(nlp: Language, records: Iterable[Record]) -> list[Doc]:
    return [from_record(nlp, record) for record in records if "events" in record]


def context_of(nlp: Language) -> int:
    return max((pipe.context_sentences for pipe in components_of(nlp, ArgumentExtractor)), default=0)


def sentence_examples(docs: Iterable[Doc], *, context: int = 0) -> list[Example]:
    """With context they are passages, so that the head also sees neighbours that hold no argument."""
    parts = (part for doc in docs for part in split_doc(doc, sentences=_PASSAGE_PER_CONTEXT * context or 1))
    examples = [example_of(part) for part in parts if not part.text.isspace()]
    for eg in examples if context else []:
        eg.reference.user_data[SENTENCES_KEY] = len(sentence_starts(eg.predicted))
    return examples


def note_lengths(nlp: Language, examples: Iterable[Example]) -> None:
    """Tell the batcher each example's word pieces. Going by tokens would waste work on padding."""
    for encoder in components_of(nlp, Encoder):
        if (shim := shim_of(encoder.model)).is_built:
            for eg in (eg for eg in examples if LENGTH_KEY not in eg.reference.user_data):
                pieces = map(shim.module.tokenizer.split, sentences_in(TokenRows([eg.predicted])))
                eg.reference.user_data[LENGTH_KEY] = sum(len(sentence.ids) for sentence in pieces)


def _examples(nlp: Language, *, path: str | None, sentences: bool) -> Iterator[Example]:
    if path is None:
        raise RpeeError("The corpus has no path. Give --paths.train and --paths.dev.")
    docs = labelled_docs(nlp, read_labelled(path))
    # rpee_incidents could learn nothing of merging from single sentences.
    links = set(names_of(nlp, IncidentLinker)) - set(nlp.config["training"]["frozen_components"])
    examples = []
    for doc in docs:
        if sentences and not (links and gold_of(doc).has_clusters):
            examples += sentence_examples([doc], context=context_of(nlp))
        else:
            examples.append(eg := example_of(doc))
            eg.reference.user_data[SENTENCES_KEY] = len(sentence_starts(eg.predicted))
    note_lengths(nlp, examples)
    return iter(examples)


@registry.readers("spacy_rpee.Corpus.v1")
def create_corpus(path: str | None, sentences: bool = True) -> Callable[[Language], Iterable[Example]]:
    """For `spacy train`: a .jsonl or .spacy corpus, whole or as sentences with their events."""
    return partial(_examples, path=path, sentences=sentences)
