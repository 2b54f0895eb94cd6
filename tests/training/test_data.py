"""Mixing corpora, holding out, batching and choosing thresholds."""

import random

import numpy
import pytest
import spacy
from spacy.scorer import PRFScore

from spacy_rpee import RpeeError, from_record
from spacy_rpee.data.records import parse_record
from spacy_rpee.formats import write_corpus
from spacy_rpee.training.batcher import create_batcher
from spacy_rpee.training.corpus import hold_out, read_labelled
from spacy_rpee.training.thresholds import GRID, choose_thresholds, tune_thresholds
from tests.support import RECORDS, event, examples_for


def test_mixed_corpora_are_each_annotated_for_their_own_labels(tmp_path):
    files = {"a.jsonl": RECORDS[:1], "b.spacy": RECORDS[1:2], "none.jsonl": RECORDS[3:]}
    for name, records in files.items():
        write_corpus(map(parse_record, records), tmp_path / name)
    assert [record.get("annotated") for record in read_labelled([tmp_path / name for name in files])] == [
        {"types": ["Sale"], "roles": ["Buyer", "Goods"]},
        {"types": ["Quit"], "roles": ["Person"]},
        None,
    ]
    assert "annotated" not in read_labelled([tmp_path / "a.jsonl"])[0]


def test_holding_out_divides_no_document_and_keeps_rare_types():
    records = [
        {
            "doc_id": number // 3,
            "text": f"a {number}",
            "events": [event("Rare" if number < 2 else "Common", "a")],
        }
        for number in range(60)
    ]
    for seed in range(20):
        train, dev = hold_out(records, seed=seed)
        assert (len(train), len(dev)) == (54, 6)
        assert not {record["doc_id"] for record in dev} & {0, *(record["doc_id"] for record in train)}
    with pytest.raises(RpeeError, match="--dev"):
        hold_out(records[:3], seed=0)


def test_batches_have_like_lengths_and_fresh_negatives():
    random.seed(0)
    nlp = spacy.blank("en")
    positives = examples_for(
        nlp, [{"text": "b" + " a" * (n % 2 * 30), "events": [event("T", "b")]} for n in range(500)]
    )
    negatives = examples_for(nlp, [{"text": "a", "events": []}] * 600)
    epochs = [list(create_batcher(size=10)(positives + negatives)) for _ in range(2)]
    first, second = ({id(eg) for batch in epoch for eg in batch} for epoch in epochs)
    assert first != second
    assert len(first) == 750 and first >= set(map(id, positives))
    assert all(len({len(eg) for eg in batch}) == 1 for batch in epochs[0])


def peaking_at(best, gold):
    misses = [round(gold * min(1, abs(GRID.index(best) - index) / 8)) for index in range(len(GRID))]
    return [PRFScore(tp=gold - missed, fp=missed, fn=missed) for missed in misses]


def test_only_a_well_attested_label_gets_a_threshold_of_its_own():
    columns = {"A": peaking_at(0.3, 2000), "B": peaking_at(0.7, 200), "Rare": peaking_at(0.9, 40)}
    counts = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    assert choose_thresholds(counts, [*columns, "Unseen"]) == {"A": 0.3, "B": 0.7, "Rare": 0.3, "Unseen": 0.3}


def test_a_lucky_end_of_a_plateau_gives_way_to_its_middle():
    misses = [50, 40, 32, 30, 31, 32, 32, 32, 32, 32, 40]
    counts = [{"A": PRFScore(tp=200 - missed, fn=missed, fp=30)} for missed in misses]
    assert choose_thresholds(counts, ["A"]) == {"A": 0.5}


def test_little_dev_data_gives_no_extreme_threshold():
    assert choose_thresholds([{"A": score} for score in peaking_at(0.9, 16)], ["A"]) == {"A": 0.6}
    assert choose_thresholds([{}] * len(GRID), ["A"]) == {"A": 0.5}


@pytest.mark.parametrize("second_is_a_trigger, odds", [(False, 4), (True, 1)])
def test_further_triggers_need_better_odds_only_if_dev_data_says_so(second_is_a_trigger, odds):
    nlp = spacy.blank("en")
    pipe = nlp.add_pipe("rpee_triggers")
    pipe.add_label("Sale")
    # The second word of the first sentence scores as well as the only one of the second.
    pipe.predict = lambda docs: numpy.array([[0.85, 0, 0.65, 0.65] * 20]).T[: sum(map(len, docs))]
    both = [event("Sale", word) for word in ["bought", "sold"][: 1 + second_is_a_trigger]]
    records = [
        {"text": "bought and sold", "events": both},
        {"text": "sold", "events": [event("Sale", "sold")]},
    ]
    scores = tune_thresholds(nlp, [from_record(nlp, record) for record in records * 20])
    assert (pipe.further_odds, scores["trig_c_f"]) == (odds, 1)
    assert spacy.blank("en").add_pipe("rpee_triggers").from_bytes(pipe.to_bytes()).further_odds == odds
    pipe.threshold = 0.6
    assert len(pipe(nlp.make_doc("bought and sold"))._.events) == 2


