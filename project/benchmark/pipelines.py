"""A whole pipeline through `nlp.pipe`, and the time in each of its components."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from time import perf_counter
from typing import Any

from .clock import Figures, n_words, peak_megabytes, timed
from .interfaces import docs_of, n_events_in


class Stopwatch:
    """A component that counts the seconds that it waits for those before it."""

    def __init__(self, nlp: Any, name: str) -> None:
        self.seconds = 0.0

    def __call__(self, doc: Any) -> Any:
        return doc

    def pipe(self, docs: Iterable, **options: Any) -> Iterator:
        start = perf_counter()
        for doc in docs:
            self.seconds += perf_counter() - start
            yield doc
            start = perf_counter()


def measure(model: str, precision: str | None, warm_up: list[dict], articles: list[dict]) -> Figures:
    start = perf_counter()
    from spacy_rpee.pipeline.loading import load_pipeline, precision_of

    nlp = load_pipeline(model, device="cpu", precision=precision)
    load_seconds = perf_counter() - start
    n_events_in(nlp.pipe(docs_of(nlp, warm_up)))

    nlp.factory("stopwatch", func=Stopwatch)
    names = ["tokenizer", *nlp.pipe_names]
    watches: list[Any] = [nlp.add_pipe("stopwatch", first=True)]
    watches += [nlp.add_pipe("stopwatch", f"after_{name}", after=name) for name in names[1:]]
    seconds, n_events = timed(lambda: n_events_in(nlp.pipe(docs_of(nlp, articles))))
    waits = pairwise([0.0, *(watch.seconds for watch in watches)])
    return {
        "model": model,
        "precision": precision_of(nlp),
        "words": n_words(articles),
        "seconds": seconds,
        "load_seconds": load_seconds,
        "peak_mb": peak_megabytes(),
        "events": n_events,
        "components": {name: after - before for name, (before, after) in zip(names, waits, strict=True)},
    }
