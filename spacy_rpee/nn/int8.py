"""A linear layer that multiplies in 8-bit integers."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

# Without VNNI a CPU adds the products of two neighbouring weights in 16 bits. With this limit on the pair the
# sum cannot overflow, and so every instruction set gives the same integers.
_LARGEST_PAIR = 127
_INPUT_STEPS = torch.tensor(254.0)  # one to spare, since the lowest is rounded down
# Adding this to a float32 rounds it, and leaves the integer in the lowest byte. A cast is five times slower.
_ROUNDER = torch.tensor(1.5 * 2**23)
# oneDNN builds and keeps a kernel for each number of rows, so they are rounded up to a multiple of this.
_ROWS = 8
_TINY = 1e-8
_PLAIN_OUTPUT = None, 1.0, 0, torch.float32, "none", (), ""  # no bias, scale, zero point or activation

#: Gives a layer's weight and bias in float32.
Source = Callable[[], tuple[Tensor, Tensor | None]]


class Int8Matrix:
    """Weights rounded to integers, with a step for each output."""

    def __init__(self, weight: Tensor) -> None:
        pair_sums = weight[:, :-1:2] + weight[:, 1::2]
        largest = torch.maximum(weight.abs().amax(1), pair_sums.abs_().amax(1))
        self.steps = largest.clamp_(min=_TINY) / _LARGEST_PAIR
        integers = (weight / self.steps[:, None]).round_()
        self.sums = integers.sum(1) * self.steps
        as_bytes = integers.add_(_ROUNDER).view(torch.int32).to(torch.int8)
        self._packed = torch.ops.onednn.qlinear_prepack(as_bytes, None)
        self._zero_points = torch.zeros(len(weight), dtype=torch.long)

    def times(self, rows: Tensor) -> Tensor:
        """The product with each integer's lowest byte. It is unsigned, as the CPU's instructions take it."""
        count, width = rows.shape
        padded = torch.empty(count + -count % _ROWS, width, dtype=torch.uint8)
        padded[:count] = rows
        weights = self._packed, self.steps, self._zero_points
        return torch.ops.onednn.qlinear_pointwise(padded, 1.0, 0, *weights, *_PLAIN_OUTPUT)[:count]


class Int8Linear(nn.Module):
    """Each token has a scale of its own, so that its result never depends on its batch.

    The first inputs that it is given must be typical ones, since the weights are rounded to suit them.
    """

    def __init__(self, source: Source) -> None:
        super().__init__()
        self._source: Source | None = source

    def _calibrate(self, weight: Tensor, bias: Tensor | None, *, sample: Tensor) -> None:
        """A few channels of a transformer's states dwarf the rest, which would then round to nothing. So each
        channel's mean moves into the bias, and part of its spread into the weights."""
        # In float64 and with no matrix product, so that the number of threads cannot change a rounding.
        spread, mean = (one.float() for one in torch.std_mean(sample.double(), 0, correction=0))
        spread.clamp_(min=spread.median().item() + _TINY)
        smoothing = (spread / weight.abs().amax(0).clamp_(min=_TINY)).sqrt()
        self._gain, self._shift = 1 / smoothing, -mean / smoothing
        self._offset = (weight * mean).sum(1) + (0 if bias is None else bias)
        self._matrix = Int8Matrix(weight * smoothing)

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, -2)
        if self._source is not None:
            self._calibrate(*self._source(), sample=rows)
            self._source = None
        rows = torch.addcmul(self._shift, rows, self._gain)
        lowest = rows.amin(1, keepdim=True).clamp_(max=0)
        step = rows.amax(1, keepdim=True).clamp_(min=_TINY).sub_(lowest).div_(_INPUT_STEPS)
        scale = step.reciprocal()
        start = lowest.mul_(scale).floor_()
        products = self._matrix.times(rows.mul_(scale).add_(_ROUNDER - start).view(torch.int32))
        products.addcmul_(start, self._matrix.sums)
        return torch.addcmul(self._offset, products, step, out=products).view(*inputs.shape[:-1], -1)
