"""Remembering what the frozen lower layers gave, so that later epochs run only the layers that learn."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import pad

# In these a layer depends on nothing but its input and the mask, so the lower ones can be left out.
PLAIN_STACKS = ("bert", "roberta", "xlm-roberta")
_MAX_BYTES = 2 << 30

#: The transformer's last states, given pieces and their attention mask.
Pass = Callable[[NDArray, NDArray], Tensor]


class FrozenLayers:
    def __init__(self, transformer: Any, count: int) -> None:
        self._transformer = transformer
        config = transformer.config
        self._count = count if config.model_type in PLAIN_STACKS and count < config.num_hidden_layers else 0
        self._states: dict[bytes, Tensor] = {}
        self._bytes = 0

    def __reduce__(self) -> tuple[type, tuple[Any, int]]:
        return FrozenLayers, (self._transformer, self._count)

    def run(self, forward: Pass, ids: NDArray, mask: NDArray) -> Tensor:
        """One training pass. Only the rows that are new go through the lower layers."""
        if not self._count:
            return forward(ids, mask)
        # Without dropout they give the same states every time.
        self._transformer.embeddings.eval()
        self._transformer.encoder.layer[: self._count].eval()
        rows = self._lower_states(forward, ids, mask)
        states = torch.stack([pad(row, (0, 0, 0, ids.shape[1] - len(row))) for row in rows])
        with (
            self._only(slice(self._count, None)) as upper,
            upper[0].register_forward_pre_hook(lambda _, inputs: (states.to(inputs[0]), *inputs[1:])),
        ):
            return forward(ids, mask)

    def _lower_states(self, forward: Pass, ids: NDArray, mask: NDArray) -> list[Tensor]:
        lengths = mask.sum(axis=1)
        keys = [row[:length].tobytes() for row, length in zip(ids, lengths, strict=True)]
        states = {key: self._states[key] for key in keys if key in self._states}
        if new := [index for index, key in enumerate(keys) if key not in states]:
            with self._only(slice(self._count)), torch.no_grad():
                hidden = forward(ids[new], mask[new])
            for index, row in zip(new, hidden, strict=True):
                states[keys[index]] = kept = row[: lengths[index]].to("cpu", copy=True)
                if self._bytes < _MAX_BYTES:
                    self._states[keys[index]] = kept
                    self._bytes += kept.nbytes
        return [states[key] for key in keys]

    @contextmanager
    def _only(self, part: slice) -> Iterator[Any]:
        stack = self._transformer.encoder
        layers = stack.layer
        stack.layer = layers[part]
        try:
            yield stack.layer
        finally:
            stack.layer = layers
