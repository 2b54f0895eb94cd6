import csv
import json
import os
import sys
from datetime import date

import pyarrow as pa
import pyarrow.parquet
import pytest
import spacy

import spacy_rpee
from spacy_rpee import RpeeError, from_record, to_rows
from spacy_rpee.extraction.outputs.incident_table import MOST_EVIDENCE_SENTENCES
from spacy_rpee.formats import read_corpus

TEXT = (
    "=Front bombed Lima on Saturday, killing 20. It rained. The toll rose to at least 22, and 3 were hurt. "
    "Some fear 90 dead. The attack follows a flood in February 2016. Polls are due in 2020."
)


def mention(cluster, type, trigger, realis="actual", score=0.5, **rest):
    attributes = {"realis": realis}
    return {
        "type": type,
        "trigger": trigger,
        "cluster": cluster,
        "attributes": attributes,
        "score": score,
    } | rest


def toll(id, type, count, words, **rest):
    return {"id": id, "type": type, "cause": "a", "count": count, "evidence": {"count": words}} | rest


SATURDAY = {"role": "Time", "text": "Saturday", "value": {"date": "2019-08-03"}}
RECORD = {
    "id": 7,
    "text": TEXT,
    "date": "5 Aug 2019",
    "events": [
        mention("a", "Conflict:Attack", "bombed", arguments=[SATURDAY]),
        mention("a", "Conflict:Attack", "attack", score=0.75),
        mention("d1", "Life:Die", "killing"),
        mention("d2", "Life:Die", "toll"),
        mention("h", "Life:Injure", "hurt"),
        mention("feared", "Life:Die", "dead", "other"),
        mention(1, "Disaster:Natural", "flood"),
        mention("p", "Personnel:Elect", "Polls", "other"),
    ],
    "incidents": [
        {
            "id": "a",
            "type": "Conflict:Attack",
            "realis": "actual",
            "main": True,
            "date": "2019-08-03",
            "location": {
                "level": "town",
                "name": "Lima",
                "country": "PE",
                "latitude": -12.04,
                "longitude": -77.03,
            },
            "roles": {"Attacker": ["=Front"], "Place": ["Lima"]},
            "evidence": {"date": "Saturday", "location": "Lima"},
        },
        toll("d1", "Life:Die", 20, "20", realis="actual"),
        toll("d2", "Life:Die", 22, "at least 22", realis="actual", bound="at least"),
        toll("h", "Life:Injure", 3, "3", realis="actual"),
        toll("feared", "Life:Die", 90, "90", realis="other"),
        {"id": 1, "type": "Disaster:Natural", "realis": "actual", "date": "2016-02"},
        {"id": "p", "type": "Personnel:Elect", "realis": "other", "date": "2020"},
    ],
}


@pytest.fixture
def written(save):
    save("a.jsonl", json.dumps(RECORD) + '\n{"id": 8, "text": "Hi", "events": []}')

    def written(name, **options):
        spacy_rpee.extract("a.jsonl", name, **{"rows": "incidents", "keep_events": True} | options)
        return pyarrow.parquet.read_table(name) if name.endswith(".parquet") else name

    return written


def test_an_attack_has_its_highest_actual_toll_and_the_words_behind_each_value(written):
    attack, *others = written("b.parquet").to_pylist()
    assert attack == {
        **{"id": 7, "incident": "a", "type": "Conflict:Attack", "realis": "actual", "main": True},
        **dict.fromkeys(("date", "date_from", "date_to"), date(2019, 8, 3)),
        **{
            "date_precision": "day",
            "place_level": "town",
            "place": "Lima",
            "country": "PE",
            "latitude": -12.04,
            "longitude": -77.03,
        },
        **{"killed": 22, "killed_bound": "at least", "injured": 3, "mentions": 2, "score": 0.75},
        **dict.fromkeys(("injured_bound", "count", "bound", "cause", "count_words", "Time")),
        **{"triggers": "bombed | attack", "date_words": "Saturday", "place_words": "Lima"},
        **{"killed_words": "at least 22", "injured_words": "3", "published": date(2019, 8, 5)},
        "evidence": "=Front bombed Lima on Saturday, killing 20. | The toll rose to at least 22, and 3 were "
        "hurt. | The attack follows a flood in February 2016.",
        **{"Attacker": "=Front", "role_Place": "Lima", "input_date": "5 Aug 2019"},
    }
    assert {(row["killed"], row["injured"]) for row in others} == {(None, None)}
    assert (others[1]["count"], others[1]["bound"], others[1]["cause"]) == (22, "at least", "a")


def test_a_month_or_a_year_is_no_day(written):
    table = written("b.parquet")
    assert table.schema.field("date").type == table.schema.field("date_to").type == pa.date32()
    assert [list(row.values()) for row in table.select(range(5, 9)).to_pylist()[-2:]] == [
        [None, date(2016, 2, 1), date(2016, 2, 29), "month"],
        [None, date(2020, 1, 1), date(2020, 12, 31), "year"],
    ]


