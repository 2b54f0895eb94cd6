"""Fetching a pretrained transformer, and choosing which of its weights learn."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import torch

from ..errors import RpeeError

_LAYER_NUMBER = re.compile(r"\.(?:layer|layers)\.(\d+)\.")
# Dropout on attention costs a CPU much time and gains little.
_NO_ATTENTION_DROPOUT = {"attention_probs_dropout_prob": 0.0, "attention_dropout": 0.0}


@contextmanager
def _quietly() -> Iterator[None]:
    """Hide transformers' progress bars, and its report that the language-model head goes unused."""
    from transformers.utils import logging

    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()


def fetch(name: str, revision: str | None, *, remedy: str) -> tuple[Any, str, str | None]:
    """The transformer, its tokenizer.json and its revision, from a folder, the cache or the hub."""
    if revision:  # a recorded revision never changes, so the cache is as good as the hub
        with suppress(OSError, ValueError):
            return _fetch(name, revision=revision, local_files_only=True)
    try:
        return _fetch(name, revision=revision)
    except Exception as error:  # the hub's client, transformers and tokenizers share no base class
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0]
        raise RpeeError(f"The encoder {name!r} could not be loaded ({cause}). {remedy}") from None


def _fetch(name: str, **options: Any) -> tuple[Any, str, str | None]:
    from transformers import AutoConfig, AutoModel, AutoTokenizer
    from transformers.utils import cached_file

    safe = {**options, "trust_remote_code": False}
    with _quietly():
        config = AutoConfig.from_pretrained(name, **safe)
        if config.is_encoder_decoder:
            raise ValueError("it is not a BERT-like encoder")
        config.update({key: value for key, value in _NO_ATTENTION_DROPOUT.items() if hasattr(config, key)})
        transformer, report = AutoModel.from_pretrained(
            name, config=config, dtype=torch.float32, output_loading_info=True, **safe
        )
        tokenizer = AutoTokenizer.from_pretrained(name, **safe)
    if missing := [key for key in report["missing_keys"] if "pooler" not in key]:
        raise ValueError(f"its files lack the weights {missing[0]}")
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ValueError("its tokenizer's files are missing")
    revision = None
    if not Path(name).is_dir():  # the cache keeps each revision in a folder named by its commit
        revision = Path(str(cached_file(name, "config.json", **options))).parent.name
    return _without_pooler(transformer), tokenizer.backend_tokenizer.to_str(), revision


def build_empty(config: dict[str, Any]) -> Any:
    """A transformer whose weights are yet to be loaded."""
    from transformers import AutoConfig, AutoModel
    from transformers.initialization import no_init_weights

    with _quietly(), no_init_weights():
        transformer = AutoModel.from_config(AutoConfig.for_model(**config), trust_remote_code=False)
    return _without_pooler(transformer)


def _without_pooler(transformer: Any) -> Any:
    if getattr(transformer, "pooler", None) is not None and transformer.config.model_type != "squeezebert":
        transformer.pooler = None
    return transformer


def fingerprint(transformer: Any) -> str:
    """Tells one base model from another of the same shape."""
    digest = hashlib.sha256()
    for tensor in transformer.parameters():
        digest.update(tensor.detach().flatten()[:64].cpu().numpy().tobytes())
    return digest.hexdigest()[:16]


def choose_trainable(
    transformer: Any, *, adapter_rank: int, frozen_layers: int, train_embeddings: bool
) -> None:
    """Leave `requires_grad` on the weights that learn, adding low-rank adapters if there is a rank."""

    def is_frozen(name: str) -> bool:
        layer = _LAYER_NUMBER.search(f".{name}.")
        return int(layer[1]) < frozen_layers if layer else frozen_layers > 0 and "embeddings" in name

    if not adapter_rank:
        for name, parameter in transformer.named_parameters():
            parameter.requires_grad = not is_frozen(name)
        if not train_embeddings:
            transformer.get_input_embeddings().requires_grad_(False)
        return

    from peft import LoraConfig, inject_adapter_in_model

    linear = (name for name, module in transformer.named_modules() if isinstance(module, torch.nn.Linear))
    if not (targets := [name for name in linear if not is_frozen(name)]):
        raise RpeeError(f"frozen_layers = {frozen_layers} leaves no layer for the adapters. Lower it.")
    config = LoraConfig(r=adapter_rank, lora_alpha=2 * adapter_rank, target_modules=targets)
    inject_adapter_in_model(config, transformer)
