"""Score incidents on people's labels: merging on ECB+, dates on WikiWars and names on WikiEvents.

Give the folders of any of the three, unpacked.
"""

import csv
import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import srsly
import typer
from defusedxml import ElementTree
from spacy.language import Language

from spacy_rpee import RpeeError, formats, from_record, to_record
from spacy_rpee.data.records import Record, offsets
from spacy_rpee.doc.incidents import set_published
from spacy_rpee.files.atomic import check_writable, write_json
from spacy_rpee.formats.corpora import wikievents
from spacy_rpee.formats.shared.tokens import join_sentences, join_tokens
from spacy_rpee.pipeline.loading import load_pipeline
from spacy_rpee.scoring.cluster_scores import ClusterScorer, share
from spacy_rpee.scoring.incident_scores import NOT_IN_GOLD, UNPAIRED
from spacy_rpee.scoring.matching import Span, match, overlap
from spacy_rpee.scoring.verdicts import RIGHT, WRONG, is_named, judge_date, judge_name, name_words_in

ECB_TEST_TOPICS = range(36, 46)
WIKIWARS_WORDS = 700  # of each article's opening, to the end of a paragraph
INCIDENTS, CLEANER = "rpee_incidents", "rpee_cleaner"
# Their last word may be an entity, but they do not stand for it.
_NO_PARTICIPANTS = {"Crime", "Topic", "Sentence", "Time", "Position", "Money", "Law"}
_CALENDAR_DATE = re.compile(r"\d{4}(-\d\d){0,2}")


class Labelled(NamedTuple):
    """A text, and its spans in order, each with its chain or its date."""

    record: dict[str, Any]
    spans: dict[Span, str | None]


def read_ecb(folder: Path) -> Iterator[Labelled]:
    """The reliably labelled sentences of each test document, with their actions."""
    listing = _files(folder, "ECBplus_coreference_sentences.csv")[0]
    reliable = defaultdict(set)
    for row in csv.DictReader(listing.read_text(encoding="utf-8").splitlines()):
        if int(row["Topic"]) in ECB_TEST_TOPICS:
            reliable[row["Topic"], row["File"]].add(row["Sentence Number"])
    for (topic, name), numbers in reliable.items():
        root = ElementTree.parse(listing.parent / "ECB+" / topic / f"{topic}_{name}.xml").getroot()
        sentences = defaultdict(list)
        for token in root.iter("token"):
            if token.get("sentence") in numbers:
                sentences[token.get("sentence")].append(token)
        text = join_sentences(join_tokens([one.text or "" for one in own]) for own in sentences.values())
        ids = (token.get("t_id") for own in sentences.values() for token in own)
        places = dict(zip(ids, text.offsets, strict=True))
        chains = {
            source.get("m_id"): f"chain {relation.get('r_id')}"
            for relation in root.iterfind("Relations/*")
            for source in relation.iter("source")
        }
        actions = {}
        for markable in root.iterfind("Markables/*"):
            anchors = sorted(places[one.get("t_id")] for one in markable if one.get("t_id") in places)
            if anchors and markable.tag.startswith(("ACTION", "NEG_ACTION")):
                actions[anchors[0][0], anchors[-1][1]] = chains.get(
                    markable.get("m_id"), markable.get("m_id")
                )
        yield Labelled({"text": text.text, "sentences": text.sentences}, dict(sorted(actions.items())))


def read_wikiwars(folder: Path) -> Iterator[Labelled]:
    """The opening of each article. An expression that is no day, month or year of our era has no date."""
    for path in _files(folder, "*.key.xml"):
        root = ElementTree.parse(path).getroot()
        body = root.find("TEXT")
        text, dates = body.text or "", {}
        for expression in body:
            words, date = "".join(expression.itertext()), _CALENDAR_DATE.match(expression.get("val", ""))
            dates[len(text), len(text) + len(words)] = date[0] if date else None
            text += words + (expression.tail or "")
        opening = re.match(rf"\s*(\S+\s*){{1,{WIKIWARS_WORDS}}}.*", text)
        text = opening[0] if opening else ""
        record = {"text": text, "meta": {"written": root.find("DATETIME/TIMEX2").get("val")[:10]}}
        yield Labelled(record, {span: date for span, date in dates.items() if span[1] <= len(text)})


