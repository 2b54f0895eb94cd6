"""`spacy_rpee.train`."""

from copy import deepcopy

import pytest
import spacy
import srsly

import spacy_rpee
from spacy_rpee import RpeeError
from spacy_rpee.inspection import describe, inspect_corpora
from tests.support import HEADS, JUDGED, RECORDS, event, moved, weights_of

pytestmark = [
    pytest.mark.filterwarnings("ignore::UserWarning"),
    pytest.mark.usefixtures("no_tokenizer_exceptions"),
]


@pytest.fixture
def train(tiny):
    quick = {"preset": "fast", "encoder": tiny, "settings": {"training.max_steps": 2}}
    return lambda corpus, *given, **options: spacy_rpee.train(corpus, *given, **{**quick, **options})


def test_records_train_as_their_file_does_and_only_warnings_come_out(train, tmp_path, capfd, monkeypatch):
    monkeypatch.chdir(tmp_path)
    records = [*deepcopy(RECORDS), {"text": "Not labelled."}]
    with pytest.warns(UserWarning) as caught:
        nlp = train(records, dev=records[:-1])
    assert capfd.readouterr() == ("", "") and list(tmp_path.iterdir()) == [] and records[:-1] == RECORDS
    said = " ".join(str(warning.message) for warning in caught)
    assert "Leaving out 1 records" in said and "Types with fewer than 5" in said
    assert "trig_c_f" in nlp.meta["performance"]

    srsly.write_jsonl("gold.jsonl", RECORDS)
    train("gold.jsonl", "model", dev=[tmp_path / "gold.jsonl"])
    saved = spacy.load("model")
    for name in ["rpee_encoder", *HEADS]:
        assert not moved(weights_of(nlp.get_pipe(name)), weights_of(saved.get_pipe(name)))
        assert nlp.get_pipe(name).cfg == saved.get_pipe(name).cfg


@pytest.mark.parametrize("adapters", [False, True])
def test_the_result_keeps_the_descriptions_and_no_word_of_the_text(train, tmp_path, adapters):
    records = [{"text": "Zorbatrix unshelved it.", "events": [event("Recall", "unshelved", By="Zorbatrix")]}]
    schema = {"Recall": {"description": "Goods are called back", "roles": {"By": "who calls"}}}
    train(records, dev=records, schema=schema, adapters=adapters).to_disk(tmp_path)
    content = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()).lower()
    assert b"zorbatrix" not in content and b"unshelved" not in content
    assert spacy.load(tmp_path).meta["rpee_schema"] == schema


@pytest.mark.parametrize(
    "corpus, options, message",
    [
        ([RECORDS[0], {"text": "a", "events": [event("T", "b")]}], {}, "corpus, record 2: event 1"),
        ([RECORDS, [RECORDS[0], "a"]], {}, "corpus 2, record 2"),
        (RECORDS, {"dev": [{"text": 1}]}, "dev, record 1"),
        (RECORDS, {"schema": {"Sale": ["Buyer", "Goods"]}}, "record 2: the schema has no type 'Quit'"),
        ([], {}, "nothing is labelled"),
        (RECORDS, {"step": "pretraining"}, "Did you mean 'pretrain'"),
    ],
)
def test_faults_name_their_place(train, corpus, options, message):
    with pytest.raises(RpeeError, match=message):
        train(corpus, **options)


def test_realis_is_not_learnt_if_no_event_is_actual(train, tmp_path):
    records = deepcopy(JUDGED)
    for one in (one for record in records for one in record["events"]):
        if one["attributes"]["realis"] == "actual":
            one["attributes"] = {"Hostile": one["attributes"]["Hostile"]}
    message = '"realis" is not learnt: no event is "actual"'
    with pytest.warns(UserWarning, match=message):
        nlp = train(records, dev=JUDGED)
    assert list(nlp.get_pipe("rpee_attributes").attributes) == ["Hostile"]
    srsly.write_jsonl(tmp_path / "gold.jsonl", records)
    assert message in describe(inspect_corpora(tmp_path / "gold.jsonl"))
