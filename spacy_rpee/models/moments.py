"""What an optimizer remembers of one module's gradients, as named tensors."""

from collections.abc import Mapping

import torch
from thinc.api import Optimizer, torch2xp
from torch import Tensor

from .optimizer import GroupedAdamW
from .shim import ModuleShim

_THINC_TABLES = ("mom1", "mom2", "nr_update")


def moments_of(optimizer: Optimizer, shim: ModuleShim) -> dict[str, Tensor]:
    if isinstance(optimizer, GroupedAdamW):
        adamw = optimizer.adamw_of(shim.module, is_encoder=shim.kind == "encoder")
        state = adamw.state_dict()["state"] if adamw else {}
        return {f"{table} {index}": value for index, own in state.items() for table, value in own.items()}
    return {
        f"{table} {name}": torch.as_tensor(value)
        for table in _THINC_TABLES
        for (owner, name), value in getattr(optimizer, table).items()
        if owner == shim.id
    }


def restore_moments(optimizer: Optimizer, shim: ModuleShim, moments: Mapping[str, Tensor]) -> None:
    entries = [(key.split(), value) for key, value in moments.items()]
    if not isinstance(optimizer, GroupedAdamW):
        for (table, name), value in entries:
            restored = int(value) if table == "nr_update" else torch2xp(value.to(shim.device))
            getattr(optimizer, table)[shim.id, name] = restored
    elif adamw := optimizer.adamw_of(shim.module, is_encoder=shim.kind == "encoder"):
        state: dict[int, dict[str, Tensor]] = {}
        for (table, index), value in entries:
            state.setdefault(int(index), {})[table] = value
        adamw.load_state_dict(adamw.state_dict() | {"state": state})