@pytest.mark.parametrize("types", [None, ["Conflict:Attack"], ["Life:Die"]])
def test_choosing_rows_changes_no_value(written, types):
    whole = written("b.parquet").to_pylist()
    rows = written("c.parquet", types=types, actual_only=True).to_pylist()
    wanted = [row for row in whole if row["realis"] == "actual" and row["type"] in (types or [row["type"]])]
    assert rows and rows == [{name: row[name] for name in rows[0]} for row in wanted]


@pytest.mark.parametrize(("separator", "longitude"), [(",", "-77.03"), (";", "-77,03")])
def test_a_spreadsheet_gets_numbers_and_no_formula(written, separator, longitude):
    with open(written("b.csv", separator=separator), encoding="utf-8-sig") as file:
        row = next(csv.DictReader(file, delimiter=separator))
    assert (row["longitude"], row["date"], row["Attacker"]) == (longitude, "2019-08-03", "'=Front")


def test_geojson_has_the_longitude_first_and_keeps_incidents_without_a_place(written):
    with open(written("b.geojson", rows=None), encoding="utf-8") as file:
        attack, *others = json.load(file)["features"]
    assert attack["geometry"] == {"type": "Point", "coordinates": [-77.03, -12.04]}
    assert (attack["properties"]["killed"], attack["properties"]["date"]) == (22, "2019-08-03")
    assert [feature["geometry"] for feature in others] == [None] * 6
    with open(written("none.geojson", types="Personnel", actual_only=True)) as file:
        assert json.load(file) == {"type": "FeatureCollection", "features": []}
    with pytest.raises(RpeeError, match="GeoJSON holds incidents"):
        written("c.geojson", rows="events")


def test_argument_rows_end_with_their_values(written):
    row = written("b.parquet", rows="arguments").to_pylist()[0]
    assert list(row)[list(row).index("cluster") + 1] == "value_date"
    assert (row["argument"], row["value_date"], row["value_count"]) == ("Saturday", "2019-08-03", None)


def test_docs_give_the_same_rows(written):
    doc = from_record(spacy.blank("en"), RECORD | {"published": "2019-08-05"})
    assert to_rows(doc, rows="incidents") == written("b.parquet").to_pylist()


def test_the_evidence_of_many_mentions_is_limited_and_keeps_that_of_the_values():
    text = "".join(f"Raid {number} began. " for number in range(100, 200)) + "That was in 2019."
    events = [mention("a", "Raid", {"start": 16 * n, "end": 16 * n + 4}) for n in range(100)]
    incidents = [{"id": "a", "type": "Raid", "date": "2019", "evidence": {"date": "2019"}}]
    doc = from_record(spacy.blank("en"), {"text": text, "events": events, "incidents": incidents})
    (row,) = to_rows(doc, rows="incidents")
    assert row["mentions"] == 100 and row["evidence"].count("|") + 1 == MOST_EVIDENCE_SENTENCES
    assert row["evidence"].endswith("That was in 2019.")


def test_without_incidents_there_is_an_error_before_any_work(extract, save, seen, rules):
    with pytest.raises(RpeeError, match="needs a pipeline with an rpee_incidents component"):
        extract(save("a.txt", "Ann bought"), "--rows", "incidents", "-o", "b.csv")
    assert not seen.texts and os.listdir() == ["a.txt"]
    with pytest.raises(RpeeError, match='records that have "events"'):
        spacy_rpee.extract("a.txt", "b.csv", keep_events=True)
    with pytest.raises(RpeeError, match="no incidents"):
        to_rows(rules("Ann bought"), rows="incidents")


def test_a_pipeline_sees_the_date_and_all_types_also_in_a_resumed_run(extract, save, small_batches):
    rows = "Ann bought hats. He got life.,05/08/2019\nHi,\nCRASH,25/08/2019\n"
    command = [save("a.csv", f"text,Date\n{rows}"), "--types", "Trial", "-o", "b.out", "--resume"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("spacy_rpee.extraction.notes.Notes.skip", lambda *_: sys.exit(1))
        assert extract(*command, "--to", "jsonl", model="counting").exit_code == 1
    result = extract(*command, "--to", "geojson", model="counting")
    assert "Resuming after 2 documents" in result.stderr and "Dates are read from 'Date'" in result.stderr
    with open("b.out") as file:
        (row,) = (feature["properties"] for feature in json.load(file)["features"])
    assert (row["type"], row["count"], row["date"], "Buyer" in row) == ("Trial", 2, "2019-08-05", False)
    extract(*command[:3], "--limit", "1", "-o", "b.jsonl", model="counting")
    ((_, record),) = read_corpus("b.jsonl")
    assert record["annotated"] == {"types": ["Trial"]}
    assert [(one["type"], one["count"]) for one in record["incidents"]] == [("Trial", 2)]