def read_wikievents(folder: Path) -> Iterator[Labelled]:
    """The test documents, with the mentions of entities."""
    path = _files(folder, "test.jsonl")[0]
    lines = srsly.read_jsonl(_files(folder, "test.jsonlines")[0])
    chains = {id: chain[0] for line in lines for chain in line["clusters"] for id in chain}
    records = wikievents.read(path, formats.Ledger(), formats.Options())
    for raw, (_, record) in zip(srsly.read_jsonl(path), records, strict=True):
        tokens = record["tokens"]
        mentions = {
            (tokens[one["start"]][0], tokens[one["end"] - 1][1]): chains.get(one["id"], one["id"])
            for one in raw["entity_mentions"]
        }
        yield Labelled({key: record[key] for key in ("text", "sentences")}, dict(sorted(mentions.items())))


def _files(folder: Path, pattern: str) -> list[Path]:
    if not (paths := sorted(folder.rglob(pattern))):
        raise RpeeError(f"{folder} holds no {pattern}. Give the corpus's folder, unpacked.")
    return paths


def score_merging(pairs: Iterable[tuple[Record, Labelled]]) -> dict[str, Any]:
    """Over the mentions found that overlap an action, whatever their type."""
    scorers = {name: ClusterScorer() for name in ("model", "all_apart", "all_of_a_type")}
    n_actions = 0
    for record, gold in pairs:
        events, chains = record["events"], list(gold.spans.values())
        triggers = [((), (offsets(event["trigger"]),)) for event in events]
        partners = match(triggers, [((), (span,)) for span in gold.spans])
        n_actions += len(chains)
        # An event that lacks the key stands alone.
        for scorer, key in zip(scorers.values(), ("cluster", "", "type"), strict=True):
            scorer.add((events[ours].get(key, ours), chains[theirs]) for ours, theirs in partners.items())
    counts = {"actions": n_actions, "actions_found": scorers["model"].mentions}
    return counts | {name: scorer.scores() for name, scorer in scorers.items()}


def score_dates(pairs: Iterable[tuple[Record, Labelled]]) -> dict[str, Any]:
    """Each Time argument's date, against that of the first expression that it overlaps."""
    verdicts: Counter[str] = Counter()
    n_dates = n_wanted = 0
    for record, gold in pairs:
        n_dates += sum(map(bool, gold.spans.values()))
        for span, value in _values(record, lambda role: role == "Time").items():
            dates = [date for place, date in gold.spans.items() if overlap(span, place)]
            n_wanted += any(dates[:1])
            if "date" in value:
                verdict = judge_date(value["date"], dates[0]) if dates and dates[0] else NOT_IN_GOLD
                verdicts[verdict if dates else UNPAIRED] += 1
    return {"dates_in_the_text": n_dates} | _shares(verdicts, n_wanted)


def score_names(pairs: Iterable[tuple[Record, Labelled]]) -> dict[str, Any]:
    """Over the arguments found that are pronouns or descriptions. Any name in the chain is right."""
    verdicts: Counter[str] = Counter()
    n_wanted = 0
    for record, gold in pairs:
        text, name_words = record["text"], name_words_in(record["text"])
        names = defaultdict(list)
        for (start, end), chain in gold.spans.items():
            if is_named(text[start:end], name_words):
                names[chain].append(text[start:end])
        for span, value in _values(record, lambda role: role not in _NO_PARTICIPANTS).items():
            head = _head(span, gold)
            if is_named(text[slice(*(head or span))], name_words):
                continue
            own = names.get(gold.spans[head], []) if head else []
            n_wanted += bool(own)
            if "name" not in value:
                continue
            if not (head and own):
                verdicts[NOT_IN_GOLD if head else UNPAIRED] += 1
                continue
            source = _head((value.get("start", 0), value.get("end", 0)), gold)
            in_chain = source is not None and gold.spans[source] == gold.spans[head]
            verdicts[
                RIGHT if in_chain or any(judge_name(value["name"], n) == RIGHT for n in own) else WRONG
            ] += 1
    return _shares(verdicts, n_wanted)


