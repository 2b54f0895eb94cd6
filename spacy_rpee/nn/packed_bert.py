"""BERT and RoBERTa for prediction in int8, with no padding and without the transformers library."""

from collections.abc import Mapping
from functools import partial
from itertools import groupby
from typing import Any

import numpy
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import gelu, layer_norm, scaled_dot_product_attention

from .adapters import merged_weights
from .frozen_cache import PLAIN_STACKS
from .int8 import Int8Linear


def is_plain_bert(config: Mapping[str, Any]) -> bool:
    """Whether `PackedBert` computes what the transformer with this config does."""
    return (
        config["model_type"] in PLAIN_STACKS
        and config["hidden_act"] == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
    )


class PackedBert(nn.Module):
    """It shares the transformer's embeddings and layer norms."""

    def __init__(self, transformer: Any) -> None:
        super().__init__()
        config, embeddings = transformer.config, transformer.embeddings
        self._words = embeddings.word_embeddings.weight.detach()
        first = 0 if config.model_type == "bert" else config.pad_token_id + 1
        self._positions = (
            embeddings.position_embeddings.weight[first:] + embeddings.token_type_embeddings.weight[0]
        )
        self._norm = _norm_of(embeddings, config)
        self.layers = nn.ModuleList(_Layer(layer, config) for layer in transformer.encoder.layer.children())

    @torch.inference_mode()
    def forward(self, ids: NDArray, mask: NDArray, wanted: NDArray) -> Tensor:
        """The last states at the `wanted` indices into the flattened pieces. The mask hides only padding."""
        window, position = mask.nonzero()
        runs = [(len(list(same)), length) for length, same in groupby(mask.sum(1).tolist())]
        states = self._words.index_select(0, torch.from_numpy(ids[window, position]))
        states = self._norm(states.add_(self._positions.index_select(0, torch.from_numpy(position))))
        *lower, last = self.layers
        for layer in lower:
            states = layer(states, runs)
        return last(states, runs, torch.from_numpy(numpy.cumsum(mask)[wanted] - 1))


class _Layer(nn.Module):
    def __init__(self, layer: Any, config: Any) -> None:
        super().__init__()
        attention = layer.attention.self
        self._n_heads = config.num_attention_heads
        self.queries_keys_values = _linear(attention.query, attention.key, attention.value)
        self.mix = _linear(layer.attention.output.dense)
        self.widen, self.narrow = _linear(layer.intermediate.dense), _linear(layer.output.dense)
        self._middle_norm = _norm_of(layer.attention.output, config)
        self._last_norm = _norm_of(layer.output, config)

    def forward(self, states: Tensor, runs: list[tuple[int, int]], wanted: Tensor | None = None) -> Tensor:
        """`runs` gives the number and the length of the windows in each stretch of equally long ones."""
        parts = self.queries_keys_values(states).split([count * length for count, length in runs])
        attended = torch.cat([self._attend(part, *run) for part, run in zip(parts, runs, strict=True)])
        if wanted is not None:  # the others were needed only as keys and values
            states, attended = states.index_select(0, wanted), attended.index_select(0, wanted)
        states = self._middle_norm(self.mix(attended).add_(states))
        return self._last_norm(self.narrow(gelu(self.widen(states))).add_(states))

    def _attend(self, part: Tensor, count: int, length: int) -> Tensor:
        queries, keys, values = part.view(count, length, 3, self._n_heads, -1).permute(2, 0, 3, 1, 4).unbind()
        return scaled_dot_product_attention(queries, keys, values).transpose(1, 2).reshape(count * length, -1)


def _linear(*layers: Any) -> Int8Linear:
    """One layer with the outputs of all."""

    def joined() -> tuple[Tensor, Tensor]:
        weights, biases = zip(*map(merged_weights, layers), strict=True)
        return torch.cat(weights), torch.cat(biases)

    return Int8Linear(joined)


def _norm_of(parent: Any, config: Any) -> partial[Tensor]:
    weight, bias = parent.LayerNorm.weight.detach(), parent.LayerNorm.bias.detach()
    return partial(
        layer_norm, normalized_shape=weight.shape, weight=weight, bias=bias, eps=config.layer_norm_eps
    )
