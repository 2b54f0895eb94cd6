"""The runs that test the paper's claims."""

from collections.abc import Mapping
from typing import Any

from ours import train_and_score
from study import Run, Study

from spacy_rpee.training.config import ENCODER, create_pipeline

K, FULL_MODEL = "method.reward_penalty.k", "Full model"
_RATE, _ARGUMENTS = "training.optimizer.learn_rate", "components.rpee_arguments"
_TRIGGER_K = "components.rpee_triggers.model.reward_penalty.k"


def full_model(study: Study) -> dict[str, Any]:
    """Settings that switch on whichever part of the paper's method the preset leaves off."""
    config = study.config_of(Run("", train_and_score))
    return {
        "method.beta": config["components.rpee_triggers.model.beta"] or 1.0,
        "method.use_sentence": True,
        "phases.sesa_epochs": config["phases.sesa_epochs"] or 0.25,
        "phases.event_encoder": True,
        K: int(k) if (k := config.get(_TRIGGER_K, 1)) > 1 else 4,
    }


def ablations(study: Study) -> dict[str, Mapping[str, Any]]:
    full = full_model(study)
    nlp = create_pipeline(study.preset, settings=study.settings_of(Run("", train_and_score)))
    rate = nlp.config.interpolate()["training"]["optimizer"]["learn_rate"]
    encoder_scale = nlp.get_pipe("rpee_encoder").model.shims[0].lr_scale  # type: ignore[attr-defined]
    changes: dict[str, dict[str, Any]] = {
        FULL_MODEL: {},
        "No reward-penalty (K = 1)": {K: 1},
        # The encoder's rate is a share of the heads', and must stay what it was.
        "K = 1, heads' rate times K": {
            K: 1,
            _RATE: rate * full[K],
            f"{ENCODER}.lr_scale": encoder_scale / full[K],
        },
        "No type weights": {"method.beta": 0.0},
        "No SESA pretraining": {"phases.sesa_epochs": 0},
        "No event encoder": {"phases.event_encoder": False},
        "No S in the tokens": {"method.use_sentence": False},
        "Multi-factor reward-penalty": {"method.reward_penalty": {"@misc": "spacy_rpee.MultiFactor.v1"}},
        "The paper's argument head": {
            f"{_ARGUMENTS}.model.use_trigger": False,
            f"{_ARGUMENTS}.decoder": "nearest",
        },
    }
    return {name: full | change for name, change in changes.items()}
