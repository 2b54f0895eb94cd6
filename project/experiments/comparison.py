"""Our figures beside baselines on the same data, and beside published ones."""

from dataclasses import replace
from pathlib import Path

from baselines import spancat, word_list
from cues import cue_words
from ours import train_and_score
from study import Result, Run, Study, complete
from tables import figures, markdown, publish, spread

from spacy_rpee import RpeeError, formats
from spacy_rpee.cli.options import messages

_COLUMNS = ("TC", "AC", "AC+", "AC+, gold triggers")
# Huang and others, Findings of ACL 2024: RoBERTa-large or BART-large, the mean of the five splits.
_PUBLISHED = [
    ["DyGIE++, published", 5, 70.4, 60.8, 45.7, ""],
    ["TagPrime, published", 5, 71.1, 51.7, 40.6, ""],
    ["PAIE, published", 5, "", "", "", 73.1],
]


def compare(study: Study, *, jobs: int, limit: int | None) -> None:
    runs = [
        Run("Trigger word list", word_list),
        Run("Cue words", cue_words),
        Run(f"Ours, {study.preset}", train_and_score),
        Run("spancat", spancat),
    ]
    words, cues, ours, spans = study.complete(runs, jobs=jobs, limit=limit)
    named = {runs[0].name: words, "`spancat` on the same encoder": spans, f"Ours, `{study.preset}`": ours}
    rows = [
        [name, *(spread(figures([result], "test", column)) for column in _COLUMNS)]
        for name, result in named.items()
        if result
    ]
    publish(f"compare {study.name}", markdown(["System", *_COLUMNS], rows))
    if cues and ours and (baseline := _per_value(cues)) and (found := _per_value(ours)):
        by_value = [
            [
                f"`{label}`",
                found[label]["gold"],
                *(spread([100 * one[label]["f"]]) for one in (baseline, found)),
            ]
            for label in baseline
            if label in found
        ]
        publish(f"attributes {study.name}", markdown(["Value", "Events", "Cue words", "Ours"], by_value))


def _per_value(result: Result) -> dict[str, dict[str, float]]:
    return result["test_gold_triggers"].get("attr_per_value", {})


def compare_published(study: Study, source: Path, lists: Path, *, jobs: int, limit: int | None) -> None:
    """`lists` holds TextEE's split1 to split5 of PHEE."""
    folders = [lists / f"split{number}" for number in range(1, 6)]
    if study.corpus != "phee" or not all(folder.is_dir() for folder in folders):
        raise RpeeError(f"The published figures are for the corpus phee, with split1 to split5 in {lists}.")
    parts = [replace(study, corpus=f"phee-{folder.name}") for folder in folders]
    for part, folder in zip(parts, folders, strict=True):
        options = formats.Options(splits=folder)
        target = part.path("train").parent
        messages.print(
            formats.convert(source, target, from_format="phee", to_format="docbin", options=options).report()
        )
    run = Run(f"Ours, {study.preset}", train_and_score)
    results = [one for one in complete([(part, run) for part in parts], jobs=jobs, limit=limit) if one]
    ours = [
        f"Ours, `{study.preset}`",
        len(results),
        *(spread(figures(results, "test", one)) for one in _COLUMNS),
    ]
    publish(f"published {study.name}", markdown(["System", "Splits", *_COLUMNS], [*_PUBLISHED, ours]))
