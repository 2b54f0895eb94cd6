"""Linear layers, with or without a low-rank adapter."""

from collections.abc import Iterator
from typing import Any

from torch import Tensor, nn


def _has_adapter(layer: nn.Module) -> bool:
    return hasattr(layer, "get_delta_weight")


def linear_layers(parent: nn.Module) -> Iterator[tuple[nn.Module, str, Any]]:
    """Each one with its parent and its name there. An adapter's own layers are part of it."""
    for name, child in list(parent.named_children()):
        if _has_adapter(child) or isinstance(child, nn.Linear):
            yield parent, name, child
        else:
            yield from linear_layers(child)


def merged_weights(layer: Any) -> tuple[Tensor, Tensor | None]:
    """The weight, with the adapter's change added to a copy of it, and the bias."""
    weight = layer.get_delta_weight("default").add_(layer.weight) if _has_adapter(layer) else layer.weight
    return weight, layer.bias
