"""The classifiers on top of the encoder."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from .reward_penalty import SingleFactor, positive_shares, total_loss
from .sentence_encoder import States

# Nearly every decision is "no". Starting there keeps the first steps from flattening the encoder.
INITIAL_LOGIT = -5.0
ROWS_AT_ONCE = 2048  # a book's hidden layer would not fit in memory
EMBEDDING_SCALE = 0.3
_DISTANCE_STEPS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 13, 17, 24, 32)


class Head(nn.Module):
    """One hidden layer with ReLU, then an independent yes or no for each output."""

    shares: Tensor | None

    def __init__(
        self,
        hidden_width: int,
        n_outputs: int,
        shares: Tensor | None = None,
        *,
        dropout: float,
        form: SingleFactor,
    ) -> None:
        """Subclasses pass `dropout` and `form` on as `shared`."""
        super().__init__()
        self.form = form
        self.register_buffer("shares", shares, persistent=False)
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(hidden_width, n_outputs)
        nn.init.constant_(self.output.bias, INITIAL_LOGIT / form.k)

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

    def forward(self, states: States, rows: Tensor) -> Tensor:
        """Returns (rows, hidden_width). Only those rows are mapped, each once."""
        tokens, token_of = rows.unique(return_inverse=True)
        return self.of_sorted(states, tokens).index_select(0, token_of)

    def of_sorted(self, states: States, rows: Tensor) -> Tensor:
        """The same for rows that are already distinct and in order."""
        hidden = self.token(states.tokens.index_select(0, rows))
        hidden += self.cut(states.cuts[rows])
        if self.sentence is not None:
            sentences, sentence_of = states.sentence_of[rows].unique_consecutive(return_inverse=True)
            hidden += self.sentence(states.sentences.index_select(0, sentences)).index_select(0, sentence_of)
        return hidden


class SentenceHead(Head):
    """SESA: which event types a sentence mentions."""

    def __init__(
        self, *, width: int, counts: Sequence[int], hidden_width: int, beta: float, **shared: Any
    ) -> None:
        super().__init__(hidden_width, len(counts), positive_shares(counts, beta=beta), **shared)
        self.hidden = nn.Linear(width, hidden_width)

    @torch.no_grad()
    def start_at(self, rates: Tensor) -> None:
        """Begin by giving each type the share of sentences that have it.

        From a "no" to a type that nearly all have, the quickest way is to move every state in one direction,
        which collapses the encoder.
        """
        self.output.bias.copy_(rates.logit().clamp(INITIAL_LOGIT, -INITIAL_LOGIT) / self.form.k)

    def forward(self, states: States) -> Tensor:
        """Returns logits (sentences, types)."""
        return self.classify(self.hidden(states.sentences))


class Distance(nn.Embedding):
    """A vector for how far a token lies before or after a trigger, in ever coarser steps."""

    steps: Tensor

    def __init__(self, width: int) -> None:
        super().__init__(2 * len(_DISTANCE_STEPS) + 1, width)
        self.register_buffer("steps", torch.tensor(_DISTANCE_STEPS), persistent=False)

    def between(self, tokens: Tensor, triggers: Tensor) -> Tensor:
        """tokens is (pairs,), and triggers (pairs, 2) holds a first and a last token."""
        first, last = triggers.unbind(1)
        return self.of((tokens - last).clamp(min=0) + (tokens - first).clamp(max=0))

    def of(self, offset: Tensor) -> Tensor:
        step = torch.bucketize(offset.abs(), self.steps, right=True) * offset.sign()
        return self(step + len(_DISTANCE_STEPS))


class AttributeHead(Head):
    """Which value each attribute of an event has. It is blind to the type, and so suits new ones."""

    def __init__(self, *, width: int, n_values: int, hidden_width: int, **shared: Any) -> None:
        super().__init__(hidden_width, n_values, **shared)
        self.representation = TokenRepresentation(width, hidden_width, use_sentence=False)
        self.trigger = nn.Linear(width, 2 * hidden_width)
        self.distance = Distance(hidden_width)
        self.cues = nn.Linear(hidden_width, hidden_width, bias=False)
        nn.init.normal_(self.distance.weight, std=EMBEDDING_SCALE)
        nn.init.zeros_(self.output.bias)  # one value of every attribute is a "yes"

    def forward(self, states: States, *, triggers: Tensor, pairs: Tensor) -> Tensor:
        """The inputs are the argument head's. Returns logits (events, values).

        Each token is read in the light of the trigger, and the strongest of each feature is kept. So a cue
        such as "refused" counts from afar, but only for the events that it governs.
        """
        if not len(triggers) and not torch.is_grad_enabled():  # many short texts have no event
            return states.tokens.new_empty(0, self.output.out_features)
        own, question = self.trigger(self.dropout(states.tokens[triggers[:, 0]])).chunk(2, dim=1)
        strongest = torch.zeros_like(own)
        # Gradients need a copy for each part. On a long doc that would take quadratic time.
        reduce: Callable = Tensor.scatter_reduce if torch.is_grad_enabled() else Tensor.scatter_reduce_
        for part in pairs.split(ROWS_AT_ONCE):
            event, token = part.unbind(1)
            features = self.representation(states, token)
            features += question.index_select(0, event)
            features += self.distance.between(token, triggers[event])
            strongest = reduce(strongest, 0, event[:, None].expand_as(features), features, "amax")
        return self.classify(own + self.cues(self.dropout(strongest)))
