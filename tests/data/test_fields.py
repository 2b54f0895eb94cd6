"""Fields that are added to the record's classes, and nowhere else, reach every part of the package."""

import re
from typing import Annotated, NotRequired, TypedDict

import pytest
import spacy
from spacy.training.augment import create_lower_casing_augmenter

from spacy_rpee import RpeeError, from_record, join_docs, split_doc, to_example, to_record, to_rows
from spacy_rpee.data import records
from spacy_rpee.data.fields import Mark, described
from spacy_rpee.data.records import Cluster, SpanRecord, parse_record, without_labels
from spacy_rpee.doc.conversion import store_record
from spacy_rpee.doc.stock_examples import keep_events
from spacy_rpee.extraction.inputs.json_objects import _record
from spacy_rpee.extraction.inputs.source import InputOptions
from spacy_rpee.extraction.inputs.text_column import Columns
from spacy_rpee.formats.registry import FORMATS
from tests.formats.interchange import read, write

nlp = spacy.blank("en")


class Referent(TypedDict):
    name: str
    start: NotRequired[int]
    end: NotRequired[int]


class Story(TypedDict):
    id: Cluster
    cast: dict[str, list[SpanRecord]]


def year(raw, name, text):
    if not re.fullmatch(r"\d{4}", str(raw)):
        raise RpeeError(f"{name} must be a year.")
    return str(raw)


@pytest.fixture(autouse=True)
def new_fields(monkeypatch):
    for kind, name, annotation in [
        (records.Record, "year", Annotated[str, year]),
        (records.Record, "stories", Annotated[list[Story], Mark.LABEL]),
        (records.EventRecord, "rank", int),
        (records.ArgumentRecord, "referent", Referent),
    ]:
        monkeypatch.setitem(kind.__annotations__, name, NotRequired[annotation])
    described.cache_clear()
    yield
    described.cache_clear()


TEXT = "It rained. Mira said she sold it. Orvex paid."
REFERENT = {"name": "Mira", "start": 11, "end": 15}
STORY = {
    "id": "s",
    "cast": {"Side": [{"text": "Mira", "start": 11, "end": 15}, {"text": "Orvex", "start": 34, "end": 39}]},
}


@pytest.fixture
def record(new_fields):
    seller = {"role": "Seller", "text": "she", "referent": REFERENT}
    sale = {"type": "Sale", "trigger": "sold", "arguments": [seller], "cluster": "s", "rank": 1}
    return parse_record({"text": TEXT, "year": 2019, "events": [sale], "stories": [STORY]})


def referent_in(doc):
    return to_record(doc)["events"][-1]["arguments"][0]["referent"]


def test_they_are_checked_by_their_types(record):
    assert (record["year"], record["stories"], record["events"][0]["rank"]) == ("2019", [STORY], 1)
    assert without_labels(record) == {"text": TEXT, "year": "2019"}
    sale = record["events"][0]
    seller = {**sale["arguments"][0], "referent": {**REFERENT, "end": 99}}
    for wrong, message in [
        ({"year": "soon"}, '"year" must be a year'),
        ({"events": [{**sale, "rank": "first"}]}, 'event 1: "rank" must be a whole number'),
        ({"events": [{**sale, "arguments": [seller]}]}, "11 to 99 is not a span"),
        ({"stories": [{"id": "s", "cast": {"Side": ["Bo"]}}]}, "'Bo' is not in the text"),
    ]:
        with pytest.raises(RpeeError, match=message):
            parse_record({**record, **wrong})


def test_they_pass_through_a_doc_and_are_copied(record):
    doc = from_record(nlp, record)
    doc._.events[0]["arguments"][0]["referent"].clear()
    referent_in(doc).clear()
    assert to_record(doc) == record


def test_splitting_moves_their_offsets_and_joining_puts_them_back(record):
    parts = split_doc(from_record(nlp, record))
    assert referent_in(parts[1]) == {"name": "Mira", "start": 0, "end": 4}
    assert to_record(parts[2]) == {
        "text": "Orvex paid.",
        "events": [],
        "year": "2019",
        "stories": [{"id": "s", "cast": {"Side": [{"text": "Orvex", "start": 0, "end": 5}]}}],
    }
    assert to_record(join_docs(parts)) == record


def test_optional_offsets_that_point_out_of_a_part_are_left_out(record):
    record["events"][0]["arguments"][0]["referent"] = {"name": "Orvex", "start": 34, "end": 39}
    assert referent_in(split_doc(from_record(nlp, record))[1]) == {"name": "Orvex"}


def test_joining_renames_a_cluster_wherever_it_is_named(record):
    joined = to_record(join_docs([from_record(nlp, record), from_record(nlp, {**record, "year": 2020})]))
    assert [one["cluster"] for one in joined["events"]] == [one["id"] for one in joined["stories"]]
    assert [one["id"] for one in joined["stories"]] == ["s", "s-2"] and "year" not in joined
    assert joined["events"][1]["arguments"][0]["referent"]["start"] == len(TEXT) + 1 + 11
    assert parse_record(joined) == joined


def test_an_augmenter_respells_them(record):
    (variant,) = keep_events(create_lower_casing_augmenter(1.0))(nlp, to_example(nlp, record))
    assert to_record(variant.reference)["stories"][0]["cast"]["Side"][1]["text"] == "orvex"
    assert referent_in(variant.reference) == REFERENT


def test_they_get_the_last_columns_of_a_table_and_yield_their_names(record):
    (row,) = to_rows(from_record(nlp, {**record, "meta": {"rank": "mine"}}), rows="arguments")
    assert [cell for cell in row.items() if not cell[0].startswith("value_")][-6:] == [
        ("rank", "mine"),
        ("cluster", "s"),
        ("event_rank", 1),
        ("referent", REFERENT),
        ("year", "2019"),
        ("stories", STORY),
    ]


@pytest.mark.parametrize("name", [name for name, known in FORMATS.items() if known.write])
def test_every_format_gives_them_back(record, name, tmp_path):
    write(name, [record], tmp_path / "out")
    assert read(name, tmp_path / "out")[0] == [record]


def test_json_input_tells_them_from_a_users_fields_of_the_same_name(record):
    def as_input(raw, **options):
        return parse_record(_record(raw, Columns("text", None), InputOptions(**options)))

    assert as_input(record, labels=True) == record
    assert as_input(record, labels=False) == {"text": TEXT, "year": "2019"}
    theirs = {"year": "soon", "stories": [{"title": "A"}]}
    assert as_input({"text": TEXT, **theirs}) == {"text": TEXT, "meta": theirs}


def test_the_engines_give_them(record):
    pa = pytest.importorskip("pyarrow")
    from spacy_rpee.engines import batch
    from spacy_rpee.engines.arrow_schema import ColumnNames, result_type
    from spacy_rpee.engines.dates import RowDate

    @spacy.Language.component("test_fields_labeller")
    def labeller(doc):
        store_record(doc, record, own=None)
        return doc

    (labelling := spacy.blank("en")).add_pipe("test_fields_labeller")
    (result,) = pa.array(
        batch._extract(labelling, [batch._read(pa.scalar(TEXT), RowDate())], None), result_type()
    ).to_pylist()
    (sale,) = result["events"]
    assert (sale["cluster"], sale["rank"], sale["arguments"][0]["referent"]) == ("s", 1, REFERENT)
    assert result["stories"] == [{"id": "s", "cast": list(STORY["cast"].items())}]
    names = ColumnNames("text", "events", "error")
    assert names.added(["text"]) == list(result) == ["events", "error", "incidents", "stories"]
    assert names.added(["text", "Stories"])[-1] == "rpee_stories"
