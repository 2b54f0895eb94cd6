"""Score a news pipeline on the held-out sets that the model cards report."""

import json
from collections import Counter
from pathlib import Path
from typing import Any, Literal

from spacy.language import Language
from spacy.tokens import Doc

from spacy_rpee.cli.app import run_script
from spacy_rpee.cli.options import PrecisionOption, messages
from spacy_rpee.cli.score_tables import print_scores
from spacy_rpee.data.records import ArgumentRecord, Record, offsets
from spacy_rpee.data.schema import read_schema
from spacy_rpee.doc.conversion import to_record
from spacy_rpee.doc.storage import store_events, stored_events
from spacy_rpee.files.atomic import whole_file
from spacy_rpee.pipeline.loading import load_pipeline, precision_of
from spacy_rpee.scoring.matching import match, overlap, trigger_item
from spacy_rpee.training.corpus import labelled_docs, read_labelled
from spacy_rpee.training.evaluation import evaluate, predict, score_examples, score_predictions

CORPORA = Path(__file__).resolve().parents[1] / "corpora"
ACE = read_schema(CORPORA / "schemas" / "news.json")
MATCHES = ["trig_c_overlap_f", "arg_c_plus_overlap_f", "trig_c_f", "arg_c_plus_f"]
MAX_EXTRA_TOKENS = 6


def holds_head(doc: Doc, phrase: ArgumentRecord, head: ArgumentRecord) -> bool:
    """Whether the phrase holds the gold head's last token, and is not much longer than the head."""
    found, gold = (doc.char_span(*offsets(span), alignment_mode="expand") for span in (phrase, head))
    assert found is not None and gold is not None
    return found.start < gold.end <= found.end and len(found) <= len(gold) + MAX_EXTRA_TOKENS


def score_heads(nlp: Language, docs: list[Doc]) -> dict[str, Any]:
    """Arguments on gold triggers, where the gold is heads. A phrase counts as at most one head."""
    examples = predict(nlp, filter(stored_events, docs), gold_triggers=True)
    for eg in examples:
        events = stored_events(eg.predicted)
        for event, gold in zip(events, stored_events(eg.reference), strict=True):
            unmatched = list(gold["arguments"])
            for index, phrase in enumerate(event["arguments"]):
                for head in unmatched:
                    if head["role"] == phrase["role"] and holds_head(eg.predicted, phrase, head):
                        event["arguments"][index] = head
                        unmatched.remove(head)
                        break
        store_events(eg.predicted, events)
    return score_examples(nlp, examples)


def score_targets(nlp: Language, records: list[Record]) -> dict[str, Any]:
    """FrameNet labels one word a sentence: does it get its type, or stay silent if it has another sense?"""
    counts: Counter[str] = Counter()
    for record, eg in zip(records, predict(nlp, labelled_docs(nlp, records)), strict=True):
        target = tuple(record["meta"]["target"])
        found = {
            event["type"]
            for event in stored_events(eg.predicted)
            if event["type"] in ACE and overlap(offsets(event["trigger"]), target)
        }
        if record["events"]:
            counts.update(targets=1, right=int(record["events"][0]["type"] in found))
        else:
            counts.update(other_senses=1, fired=int(bool(found)))
    return {
        **counts,
        "right_share": counts["right"] / counts["targets"],
        "fired_share": counts["fired"] / counts["other_senses"],
    }


def score_realis(nlp: Language, docs: list[Doc]) -> dict[str, Any]:
    """On gold triggers, so that every event counts."""
    return evaluate(nlp, docs, gold_triggers=True)


def score_real_news(nlp: Language, path: Path) -> dict[str, Any]:
    """All types together, and then ACE's and the others apart."""
    gold = read_labelled(path)
    found = [to_record(eg.predicted) for eg in predict(nlp, labelled_docs(nlp, gold))]
    scores = {"real_news": score_predictions(gold, ((str(path), one) for one in found))}
    for name, is_ace in (("real_news_ace", True), ("real_news_other", False)):
        ours, theirs = ([_with_only(one, is_ace=is_ace) for one in side] for side in (found, gold))
        scores[name] = score_predictions(theirs, ((str(path), one) for one in ours))
    return scores


def _with_only(record: Record, *, is_ace: bool) -> Record:
    events = [event.copy() for event in record["events"] if (event["type"] in ACE) == is_ace]
    for event in events:
        event.pop("cluster", None)
    return {"text": record["text"], "events": events, "annotated": record.get("annotated", {})}


def score_negations(nlp: Language) -> dict[str, Any]:
    """Each sentence has one negated event: is it reported as having happened?"""
    records = read_labelled(CORPORA / "news-50" / "negations-test.jsonl")
    docs = labelled_docs(nlp, records)
    counts: Counter[str] = Counter()
    for name, given in (("given", True), ("found", False)):
        for record, eg in zip(records, predict(nlp, docs, gold_triggers=given), strict=True):
            negated = [
                trigger_item(one) for one in record["events"] if one["attributes"]["realis"] == "negated"
            ]
            events = stored_events(eg.predicted)
            for index in match(list(map(trigger_item, events)), negated):
                counts.update([name, f"{name}_{events[index]['attributes']['realis']}"])
    return {**counts, "not_actual_share": 1 - counts["given_actual"] / counts["given"]}


def main(
    model: str,
    data: Path,
    real_news: Path,
    output: Path,
    split: Literal["dev", "test"] = "test",
    precision: PrecisionOption = None,
) -> None:
    nlp = load_pipeline(model, precision=precision)
    wikievents = labelled_docs(nlp, read_labelled([data / f"wikievents-{split}.jsonl"]))
    scores = {
        **score_real_news(nlp, real_news / f"{split}.jsonl"),
        **({"negations": score_negations(nlp)} if split == "test" else {}),
        "wikievents": evaluate(nlp, wikievents),
        "wikievents_gold_triggers": score_heads(nlp, wikievents),
        "framenet": score_targets(nlp, read_labelled([data / f"framenet-{split}.jsonl"])),
        "realis": score_realis(
            nlp, labelled_docs(nlp, read_labelled([CORPORA / "realis" / f"{split}.jsonl"]))
        ),
    }
    used = precision_of(nlp)
    with whole_file(output) as draft:
        draft.write_text(json.dumps({"precision": used, **scores}, indent=2) + "\n", encoding="utf-8")
    print_scores(scores["real_news"])  # with its incidents
    messages.print(f"In {used}:")
    for name, keys in {
        "real_news": [*MATCHES, "is_actual_acc", "trig_calibration_error", "arg_calibration_error"],
        "real_news_ace": MATCHES,
        "real_news_other": MATCHES,
        "negations": ["not_actual_share"],
        "wikievents": ["trig_c_f", "trig_c_r"],
        "wikievents_gold_triggers": ["arg_c_plus_f"],
        "framenet": ["right_share", "fired_share"],
        "realis": ["is_actual_acc", "attr_acc"],
    }.items():
        if own := scores.get(name):
            messages.print(name, *(f"{key} {100 * own[key]:.1f}" for key in keys if key in own))


if __name__ == "__main__":
    run_script(main)
