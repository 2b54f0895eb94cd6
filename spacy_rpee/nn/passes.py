"""Grouping windows of like length into passes of the transformer."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch

_INT8_PIECES = 512


class Budget(NamedTuple):
    pieces: int  # in one pass, with padding
    padding: int  # about what starting another pass costs, in pieces
    few_shapes: bool = False

    @classmethod
    def of(
        cls, device: torch.device, dtype: torch.dtype, *, training: bool, packed: bool = False
    ) -> "Budget":
        """A `packed` transformer skips the padding."""
        if device.type != "cpu":
            return cls(pieces=16_384, padding=2048)
        if dtype == torch.int8:
            # Padding changes the last bit of attention's sums, which rounding to int8 would magnify.
            return cls(pieces=_INT8_PIECES, padding=_INT8_PIECES if packed else 0)
        # In 16 bits oneDNN keeps a kernel for every shape that it sees, which can come to gigabytes.
        few_shapes = dtype != torch.float32
        if training:
            return cls(pieces=2048, padding=128, few_shapes=few_shapes)
        return cls(pieces=1024, padding=64 if few_shapes else 24, few_shapes=few_shapes)


def plan_passes(lengths: Sequence[int], budget: Budget, *, limit: int) -> Iterator[tuple[list[int], int]]:
    """Each pass's indices into `lengths`, and the length to pad them to, which is at most `limit`."""
    if budget.few_shapes:
        lengths = [min(length + -length % 8, limit) for length in lengths]
    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    start = 0
    while start < len(order):
        longest, count, padding = lengths[order[start]], 1, 0
        for index in order[start + 1 : start + budget.pieces // longest]:
            padding += longest - lengths[index]
            if padding > budget.padding:
                break
            count += 1
        if budget.few_shapes:
            count = 1 << count.bit_length() - 1
        yield order[start : start + count], longest
        start += count
