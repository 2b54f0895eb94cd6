"""Train en_rpee's judge of realis further, on its frozen encoder, with more denials than news has.

One event in thirty is negated, and too few by their subject: "Nobody was arrested" would pass for a fact.
"""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from labels import CORPORA
from spacy.language import Language
from spacy.training import Example
from spacy.util import minibatch
from thinc.api import fix_random_seed

from spacy_rpee.cli.app import run_script
from spacy_rpee.cli.options import messages
from spacy_rpee.data.records import EventRecord, Record, span_at
from spacy_rpee.doc.conversion import to_record
from spacy_rpee.doc.storage import stored_events
from spacy_rpee.models.optimizer import GroupedAdamW
from spacy_rpee.pipeline.base.head_pipe import docs_of
from spacy_rpee.pipeline.loading import load_pipeline
from spacy_rpee.training.checkpoints import save_pipeline
from spacy_rpee.training.corpus import labelled_docs, read_labelled, sentence_examples
from spacy_rpee.training.evaluation import evaluate

WRITTEN = [CORPORA / "news-50" / "denials.jsonl", CORPORA / "news-50" / "short.jsonl"]
PEOPLE = (
    "passengers",
    "drivers",
    "workers",
    "officers",
    "residents",
    "suspects",
    "men",
    "children",
    "rebels",
    "police",
)
SUBJECTS = {
    "negated": (
        "Nobody",
        "Nobody",
        "No one",
        "No-one",
        "None",
        "None of them",
        "Neither",
        "None of the {}",
        "No {}",
    ),
    "actual": (
        "{}",
        "{}",
        "Somebody",
        "Everybody",
        "They",
        "One of the {}",
        "The {}",
        "Nine {}",
        "The company",
    ),
}
SUBJECT_ROLES = {"Victim", "Person", "Defendant", "Attacker", "Agent", "Entity", "Target"}
BEFORE_VERB = re.compile(r" ((was|were|ha[sd]|have)( been)? )?")
MAX_WORDS, EPOCHS, BATCH, MADE_COPIES = 16, 2, 16, 2


def contrasts(record: Record, chance: random.Random) -> Iterator[Record]:
    """A short sentence with a subject that denies it, and again with one that does not."""
    text = record["text"]
    for event in record["events"] if len(text.split()) <= MAX_WORDS else []:
        trigger, subject = (
            event["trigger"],
            min(event["arguments"], key=lambda one: one["start"], default=None),
        )
        if not subject or subject["start"] or subject["role"] not in SUBJECT_ROLES or not _is_actual(event):
            continue
        between = BEFORE_VERB.fullmatch(text, subject["end"], trigger["start"])
        if between and (between[1] or trigger["text"].endswith("ed")):
            for realis, subjects in SUBJECTS.items():
                yield _with_subject(
                    record,
                    event,
                    subject["end"],
                    chance.choice(subjects).format(chance.choice(PEOPLE)),
                    realis,
                )


def _with_subject(record: Record, event: EventRecord, end: int, words: str, realis: str) -> Record:
    """Other verbs may share the subject, so of the other events only one such as "in the crash" is kept."""
    words = words[0].upper() + words[1:]
    text, shift = words + record["text"][end:], len(words) - end
    events: list[EventRecord] = [
        {
            "type": one["type"],
            "trigger": span_at(text, one["trigger"]["start"] + shift, one["trigger"]["end"] + shift),
            "arguments": [],
            "attributes": {"realis": realis if one is event else "actual"},
        }
        for one in record["events"]
        if one is event
        or (
            _is_actual(one)
            and record["text"].endswith(" in the ", event["trigger"]["end"], one["trigger"]["start"])
        )
    ]
    return {"text": text, "events": events}


def _is_actual(event: EventRecord) -> bool:
    return event.get("attributes", {}).get("realis") == "actual"


def _with_events(nlp: Language, records: list[Record]) -> list[Example]:
    return [eg for eg in sentence_examples(labelled_docs(nlp, records)) if stored_events(eg.reference)]


def sentences(nlp: Language, real_news: Path, chance: random.Random) -> tuple[list[Example], ...]:
    """The real, the written and the made ones that have events."""
    real = _with_events(nlp, [one for one in read_labelled(real_news / "train.jsonl") if "incidents" in one])
    written = _with_events(nlp, [one for path in WRITTEN for one in read_labelled(path)])
    short = (to_record(eg.reference) for eg in real + written if len(eg) < 2 * MAX_WORDS)
    made = _with_events(nlp, [one for record in short for _ in range(2) for one in contrasts(record, chance)])
    return real, written, made


def main(model: Path, real_news: Path, output: Path) -> None:
    """REAL_NEWS is the folder of the joined corpus."""
    fix_random_seed(0)
    nlp, chance = load_pipeline(model), random.Random(0)
    real, written, made = sentences(nlp, real_news, chance)
    messages.print(f"{len(real):,} real sentences, {len(written):,} written, {len(made):,} made")
    list(nlp.get_pipe("rpee_encoder").pipe(docs_of(real + written + made)))  # type: ignore[attr-defined]

    examples, pipe = real + written + made * MADE_COPIES, nlp.get_pipe("rpee_attributes")
    optimizer = GroupedAdamW(learn_rate=5e-4, total_steps=EPOCHS * -(-len(examples) // BATCH))
    for _ in range(EPOCHS):
        for batch in minibatch(chance.sample(examples, len(examples)), BATCH):
            pipe.update(batch, sgd=optimizer)  # type: ignore[attr-defined]
            optimizer.step_schedules()
    save_pipeline(nlp, output)
    scores = evaluate(nlp, labelled_docs(nlp, read_labelled(real_news / "dev.jsonl")))
    messages.print(
        "On dev:", *(f"{key} {100 * scores[key]:.1f}" for key in ("is_actual_acc", "attr_macro_f"))
    )


if __name__ == "__main__":
    run_script(main)
