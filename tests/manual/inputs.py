"""Small files under the names that the manual's examples use."""

import shutil

import pandas
import srsly

from spacy_rpee import formats
from tests.manual.pages import ROOT
from tests.support import RECORDS, event

ARTICLES = [
    {"id": "a1", "text": "Police arrested Mara Lind."},
    {"id": "a2", "text": "Two guards died."},
]
REPORTS = [
    {
        "date": "5 Aug 2019",
        "text": "Boko Haram attacked a market in Kano, Nigeria on Saturday, killing at least 22 people.",
    },
    {"date": "9 Aug 2019", "text": "Police arrested Omar Dale in Lagos yesterday."},
]
_LABELLED = RECORDS + [
    {"text": f"Firm{n} bought the tug.", "events": [event("Sale", "bought", Buyer=f"Firm{n}")]}
    for n in range(8)
]
_DOCCANO = {"text": "Orvex bought the barge.", "label": [[6, 12, "Sale"]]}


def write_inputs(folder):
    shutil.copytree(ROOT / "corpora", folder / "corpora")
    shutil.copytree(ROOT / "corpora/miniatures/ace05/ace_2005_td_v7", folder / "ace_2005_td_v7")

    srsly.write_jsonl(folder / "articles.jsonl", ARTICLES)
    pandas.DataFrame(ARTICLES).to_csv(folder / "articles.csv", index=False)
    pandas.DataFrame(ARTICLES).to_parquet(folder / "articles.parquet")
    pandas.DataFrame(REPORTS).to_csv(folder / "reports.csv", index=False)
    for name in ("news", "archive"):
        (folder / name).mkdir()
        for article in ARTICLES:
            (folder / name / f"{article['id']}.txt").write_text(article["text"])

    for name in ("train", "mine"):
        srsly.write_jsonl(folder / f"{name}.jsonl", _LABELLED)
    for name in ("dev", "test", "events", "predicted", "predictions"):
        srsly.write_jsonl(folder / f"{name}.jsonl", RECORDS)
    srsly.write_jsonl(folder / "admin.jsonl", [_DOCCANO])
    exports = {
        "annotated": "brat",
        "export.json": "label-studio",
        "answers.jsonl": "prodigy",
        "test.oneie.json": "oneie",
    }
    for name, to_format in exports.items():
        formats.convert(folder / "train.jsonl", folder / name, to_format=to_format)
