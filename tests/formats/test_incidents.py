import pytest

from spacy_rpee.formats import Ledger
from spacy_rpee.formats.registry import FORMATS
from spacy_rpee.formats.shared import carried
from tests.formats.interchange import load_lines, read, sale, save_lines, write
from tests.market import MARKET, market

LOST = "an incident is lost, as its mentions were edited or deleted"


@pytest.mark.parametrize("name", [name for name, known in FORMATS.items() if known.write])
def test_every_format_gives_incidents_back(name, tmp_path):
    ledger = write(name, [record := market(id="a")], tmp_path / "out")
    (found,), reading = read(name, tmp_path / "out")
    assert (found["published"], found["incidents"]) == (record["published"], record["incidents"])
    for before, after in zip(record["events"], found["events"], strict=True):
        assert sorted(map(str, before["arguments"])) == sorted(map(str, after["arguments"]))
    assert ("incidents kept for rpee only" in ledger.changed) == (name not in ("jsonl", "docbin"))
    assert LOST not in reading.changed


@pytest.mark.parametrize(("kept", "ids"), [(("Die", "Injure"), ["i2", "i3"]), ((), [])])
def test_mentions_that_were_deleted_in_a_tool_take_their_incident_with_them(kept, ids):
    bare = [{**one, "cluster": None} for one in MARKET["events"] if one["type"] in kept]
    found = {"text": MARKET["text"], "events": bare}
    record = carried.restore(found, carried.pack(MARKET, Ledger()), ledger := Ledger())
    assert [one["id"] for one in record["incidents"]] == ids and "meta" not in record
    assert ledger.changed[LOST] == {"documents": 1}


def test_an_edited_text_keeps_its_day_and_loses_its_incidents():
    found = {"text": "It sank.", "events": []}
    record = carried.restore(found, carried.pack(MARKET, Ledger()), ledger := Ledger())
    assert record == {**found, "published": "2019-08-05"} and LOST in ledger.changed


def test_an_incident_whose_mentions_were_deleted_from_records_is_counted(tmp_path):
    path = save_lines(tmp_path / "edited.jsonl", {**MARKET, "events": MARKET["events"][:3]})
    assert read("jsonl", path)[1].changed[LOST] == {"documents": 1}


def test_incidents_of_parted_lines_are_counted(tmp_path):
    write("oneie", [MARKET], path := tmp_path / "out")
    records, ledger = read("oneie", save_lines(path, *load_lines(path)[:2]))
    assert len(records) == 2 and "its lines were parted, so its incidents are lost" in ledger.changed


def test_only_what_an_older_release_would_lose_has_the_later_version():
    assert [carried.pack(one, Ledger())["version"] for one in (sale(), MARKET)] == [1, 2]
