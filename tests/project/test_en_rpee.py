"""The installed en_rpee and en_rpee_sm, with their real weights. en_rpee downloads its base encoder once."""

import os
import re
import socket
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
import spacy
import torch

import spacy_rpee
from spacy_rpee.data.schema import read_schema
from spacy_rpee.nn.precision import has_int8
from spacy_rpee.pipeline.loading import attributes_of, precision_of
from tests.support import QUICK_START, event

ROOT = Path(__file__).parents[2]
LARGE, SMALL = "en_rpee", "en_rpee_sm"


def installed(name):
    if not spacy.util.is_package(name) and not os.environ.get("CI"):
        pytest.skip(f"pip install ./project/{name}")
    return name


@pytest.fixture(params=[LARGE, SMALL])
def name(request):
    return installed(request.param)


@pytest.fixture(scope="module")
def load_once():
    return cache(spacy.load)


@pytest.fixture
def nlp(name, load_once):
    return load_once(installed(name))


def found(doc):
    return [(event.type, {one.role: one.span.text for one in event.arguments}) for event in doc._.events]


def files_of(name):
    return [path for path in (ROOT / "project" / name / name).rglob("*") if path.is_file()]


@pytest.mark.parametrize("name, most_bytes", [(LARGE, 25_000_000), (SMALL, 50_000_000)])
def test_it_is_small_and_has_the_whole_schema(nlp, name, most_bytes):
    assert 0 < sum(path.stat().st_size for path in files_of(name)) < most_bytes
    assert nlp.get_pipe("rpee_arguments").schema == read_schema(ROOT / "corpora/schemas/news-50.yaml")


def test_the_small_one_has_the_components_and_labels_of_the_large(load_once):
    large, small = (load_once(installed(name)) for name in (LARGE, SMALL))
    for key in ("pipeline", "labels", "rpee_schema"):
        assert small.meta[key] == large.meta[key]
    assert attributes_of(small) == attributes_of(large)


def test_it_keeps_nothing_of_the_run_that_made_it(nlp, name):
    assert f"{nlp.lang}_{nlp.meta['name']}" == name
    assert nlp.meta.keys().isdisjoint({"performance", "agreement", "rpee_run"})
    settings = [path for path in files_of(name) if path.name.endswith(("cfg", "meta.json", "spec.json"))]
    absolute_path = re.compile(rb'"(\\?/|[A-Z]:\\+)\w')
    assert settings and not [path for path in settings if absolute_path.search(path.read_bytes())]


def scores_on(nlp, name):
    return spacy_rpee.evaluate(Path(__file__).with_name(name), model=nlp)


@pytest.mark.parametrize("name, triggers, arguments", [(LARGE, 0.85, 0.75), (SMALL, 0.82, 0.7)])
def test_it_holds_a_floor_on_labelled_articles(nlp, triggers, arguments):
    scores = scores_on(nlp, "sample_articles.jsonl")
    floors = {
        "trig_c_overlap_f": triggers,
        "arg_c_plus_overlap_f": arguments,
        "incident_b3_f": 0.88,
        "incident_main_acc": 0.8,
    }
    floors |= {f"incident_{value}_f": 0.7 for value in ("date", "count", "location")}
    assert {key: scores[key] for key, floor in floors.items() if scores[key] < floor} == {}


@pytest.mark.parametrize("name, triggers, arguments", [(LARGE, 0.92, 0.85), (SMALL, 0.89, 0.8)])
def test_it_holds_a_floor_on_plain_sentences_of_every_type(nlp, triggers, arguments):
    scores = scores_on(nlp, "plain_sentences.jsonl")
    floors = {"trig_c_overlap_f": triggers, "arg_c_plus_overlap_f": arguments, "is_actual_acc": 0.95}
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


def test_added_to_a_pipeline_it_keeps_to_the_types_of_ace(name):
    nlp = spacy.blank("en")
    nlp.add_pipe("rpee", config={"model": name, "types": ["ACE"]})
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


@pytest.mark.parametrize("name", [LARGE])
def test_once_downloaded_it_loads_offline_from_any_folder_with_no_import(nlp, tmp_path):
    code = (
        "import spacy; nlp = spacy.blank('en'); nlp.add_pipe('rpee'); print(nlp('Lind resigned.')._.events)"
    )
    offline = {**os.environ, "HF_HUB_OFFLINE": "1"}
    assert b"End-Position" in subprocess.check_output(
        [sys.executable, "-c", QUICK_START + code], cwd=tmp_path, env=offline
    )


def test_the_small_one_needs_no_cache_and_no_network_in_any_precision(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    for owner, function in ((socket, "getaddrinfo"), (socket.socket, "connect")):
        monkeypatch.setattr(owner, function, lambda *_, **__: pytest.fail("It reached for the network."))
    nlp = spacy.load(installed(SMALL))
    assert (precision_of(nlp) == "int8") == has_int8(torch.device("cpu"))
    for precision in ("auto", "float32"):
        spacy_rpee.choose(nlp, precision=precision)
        assert [label for label, _ in found(nlp("Lind resigned."))] == ["Personnel:End-Position"]
    assert not any(tmp_path.iterdir())


def test_the_small_one_learns_a_new_type_and_keeps_its_own():
    def baking(baker, food):
        return {"text": f"{baker} baked {food}.", "events": [event("Bake", "baked", Baker=baker, Food=food)]}

    bakers, foods = ["Holt", "The cook", "Her aunt", "Tom Vos"], ["bread", "a pie", "two cakes", "the buns"]
    records = [baking(baker, food) for baker in bakers for food in foods]
    records += [{"text": f"{baker} liked {foods[0]}.", "events": []} for baker in bakers]
    dev = [baking("The chef", "some rolls")]
    nlp = spacy_rpee.train(records, dev=dev, base=installed(SMALL), settings={"training.max_steps": 20})
    assert found(nlp("Mara Lind baked a tart.")) == [("Bake", {"Baker": "Mara Lind", "Food": "a tart"})]
    assert [label for label, _ in found(nlp("Lind resigned."))] == ["Personnel:End-Position"]
