"""Starting new modules from trained ones."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from spacy.language import Language
from torch import Tensor

from ..errors import RpeeError
from ..models.encoder_model import shim_of
from ..pipeline.arguments import ArgumentExtractor
from ..pipeline.attribute_classifier import AttributeClassifier
from ..pipeline.base.head_pipe import HeadPipe
from ..pipeline.encoder import Encoder
from ..pipeline.loading import components_of
from ..pipeline.triggers import TriggerDetector
from .config import ENCODER, dotted_items

_SHAPING = ("method.", f"{ENCODER}.", "components.rpee_arguments.model.")


def shape_of(elder: Language) -> dict[str, Any]:
    """The settings that give a new pipeline the elder's encoder, and heads of the same sizes."""
    if len(components_of(elder, Encoder)) != 1 or "rpee_encoder" not in elder.pipe_names:
        raise RpeeError("--init needs a pipeline with one shared rpee_encoder, such as en_rpee.")
    settings = {
        key: value
        for key, value in dotted_items(elder.config)
        if key.startswith(_SHAPING) and not isinstance(value, Mapping)
        if not any(part in f"{key}={value}" for part in ("@", "${", "reward_penalty", "tok2vec"))
    }
    # The presets would add what the elder lacks, and an untrained span scorer vetoes all its triggers.
    for pipe in components_of(elder, TriggerDetector)[:1]:
        settings["components.rpee_triggers.model.score_spans"] = bool(pipe.head.module.n_span_lengths)
    settings.setdefault("components.rpee_arguments.model.second_reader_width", 0)
    # What int8 costs was measured on the elder's weights, and these will change.
    settings[f"{ENCODER}.int8"] = False
    if settings.get(f"{ENCODER}.precision") == "int8":
        settings[f"{ENCODER}.precision"] = "auto"
    return {**settings, "phases.sesa_epochs": 0}


@torch.no_grad()
def inherit(nlp: Language, elder: Language) -> None:
    """Give an initialized pipeline the elder's encoder, and whatever fits of its heads of the same name."""
    new, old = (shim_of(one.get_pipe("rpee_encoder").model) for one in (nlp, elder))  # type: ignore[attr-defined]
    shapes = [{name: one.shape for name, one in shim.module.state_dict().items()} for shim in (new, old)]
    bases = {
        (shim.spec["base"]["fingerprint"], shim.module.transformer.config.num_hidden_layers)
        for shim in (new, old)
    }
    if len(bases) > 1 or not shapes[1].items() <= shapes[0].items():
        raise RpeeError(
            "With --init the encoder and its adapters are that pipeline's. Leave out their --set."
        )
    new.module.load_state_dict(old.module.state_dict(), strict=False)
    new.weights_changed()
    for name, pipe in nlp.pipeline:
        if isinstance(pipe, HeadPipe) and name in elder.pipe_names:
            _take_over(pipe, elder.get_pipe(name))  # type: ignore[arg-type]


def start_from(pipe: HeadPipe, elders: Sequence[HeadPipe]) -> None:
    """A further argument head starts from the one that shares most roles with it."""
    kin = [elder for elder in elders if isinstance(elder, ArgumentExtractor) and elder.decided_labels]
    if isinstance(pipe, ArgumentExtractor) and kin:
        roles = set(map(str.casefold, pipe.decided_labels))
        _take_over(pipe, max(kin, key=lambda one: len(roles & set(map(str.casefold, one.decided_labels)))))


@torch.no_grad()
def _take_over(pipe: HeadPipe, elder: HeadPipe) -> None:
    """The hidden layers, and the weights of the labels that have the same name. Others get their mean."""
    old, new = elder.head.module, pipe.head.module
    if old.output.in_features != new.output.in_features or not (_outputs(pipe) and _outputs(elder)):
        return
    trained, rescale = old.state_dict(), old.form.k / new.form.k  # stored logits are multiplied by K
    for name, weight in new.named_parameters():
        if name == "event_type.weight" and name in trained:
            weight.copy_(_by_label(trained[name], elder.labels, pipe.labels))
        elif name.startswith("output."):
            weight.copy_(_by_label(trained[name] * rescale, _outputs(elder), _outputs(pipe)))
        elif name in trained and trained[name].shape == weight.shape:
            weight.copy_(trained[name])
    if hasattr(old, "spans") and hasattr(new, "spans"):
        new.spans.scale_logits(rescale)


def _outputs(pipe: HeadPipe) -> Sequence[str]:
    return pipe.columns if isinstance(pipe, AttributeClassifier) else pipe.decided_labels


def _by_label(weight: Tensor, known: Sequence[str], wanted: Sequence[str]) -> Tensor:
    rows = weight.unflatten(0, (len(known), -1))  # a role has a row for heads and one for tails
    index_of = {label.casefold(): index for index, label in enumerate(known)}
    folded = map(str.casefold, wanted)
    return torch.cat([rows[index_of[label]] if label in index_of else rows.mean(0) for label in folded])
