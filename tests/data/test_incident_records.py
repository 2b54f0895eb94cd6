import pytest

from spacy_rpee import RpeeError
from spacy_rpee.data.records import copied, parse_record
from spacy_rpee.extraction.inputs.json_objects import _record
from spacy_rpee.extraction.inputs.source import InputOptions
from spacy_rpee.extraction.inputs.text_column import Columns
from tests.market import MARKET


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"id": "i1"}, "incident 2: the id 'i1' is taken"),
        ({"id": "i7"}, "'killing' has the \"cluster\" 'i2', which is the id of no incident"),
        ({"cause": "i9"}, "incident 2: its \"cause\" 'i9' is the id of no other"),
        ({"cause": "i2"}, "is the id of no other"),
        ({"type": None}, 'incident 2: "type" must be a name'),
        ({"date": "2019-02-30"}, 'incident 2: "date" must be in the calendar'),
        ({"date": "2019-13"}, "must be in the calendar"),
        ({"date": "Saturday"}, "must be in the calendar"),
        ({"dates": "2019"}, "Did you mean 'date'"),
        ({"count": "22"}, "must be a whole number"),
        ({"count": -1}, "must be from 0"),
        ({"count": None}, 'has "bound" but no "count"'),
        ({"bound": "roughly"}, "Choose from: at least, about, at most"),
        ({"main": "yes"}, "must be true or false"),
        ({"location": "Kano"}, "must be an object"),
        ({"location": {"country": "Nigeria"}}, 'ISO code such as "NG"'),
        ({"location": {"latitude": 12}}, 'has "latitude" but no "longitude"'),
        ({"location": {"latitude": 120, "longitude": 8}}, "must be from -90 to 90"),
        ({"roles": {"Agent": "Police"}}, '"Agent" of "roles" must be a list'),
        ({"roles": {"Agent": ["Boko"]}}, "'Boko' is not in the text"),
        ({"roles": {"Agent": ["The"]}}, "occurs 2 times"),
        ({"evidence": {"date": {"text": "Monday", "start": 0, "end": 4}}}, "read 'KANO', not 'Monday'"),
    ],
)
def test_a_slip_in_an_incident_is_named(change, message):
    record = copied(MARKET)
    record["incidents"][1] |= change
    with pytest.raises(RpeeError, match=message):
        parse_record(record)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("2019", "must be an object"),
        ({"date": "3 May"}, "must be in the calendar"),
        ({"currency": "USD"}, 'has "currency" but no "amount"'),
        ({"name": "Dale", "start": 0, "end": 999}, "is not a span"),
        ({"start": 0, "end": 4}, 'no "name"'),
    ],
)
def test_a_slip_in_a_value_is_named(value, message):
    record = copied(MARKET)
    record["events"][0]["arguments"][0]["value"] = value
    with pytest.raises(RpeeError, match=f"event 1: .*{message}"):
        parse_record(record)


def test_events_that_were_deleted_by_hand_take_their_incidents_with_them():
    record = parse_record({**MARKET, "events": [one for one in MARKET["events"] if one["type"] == "Die"]})
    (death,) = record["incidents"]
    assert death["count"] == 22 and "cause" not in death


THEIRS = [
    {"published": "3 May 2019"},
    {"published": True},
    {"Published": 2019},
    {"published": "2019-13-45"},
    {"value": 7},
    {"incidents": 3},
    {"incidents": []},
    {"incidents": ["fire"]},
    {"incidents": [{"id": 1, "type": "fire", "date": "3 May"}]},
    {"incidents": [{"id": "i1", "type": "Attack", "summary": "A bomb"}]},
    {"incidents": [{"id": "i1", "date": "2019"}]},
]


@pytest.mark.parametrize("theirs", THEIRS)
@pytest.mark.parametrize("labels", [{}, {"events": MARKET["events"]}])
def test_a_users_own_keys_of_these_names_move_to_meta(theirs, labels):
    raw = {"text": MARKET["text"], **labels, **theirs}
    assert parse_record(raw) == {"text": MARKET["text"], **labels, "meta": theirs}
    as_input = _record(raw, Columns("text", None), InputOptions(labels=False))
    assert parse_record(as_input)["meta"] == theirs


def test_a_time_of_day_is_kept_beside_the_day():
    record = parse_record({"text": "", "published": "2019-08-05T23:30:00-08:00"})
    assert (record["published"], record["meta"]) == ("2019-08-05", {"published": "2019-08-05T23:30:00-08:00"})
    assert parse_record(record) == record
