"""Calibrated scores, and thresholds that refer to them."""

import random

import numpy
import pytest
import spacy

from spacy_rpee import from_record
from spacy_rpee.data.records import parse_record
from spacy_rpee.scoring.calibration import Calibration, Outcome, calibration_error, calibration_scores
from spacy_rpee.training.thresholds import tune_thresholds
from tests.support import event


def too_sure(seed, count):
    chance = random.Random(seed)
    chances = [chance.uniform(0.3, 0.9) for _ in range(count)]
    return [Outcome((), round(p**3 / (p**3 + (1 - p) ** 3), 4), chance.random() < p) for p in chances]


def test_a_fitted_line_mends_scores_that_it_has_not_seen():
    calibration, unseen = Calibration.fitted(too_sure(0, 3000)), too_sure(1, 3000)
    assert calibration == pytest.approx((1 / 3, 0), abs=0.08)
    mended = [one._replace(score=calibration.reported(one.score)) for one in unseen]
    assert calibration_error(mended) < 0.03 and calibration_error(unseen) > 0.1


def test_few_or_perverse_outcomes_leave_scores_raw():
    backwards = [one._replace(is_right=not one.is_right) for one in too_sure(0, 500)]
    assert Calibration.fitted(too_sure(0, 30)) == Calibration.fitted(backwards) == Calibration()
    assert Calibration().reported(1.0) == 1.0


@pytest.mark.parametrize("calibration", [Calibration(0.3, -0.4), Calibration(2, 1)])
def test_whatever_passes_a_threshold_is_reported_with_at_least_that_score(calibration):
    raws = numpy.linspace(0.0001, 1, 10_000).round(4)
    scores = numpy.array([calibration.reported(raw) for raw in raws])
    for least in (0.01, 0.5, 0.8, 0.92, 0.99, 1):
        passed = raws >= calibration.raw_for(least)
        assert (scores[passed] >= least).all() and (scores[~passed] <= least).all()


def test_an_argument_of_a_false_event_is_wrong():
    text = "Ann bought and sold"
    found = parse_record(
        {"text": text, "events": [event("Sale", word, Buyer="Ann") for word in ("bought", "sold")]}
    )
    for one, score in zip(found["events"], (0.9, 0.25), strict=True):
        one["score"], one["arguments"][0]["score"] = score, 0.95
    gold = parse_record({"text": text, "events": [event("Sale", "bought and", Buyer="Ann")]})
    assert calibration_scores([(found["events"], gold)]) == pytest.approx(
        {"trig_calibration_error": (0.1 + 0.25) / 2, "arg_calibration_error": 0.45}
    )


def test_tuning_calibrates_and_the_saved_component_keeps_it():
    nlp = spacy.blank("en")
    pipe = nlp.add_pipe("rpee_triggers")
    pipe.add_label("Sale")
    raw = {"sold": 0.999, "bought": 0.95}

    def predict(docs):
        return numpy.array([[raw[doc.text]] for doc in docs])

    pipe.predict = predict
    records = [
        {"text": word, "events": [event("Sale", word)] * (number < n_right)}
        for word, n_right in (("sold", 90), ("bought", 70))
        for number in range(100)
    ]
    for _ in range(2):  # tuning again starts from the raw scores
        assert (
            tune_thresholds(nlp, [from_record(nlp, one) for one in records])["trig_calibration_error"] < 0.02
        )
    copy = spacy.blank("en").add_pipe("rpee_triggers").from_bytes(pipe.to_bytes())
    copy.predict = predict
    assert [copy(nlp.make_doc(word))._.events[0].score for word in raw] == pytest.approx([0.9, 0.7], abs=0.02)
    copy.threshold = 0.8
    assert [len(copy(nlp.make_doc(word))._.events) for word in raw] == [1, 0]
