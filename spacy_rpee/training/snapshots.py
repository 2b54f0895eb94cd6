"""All that a phase of training changes, and the one file that holds it. None of it is text."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import save
from thinc.api import Optimizer
from torch import Tensor

from ..files.atomic import remove_drafts, whole_file
from ..models.moments import moments_of, restore_moments
from ..models.shim import ModuleShim


@dataclass
class Standing:
    """How far a phase has come."""

    #: The fingerprints of the pretrained encoders, whose frozen weights are not saved.
    encoders: list[str]
    step: int = 0
    is_done: bool = False
    best_step: int = 0
    best_score: float = -1.0
    best_scores: dict[str, Any] = field(default_factory=dict)
    #: For each `CollapseWatch`.
    widest_spreads: list[float] = field(default_factory=list)
    #: In a phase that writes files: how many each step has written.
    n_files: list[int] = field(default_factory=list)


class Learning:
    """The weights that learn, now and at the best step, with their optimizer and dropout's random state."""

    def __init__(self, shims: Sequence[ModuleShim], optimizer: Optimizer) -> None:
        self._shims, self._optimizer = shims, optimizer
        self._weights = {
            f"{number}.{name}": weight
            for number, shim in enumerate(shims)
            for name, weight in shim.module.named_parameters()
            if weight.requires_grad
        }
        self._best: dict[str, Tensor] = {}
        self._device = shims[0].device

    def keep_as_best(self) -> None:
        self._best = {name: weight.detach().to("cpu", copy=True) for name, weight in self._weights.items()}

    def go_back_to_best(self) -> None:
        self._set_weights(self._best)

    def tensors(self, standing: Standing) -> dict[str, Tensor]:
        parts: dict[str, Mapping[str, Tensor]] = {"best": self._best, "random": self._random_state()}
        if not standing.is_done:
            parts["weights"] = self._weights
            for number, shim in enumerate(self._shims):
                parts[f"moments{number}"] = moments_of(self._optimizer, shim)
        return {f"{part}/{name}": tensor for part, named in parts.items() for name, tensor in named.items()}

    def restore(self, standing: Standing, tensors: Mapping[str, Tensor]) -> None:
        def part(prefix: str) -> dict[str, Tensor]:
            return {key.removeprefix(prefix): one for key, one in tensors.items() if key.startswith(prefix)}

        self._best = part("best/")
        if not standing.is_done:
            self._set_weights(part("weights/"))
            for number, shim in enumerate(self._shims):
                restore_moments(self._optimizer, shim, part(f"moments{number}/"))
            for _ in range(standing.step):
                self._optimizer.step_schedules()
        states = part("random/")
        torch.set_rng_state(states["cpu"])
        if self._device.type != "cpu" and self._device.type in states:
            torch.get_device_module(self._device).set_rng_state(states[self._device.type], self._device)

    def _random_state(self) -> dict[str, Tensor]:
        states = {"cpu": torch.get_rng_state()}
        if self._device.type != "cpu":
            states[self._device.type] = torch.get_device_module(self._device).get_rng_state(self._device)
        return states

    def _set_weights(self, values: Mapping[str, Tensor]) -> None:
        for name, weight in self._weights.items():
            weight.data.copy_(values[name])
        for shim in self._shims:
            shim.weights_changed()


def write_snapshot(path: Path, standing: Standing, tensors: Mapping[str, Tensor]) -> None:
    """The standing is JSON in the file's header, so that one rename replaces both."""
    plain = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    remove_drafts(path)
    with whole_file(path) as draft:
        draft.write_bytes(save(plain, {"standing": json.dumps(asdict(standing))}))


def read_snapshot(path: Path) -> tuple[Standing, dict[str, Tensor]]:
    with safe_open(path, "pt") as file:
        # Copies, since Windows cannot replace a file that is mapped into memory.
        tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
        return Standing(**json.loads(file.metadata()["standing"])), tensors
