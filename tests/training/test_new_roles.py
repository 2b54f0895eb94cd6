"""`--base` with a role that one of the base's types lacks."""

import csv
from copy import deepcopy

import pytest
import spacy
import srsly

import spacy_rpee
from spacy_rpee import to_record
from spacy_rpee.pipeline.loading import schema_of
from spacy_rpee.training.corpus import hold_out
from tests.support import RECORDS, TEXTS, event

pytestmark = [
    pytest.mark.filterwarnings("ignore::UserWarning"),
    pytest.mark.usefixtures("no_tokenizer_exceptions"),
]

SETTINGS = {"training.optimizer.learn_rate": 0.005, "phases.epochs": 8}
ONE_STEP = {"training.max_steps": 1}
# Attack shares the trigger and gains nothing. The base has Place on other types only.
ADDED = [
    {"text": TEXTS[0], "events": [event("Sale", "bought", Buyer="the barge", Place="Orvex")]},
    {"text": TEXTS[2], "events": [event("Die", "murdered", Killer="Rebels"), event("Attack", "murdered")]},
    RECORDS[3],
]
SINKING = {"text": "Holt sank the barge.", "events": [event("Sink", "sank", Agent="Holt")]}


def events_of(nlp):
    return [one for doc in nlp.pipe(TEXTS) for one in to_record(doc)["events"]]


def take_out(events, roles):
    """Removes the arguments in those pairs of a type and a role, and gives them."""
    taken = []
    for one in events:
        new = [each for each in one["arguments"] if (one["type"], each["role"]) in roles]
        one["arguments"] = [each for each in one["arguments"] if each not in new]
        taken += [(one["type"], each["role"], each["text"]) for each in new]
    return taken


@pytest.fixture(scope="module")
def extended(judging_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("extended") / "model"
    schema = {"Sale": ["Buyer", "Place"], "Die": {"roles": {"Killer": "who kills"}}, "Attack": []}
    spacy_rpee.train(ADDED, folder, dev=ADDED, base=judging_folder, schema=schema, settings=SETTINGS)
    return folder


def test_the_role_is_learnt_and_all_else_stays_identical(extended, judging):
    events = events_of(nlp := spacy.load(extended))
    added = take_out(events, {("Sale", "Place"), ("Die", "Killer")})
    assert added == [("Sale", "Place", "Orvex"), ("Die", "Killer", "Rebels")]
    assert events == events_of(judging)
    assert schema_of(nlp)["Die"] == ["Place", "Victim", "Killer"]
    assert nlp.meta["rpee_schema"]["Die"]["roles"] == {"Killer": "who kills"}
    assert nlp(nlp(TEXTS[2]))._.events == nlp(TEXTS[2])._.events


def test_the_role_shows_in_tables_and_scores(extended, run_rpee, tmp_path):
    srsly.write_jsonl(gold := tmp_path / "gold.jsonl", ADDED)
    run_rpee("evaluate", gold, "--model", extended, "--output", tmp_path / "scores.json")
    assert srsly.read_json(tmp_path / "scores.json")["arg_per_role"]["Killer"]["f"] == 1
    run_rpee("extract", gold, "--model", extended, "--types", "Die", "--output", tmp_path / "events.csv")
    (row,) = csv.DictReader((tmp_path / "events.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (row["Killer"], row["Victim"]) == ("Rebels", "the Kano mayor")


def test_a_second_base_knows_the_role_and_takes_a_type_and_a_role_at_once(extended):
    with pytest.raises(ValueError, match="has every type, role and attribute"):
        spacy_rpee.train(ADDED, dev=ADDED, base=extended)
    records = [*deepcopy(ADDED), SINKING]
    records[1]["events"][0]["arguments"].append({"role": "Office", "text": "mayor"})
    nlp = spacy_rpee.train(records, dev=records, base=extended, settings=SETTINGS)
    assert nlp.get_pipe("rpee_triggers_2").labels == ("Sink",)
    assert "Sink('sank', Agent='Holt')" in repr(nlp(SINKING["text"])._.events)
    events = [one for one in events_of(nlp) if one["type"] != "Sink"]
    assert take_out(events, {("Die", "Office")}) == [("Die", "Office", "mayor")]
    assert events == events_of(spacy.load(extended))


def test_triggers_that_the_base_misses_are_counted(judging_folder):
    records = [ADDED[0], {"text": TEXTS[3], "events": [event("Sale", "weather", Place="fine")]}]
    with pytest.warns(UserWarning, match="The base misses 1 of these 2 triggers"):
        spacy_rpee.train(records, dev=records, base=judging_folder, settings=ONE_STEP)


def test_a_stray_role_does_not_hold_up_a_new_type(judging_folder):
    with pytest.warns(UserWarning, match="Leaving out the new roles"):
        nlp = spacy_rpee.train([ADDED[0], SINKING], dev=[SINKING], base=judging_folder, settings=ONE_STEP)
    assert (schema_of(nlp)["Sale"], schema_of(nlp)["Sink"]) == (["Buyer", "Goods"], ["Agent"])


@pytest.mark.parametrize("seed", range(8))
def test_a_roles_only_example_is_not_held_out(seed):
    records = [ADDED[0], {"text": "It sold.", "events": [event("Sale", "sold")]}]
    assert hold_out(records, seed=seed, keep_roles=True) == (records[:1], records[1:])
