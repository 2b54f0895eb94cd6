"""The installed en_rpee, with its real weights. The first run downloads its base encoder."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import spacy

import spacy_rpee
from spacy_rpee.data.schema import read_schema
from tests.support import QUICK_START

ROOT = Path(__file__).parents[2]

pytestmark = pytest.mark.skipif(
    not spacy.util.is_package("en_rpee") and not os.environ.get("CI"), reason="pip install ./project/en_rpee"
)


@pytest.fixture(scope="module")
def nlp():
    return spacy.load("en_rpee")


def found(doc):
    return [(event.type, {one.role: one.span.text for one in event.arguments}) for event in doc._.events]


def test_it_is_small_and_has_the_whole_schema(nlp):
    files = [path for path in (ROOT / "project/en_rpee/en_rpee").rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 25_000_000
    assert nlp.get_pipe("rpee_arguments").schema == read_schema(ROOT / "corpora/schemas/news-50.yaml")


def scores_on(nlp, name):
    return spacy_rpee.evaluate(Path(__file__).with_name(name), model=nlp)


def test_it_holds_a_floor_on_labelled_articles(nlp):
    scores = scores_on(nlp, "sample_articles.jsonl")
    floors = {
        "trig_c_overlap_f": 0.85,
        "arg_c_plus_overlap_f": 0.75,
        "incident_b3_f": 0.88,
        "incident_main_acc": 0.8,
    }
    floors |= {f"incident_{value}_f": 0.7 for value in ("date", "count", "location")}
    assert {key: scores[key] for key, floor in floors.items() if scores[key] < floor} == {}


def test_it_holds_a_floor_on_plain_sentences_of_every_type(nlp):
    scores = scores_on(nlp, "plain_sentences.jsonl")
    floors = {"trig_c_overlap_f": 0.92, "arg_c_plus_overlap_f": 0.85, "is_actual_acc": 0.95}
    assert {key: scores[key] for key, floor in floors.items() if scores[key] < floor} == {}


@pytest.mark.parametrize(
    "text",
    [
        "Nobody died.",
        "Nobody was arrested.",
        "Nobody died in the crash.",
        "No passengers died in the crash.",
        "None of the passengers died in the crash.",
        "Neither driver was injured.",
        "There were zero deaths.",
    ],
)
def test_a_plain_denial_is_not_a_fact(nlp, text):
    events = [event for event in nlp(text)._.events if event.type != "Disaster:Accident"]
    assert [event.attributes["realis"] for event in events] == ["negated"]


def test_the_name_ace_keeps_to_its_types():
    nlp = spacy.blank("en")
    nlp.add_pipe("rpee", config={"types": ["ACE"]})
    assert [event.type for event in nlp("An earthquake killed two people.")._.events] == ["Life:Die"]


def test_one_shooting_is_one_incident_with_its_latest_toll(nlp):
    doc = nlp.make_doc(
        "A gunman attacked a store in El Paso, Texas on Saturday, killing at least 20 people. "
        "The death toll from the shooting rose to 22 on Monday. "
        "In 2017, a shooting in Las Vegas killed 58 people."
    )
    doc._.published = "2019-08-06"
    deaths = [one for one in nlp(doc)._.incidents if one.type == "Life:Die"]
    assert [(one.count, one.cause.date, one.cause.location["name"], one.cause.is_main) for one in deaths] == [
        (22, "2019-08-03", "El Paso", True),
        (58, "2017", "Las Vegas", False),
    ]


def test_no_date_no_known_place_and_no_events_give_empty_values(nlp):
    assert list(nlp("The weather is mild.")._.incidents) == []
    [attack] = nlp("Rebels attacked Zorvathia on Monday.")._.incidents
    assert attack.date is None and "latitude" not in (attack.location or {})


def test_two_events_share_a_place(nlp):
    died, fired = nlp(
        "In Baghdad, a cameraman died when an American tank fired on the Palestine Hotel."
    )._.events
    assert (died.type, fired.type) == ("Life:Die", "Conflict:Attack")
    assert [one.span.text for one in died.role("Victim")] == ["a cameraman"]
    assert died.role("Place")[0].span.text == fired.role("Place")[0].span.text == "Baghdad"


def test_fired_has_another_sense(nlp):
    assert [label for label, _ in found(nlp("The board fired its chief executive."))] == [
        "Personnel:End-Position"
    ]


def test_two_arrests_keep_their_own_person(nlp):
    doc = nlp("Police arrested Mara Lind on Monday and detained Tom Vos on Friday.")
    assert [roles["Person"] for _, roles in found(doc)] == ["Mara Lind", "Tom Vos"]


def test_a_short_sentence(nlp):
    [(label, roles)] = found(nlp("Rebels shelled the airport on Monday."))
    assert roles.pop("Place", "the airport") == "the airport"  # what is attacked may also be where
    assert (label, roles) == (
        "Conflict:Attack",
        {"Attacker": "Rebels", "Target": "the airport", "Time": "Monday"},
    )


@pytest.mark.parametrize(
    "text, sentences",
    [
        ("Mara Lind arrested in Oslo\nTomas Brandt dies at 84", None),
        ("Police arrest Tomas Brandt\nMara Lind was shot dead in Oslo on Monday.", None),
        ("Police **arrested** [Mara Lind](https://example.org/a).[1]", ["Police arrested Mara Lind."]),
        (
            "Police \u200bar-\nrested him. The board ﬁred her.",
            ["Police arrested him.", "The board fired her."],
        ),
    ],
)
def test_text_as_it_comes_gives_the_events_of_clean_text(nlp, text, sentences):
    expected = found(nlp("\n\n".join(sentences or text.split("\n"))))
    assert expected and found(nlp(text)) == expected


def test_a_headline_in_capitals(nlp):
    assert [label for label, _ in found(nlp("REBELS ATTACK AIRPORT, KILL TWO GUARDS"))] == [
        "Conflict:Attack",
        "Life:Die",
    ]


def test_once_downloaded_it_loads_offline_from_any_folder_with_no_import(nlp, tmp_path):
    code = (
        "import spacy; nlp = spacy.blank('en'); nlp.add_pipe('rpee'); print(nlp('Lind resigned.')._.events)"
    )
    offline = {**os.environ, "HF_HUB_OFFLINE": "1"}
    assert b"End-Position" in subprocess.check_output(
        [sys.executable, "-c", QUICK_START + code], cwd=tmp_path, env=offline
    )
