"""The bare encoder, as plain transformers runs it at its best."""

from collections.abc import Iterator
from time import perf_counter

from .clock import Figures, n_words, peak_megabytes, timed

_PIECES_A_BATCH = 1024  # with the padding


def measure(encoder: str, warm_up: list[dict], sentences: list[dict]) -> Figures:
    start = perf_counter()
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(encoder)
    model = AutoModel.from_pretrained(encoder, dtype=torch.float32)
    load_seconds = perf_counter() - start
    longest = model.config.max_position_embeddings - 2

    @torch.inference_mode()
    def run(records: list[dict]) -> float:
        """Gives the share of padding."""
        texts = [record["text"] for record in records]
        pieces = tokenizer(texts, truncation=True, max_length=longest)["input_ids"]
        n_padded = 0
        for batch in batches_by_length(pieces):
            model(**tokenizer.pad({"input_ids": batch}, return_tensors="pt"))
            n_padded += len(batch) * len(batch[-1])
        return 1 - sum(map(len, pieces)) / n_padded

    run(warm_up)
    seconds, padding = timed(lambda: run(sentences))
    return {
        "model": encoder,
        "precision": "float32",
        "words": n_words(sentences),
        "seconds": seconds,
        "load_seconds": load_seconds,
        "peak_mb": peak_megabytes(),
        "padding": padding,
    }


def batches_by_length(sentences: list[list[int]]) -> Iterator[list[list[int]]]:
    batch: list[list[int]] = []
    for pieces in sorted(sentences, key=len):
        if batch and (len(batch) + 1) * len(pieces) > _PIECES_A_BATCH:
            yield batch
            batch = []
        batch.append(pieces)
    yield batch
