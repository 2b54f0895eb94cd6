"""The transformer as prediction runs it: adapters merged, and linear layers in the chosen precision."""

from collections.abc import Callable, Hashable
from copy import deepcopy
from functools import partial
from threading import Lock
from typing import Any

import numpy
import torch
from numpy.typing import NDArray
from torch import nn

from .adapters import linear_layers, merged_weights
from .int8 import Int8Linear
from .packed_bert import PackedBert, is_plain_bert
from .process import return_freed_memory

#: Shows int8 which channels are large. They are much the same for any text, and a fixed one keeps the
#: results free of whatever came first.
PROBE = (
    "On Tuesday, 3 March 2015, police in Lagos arrested two men (aged 24 and 31) who they said had attacked "
    "a bus, killing at least nine people. \"We won't sign it,\" Ms. O'Neill told reporters; shares in the "
    "company fell 7.5% to $12 after it recalled its cars."
)


class MergedCopy:
    """The trained weights stay as they are, so that saving and further training lose nothing."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._made: tuple[Hashable, nn.Module] | None = None

    def __reduce__(self) -> tuple[type, tuple]:
        return MergedCopy, ()

    def forget(self) -> None:
        """Call this whenever the weights change."""
        self._made = None

    def get(self, key: Hashable, make: Callable[[], nn.Module]) -> nn.Module:
        """The last one made, if that was for the same key."""
        with self._lock:
            if self._made is None or self._made[0] != key:
                self._made = None  # so that two are never held at once
                self._made = key, make()
            return self._made[1]


@torch.no_grad()
def in_floats(transformer: nn.Module, dtype: torch.dtype) -> nn.Module:
    # Embeddings, layer norms and the sums between layers stay in float32. They cost little, and rounding
    # errors would add up there.
    copy = _sharing_weights(transformer)
    for parent, name, child in linear_layers(copy):
        layer = getattr(child, "base_layer", child)
        layer.weight, layer.bias = (
            None if one is None else nn.Parameter(one.to(dtype), requires_grad=False)
            for one in merged_weights(child)
        )
        setattr(parent, name, layer)
    return copy


@torch.no_grad()
def in_int8(transformer: Any, probe: NDArray) -> nn.Module:
    """`probe` has the pieces of `PROBE`. Each layer is merged and rounded as they reach it."""
    ids, mask = probe[None], numpy.ones_like(probe)[None]
    copy: nn.Module
    if is_plain_bert(transformer.config.to_dict()):
        copy = PackedBert(transformer)
        copy(ids, mask, numpy.arange(len(probe)))
    else:
        copy = _sharing_weights(transformer)
        for parent, name, child in linear_layers(copy):
            setattr(parent, name, Int8Linear(partial(merged_weights, child)))
        copy(input_ids=torch.from_numpy(ids), attention_mask=torch.from_numpy(mask))
    return_freed_memory()
    return copy


def _sharing_weights(transformer: nn.Module) -> nn.Module:
    shared = {id(tensor): tensor for tensor in (*transformer.parameters(), *transformer.buffers())}
    return deepcopy(transformer, shared).eval()
