import os
import pickle
import re
import sys
from functools import partial
from importlib import import_module

import pytest
import torch

pytest.importorskip("pyarrow")

import pyarrow as pa

from spacy_rpee import RpeeError
from spacy_rpee.data.records import parse_record
from spacy_rpee.engines import batch
from spacy_rpee.engines.arrow_schema import ColumnNames, result_of, result_type
from spacy_rpee.engines.batch import extract_batch
from spacy_rpee.engines.dates import dates_in, orders_in
from spacy_rpee.extraction.inputs.date_cells import DateOrders
from spacy_rpee.extraction.model_choice import ModelChoice
from spacy_rpee.extraction.running import BATCH_CHARACTERS, BATCH_DOCUMENTS
from spacy_rpee.pipeline.loading import precision_of
from tests.engines.job import FATAL, PRECISION, ROWS, check_results
from tests.engines.witness import POISON, notes_in
from tests.manual.pages import text_of
from tests.support import TEXTS


@pytest.fixture(autouse=True)
def restored_threads(monkeypatch):
    monkeypatch.setenv("RAYON_NUM_THREADS", "1")
    yield
    torch.set_num_threads(1)


@pytest.fixture(scope="module")
def extractor(make_witnessed):
    return partial(extract_batch, ModelChoice.of(make_witnessed().model, "cpu", precision=PRECISION))


def test_each_kind_of_row(extractor, reference):
    texts = [text for text in ROWS if text != FATAL]
    check_results(extractor(pa.chunked_array([texts[:5], texts[5:]])).to_pylist(), texts, reference)


@pytest.mark.parametrize("texts", [[], [None, None], [TEXTS[3]], [POISON], TEXTS])
def test_the_type_does_not_depend_on_the_rows(extractor, texts):
    results = extractor(pa.array(texts))
    assert (results.type, len(results), results.null_count) == (result_type(), len(texts), 0)


def test_values_that_are_not_text(extractor):
    cut = pa.array([b"caf\xe9", TEXTS[0].encode()]).view(pa.string())
    bad, good = extractor(cut).to_pylist()
    assert "not UTF-8" in bad["error"] and good["events"][0]["type"] == "Sale"
    assert extractor(pa.array([1.5, float("nan")])).to_pylist() == [
        {"events": None, "error": "the value is float, not text.", "incidents": None},
        {"events": None, "error": None, "incidents": None},
    ]


def test_a_large_batch_is_read_and_run_in_parts(extractor, monkeypatch):
    parts, n_read = [], 0

    def cells():
        nonlocal n_read
        for cell in pa.array([""] * 300 + ["a" * 40_000] * 9):
            n_read += 1
            yield cell

    def extract(nlp, rows, types):
        parts.append([len(row.document.record["text"]) for row in rows])
        assert n_read <= sum(map(len, parts)) + 1
        return [{}] * len(rows)

    monkeypatch.setattr(batch, "_extract", extract)
    assert len(extractor(cells())) == 309
    assert max(map(len, parts)) <= BATCH_DOCUMENTS and max(map(sum, parts)) <= BATCH_CHARACTERS


def test_copies_share_one_pipeline_until_it_is_saved_again(make_witnessed):
    model, notes = make_witnessed()
    extractor = partial(extract_batch, ModelChoice.of(model))
    for cores in (0.5, 2):
        pickled = pickle.dumps(extractor)
        pickle.loads(pickled)(pa.array(TEXTS[:1]), cores)
    assert len(pickled) < 1000 and len(notes_in(notes, "load")) == 1
    assert [note["threads"] for note in notes_in(notes, "text")] == [1, 2]
    os.utime(model / "config.cfg", (0, 0))
    extractor(pa.array(TEXTS[:1]))
    assert len(notes_in(notes, "load")) == 2


def test_settings_reach_the_pipeline(overfitted_folder):
    choice = ModelChoice.of(overfitted_folder, "cpu", types="die", threshold=0.4, precision="bfloat16")
    [result] = extract_batch(choice, pa.array([" ".join(TEXTS)])).to_pylist()
    assert [(event["type"], event["attributes"]) for event in result["events"]] == [("Die", [])]
    nlp = batch._load(choice, batch._time_saved(choice.model))
    assert (nlp.get_pipe("rpee_triggers").threshold, precision_of(nlp)) == (0.4, "bfloat16")


