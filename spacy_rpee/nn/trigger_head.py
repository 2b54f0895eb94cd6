"""The classifier of triggers."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm

from .heads import INITIAL_LOGIT, ROWS_AT_ONCE, Head, TokenRepresentation
from .reward_penalty import positive_shares, total_loss
from .sentence_encoder import States
from .span_scorer import SPAN_LENGTHS, SpanScorer

_WORD_SCALE = 0.5  # about that of the states


class TriggerHead(Head):
    """Which event types each token triggers, and which spans are whole triggers."""

    def __init__(
        self,
        *,
        width: int,
        counts: Sequence[int],
        hidden_width: int,
        beta: float,
        use_sentence: bool,
        score_spans: bool = False,
        word_width: int = 0,
        **shared: Any,
    ) -> None:
        super().__init__(hidden_width, len(counts), positive_shares(counts, beta=beta), **shared)
        self.representation = TokenRepresentation(width, hidden_width, use_sentence=use_sentence)
        self.word = nn.Linear(word_width, hidden_width, bias=False) if word_width else None
        self.n_span_lengths = SPAN_LENGTHS if score_spans else 0
        if score_spans:
            self.spans = SpanScorer(hidden_width, initial_logit=INITIAL_LOGIT / self.form.k)

    def forward(self, states: States, *, words: Callable[[Tensor], Tensor] | None = None) -> Tensor:
        """Returns logits (tokens, outputs): the types, then the `n_span_lengths` spans that start there.

        With a word_width, `words` gives rows their input embeddings.
        """

        def logits_of(rows: Tensor) -> Tensor:
            hidden = self.representation.of_sorted(states, rows)
            if self.word is not None and words is not None:
                vectors = words(rows).to(hidden)
                hidden += self.word(_WORD_SCALE * layer_norm(vectors, vectors.shape[1:]))
            if not self.n_span_lengths:
                return self.classify(hidden)
            features = self.dropout(torch.relu(hidden))
            stops = torch.searchsorted(states.sentence_of, states.sentence_of[rows], right=True)
            return torch.cat([self.output(features), self.spans(features, tokens_after=stops - 1 - rows)], 1)

        rows = torch.arange(len(states.tokens), device=states.tokens.device)
        # Filled as the parts come, since `torch.cat` would leave each pinning freed memory.
        logits = states.tokens.new_empty(len(rows), self.output.out_features + self.n_span_lengths)
        for start in range(0, max(len(rows), 1), ROWS_AT_ONCE):
            stop = start + ROWS_AT_ONCE
            logits[start:stop] = logits_of(rows[start : stop + self.n_span_lengths])[:ROWS_AT_ONCE]
        return logits

    def loss(self, logits: Tensor, *, targets: Tensor, known: Tensor) -> Tensor:
        """Spans have no type, and so no type weights."""
        n = self.output.out_features
        of_spans = total_loss(logits[:, n:], targets=targets[:, n:], known=known[:, n:], form=self.form)
        return super().loss(logits[:, :n], targets=targets[:, :n], known=known[:, :n]) + of_spans