@pytest.mark.parametrize("buyers, odds", [(["Ann"], 4), (["Ann", "Bob"], 1)])
def test_further_fillers_need_better_odds_only_if_dev_data_says_so(buyers, odds):
    nlp = spacy.blank("en")
    pipe = nlp.add_pipe("rpee_arguments")
    pipe.take_schema({"Sale": ["Buyer"]})
    # Bob scores the same in both sentences, but only in the second is he the best.
    scores = numpy.outer([0.85, 0, 0.65, 0, 0, 0.65] * 20, [1, 1])
    pipe.predict = lambda docs: scores[: sum(len(doc) for doc in docs if doc._.events)]
    sale = {**event("Sale", "bought"), "arguments": [{"role": "Buyer", "text": name} for name in buyers]}
    records = [
        {"text": "Ann bought Bob", "events": [sale]},
        {"text": "it bought Bob", "events": [event("Sale", "bought", Buyer="Bob")]},
    ]

    def found():
        return [one.span.text for one in pipe(from_record(nlp, records[0]))._.events[0].arguments]

    tune_thresholds(nlp, [from_record(nlp, record) for record in records * 20])
    assert (pipe.further_odds, found()) == (odds, buyers)
    assert spacy.blank("en").add_pipe("rpee_arguments").from_bytes(pipe.to_bytes()).further_odds == odds
    for given in [(0.6, None), (None, 0.6)]:
        pipe.threshold, pipe.further_threshold = given
        assert found() == ["Ann", "Bob"]


@pytest.mark.parametrize("factory", ["rpee_triggers", "rpee_arguments"])
def test_a_head_stored_without_further_odds_has_none_whatever_it_is_loaded_into(factory, tmp_path):
    stored, pipe = (spacy.blank("en").add_pipe(factory) for _ in range(2))
    del stored.cfg["further_odds"]
    stored.to_disk(tmp_path)
    for load, source in [(pipe.from_disk, tmp_path), (pipe.from_bytes, stored.to_bytes())]:
        pipe.cfg["further_odds"] = 4
        assert load(source, exclude=["cfg"]).further_odds == 4
        assert load(source).further_odds == 1


@pytest.mark.parametrize("factory", ["rpee_triggers", "rpee_arguments"])
def test_a_head_keeps_its_tuning_when_there_is_nothing_to_load(factory, tmp_path):
    pipe = spacy.blank("en").add_pipe(factory)
    pipe.cfg.update(further_odds=4, tuned_thresholds={"Sale": 0.2})
    with pytest.raises(ValueError, match="missing"):
        pipe.from_disk(tmp_path / "missing")
    assert (pipe.further_odds, pipe.cfg["tuned_thresholds"]) == (4, {"Sale": 0.2})


@pytest.mark.parametrize("factory", ["rpee_encoder", "sesa_classifier", "rpee_attributes"])
def test_loading_replaces_the_settings_and_refuses_a_later_format(factory, tmp_path):
    stored, pipe = (spacy.blank("en").add_pipe(factory) for _ in range(2))
    fresh = dict(stored.cfg)
    assert stored.cfg.pop("version") == 1
    stored.to_disk(tmp_path)
    for load, source in [(pipe.from_disk, tmp_path), (pipe.from_bytes, stored.to_bytes())]:
        pipe.cfg["left_over"] = True
        assert load(source).cfg == fresh
    stored.cfg["version"] = 2
    stored.to_disk(tmp_path)
    for load, source in [(pipe.from_disk, tmp_path), (pipe.from_bytes, stored.to_bytes())]:
        with pytest.raises(ValueError, match="format version 2.*Upgrade"):
            load(source)


@spacy.Language.component("tuning_test_copier")
def copier(doc):
    return doc.copy()


def test_tuning_copes_with_a_function_component(overfitted_folder):
    nlp = spacy.load(overfitted_folder)
    nlp.add_pipe("tuning_test_copier", after="rpee_triggers")
    scores = tune_thresholds(nlp, [from_record(nlp, record) for record in RECORDS])
    assert (scores["trig_c_f"], scores["arg_c_plus_f"]) == (1, 1)
