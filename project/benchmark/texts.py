"""The texts to time. None occurs twice, since a cache would know it the second time."""

from collections.abc import Iterable
from pathlib import Path
from statistics import median
from typing import NamedTuple

import spacy

from spacy_rpee import RpeeError
from spacy_rpee.extraction.inputs.source import InputOptions
from spacy_rpee.extraction.inputs.stream import Inputs
from spacy_rpee.extraction.notes import Notes
from spacy_rpee.extraction.running import BATCH_DOCUMENTS

WARM_UP_POSTS = 2 * BATCH_DOCUMENTS  # a whole batch for each of two workers
_LONGEST_SENTENCES, _SHORTEST_ARTICLE = 500, 1500  # characters


class Texts(NamedTuple):
    warm_up: list[dict]
    posts: list[dict]
    articles: list[dict]
    document: list[dict]


def read_texts(articles: Path, posts: Path, document: Path) -> Texts:
    seen: set[str] = set()
    news, short, parts = (_new_in(path, seen) for path in (articles, posts, document))
    if len(short) <= WARM_UP_POSTS:
        raise RpeeError(f"{posts} must hold over {WARM_UP_POSTS} texts, since that many serve to warm up.")
    if median(len(record["text"]) for record in news) < _LONGEST_SENTENCES:
        news = _as_articles(news)
    return Texts(short[:WARM_UP_POSTS], short[WARM_UP_POSTS:], news, [_joined(parts)])


def _new_in(path: Path, seen: set[str]) -> list[dict]:
    records: list[dict] = []
    for _, record in Inputs([path], InputOptions(labels=False), Notes()):
        if (text := record["text"]).strip() and text not in seen:
            seen.add(text)
            records.append({"text": text})
            if "published" in record:
                records[-1]["published"] = record["published"]
    if not records:
        raise RpeeError(f"{path} holds no text of its own. Give three different files.")
    return records


def _joined(records: list[dict]) -> dict:
    return {**records[0], "text": "\n\n".join(record["text"] for record in records)}


def _as_articles(sentences: Iterable[dict]) -> list[dict]:
    articles: list[dict] = []
    for record in sentences:
        if articles and len(articles[-1]["text"]) < _SHORTEST_ARTICLE:
            record = _joined([articles.pop(), record])
        articles.append(record)
    return articles


def first_words(records: Iterable[dict], words: int) -> list[dict]:
    """Whole paragraphs, up to the one that reaches that many words."""
    kept: list[dict] = []
    for record in records:
        lines = record["text"].splitlines(keepends=True)
        n_lines = 0
        while words > 0 and n_lines < len(lines):
            words -= len(lines[n_lines].split())
            n_lines += 1
        if n_lines:
            kept.append({**record, "text": "".join(lines[:n_lines])})
    return kept


def sentences_in(records: Iterable[dict]) -> list[dict]:
    nlp = spacy.blank("en")
    nlp.add_pipe("rpee_sentencizer")
    docs = nlp.pipe(record["text"] for record in records)
    return [{"text": text} for doc in docs for sentence in doc.sents if (text := sentence.text.strip())]
