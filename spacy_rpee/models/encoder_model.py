"""The transformer as a Thinc model from docs to an `Encoding`."""

import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from inspect import signature
from pathlib import Path
from typing import Any, NamedTuple

import numpy
import torch
from numpy.typing import NDArray
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, Optimizer
from torch import Tensor

from ..constants import PRECISIONS
from ..errors import RpeeError, suggest
from ..nn.packed_bert import is_plain_bert
from ..nn.precision import is_available, prediction_type
from ..nn.sentence_encoder import SentenceEncoder, States
from ..nn.stored_bert import StoredBert
from ..nn.word_pieces import PieceTokenizer, Sentence
from . import pretrained
from .shim import TOKENIZER, ModuleShim, load_weights, pack
from .token_rows import TokenRows, rows_for

_BASE_REMEDY = (
    "This pipeline holds adapters only, and downloads that encoder once. For a machine with no network, run "
    "`rpee bundle MODEL FOLDER` on one that has it, copy the folder over, and load the folder."
)
# In the spec, since a component cannot change the config of a pipeline that it was sourced into.
_INT8_LAPSED = "int8_lapsed"


class Gradient(NamedTuple):
    tokens: Tensor
    sentences: Tensor


@dataclass
class Encoding:
    states: States
    #: Which encoder made the states. A head refuses those of any but the one it was trained with.
    encoder_id: str
    #: In training only: encodes the sentences that have a flagged row again, attending to those rows alone.
    #: Gives their S, and its backprop.
    encode_visible: Callable[[NDArray], tuple[Tensor, Callable[[Tensor], None]]] | None = None


@dataclass(eq=False)
class EncoderShim(ModuleShim):
    """Its fields are the settings of the architecture."""

    name: str = "FacebookAI/roberta-base"
    revision: str | None = None
    window: int = 256
    lr_scale: float | None = None  # type: ignore[assignment]
    adapter_rank: int = 0
    frozen_layers: int = 0
    train_embeddings: bool = False
    save_base: bool = True
    bfloat16: bool = True
    precision: str = "auto"
    layers: int | None = None
    save_half: bool = False
    int8: bool = False

    kind = "encoder"
    _was_loaded = False

    def __post_init__(self) -> None:
        ModuleShim.__init__(self)
        if self.lr_scale is None:
            self.lr_scale = 0.6 if self.adapter_rank else 0.03
        if self.window < 8 or min(self.adapter_rank, self.frozen_layers, self.lr_scale) < 0:
            raise RpeeError("The encoder's window must be at least 8, and its other numbers at least 0.")
        if self.layers is not None and self.layers < 1:
            raise RpeeError("The encoder's layers must be at least 1, or null for all of them.")
        if not self.save_base and not self.adapter_rank:
            raise RpeeError(
                "With save_base = false only adapters are saved. Give the encoder an adapter_rank."
            )
        check_precision(self.precision)

    def initialize(self) -> None:
        remedy = "Give the hub name or the folder of a BERT-like model. A hub name needs the network once."
        transformer, tokenizer, revision = pretrained.fetch(self.name, self.revision, remedy=remedy)
        base = {
            "name": str(Path(self.name).resolve()) if Path(self.name).is_dir() else self.name,
            "revision": revision,
            "fingerprint": pretrained.fingerprint(transformer),
        }
        spec = {"id": uuid.uuid4().hex, "base": base}
        self.adopt(self._wrap(pretrained.first_layers(transformer, self.layers), tokenizer), spec)
        self._was_loaded = False

    def _wrap(self, transformer: Any, tokenizer: str) -> SentenceEncoder:
        pretrained.choose_trainable(
            transformer,
            adapter_rank=self.adapter_rank,
            frozen_layers=self.frozen_layers,
            train_embeddings=self.train_embeddings,
        )
        return SentenceEncoder(
            transformer,
            PieceTokenizer(tokenizer),
            window=self.window,
            bfloat16=self.bfloat16,
            int8=self.int8,
            precision=self.precision,
            frozen_layers=self.frozen_layers,
        )

    def set_precision(self, precision: str) -> None:
        check_precision(precision)
        prediction_type(precision, self.module.device, may_reduce=False)  # refuse it before anything changes
        self.precision = self.module.precision = precision
        self.module.for_prediction()

    def allow_int8(self) -> None:
        self.int8 = self.module.allows_int8 = True
        self.spec.pop(_INT8_LAPSED, None)

    def finish_update(self, optimizer: Optimizer) -> None:
        super().finish_update(optimizer)
        if self._was_loaded and self.int8:  # what int8 costs is known only of the weights that were saved
            self.spec[_INT8_LAPSED], self.module.allows_int8 = True, False

    def weights_changed(self) -> None:
        self.module.merged.forget()

    def files(self) -> dict[str, bytes]:
        weights = self.module.state_dict()
        if self.save_half:
            weights = {name: one.half() if one.is_floating_point() else one for name, one in weights.items()}
        if not self.save_base:
            return pack(self.spec, {name: tensor for name, tensor in weights.items() if _is_adapter(name)})
        config = self.module.transformer.config.to_dict()
        config.pop("_name_or_path", None)
        return {
            **pack({**self.spec, "config": config}, weights),
            TOKENIZER: self.module.tokenizer.definition.encode(),
        }

    def restore(self, spec: dict[str, Any], files: Mapping[str, bytes]) -> None:
        config = spec.pop("config", None)
        if config is not None:
            is_plain = is_plain_bert(config) and not self.adapter_rank
            empty = StoredBert(config, pretrained.build_empty) if is_plain else pretrained.build_empty(config)
            module = self._wrap(empty, files[TOKENIZER].decode())
            load_weights(module, files, wanted=lambda name: True)
        else:
            base = spec["base"]
            transformer, tokenizer, _ = pretrained.fetch(
                base["name"], base["revision"], remedy=_BASE_REMEDY, known_as=base["fingerprint"]
            )
            module = self._wrap(pretrained.first_layers(transformer, self.layers), tokenizer)
            load_weights(module, files, wanted=_is_adapter)
        module.allows_int8 = self.int8 and _INT8_LAPSED not in spec
        self.adopt(module, spec)
        self._was_loaded = True
        if is_available(self.precision, module.device):  # if not, another can still be chosen
            module.for_prediction()  # now, so that forked workers share it


