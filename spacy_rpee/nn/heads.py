"""The three classifiers on top of the encoder."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from .reward_penalty import SingleFactor, positive_shares, total_loss

# Nearly every decision is "no". Starting there keeps the first steps from flattening the encoder.
_INITIAL_LOGIT = -5.0
_EMBEDDING_SCALE = 0.3
_DISTANCE_STEPS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 13, 17, 24, 32)


class States(NamedTuple):
    """What the encoder hands over for a batch, with no padding."""

    tokens: Tensor  # (tokens, width)
    sentences: Tensor  # (sentences, width): the paper's S
    sentence_of: Tensor  # (tokens,): an index into `sentences`
    cuts: Tensor  # (tokens,): 1 if the token starts inside a word piece, plus 2 if it ends inside one


class Head(nn.Module):
    """One hidden layer with ReLU, then an independent yes or no for each output."""

    shares: Tensor | None

    def __init__(
        self, *, hidden_width: int, n_outputs: int, dropout: float, form: SingleFactor, shares: Tensor | None
    ) -> None:
        super().__init__()
        self.form = form
        self.register_buffer("shares", shares, persistent=False)
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(hidden_width, n_outputs)
        nn.init.constant_(self.output.bias, _INITIAL_LOGIT / form.k)

    def classify(self, hidden: Tensor) -> Tensor:
        return self.output(self.dropout(torch.relu(hidden)))

    def loss(self, logits: Tensor, *, targets: Tensor, known: Tensor) -> Tensor:
        return total_loss(logits, targets=targets, known=known, form=self.form, shares=self.shares)


class TokenRepresentation(nn.Module):
    """A linear map of [token; S], computed in two halves so that S is mapped once a sentence."""

    def __init__(self, width: int, hidden_width: int, *, use_sentence: bool) -> None:
        super().__init__()
        self.token = nn.Linear(width, hidden_width)
        self.sentence = nn.Linear(width, hidden_width, bias=False) if use_sentence else None
        # Tokens that share a word piece, as Chinese characters often do, would otherwise look the same.
        self.cut = nn.Embedding(4, hidden_width, padding_idx=0)
        nn.init.zeros_(self.cut.weight)

    def forward(self, states: States) -> Tensor:
        """Returns (tokens, hidden_width)."""
        hidden = self.token(states.tokens) + self.cut(states.cuts)
        if self.sentence is not None:
            hidden = hidden + self.sentence(states.sentences)[states.sentence_of]
        return hidden


class SentenceHead(Head):
    """SESA: which event types a sentence mentions."""

    def __init__(
        self,
        *,
        width: int,
        counts: Sequence[int],
        hidden_width: int,
        dropout: float,
        form: SingleFactor,
        beta: float,
    ) -> None:
        shares = positive_shares(counts, beta=beta)
        super().__init__(
            hidden_width=hidden_width, n_outputs=len(counts), dropout=dropout, form=form, shares=shares
        )
        self.hidden = nn.Linear(width, hidden_width)

    def forward(self, states: States) -> Tensor:
        """Returns logits (sentences, types)."""
        return self.classify(self.hidden(states.sentences))


class TriggerHead(Head):
    """Which event types each token triggers."""

    def __init__(
        self,
        *,
        width: int,
        counts: Sequence[int],
        hidden_width: int,
        dropout: float,
        form: SingleFactor,
        beta: float,
        use_sentence: bool,
    ) -> None:
        shares = positive_shares(counts, beta=beta)
        super().__init__(
            hidden_width=hidden_width, n_outputs=len(counts), dropout=dropout, form=form, shares=shares
        )
        self.representation = TokenRepresentation(width, hidden_width, use_sentence=use_sentence)

    def forward(self, states: States) -> Tensor:
        """Returns logits (tokens, types)."""
        return self.classify(self.representation(states))


class ArgumentHead(Head):
    """Whether a token is the head (first token) or tail (last token) of each role of an event."""

    distance_steps: Tensor

    def __init__(
        self,
        *,
        width: int,
        n_types: int,
        n_roles: int,
        hidden_width: int,
        dropout: float,
        form: SingleFactor,
        use_sentence: bool,
        use_trigger: bool,
    ) -> None:
        # A corpus may have no roles at all, and a layer cannot be empty.
        super().__init__(
            hidden_width=hidden_width, n_outputs=2 * max(n_roles, 1), dropout=dropout, form=form, shares=None
        )
        self.n_roles = n_roles
        self.use_trigger = use_trigger
        self.representation = TokenRepresentation(width, hidden_width, use_sentence=use_sentence)
        if use_trigger:
            self.trigger = nn.Linear(width, hidden_width, bias=False)
            self.event_type = nn.Embedding(n_types, hidden_width)
            self.distance = nn.Embedding(2 * len(_DISTANCE_STEPS) + 1, hidden_width)
            for embedding in (self.event_type, self.distance):
                nn.init.normal_(embedding.weight, std=_EMBEDDING_SCALE)
            self.register_buffer("distance_steps", torch.tensor(_DISTANCE_STEPS), persistent=False)

    def forward(self, states: States, *, triggers: Tensor, types: Tensor, pairs: Tensor) -> Tensor:
        """Score pairs of an event and a token.

        triggers (events, 2) holds each trigger's first and last token, types is (events,), and
        pairs (pairs, 2) holds an event and a token. Returns logits (pairs, roles, 2): head, then tail.
        """
        event, token = pairs.unbind(1)
        hidden = self.representation(states)[token]
        if self.use_trigger:
            first, last = triggers.unbind(1)
            offset = (token - last[event]).clamp(min=0) + (token - first[event]).clamp(max=0)
            step = torch.bucketize(offset.abs(), self.distance_steps, right=True) * offset.sign()
            of_event = self.trigger(states.tokens[first]) + self.event_type(types)
            hidden = hidden + of_event[event] + self.distance(step + len(_DISTANCE_STEPS))
        return self.classify(hidden).unflatten(1, (-1, 2))[:, : self.n_roles]
