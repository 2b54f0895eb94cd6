import json
import pickle
import random
from datetime import date, datetime, timedelta, timezone

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_rpee import RpeeError, from_record, join_docs, split_doc, to_example, to_record
from spacy_rpee.data.records import parse_record, without_labels
from spacy_rpee.extraction.actual import only_actual
from tests.market import MARKET, market

nlp = spacy.blank("en")


@pytest.fixture
def doc():
    return from_record(nlp, MARKET)


def checked(doc):
    """Its record, which must hold together."""
    assert parse_record(record := to_record(doc)) == record
    return record


def ids(doc):
    return [incident["id"] for incident in checked(doc).get("incidents", ())]


def test_an_incident_gives_its_mentions_and_values(doc):
    attack, death, injury, arrest = doc._.incidents
    assert [event.trigger.text for event in death.events] == ["killing", "toll"]
    assert (death.type, death.date, death.count, death.bound) == ("Die", "2019-08-03", 22, "at least")
    assert death.cause == attack and attack.cause is None and death.evidence["count"].text == "22"
    assert [one.is_main for one in doc._.incidents] == [True, False, False, False]
    assert (attack.is_actual, injury.is_actual, arrest.is_actual) == (True, False, None)
    assert attack.location["country"] == "NG" and (injury.date, injury.count, injury.location) == (None,) * 3
    (front,) = attack.roles["Attacker"]
    assert (str(front), front.span.text, front.kb_id) == ("The Northern Front",) * 2 + ("Q7",)
    assert attack.roles["Victim"] == [] and list(attack.roles) == ["Attacker"]
    assert repr(attack) == (
        "Attack('i1', main=True, date='2019-08-03', location='Kano, NG', Attacker=['The Northern Front'])"
    )
    assert [event.incident.id for event in doc._.events] == [event.cluster for event in doc._.events]
    assert arrest.events[0].role("Person")[0].value["name"] == "Omar Dale"
    assert attack.events[0].role("Instrument")[0].value == {}


def test_incidents_are_copies_and_belong_to_their_own_doc(doc):
    doc._.incidents[0].location.clear()
    doc._.incidents[0].events[0]["arguments"].clear()
    assert to_record(doc) == MARKET
    other = from_record(
        nlp, {"text": "It sank.", "events": [{"type": "Sink", "trigger": "sank", "cluster": "i1"}]}
    )
    assert doc._.events[0].incident and other._.events[0].incident is None and other._.incidents == []


