"""Grouping windows of like length into passes of the transformer."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch


class Budget(NamedTuple):
    pieces: int  # in one pass, with padding
    padding: int  # about what starting another pass costs, in pieces
    few_shapes: bool = False
    between_trims: int = 2048  # pieces predicted before freed memory is returned

    @classmethod
    def of(cls, device: torch.device, dtype: torch.dtype, *, training: bool) -> "Budget":
        if device.type != "cpu":
            return cls(pieces=16_384, padding=2048)
        # In 16 bits oneDNN keeps a kernel for every shape that it sees, which can come to gigabytes.
        few_shapes = dtype != torch.float32
        if training:
            return cls(pieces=2048, padding=128, few_shapes=few_shapes)
        return cls(pieces=1024, padding=64 if few_shapes else 24, few_shapes=few_shapes)

    @classmethod
    def of_int8(cls, *, packed: bool, fused_attention: bool) -> "Budget":
        """Rounding to int8 magnifies a change in the last bit of attention's sums. Padding makes one unless
        the transformer is `packed`, and so does any other window in the pass unless attention is fused."""
        pieces = 512 if fused_attention else 1
        # Small passes leave few holes in the heap, and trimming as often as elsewhere would cost a tenth.
        return cls(pieces, padding=pieces if packed else 0, between_trims=32_768)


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