def test_a_model_that_cannot_load_fails_even_a_null_batch():
    with pytest.raises(RpeeError, match="no pipeline 'nowhere'"):
        extract_batch(ModelChoice.of("nowhere"), pa.array([None]))


def test_a_pipeline_that_fails_on_any_text_fails_the_batch(make_witnessed):
    model, notes = make_witnessed()
    (notes / "broken").touch()
    with pytest.raises(RpeeError, match="fails on any text.*cannot stomach it"):
        extract_batch(ModelChoice.of(model), pa.array(TEXTS))


@pytest.mark.parametrize(("columns", "position"), [(["id", "Text"], 1), (["TEXT", "id", "text"], 2)])
def test_the_text_column_may_differ_in_case(columns, position):
    assert ColumnNames("text", "events", "error").find_text(columns) == position


@pytest.mark.parametrize(
    ("names", "columns", "message"),
    [
        (("txet", "events", "error"), ["id", "text"], "Did you mean 'text'"),
        (("text", "events", "error"), ["text", "text"], "Several columns"),
        (("text", "events", "error"), ["text", "Events"], "another events_column"),
        (("text", "events", "error"), ["text", "error"], "another error_column"),
        (("text", "out", "OUT"), ["text"], "both 'out'"),
    ],
)
def test_wrong_column_names(names, columns, message):
    with pytest.raises(RpeeError, match=message):
        ColumnNames(*names).find_text(columns)


def test_the_date_column_is_found_and_only_a_named_one_is_a_fault():
    columns = ["text", "published", "Date", "scraped", "incidents"]
    can_hold_dates = [True, False, True, True, True]
    names = ColumnNames("text", "events", "error")
    assert names.find_date(columns, can_hold_dates) == 2
    assert names.added(columns) == ["events", "error", "rpee_incidents", "date_error"]
    assert names.find_date(["date", "DATE"], [True, True]) is None
    assert names._replace(date="Scraped").find_date(columns, can_hold_dates) == 3
    for wrong, message in {"published": "must be one column of dates", "dat": "Did you mean 'Date'"}.items():
        with pytest.raises(RpeeError, match=message):
            names._replace(date=wrong).find_date(columns, can_hold_dates)


def test_a_rows_date_does_not_depend_on_its_batch():
    cells = ["05/08/2019", "25/08/2019", "soon", None]
    doubtful, *others = dates_in(pa.array(cells), "day", DateOrders())
    assert doubtful.published is None and "date_order" in doubtful.error
    assert others == [("2019-08-25", None), (None, "'soon' in 'day' is no whole day."), (None, None)]
    assert next(dates_in(pa.array(cells[:1]), "day", orders_in(cells, "day"))) == ("2019-08-05", None)
    with pytest.raises(RpeeError, match="cannot be told apart in 'day'"):
        orders_in(cells[:1], "day")
    far = pa.array([2**31 - 1, 18113], pa.date32())
    assert [one.published for one in dates_in(far, "day", DateOrders())] == [None, "2019-08-05"]


@pytest.mark.parametrize(("extra", "module"), [("spark", "pyspark.sql"), ("ray", "ray.data")])
def test_a_missing_extra_names_the_command(monkeypatch, extra, module):
    monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.delitem(sys.modules, f"spacy_rpee.engines.{extra}", raising=False)
    with pytest.raises(ImportError, match=rf'pip install "\.\[{extra}\]"'):
        import_module(f"spacy_rpee.engines.{extra}")


def test_the_schema_is_the_documented_one_and_holds_any_cluster():
    documented = re.search(r"```text\n(.*?)```", text_of("docs/clusters.md"), re.S)[1]
    actual = "".join(f"{field.name}: {field.type}" for field in result_type()).replace("item: ", "")
    assert "".join(actual.split()) == "".join(documented.split())
    events = [{"type": "T", "trigger": "a", "cluster": cluster} for cluster in (7, "e1", None)]
    (result,) = pa.array(
        [result_of(parse_record({"text": "a", "events": events}))], result_type()
    ).to_pylist()
    assert [(one["cluster"], one["attributes"]) for one in result["events"]] == [
        ("7", []),
        ("e1", []),
        (None, []),
    ]
