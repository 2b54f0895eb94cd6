"""A small network that chooses one of several options, or none, from hashed features and encoder states."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cosine_similarity, embedding, embedding_bag, layer_norm

SPANS = 2  # of a choice, and as many again of each option
_IMPOSSIBLE = -1e4


class Options(NamedTuple):
    """The options of some choices, a row for each. A choice's first row is its "none"."""

    features: Tensor  # (features,): the hashes of all rows
    feature_starts: Tensor  # (rows,)
    vectors: Tensor  # (spans, width): the first is zero, and stands for no span
    spans: Tensor  # (rows, 2 * SPANS): indices into `vectors`, the choice's and then the option's
    grid: Tensor  # (choices, most rows): which cells hold a row


class Chooser(nn.Module):
    """A weight for each feature, plus one hidden layer in which the features and the spans meet."""

    def __init__(self, *, width: int, buckets: int, hidden_width: int, dropout: float) -> None:
        super().__init__()
        self.weights = nn.Parameter(torch.zeros(4 * buckets, 1))
        self.embeddings = nn.Parameter(0.02 * torch.randn(buckets, hidden_width))
        self.projection = nn.Linear(width, hidden_width, bias=False)
        self.spans = nn.Linear(3 * SPANS * hidden_width + SPANS, hidden_width)
        self.output = nn.Linear(hidden_width, 1)
        self.dropout = nn.Dropout(dropout)

    def forward(self, options: Options) -> Tensor:
        """Returns log probabilities in the shape of the grid."""
        kept = None
        if self.training:
            kept = self.dropout(torch.ones_like(options.features, dtype=self.weights.dtype))

        def summed(table: Tensor) -> Tensor:
            rows = options.features % table.shape[0]
            # For a parameter, `embedding_bag` prepares a backward pass even if there can be none.
            table = table if torch.is_grad_enabled() else table.detach()
            return embedding_bag(rows, table, options.feature_starts, mode="sum", per_sample_weights=kept)

        hidden = summed(self.embeddings)
        if len(options.vectors) > 1:
            hidden = hidden + self._read_spans(options)
        scores = (summed(self.weights) + self.output(torch.relu(hidden)))[:, 0]
        grid = scores.new_full(options.grid.shape, _IMPOSSIBLE).masked_scatter(options.grid, scores)
        return grid.log_softmax(1)

    @staticmethod
    def normalized(vectors: Tensor) -> Tensor:
        # A small scale keeps the many weights of the projection from outrunning those of the features.
        return layer_norm(vectors.float(), vectors.shape[1:]) * vectors.shape[1] ** -0.25

    def _read_spans(self, options: Options) -> Tensor:
        projected = self.dropout(self.projection(self.normalized(options.vectors)))
        asked, offered = embedding(options.spans, projected).chunk(2, dim=1)
        likeness = cosine_similarity(asked, offered, dim=2)
        parts = torch.cat([asked, offered, asked * offered], dim=2).flatten(1)
        read = self.spans(torch.cat([parts, likeness], dim=1))
        return read * options.spans.any(1, keepdim=True)

    def loss(self, options: Options, is_right: Tensor) -> Tensor:
        """Summed over the choices. `is_right` has the grid's shape, and any of the right rows will do."""
        return -self(options).masked_fill(~is_right, _IMPOSSIBLE).logsumexp(1).sum()
