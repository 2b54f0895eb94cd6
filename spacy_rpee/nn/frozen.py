"""Remembering what the frozen lower layers gave, so that later epochs run only the layers that learn."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad

# In these a layer depends on nothing but its input and the mask, so the lower ones can be left out.
_PLAIN_STACKS = ("bert", "roberta", "xlm-roberta")
_MAX_BYTES = 2 << 30


class FrozenLayers:
    def __init__(self, transformer: Any, count: int) -> None:
        self._transformer = transformer
        config = transformer.config
        self._count = count if config.model_type in _PLAIN_STACKS and count < config.num_hidden_layers else 0
        self._states: dict[bytes, Tensor] = {}
        self._bytes = 0

    def __reduce__(self) -> tuple[type, tuple[Any, int]]:
        return FrozenLayers, (self._transformer, self._count)

    @contextmanager
    def remembered(self, keys: Sequence[bytes], lengths: Sequence[int]) -> Iterator[None]:
        """Around one training pass over a batch. `keys` tell its rows apart, and `lengths` omit padding."""
        if not self._count:
            yield
            return
        stack = self._transformer.encoder
        layers = stack.layer
        # Without dropout they give the same states every time.
        self._transformer.embeddings.eval()
        layers[: self._count].eval()
        known = all(key in self._states for key in keys)

        def exchange(_: Any, inputs: tuple) -> tuple:
            hidden = inputs[0]
            if known:
                rows = (self._states[key] for key in keys)
                padded = [pad(row, (0, 0, 0, hidden.shape[1] - len(row))) for row in rows]
                return (torch.stack(padded).to(hidden), *inputs[1:])
            for key, length, row in zip(keys, lengths, hidden, strict=True):
                if key not in self._states and self._bytes < _MAX_BYTES:
                    self._states[key] = row[:length].detach().to("cpu", copy=True)
                    self._bytes += self._states[key].nbytes
            return inputs

        with layers[self._count].register_forward_pre_hook(exchange):
            stack.layer = layers[self._count :] if known else layers
            try:
                yield
            finally:
                stack.layer = layers
