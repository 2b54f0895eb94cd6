"""Fetching a pretrained transformer, and choosing which of its weights learn."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import torch

from ..errors import RpeeError
from . import hub
from .damage import UNREADABLE, first_unreadable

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


class Pretrained(NamedTuple):
    transformer: Any
    tokenizer: str  # its tokenizer.json
    revision: str | None


def fetch(name: str, revision: str | None, *, remedy: str, known_as: str | None = None) -> Pretrained:
    """From a folder, the cache or else the hub. `known_as` is the fingerprint that it must have."""
    is_folder = Path(name).is_dir()
    try:
        if is_folder:
            found = Pretrained(*_read_folder(Path(name)), None)
        else:
            found = _from_cache(name, revision) or _from_hub(name, revision)
    except RpeeError:
        raise
    except Exception as error:  # the hub's client, transformers and tokenizers share no base class
        cause = hub.cause_of(error)
        raise RpeeError(f"The encoder {name!r} could not be loaded ({cause}). {remedy}") from None
    if known_as is None or fingerprint(found.transformer) == known_as:
        return found
    if revision and not is_folder:  # a commit's files never change on the hub
        raise _damaged_cache(name, "its weights are not those that the adapters were trained on")
    raise RpeeError(
        f"The encoder {name!r} is not the one that these adapters were trained on. "
        "Put the original back, or train again."
    )


def _read_folder(folder: Path) -> tuple[Any, str]:
    try:
        transformer, tokenizer = _read(str(folder))
    except Exception:
        if file := first_unreadable(folder):
            raise ValueError(f"{file} {UNREADABLE}") from None
        raise
    return transformer, tokenizer.backend_tokenizer.to_str()


def _from_cache(name: str, revision: str | None) -> Pretrained | None:
    """Read as a folder, since by name even `local_files_only` sends requests. None if files are missing."""
    if Path(name).is_absolute() or name.startswith(".") or name.count("/") > 1:
        raise ValueError("there is no such folder")
    if snapshot := hub.cached_snapshot(name, revision):
        with suppress(Exception):
            transformer, tokenizer = _read(str(snapshot))
            if _has_tokenizer_files(name, snapshot, tokenizer):
                return Pretrained(transformer, tokenizer.backend_tokenizer.to_str(), snapshot.name)
        if file := first_unreadable(snapshot):
            raise _damaged_cache(name, f"{file.name} {UNREADABLE}")
    return None


def _has_tokenizer_files(name: str, snapshot: Path, tokenizer: Any) -> bool:
    """With only some of them a tokenizer still loads, and splits words in another way."""
    vocabulary = [] if (snapshot / "tokenizer.json").is_file() else tokenizer.vocab_files_names.values()
    return all(hub.is_settled(name, snapshot, file) for file in ("tokenizer_config.json", *vocabulary))


def _from_hub(name: str, revision: str | None) -> Pretrained:
    try:
        hub.ask_for(name, revision)
    except Exception as error:
        state = "is incomplete in" if hub.cached_snapshot(name, revision) else "is not in"
        raise OSError(
            f"it {state} the cache {hub.cache_folder(name).parent}, and the download from "
            f"{hub.constants.ENDPOINT} failed: {hub.cause_of(error)}"
        ) from None
    transformer, tokenizer = _read(name, revision=revision)
    snapshot = hub.cached_snapshot(name, revision)
    if snapshot is None or not _has_tokenizer_files(name, snapshot, tokenizer):
        raise OSError("the download of its tokenizer did not finish")
    return Pretrained(transformer, tokenizer.backend_tokenizer.to_str(), snapshot.name)


def _damaged_cache(name: str, fault: str) -> RpeeError:
    return RpeeError(
        f"The cached copy of the encoder {name!r} is damaged: {fault}. "
        f"Delete {hub.cache_folder(name)}, and it is downloaded again."
    )


def _read(name: str, **options: Any) -> tuple[Any, Any]:
    from transformers import AutoConfig, AutoModel, AutoTokenizer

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
    return _without_pooler(transformer), tokenizer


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


def first_layers(transformer: Any, count: int | None) -> Any:
    """The same transformer, without its layers after so many."""
    if count is None:
        return transformer
    config, total = transformer.config, transformer.config.num_hidden_layers
    if count > total:
        raise RpeeError(f"layers = {count} is more than the encoder's {total}. Lower it, or leave it out.")
    for name, module in list(transformer.named_modules()):
        if isinstance(module, torch.nn.ModuleList) and _LAYER_NUMBER.search(f".{name}.0."):
            del module[count:]
    config.num_hidden_layers = count
    if getattr(config, "layer_types", None):
        config.layer_types = config.layer_types[:count]
    return transformer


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
    for name in targets:  # autocast would only turn each input back again
        transformer.get_submodule(name).cast_input_dtype_enabled = False
