from datetime import date

import pytest

pytest.importorskip("project.benchmark.local_ray", exc_type=ImportError)  # which must come before Ray

import pandas as pd
import pyarrow as pa
import ray

from project.benchmark.local_ray import local_ray
from spacy_rpee import RpeeError
from spacy_rpee.engines.arrow_schema import ColumnNames, result_type
from spacy_rpee.engines.ray import ExtractEvents, extract_events
from spacy_rpee.extraction.model_choice import ModelChoice
from tests.engines.job import (
    PRECISION,
    ROWS,
    check_incidents,
    check_kill,
    check_one_load_a_worker,
    check_precision,
    check_results,
)
from tests.engines.witness import notes_in
from tests.manual.pages import cluster_example
from tests.support import TEXTS

DAY = date(2020, 2, 29)


@pytest.fixture(scope="module")
def cluster(worker_environment):
    with local_ray():
        yield


@pytest.fixture(scope="module")
def job(cluster, make_witnessed):
    model, notes = make_witnessed()
    table = pa.table({"id": range(len(ROWS)), "body": ROWS, "day": [DAY] * len(ROWS)})
    ds = ray.data.from_blocks([table.slice(start, 8) for start in range(0, len(ROWS), 8)])
    result = extract_events(
        ds, "body", model=model, precision=PRECISION, date_column="day", num_cpus=2, batch_size=8
    )
    blocks = ray.get(result.to_arrow_refs())
    return blocks, pa.concat_tables(blocks).sort_by("id").to_pylist(), notes


def test_the_events_are_those_of_nlp_pipe(job, reference):
    check_precision(job[2])
    check_results(job[1], ROWS, reference)
    check_incidents(job[1], "2020-02-29")


def test_other_columns_are_kept_and_every_block_has_one_schema(job):
    blocks, rows, _ = job
    schema = pa.schema(
        [("id", pa.int64()), ("body", pa.string()), ("day", pa.date32()), *result_type(has_dates=True)]
    )
    assert len(blocks) > 1 and all(block.schema == schema for block in blocks)
    assert [(row["id"], row["body"], row["day"]) for row in rows] == [
        (n, text, DAY) for n, text in enumerate(ROWS)
    ]


def test_a_worker_was_killed_on_the_way(job):
    check_kill(job[2])


def test_each_worker_loads_the_model_once_and_uses_its_cores(job):
    check_one_load_a_worker(job[2], at_most=2)
    assert {note["threads"] for note in notes_in(job[2], "text")} == {2}


def test_a_stray_number_in_a_block_of_its_own(cluster, overfitted_folder):
    ds = ray.data.from_items([{"id": n, "text": text} for n, text in enumerate([7, TEXTS[0], None])])
    rows = extract_events(ds, model=overfitted_folder, num_cpus=2).take_all()
    number, text, null = sorted(rows, key=lambda row: row["id"])
    assert number["error"] == "the value is int, not text."
    assert (text["events"][0]["type"], null["events"], null["error"]) == ("Sale", None, None)


def test_wrong_columns_fail_before_any_job(cluster):
    ds = ray.data.from_items([{"id": 1, "body": "a", "Error": "b"}])
    with pytest.raises(RpeeError, match="no column 'text'"):
        extract_events(ds, error_column="why")
    with pytest.raises(RpeeError, match="'id' holds int64, not text"):
        extract_events(ds, "id", error_column="why")
    with pytest.raises(RpeeError, match="already is a column 'error'"):
        extract_events(ds, "body")


def test_a_named_column_of_strings_that_does_not_show_its_order_is_refused(cluster):
    ds = ray.data.from_items([{"text": "Hi", "seen": "05/08/2019"}])
    with pytest.raises(RpeeError, match="cannot be told apart in 'seen'.*date_order"):
        extract_events(ds, date_column="seen")


@pytest.fixture
def actor(overfitted_folder, monkeypatch):
    monkeypatch.setenv("RAYON_NUM_THREADS", "1")
    return ExtractEvents(ModelChoice.of(overfitted_folder), ColumnNames("text", "events", "error"), 1)


def test_a_batch_is_checked_too_since_a_schema_may_be_unknown(actor):
    with pytest.raises(RpeeError, match="no column 'text'"):
        actor(pa.table({"body": TEXTS}))
    with pytest.raises(RpeeError, match="holds binary, not text"):
        actor(pa.table({"text": [b"a"]}))


def test_a_column_that_was_not_asked_for_stops_nothing(actor):
    table = pa.table({"text": TEXTS[:1], "published": [True], "date": ["05/08/2019"], "incidents": [3]})
    (row,) = actor(table).to_pylist()
    assert row["events"] and row["error"] is None and "date_order" in row["date_error"]
    assert (row["incidents"], row["rpee_incidents"]) == (3, None)


def test_columns_as_pandas_leaves_them(actor):
    def run(column):
        table = ray.data.block.BlockAccessor.for_block(pd.DataFrame({"text": column})).to_arrow()
        return [(row["events"] and len(row["events"]), row["error"]) for row in actor(table).to_pylist()]

    assert run([TEXTS[0], 7, None]) == [(1, None), (None, "the value is int, not text."), (None, None)]
    assert run(pd.Categorical([TEXTS[0], None])) == [(1, None), (None, None)]
    assert run([float("nan")]) == [(None, None)]


def test_an_actor_uses_only_the_gpu_that_ray_gave_it(actor, moves, monkeypatch):
    monkeypatch.setattr(ray, "is_initialized", lambda: True)
    for given in ([], [2]):
        monkeypatch.setattr(ray, "get_gpu_ids", given.copy)
        actor(pa.table({"text": TEXTS}))
    assert moves == ["cpu", "cuda:2"]


def test_the_manuals_example(cluster, overfitted_folder, tmp_path):
    (tmp_path / "articles").mkdir()
    pd.DataFrame({"body": TEXTS[:1]}).to_parquet(tmp_path / "articles/a.parquet")
    exec(cluster_example("ray", overfitted_folder, tmp_path), {})
    assert [events[0]["type"] for events in pd.read_parquet(tmp_path / "extracted")["events"]] == ["Sale"]
