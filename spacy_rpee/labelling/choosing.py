"""Choosing the texts that are worth paying for: those near the descriptions, and some at random."""

import heapq
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from math import ceil
from typing import Any

import numpy
from numpy.typing import NDArray
from spacy.language import Language
from spacy.util import minibatch

from ..data.records import Record
from ..data.schema import DescribedSchema
from ..errors import counted
from ..extraction import Observer
from ..extraction.inputs.source import InputDocument
from .passages import sentence_spans
from .store import Store, key_of

_WORD_PIECES = 128


def choose(
    documents: Iterable[InputDocument],
    nearness: Callable[[Sequence[Record]], NDArray],
    *,
    limit: int,
    random_share: float,
    pool: int,
    seed: int,
    observer: Observer,
) -> list[InputDocument]:
    """In the order of the input, and no text twice. A higher limit chooses all that a lower one does."""
    seen: set[str] = set()

    def drawn() -> Iterator[tuple[str, int, InputDocument]]:
        for position, document in enumerate(documents):
            text = document.record["text"]
            if text.strip() and (lot := key_of([seed, text])) not in seen:
                seen.add(lot)
                yield lot, position, document

    candidates = heapq.nsmallest(max(pool, limit), drawn())
    chosen: Iterable[int] = range(min(limit, len(candidates)))
    if len(candidates) > limit and random_share < 1:
        observer.note(
            f"Choosing {limit:,} among {len(candidates):,} of {counted(len(seen), 'distinct text')}."
        )
        scores = nearness([document.record for _, _, document in candidates])
        chosen = _in_turns(scores, limit, random_share)
    return [document for _, document in sorted(candidates[index][1:] for index in chosen)]


def _in_turns(scores: NDArray, limit: int, random_share: float) -> set[int]:
    """Types take turns, so that a common one does not crowd out the rest. Rows are in random order."""
    at_random = iter(range(len(scores)))
    by_type = [iter(numpy.argsort(-column, kind="stable").tolist()) for column in scores.T]
    chosen: set[int] = set()
    n_near = 0
    for size in range(1, limit + 1):
        ranking = at_random
        if n_near < ceil(size * (1 - random_share) - 1e-9):
            ranking = by_type[n_near % len(by_type)]
            n_near += 1
        chosen.add(next(index for index in ranking if index not in chosen))
    return chosen


class Nearness:
    """For each text and type, the cosine between the description and the text's nearest sentence."""

    def __init__(
        self, schema: DescribedSchema, *, encoder: str, nlp: Language, store: Store, observer: Observer
    ) -> None:
        self._descriptions = [
            f"{re.sub(r'[-_:.]', ' ', name)}: {entry['description']}" for name, entry in schema.items()
        ]
        self._encoder, self._nlp, self._store, self._observer = encoder, nlp, store, observer

    def __call__(self, records: Sequence[Record]) -> NDArray:
        """Scores are kept, so that a later run makes the same choice without the wait."""
        section = f"nearness {key_of([self._encoder, self._descriptions, self._nlp.lang])}"
        keys = [key_of(record["text"]) for record in records]
        scores = {key: self._store.get(section, key) for key in keys}
        missing = [(key, record) for key, record in zip(keys, records, strict=True) if scores[key] is None]
        for n_before in range(0, len(missing), 256):
            self._observer.progressed("Choosing", n_before, len(missing))
            own_keys, own_records = zip(*missing[n_before : n_before + 256], strict=True)
            found = dict(zip(own_keys, self._scores(own_records), strict=True))
            self._store.put(section, found)
            scores |= found
        return numpy.array([scores[key] for key in keys])

    def _scores(self, records: Sequence[Record]) -> list[list[float]]:
        sentences = [
            (record["text"][start:end], row)
            for row, record in enumerate(records)
            for start, end in sentence_spans(self._nlp, record)
        ]
        types = self._embed(self._descriptions)
        best = numpy.full((len(records), len(types)), -1.0)
        for batch in minibatch(sorted(sentences, key=lambda pair: len(pair[0])), 32):
            texts, rows = zip(*batch, strict=True)
            numpy.maximum.at(best, list(rows), self._embed(texts) @ types.T)
        return best.round(4).tolist()

    @cached_property
    def _model(self) -> tuple[Any, Any]:
        from tokenizers import Tokenizer

        from ..models.pretrained import fetch

        remedy = "Give --encoder a sentence encoder's name or folder, or --random-share 1 to do without."
        transformer, definition, _ = fetch(self._encoder, None, remedy=remedy)
        tokenizer = Tokenizer.from_str(definition)
        tokenizer.enable_truncation(min(_WORD_PIECES, transformer.config.max_position_embeddings - 2))
        tokenizer.enable_padding(pad_id=transformer.config.pad_token_id or 0)
        return transformer.eval(), tokenizer

    def _embed(self, texts: Sequence[str]) -> NDArray:
        """The mean of each text's states, at unit length."""
        import torch

        transformer, tokenizer = self._model
        encodings = tokenizer.encode_batch(list(texts))
        ids = torch.tensor([one.ids for one in encodings])
        mask = torch.tensor([one.attention_mask for one in encodings])
        with torch.inference_mode():
            states = transformer(input_ids=ids, attention_mask=mask).last_hidden_state
            return torch.nn.functional.normalize((states * mask[..., None]).sum(1)).numpy()
