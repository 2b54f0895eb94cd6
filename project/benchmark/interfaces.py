"""Each way to call a pipeline. An interface readies a job for some records, and only the job is timed."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache, partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any, NamedTuple
from unittest.mock import patch

from .clock import Figures, n_words, peak_megabytes, timed

Job = Callable[[], int]  # gives the number of events
Ready = Callable[[list[dict]], Job]


class Interface(NamedTuple):
    title: str
    open: Callable[[str, Path], AbstractContextManager[Ready]]  # given the model and a scratch folder
    has_new_workers: bool = False  # for each job


def docs_of(nlp: Any, records: Iterable[dict]) -> Iterator:
    for record in records:
        doc = nlp.make_doc(record["text"])
        doc._.published = record.get("published")
        yield doc


def n_events_in(docs: Iterable) -> int:
    from spacy_rpee.doc.storage import stored_events

    return sum(len(stored_events(doc)) for doc in docs)


@contextmanager
def _in_spacy(model: str, folder: Path, *, singly: bool = False, hosted: bool = False) -> Iterator[Ready]:
    import spacy

    nlp = spacy.blank("en") if hosted else spacy.load(model)
    if hosted:
        nlp.add_pipe("rpee", config={"model": model})
    run = partial(map, nlp) if singly else nlp.pipe
    yield lambda records: lambda: n_events_in(run(docs_of(nlp, records)))


@contextmanager
def _extract(model: str, folder: Path, *, suffix: str, **options: Any) -> Iterator[Ready]:
    import srsly

    from spacy_rpee import extract
    from spacy_rpee.extraction.model_choice import ModelChoice

    source, output = folder / "in.jsonl", folder / f"out.{suffix}"

    def ready(records: list[dict]) -> Job:
        srsly.write_jsonl(source, records)
        return lambda: extract(source, output, model=model, device="cpu", **options).n_events

    # The pipeline stays loaded and warm between jobs, as it does within a long one.
    with (
        nullcontext()
        if "processes" in options
        else patch.object(ModelChoice, "load", cache(ModelChoice.load))
    ):
        yield ready


@contextmanager
def _spark(model: str, folder: Path) -> Iterator[Ready]:
    from spacy_rpee.engines.spark import extract_events

    from .local_spark import local_spark

    def run(source: str, output: str) -> None:
        extract_events(spark.read.parquet(source).coalesce(1), model=model).write.parquet(output)

    with local_spark(folder / "warehouse") as spark:
        yield _between_parquet_files(run, folder)


@contextmanager
def _ray(model: str, folder: Path) -> Iterator[Ready]:
    from .local_ray import local_ray  # before Ray

    with local_ray():
        from ray.data import ActorPoolStrategy, read_parquet

        from spacy_rpee.engines.ray import extract_events

        def run(source: str, output: str) -> None:
            texts = read_parquet(source, override_num_blocks=1)
            extract_events(texts, model=model, compute=ActorPoolStrategy(size=1)).write_parquet(output)

        yield _between_parquet_files(run, folder)


def _between_parquet_files(run: Callable[[str, str], None], folder: Path) -> Ready:
    import pyarrow as pa
    from pyarrow.parquet import read_table, write_table

    numbers = count()

    def job(source: Path) -> int:
        run(str(source), output := str(source.with_suffix("")))
        return sum(len(events) for events in read_table(output, columns=["events"])["events"])

    def ready(records: list[dict]) -> Job:
        source = folder / f"{next(numbers)}.parquet"
        write_table(
            pa.Table.from_pylist(records, pa.schema({"text": "string", "published": "string"})), source
        )
        return partial(job, source)

    return ready


def _to(suffix: str, said: str, **options: Any) -> Interface:
    title = f"`rpee extract` to {said}"
    return Interface(title, partial(_extract, suffix=suffix, **options), "processes" in options)


REFERENCE = "pipe"
INTERFACES = {
    REFERENCE: Interface("`nlp.pipe`", _in_spacy),
    "call": Interface("`nlp(text)`", partial(_in_spacy, singly=True)),
    "add_pipe": Interface('`add_pipe("rpee")`', partial(_in_spacy, hosted=True)),
    "jsonl": _to("jsonl", "JSON Lines"),
    "csv": _to("csv", "CSV of events"),
    "arguments": _to("csv", "CSV of arguments", rows="arguments"),
    "incidents": _to("csv", "CSV of incidents", rows="incidents"),
    "parquet": _to("parquet", "Parquet of events"),
    "geojson": _to("geojson", "GeoJSON"),
    "docbin": _to("spacy", "`.spacy`"),
    "processes": _to("jsonl", "JSON Lines, `--processes 2`", processes=2),
    "spark": Interface("Spark, one task", _spark),
    "ray": Interface("Ray, one actor", _ray, has_new_workers=True),
}


def measure(name: str, model: str, warm_up: list[dict], inputs: dict[str, list[dict]]) -> Figures:
    """Every job starts with the same few texts, and the time of a job of only those is taken off."""
    start, interface = perf_counter(), INTERFACES[name]
    with TemporaryDirectory() as folder, interface.open(model, Path(folder)) as ready:
        ready(warm_up[:1])()
        figures: Figures = {"model": model, "start_seconds": perf_counter() - start}
        lead = warm_up if interface.has_new_workers else warm_up[:1]
        if not interface.has_new_workers:
            ready(warm_up[1:])()
        fixed_seconds, fixed_events = timed(ready(lead))
        for kind, records in inputs.items():
            seconds, n_events = timed(ready(lead + records))
            figures[kind] = {
                "words": n_words(records),
                "seconds": seconds - fixed_seconds,
                "events": n_events - fixed_events,
            }
    return figures | {"fixed_seconds": fixed_seconds, "peak_mb": peak_megabytes()}
