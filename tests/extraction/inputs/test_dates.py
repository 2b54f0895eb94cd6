import json
import random
from datetime import date, datetime, timedelta, timezone

import pytest

from spacy_rpee import RpeeError
from spacy_rpee.extraction.inputs.date_cells import DateOrders
from spacy_rpee.extraction.inputs.date_column import date_column_among

FIFTH_OF_AUGUST = [
    *("2019-08-05", "2019/8/5", "2019.08.05", "2019年8月5日", " '2019-08-05 ", "2019-08-05 00:00:00.000"),
    *("2019-08-05T23:30:00-05:00", "2019-08-05T00:30:00+09:00[Asia/Tokyo]", "2019-08-05T10:00Z"),
    *("5 Aug 2019", "05-Aug-19", "5AUG2019", "August 5th, 2019", "the 5th of August 2019", "2019-Aug-05"),
    *("Mon, 05 Aug 2019 23:30:00 -0500", "Mon Aug 05 14:00:00 +0000 2019", "Monday, August 5, 2019"),
    *("Aug. 5, 2019, 5:03 p.m. ET", "Updated 5:03 PM ET, Mon August 5, 2019", "Published: 5\xa0August 2019"),
    "Mon Aug 05 2019 10:00:00 GMT+0200 (Central European Summer Time)",
    *("Mon 5 Aug 2019 10.30 BST", "05AUG2019:10:30:00", "August 5, 2019 at 3pm", "10:30 Aug 5 2019"),
    *("20190805", 20190805, 20190805.0, "20190805143000", "20190805T143000Z", "201908051430"),
    *(43682, "43682.75", "43682,75", 1565000000, "1565000000.5", 1565000000000, 1.565e18),
    *({"$date": "2019-08-05T10:00:00Z"}, date(2019, 8, 5)),
    datetime(2019, 8, 5, 23, tzinfo=timezone(timedelta(hours=-5))),
]
NO_DAY = [
    *(
        "August 2019",
        "Monday, August 2019",
        "5 August",
        "Aug 19",
        "2019",
        "2019-08",
        "5/8",
        "14:30",
        "Monday",
    ),
    *("Aug 2018-2019", "5 Aug 10h", "Aug 5-7", "5 Aug 1030"),
    *("yesterday", "3 days ago", "n/a", "2019-02-30", "31/31/2019", "5-7 August 2019", "1.565E+12"),
    *("1970-01-01T00:00:00Z", "0001-01-01", "9999-12-31", "2019080510", 0, 7, -1, True, "9" * 5000, [1, 2]),
]


def table(*cells, name="date"):
    return f"text,{name}\n" + "".join(f"They met.,{cell}\n" for cell in cells)


def days(records):
    return [record.get("published") for record in records]


def test_the_ways_to_write_a_day():
    assert [cell for cell in FIFTH_OF_AUGUST if DateOrders().days_in(cell) != {date(2019, 8, 5)}] == []


def test_what_is_no_whole_day_gives_none():
    assert [cell for cell in NO_DAY if DateOrders().days_in(cell)] == []


@pytest.mark.parametrize(
    "pattern",
    ["%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y %H:%M", "%m-%d-%Y %I:%M %p", "%a %d/%m/%y", "%d%m%Y", "%y-%m-%d"],
)
def test_a_column_gives_the_right_day_or_a_doubt_and_never_a_wrong_one(pattern):
    chance = random.Random(pattern)
    for size in (1, 2, 3, 200):
        truth = [date(1990, 1, 1) + timedelta(days=chance.randrange(12_000)) for _ in range(size)]
        orders = DateOrders(cells=(day.strftime(pattern) for day in truth))
        read = [orders.days_in(day.strftime(pattern)) for day in truth]
        assert all(day in found for day, found in zip(truth, read, strict=True))
    assert read == [{day} for day in truth]