def _values(record: Record, is_wanted: Callable[[str], bool]) -> dict[Span, Mapping[str, Any]]:
    """Each span once, however many events share it."""
    values: dict[Span, Mapping[str, Any]] = {}
    for argument in (one for event in record["events"] for one in event["arguments"]):
        if is_wanted(argument["role"]):
            values[offsets(argument)] = {**argument.get("value", {}), **values.get(offsets(argument), {})}
    return values


def _head(span: Span, gold: Labelled) -> Span | None:
    """WikiEvents marks heads, which end a phrase."""
    return next((mention for mention in gold.spans if mention[0] < span[1] <= mention[1]), None)


def _shares(verdicts: Counter[str], n_wanted: int) -> dict[str, Any]:
    return {
        "right_when_given": share(verdicts[RIGHT], verdicts.total()),
        "right_when_given_and_paired": share(verdicts[RIGHT], verdicts.total() - verdicts[UNPAIRED]),
        "given_rightly": share(verdicts[RIGHT], n_wanted),
        "given": verdicts.total(),
        "have_one": n_wanted,
        "verdicts": dict(verdicts),
    }


def predicted(nlp: Language, texts: Sequence[Labelled]) -> Iterator[tuple[Record, Labelled]]:
    return zip(map(to_record, nlp.pipe(from_record(nlp, one.record) for one in texts)), texts, strict=True)


def dates_both_ways(nlp: Language, texts: Sequence[Labelled]) -> dict[str, Any]:
    """Without and with the day on which each article was saved. The encoder runs once for both."""
    undated, dated = [], []
    docs = nlp.pipe((from_record(nlp, one.record) for one in texts), disable=[CLEANER], batch_size=4)
    for doc, gold in zip(docs, texts, strict=True):
        undated.append((to_record(doc), gold))
        set_published(doc, gold.record["meta"]["written"])
        dated.append((to_record(nlp.get_pipe(INCIDENTS)(doc)), gold))
    return {"without_published": score_dates(undated), "with_published": score_dates(dated)}


def main(
    model: str,
    output: Path,
    ecb_plus: Path | None = None,
    wikiwars: Path | None = None,
    wikievents: Path | None = None,
    limit: Annotated[int | None, typer.Option(help="Only so many documents of each corpus.")] = None,
) -> None:
    """Score the incidents of MODEL on people's labels, and write the results to OUTPUT as JSON."""
    measures = {
        "merging": (ecb_plus, read_ecb, lambda nlp, texts: score_merging(predicted(nlp, texts))),
        "dates": (wikiwars, read_wikiwars, dates_both_ways),
        "names": (wikievents, read_wikievents, lambda nlp, texts: score_names(predicted(nlp, texts))),
    }
    corpora = {
        name: list(islice(read(folder), limit)) for name, (folder, read, _) in measures.items() if folder
    }
    if not corpora:
        raise RpeeError("Give a folder with --ecb-plus, --wikiwars or --wikievents.")
    check_writable(output)
    nlp = load_pipeline(model)
    if INCIDENTS not in nlp.pipe_names:
        raise RpeeError(f"{model} has no {INCIDENTS}. Give a pipeline that was trained with clusters.")
    results = {}
    for name, texts in corpora.items():
        size = {"documents": len(texts), "words": sum(len(one.record["text"].split()) for one in texts)}
        results[name] = size | measures[name][2](nlp, texts)
    write_json(results, output)
    print(json.dumps(results, indent=1))


if __name__ == "__main__":
    try:
        typer.run(main)
    except (RpeeError, OSError) as error:
        raise SystemExit(f"Error: {error}") from None
