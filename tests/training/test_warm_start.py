"""`rpee train --init`."""

import pytest
import torch

import spacy_rpee
from spacy_rpee import RpeeError
from tests.support import RECORDS, event, plain

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
STILL = {"training.max_steps": 1, "training.optimizer.learn_rate": 0.0, "phases.tune_thresholds": False}


@pytest.fixture(scope="module")
def elder(tiny, tmp_path_factory):
    folder = tmp_path_factory.mktemp("elder")
    settings = {"training.max_steps": 3, "phases.sesa_epochs": 0, "method.hidden_width": 24}
    return spacy_rpee.train(
        RECORDS, folder, dev=RECORDS, preset="fast", encoder=tiny, settings=settings
    ), folder


def test_labels_keep_their_weights_when_new_ones_come_before_them(elder):
    old, folder = elder
    records = [*RECORDS, {"text": "Ann left.", "events": [event("Abscond", "left", Absentee="Ann")]}]
    new = spacy_rpee.train(records, dev=records, init=folder, settings=STILL)
    assert new.get_pipe("rpee_triggers").labels == ("Abscond", *old.get_pipe("rpee_triggers").labels)
    found = []
    for nlp in (old, new):
        nlp.get_pipe("rpee_triggers").types = list(old.get_pipe("rpee_triggers").labels)
        for name in ("rpee_triggers", "rpee_arguments"):
            nlp.get_pipe(name).threshold = 1e-4
            nlp.get_pipe(name).cfg.pop("calibration", None)
        found.append(nlp(RECORDS[0]["text"]))
    assert plain(found[0]) == plain(found[1]) and found[0]._.events[0].arguments
    before, after = (nlp.get_pipe("rpee_triggers").head.module.output.weight for nlp in (old, new))
    assert torch.equal(after[1:], before) and torch.allclose(after[0], before.mean(0))


def test_another_encoder_is_refused(elder, other_tiny):
    with pytest.raises(RpeeError, match="brings its own encoder"):
        spacy_rpee.train(RECORDS, init=elder[1], encoder=other_tiny)
    settings = {"components.rpee_encoder.model.name": str(other_tiny)}
    with pytest.raises(RpeeError, match="are that pipeline's"):
        spacy_rpee.train(RECORDS, dev=RECORDS, init=elder[1], settings=settings)