def test_usual_names():
    usual = "date DATE pub_date publishedAt created_at date_publish webPublicationDate created_utc timestamp"
    for name in [*usual.split(), "Publication Date", "Date of publication", "article:published_time"]:
        assert date_column_among(["id", name]) == name
    others = "scrape_date date_scraped birth_date date_of_birth updated_at event_date publication update time"
    assert date_column_among(others.split()) is None
    assert date_column_among(["created_at", "date", "Published"]) == "Published"


def test_the_column_is_named_and_carried_and_its_faults_counted(save, read):
    records, notes = read(save("a.csv", table("5 Aug 2019", "", "soon", "2019", name="Pub Date")))
    assert days(records) == ["2019-08-05", None, None, None]
    assert records[0]["meta"] == {"Pub Date": "5 Aug 2019"}
    assert "read from 'Pub Date'" in notes[0]
    assert "not be read in 2 documents, first at a.csv, line 4: 'soon'" in notes[1] and len(notes) == 2


@pytest.mark.parametrize(("last", "first"), [("25/08/2019", "2019-08-05"), ("8/25/2019", "2019-05-08")])
def test_the_last_row_settles_the_order(save, read, pipe_in, last, first):
    content = table("05/08/2019", *["2019-01-01"] * 300, last)
    pipe_in(content)
    for name in (save("a.csv", content), "-"):
        assert days(read(name)[0]) == [first, *["2019-01-01"] * 300, "2019-08-25"]
    assert days(read("a.csv", limit=1)[0]) == [first]
    pipe_in(table(last, "05/08/2019"))
    assert days(read("-")[0]) == ["2019-08-25", first]


@pytest.mark.parametrize("others", [[], ["25/08/2019", "08/25/2019"], ["25.08.2019"]])
def test_an_order_that_nothing_settles_is_not_guessed(save, read, others):
    name = save("a.csv", table("2019-01-01", "05/08/2019", *others))
    records, notes = read(name)
    assert days(records) == ["2019-01-01", None, *["2019-08-25"] * len(others)]
    assert "8 May 2019 or 5 August 2019" in notes[-1] and "--date-order" in notes[-1]
    with pytest.raises(RpeeError, match="a.csv, line 3: day and month cannot be told apart.*--date-order"):
        read(name, date_column="date")
    assert days(read(name, date_column="date", date_order="mdy")[0])[1] == "2019-05-08"


def test_one_file_does_not_settle_another(save, read):
    records, _ = read(save("uk.csv", table("25/08/2019")), save("us.csv", table("05/08/2019")))
    assert days(records) == ["2019-08-25", None]


def test_json_keys(save, read):
    objects = [
        {"published": "2019-08-05"},
        {"published": "Mon, 05 Aug 2019 10:00:00 GMT", "created_at": "2021-01-01"},
        {"published": True, "date": 1565000000},
        {"published": "2019-08-05", "meta": {"published": "05/08/2019"}},
        {"published": None, "date": "2021-01-01"},
        {"created_at": "2021-01-01"},
    ]
    records, _ = read(save("a.jsonl", "\n".join(json.dumps({"text": "They met.", **one}) for one in objects)))
    assert days(records) == [*["2019-08-05"] * 4, None, None]
    assert [record["meta"] for record in records[:4]] == [*objects[:3], objects[3]["meta"]]


def test_a_named_column_wins_and_must_be_somewhere(save, read, pipe_in):
    content = '{"text": "They met.", "published": "2021-01-01"}\n{"text": "They met.", "Seen": "5 Aug 2019"}'
    pipe_in(content)
    for name in (save("a.jsonl", content), "-"):
        assert days(read(name, date_column="seen")[0]) == [None, "2019-08-05"]
        with pytest.raises(RpeeError, match="no column or key 'sen' for --date-column. Did you mean 'Seen'"):
            read(name, date_column="sen")


def test_parquet_timestamps_keep_their_own_zones_day(save, read):
    pa, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    moments = pa.array([1565060400 * 10**9 + 1, None], pa.timestamp("ns", "America/New_York"))
    parquet.write_table(pa.table({"text": ["They met."] * 2, "publishedAt": moments}), "a.parquet")
    assert days(read("a.parquet")[0]) == ["2019-08-05", None]
