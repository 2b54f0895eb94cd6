"""A score for each span as a whole."""

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from .heads import Distance

#: How many lengths of span have a score each. The last score stands for all spans at least that long.
SPAN_LENGTHS = 64
_SPAN_WIDTH = 32
_RULED_OUT = -1e4


class SpanScorer(nn.Module):
    """Whether two tokens are the ends of one trigger or argument, whatever its label."""

    def __init__(self, hidden_width: int, *, initial_logit: float) -> None:
        super().__init__()
        self.ends = nn.Linear(hidden_width, 2 * _SPAN_WIDTH)
        self.length = Distance(1)
        self.longer = nn.Linear(hidden_width, 1)
        nn.init.constant_(self.length.weight, initial_logit)
        nn.init.constant_(self.longer.bias, initial_logit)

    def scale_logits(self, factor: float) -> None:
        first = (weight[:_SPAN_WIDTH] for weight in self.ends.parameters())
        for weight in (*first, *self.length.parameters(), *self.longer.parameters()):
            weight.data *= factor

    def forward(self, features: Tensor, *, tokens_after: Tensor) -> Tensor:
        """Returns logits (rows, SPAN_LENGTHS) of the spans that start at each row, shortest first."""
        further = torch.arange(SPAN_LENGTHS, device=features.device)
        first, last = self.ends(features).chunk(2, dim=1)
        fit = _with_following(first, last) / (_SPAN_WIDTH / 2)
        logits = torch.cat([fit + self.length.of(further[:-1]).T, self.longer(features)], dim=1)
        return logits.masked_fill(further > tokens_after[:, None], _RULED_OUT)


def _with_following(first: Tensor, last: Tensor) -> Tensor:
    """Each row of `first` times that row of `last` and those after it, shape (rows, SPAN_LENGTHS - 1)."""
    # Whole blocks of rows times all that they reach are far quicker than a product for each row.
    size = SPAN_LENGTHS - 1
    spare = size - len(first) % size  # so that even no rows make a block
    blocks = pad(first, (0, 0, 0, spare)).unflatten(0, (-1, size))
    products = blocks @ pad(last, (0, 0, 0, spare + size)).unfold(0, 2 * size, size)
    steps = torch.arange(size, device=first.device)
    return products.gather(2, (steps[:, None] + steps).expand(len(blocks), -1, -1)).flatten(0, 1)[
        : len(first)
    ]
