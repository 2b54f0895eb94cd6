"""AdamW with the paper's two groups, the encoder and the rest."""

from collections.abc import Hashable

import torch
from spacy.util import registry
from thinc.api import Optimizer


@registry.optimizers("spacy_rpee.AdamW.v1")
class GroupedAdamW(Optimizer):
    """Steps our modules with torch's AdamW, clipping each as a whole. To other components it is Thinc's Adam.

    The rate rises over the first `warmup` share of `total_steps` and then falls to zero. It is constant if
    `total_steps` is 0 or None.
    """

    def __init__(
        self,
        learn_rate: float = 1e-3,
        decay: float = 1e-2,
        encoder_decay: float = 1e-5,
        grad_clip: float = 5.0,
        warmup: float = 0.06,
        total_steps: int | None = None,
    ) -> None:
        super().__init__(learn_rate, L2=decay, grad_clip=grad_clip, use_averages=False)
        self._peak_rate, self._warmup, self._total_steps = learn_rate, warmup, total_steps or 0
        self._decay, self._encoder_decay, self._max_norm = decay, encoder_decay, grad_clip
        self._steps_taken = 0
        self._rising_steps = warmup * self._total_steps
        self._by_module: dict[Hashable, torch.optim.AdamW] = {}

    @property
    def slows_down(self) -> bool:
        return bool(self._total_steps)

    @property
    def rate(self) -> float:
        if not self.slows_down:
            return self._peak_rate
        rising = (self._steps_taken + 1) / max(1.0, self._rising_steps)
        falling = (self._total_steps - self._steps_taken) / max(1.0, (1 - self._warmup) * self._total_steps)
        return self._peak_rate * max(0.0, min(1.0, rising, falling))

    def warm_up_as_for(self, steps: int) -> None:
        """Let the rate rise no faster than in a run of that many steps, even if it then never peaks."""
        self._rising_steps = self._warmup * max(steps, self._total_steps)

    def step_schedules(self) -> None:
        super().step_schedules()
        self._steps_taken += 1

    def step_module(self, module: torch.nn.Module, *, lr_scale: float, is_encoder: bool) -> None:
        if not (optimizer := self.adamw_of(module, is_encoder=is_encoder)):
            return
        group = optimizer.param_groups[0]
        group["lr"] = self.rate * lr_scale
        if self._max_norm:
            torch.nn.utils.clip_grad_norm_(group["params"], self._max_norm)
        optimizer.step()
        optimizer.zero_grad()

    def adamw_of(self, module: torch.nn.Module, *, is_encoder: bool) -> torch.optim.AdamW | None:
        """None if nothing in the module learns."""
        if module not in self._by_module:
            parameters = [parameter for parameter in module.parameters() if parameter.requires_grad]
            if not parameters:
                return None
            decay = self._encoder_decay if is_encoder else self._decay
            self._by_module[module] = torch.optim.AdamW(parameters, weight_decay=decay, fused=True)
        return self._by_module[module]
