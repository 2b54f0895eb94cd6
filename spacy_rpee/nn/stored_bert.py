"""A saved BERT's weights without its code, which takes seconds to import and which int8 does not need."""

from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any

import torch
from torch import nn


class _Config(SimpleNamespace):
    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))


class StoredBert(nn.Module):
    """Has the parameters of a plain BERT under their usual names, yet to be loaded. It cannot be run."""

    def __init__(self, config: dict[str, Any], build: Callable[[dict[str, Any]], Any]) -> None:
        """`build` makes an empty transformer from the config."""
        super().__init__()
        self.config, self._build = _Config(**config), build
        for path, shape in _shapes(config):
            *parents, name = path.split(".")
            module: nn.Module = self
            for parent in parents:
                if not hasattr(module, parent):
                    module.add_module(parent, nn.Module())
                module = getattr(module, parent)
            module.register_parameter(name, nn.Parameter(torch.empty(shape)))

    def get_input_embeddings(self: Any) -> nn.Module:
        return self.embeddings.word_embeddings

    def runnable(self) -> Any:
        """The transformer, with these very parameters, which an optimizer may already hold."""
        transformer = self._build(self.config.to_dict())
        for path, parameter in self.named_parameters():
            parent, _, name = path.rpartition(".")
            setattr(transformer.get_submodule(parent), name, parameter)
        return transformer.to(parameter.device).train(self.training)


def _shapes(config: dict[str, Any]) -> Iterator[tuple[str, tuple[int, ...]]]:
    width, inner = config["hidden_size"], config["intermediate_size"]
    tables = {"word": "vocab_size", "position": "max_position_embeddings", "token_type": "type_vocab_size"}
    for table, size in tables.items():
        yield f"embeddings.{table}_embeddings.weight", (config[size], width)
    layer: dict[str, tuple[int, ...]] = {
        **{f"attention.self.{name}": (width, width) for name in ("query", "key", "value")},
        "attention.output.dense": (width, width),
        "attention.output.LayerNorm": (width,),
        "intermediate.dense": (inner, width),
        "output.dense": (width, inner),
        "output.LayerNorm": (width,),
    }
    parts: dict[str, tuple[int, ...]] = {"embeddings.LayerNorm": (width,)}
    for index in range(config["num_hidden_layers"]):
        parts |= {f"encoder.layer.{index}.{name}": shape for name, shape in layer.items()}
    for name, shape in parts.items():
        yield f"{name}.weight", shape
        yield f"{name}.bias", shape[:1]
