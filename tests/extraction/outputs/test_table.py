import pytest
import spacy

from spacy_rpee import RpeeError, from_record, to_rows
from spacy_rpee.extraction.inputs.survey import Survey
from spacy_rpee.extraction.outputs.columns import SENTENCE_REACH
from spacy_rpee.extraction.outputs.table import table_of
from spacy_rpee.extraction.running import Result
from tests.support import TEXTS

TEXT = "it rained. then Ann and Bo bought hats. we bought."


def test_the_sentence_is_the_one_that_the_model_read(overfitted_folder):
    host = spacy.blank("en")
    host.add_pipe("sentencizer")
    host.add_pipe("rpee", config={"model": str(overfitted_folder)})
    rows = to_rows(host(f"Rain falls on Oslo\n{TEXTS[0]}[3] It was 2017.The end."))
    assert {row["sentence"] for row in rows} == {f"{TEXTS[0]}[3]"}


def test_a_row_for_each_event_keeps_every_filler(rules):
    first, second = to_rows(rules.pipe(["nothing", TEXT]))
    assert first == {
        "id": 1,
        "event": 1,
        "type": "Sale",
        "trigger": "bought",
        "trigger_start": 27,
        "trigger_end": 33,
        "score": 0.75,
        "realis": None,
        "sentence": "then Ann and Bo bought hats.",
        "Buyer": "Ann | Bo",
        "Goods": "hats",
        "cluster": None,
    }
    assert (second["event"], second["sentence"], second["Buyer"]) == (2, "we bought.", None)


def test_a_row_for_each_argument_keeps_events_that_have_none(rules):
    rows = to_rows(rules(TEXT), rows="arguments")
    assert [(row["event"], row["role"], row["argument"], row["argument_score"]) for row in rows] == [
        (1, "Buyer", "Ann", 0.5),
        (1, "Buyer", "Bo", 0.5),
        (1, "Goods", "hats", 0.25),
        (2, None, None, None),
    ]
    assert TEXT[rows[2]["argument_start"] : rows[2]["argument_end"]] == "hats"


@pytest.mark.parametrize("published", ["2019-08-05", "2019-08-05T10:00", "5 May", True])
def test_a_field_named_published_has_its_column_as_it_was_given(rules, published):
    (row,) = to_rows(rules(from_record(rules, {"text": "Ann bought", "published": published})))
    assert row["published"] == published and "input_published" not in row


def test_no_two_columns_collide_in_any_letter_case(rules):
    meta = {"type": 1, "input_type": 2, "buyer": 3, "id": 4, "url": 5, "URL": 6}
    doc = rules(from_record(rules, {"id": "x", "doc_id": "d", "text": "Ann bought", "meta": meta}))
    (row,) = to_rows([doc], schema={"Trial": ["Sentence"]})
    assert (row["id"], row["doc_id"], row["type"], row["Buyer"]) == ("x", "d", "Sale", "Ann")
    assert list(row.items())[-8:] == [
        ("role_Sentence", None),
        ("input_input_type", 1),
        ("input_type", 2),
        ("input_buyer", 3),
        ("input_id", 4),
        ("url", 5),
        ("input_URL", 6),
        ("cluster", None),
    ]


@pytest.mark.parametrize("rows", ["events", "arguments"])
def test_attributes_have_columns_and_yield_their_names_to_the_users(rows):
    judging = spacy.blank("en")
    judging.add_pipe("extraction_test_rules")
    judging.add_pipe("extraction_test_judge")
    records = [{"text": "never bought", "realis": "mine", "URGENT": 1}, {"text": "somehow bought"}]
    judged, unjudged = to_rows(judging.pipe(from_record(judging, record) for record in records), rows)
    assert (judged["realis"], judged["input_realis"]) == ("negated", "mine")
    assert (judged["attribute_urgent"], judged["URGENT"], judged["Goods"]) == (False, 1, "new")
    assert list(unjudged) == list(judged) and unjudged["realis"] is unjudged["Goods"] is None


def test_an_endless_sentence_is_cut_around_the_trigger(rules):
    (row,) = to_rows(rules("so " * 2000 + "bought" + " so" * 2000))
    assert len(row["sentence"]) <= 2 * SENTENCE_REACH + 8
    assert row["sentence"][0] == row["sentence"][-1] == "…" and "bought" in row["sentence"]


def test_a_role_without_a_column_is_not_lost_in_silence(rules):
    record = {"text": "Ann bought", "events": rules("Ann bought")._.events}
    with pytest.raises(RpeeError, match="'Buyer'.*--rows arguments"):
        list(table_of("events", [], Survey(), {}).rows_of(Result(record, [0])))


def test_wrong_calls():
    with pytest.raises(RpeeError, match="Did you mean 'arguments'"):
        to_rows([], rows="argument")
    with pytest.raises(RpeeError, match="nlp.pipe"):
        to_rows(["a text"])