def check_precision(precision: str) -> None:
    if precision not in PRECISIONS:
        raise RpeeError(f"There is no precision {precision!r}. {suggest(precision, PRECISIONS)}")


def _is_adapter(name: str) -> bool:
    return ".lora_" in name


@registry.architectures("spacy_rpee.Encoder.v1")
def build_encoder(**settings: Any) -> Model[list[Doc], Encoding]:
    return Model("rpee_encoder", _forward, init=_init, shims=[EncoderShim(**settings)], dims={"nO": None})


# A config is filled and checked by the signature.
build_encoder.__signature__ = signature(EncoderShim)  # type: ignore[attr-defined]


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    shim_of(model).initialize()


def shim_of(model: Model) -> EncoderShim:
    return model.shims[0]  # type: ignore[return-value]


def sentences_in(rows: TokenRows) -> list[Sentence]:
    bounds = zip(rows.sentence_rows, rows.sentence_rows[1:], strict=False)
    return [Sentence(rows.words[start:end], rows.spaced[start:end]) for start, end in bounds]


def _forward(
    model: Model, docs: Sequence[Doc], is_train: bool
) -> tuple[Encoding, Callable[[Gradient], list]]:
    shim = shim_of(model)
    rows = rows_for(docs)
    sentences = sentences_in(rows)
    states: States = shim.run(sentences, is_train=is_train)

    def backprop(gradient: Gradient) -> list:
        _backward([states.tokens, states.sentences], list(gradient))
        return []

    def encode_visible(visible: NDArray) -> tuple[Tensor, Callable[[Tensor], None]]:
        flags = numpy.split(visible, rows.sentence_rows[1:-1])
        chosen = [index for index, one in enumerate(flags) if one.any()]
        masked = shim.run([sentences[i] for i in chosen], visible=[flags[i] for i in chosen], is_train=True)
        return masked.sentences.detach(), lambda gradient: _backward([masked.sentences], [gradient])

    detached = states._replace(tokens=states.tokens.detach(), sentences=states.sentences.detach())
    return Encoding(detached, shim.spec["id"], encode_visible if is_train else None), backprop


def _backward(outputs: list[Tensor], gradients: list[Tensor]) -> None:
    if outputs[0].requires_grad:  # not so for an empty batch, or with every layer frozen
        torch.autograd.backward(outputs, [gradient.to(outputs[0].device) for gradient in gradients])