def test_they_survive_storage(doc):
    (stored,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    as_json = json.loads(json.dumps(doc.to_json(underscore=["events", "incidents", "published"])))
    for copy in (stored, doc.copy(), pickle.loads(pickle.dumps(doc)), Doc(nlp.vocab).from_json(as_json)):
        assert to_record(copy) == MARKET


def test_only_a_doc_that_an_older_release_would_damage_has_the_later_version(doc):
    assert doc.spans["events"].attrs["version"] == 2
    doc._.incidents = None
    assert doc.spans["events"].attrs["version"] == 2
    doc._.events = [{**event, "arguments": []} for event in doc._.events]
    assert doc.spans["events"].attrs["version"] == 1


LATE = datetime(2019, 8, 5, 23, 30, tzinfo=timezone(timedelta(hours=-8)))


@pytest.mark.parametrize("given", ["2019-08-05", date(2019, 8, 5), LATE, "2019-08-05T10:00:00Z"])
def test_the_day_of_publication_is_input(given):
    doc = nlp.make_doc("It sank.")
    assert doc._.published is None
    doc._.published = given
    assert to_record(doc) == {"text": "It sank.", "published": "2019-08-05"}
    doc._.published = None
    assert to_record(doc) == {"text": "It sank."}


def test_the_day_of_publication_reaches_the_pipelines_doc_and_incidents_do_not():
    assert without_labels(MARKET).keys() == {"text", "published"}
    assert to_record(to_example(nlp, MARKET).predicted) == without_labels(MARKET)


@pytest.mark.parametrize("given", ["2019-02-30", "05/08/2019", "2019-08", True, 20190805])
def test_a_doubtful_day_is_refused(doc, given):
    with pytest.raises(RpeeError, match="must be a day of the calendar"):
        doc._.published = given


def test_assigning_incidents(doc):
    doc._.incidents = [{**one, "roles": {"Who": [doc[0:1]]}} for one in doc._.incidents if not one.is_main]
    assert ids(doc) == ["i2", "i3", "i4"] and doc._.events[0].cluster is None
    assert doc._.incidents[0].cause is None and doc._.incidents[0].roles["Who"][0].text == "KANO"
    for wrong, message in [({"id": "i9"}, "no event has the"), ({"cause": "i9"}, "id of no other incident")]:
        with pytest.raises(RpeeError, match=message):
            doc._.incidents = [{**doc._.incidents[0], **wrong}]


def test_incidents_follow_the_events(doc):
    doc._.events = [event for event in doc._.events if event.type != "Attack"]
    assert ids(doc) == ["i2", "i3", "i4"] and doc._.incidents[0].cause is None
    doc._.events = [
        {**one, "type": "Loss"} if one.trigger.text in ("toll", "hurt") else one for one in doc._.events
    ]
    assert [(one.type, len(one.events)) for one in doc._.incidents] == [
        ("Die", 1),
        ("Loss", 1),
        ("Arrest", 1),
    ]
    doc._.events += [{"type": "Claim", "trigger": "claimed", "cluster": "mine"}]
    assert ids(doc)[-1] == "mine"
    doc._.events = [{"type": "Die", "trigger": "exploded", "cluster": "i2"}]
    assert "incidents" not in checked(doc)


def test_unannotating_removes_them(doc):
    doc._.events = None
    assert to_record(doc) == without_labels(MARKET)


def test_keeping_what_happened_leaves_no_incident_of_the_rest():
    kept = only_actual(MARKET)
    assert kept["incidents"] == MARKET["incidents"][:2] and parse_record(kept) == kept


def test_a_part_has_the_incidents_that_it_mentions_and_points_at_nothing_outside(doc):
    parts = split_doc(doc)
    assert list(map(ids, parts)) == [["i1", "i2"], ["i2", "i3"], [], ["i1", "i4"]]
    assert {part._.published for part in parts} == {"2019-08-05"}
    assert [part._.incidents[0].count for part in parts[:2]] == [None, 22]
    assert parts[0]._.incidents[1].cause and parts[1]._.incidents[0].cause is None
    assert parts[3]._.events[0].arguments[0].value == {"name": "Omar Dale"}


def test_joining_the_parts_gives_everything_back(doc):
    parts = [Doc(nlp.vocab).from_bytes(part.to_bytes()) for part in split_doc(doc)]
    assert to_record(join_docs(parts)) == MARKET
    assert (
        to_record(join_docs([one for half in split_doc(doc, sentences=2) for one in split_doc(half)]))
        == MARKET
    )


@pytest.mark.parametrize("seed", range(20))
def test_any_parts_of_any_docs_join_to_a_sound_record(doc, seed):
    other = from_record(nlp, market(id="other", published="2020-01-01"))
    pool = [*split_doc(doc), *split_doc(other), doc, nlp.make_doc("Nothing here.")]
    chosen = (chance := random.Random(seed)).choices(pool, k=chance.randint(1, 6))
    joined = join_docs(chosen)
    checked(joined)
    assert sum(len(one.events) for one in joined._.incidents) == sum(len(one._.events) for one in chosen)


def test_incidents_of_different_documents_stay_apart(doc):
    joined = join_docs([doc, doc])
    assert ids(joined) == ["i1", "i2", "i3", "i4", "i1-2", "i2-2", "i3-2", "i4-2"]
    assert joined._.incidents[5].cause.roles["Attacker"][0]["start"] > len(doc.text)


def test_incidents_that_were_found_in_each_part_by_itself_stay_apart():
    parts = split_doc(from_record(nlp, {"id": "a", "text": "Rebels shelled Kano. Troops raided Jos."}))
    for part in parts:
        part._.events = [{"type": "Attack", "trigger": part[1], "cluster": "i1"}]
        part._.incidents = [{"id": "i1", "type": "Attack"}]
    assert ids(join_docs(parts)) == ["i1", "i1-2"]


def test_a_part_whose_events_were_filtered_still_joins_its_incidents(doc):
    parts = split_doc(doc)
    parts[1]._.events = [event for event in parts[1]._.events if event.is_actual]
    assert checked(join_docs(parts))["incidents"] == [one for one in MARKET["incidents"] if one["id"] != "i3"]


def test_a_doc_of_hundreds_of_sentences_is_split_and_joined_whole(doc):
    long = join_docs([doc] * 51)
    parts = split_doc(long)
    assert len(parts) == 204 and to_record(join_docs(parts)) == to_record(long)
