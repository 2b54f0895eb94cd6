"""The classifier of arguments."""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from .heads import EMBEDDING_SCALE, INITIAL_LOGIT, ROWS_AT_ONCE, Distance, Head, TokenRepresentation
from .sentence_encoder import States
from .span_scorer import SPAN_LENGTHS, SpanScorer

_MAX_PADDING = 100  # rows that take an LSTM about as long as being called once more


class Reader(nn.Module):
    """An LSTM in each direction over an event's tokens, which already hold the trigger and the type."""

    def __init__(self, hidden_width: int, width: int) -> None:
        super().__init__()
        # One bidirectional LSTM would read the padding first on its way back, unless the rows were packed.
        self.onward, self.back = (nn.LSTM(hidden_width, width) for _ in range(2))
        self.output = nn.Linear(2 * width, hidden_width)

    def forward(self, hidden: Tensor, lengths: list[int]) -> Tensor:
        """hidden is (rows, hidden_width), with that many rows for each event in turn."""
        stops = torch.tensor(lengths).cumsum(0)
        starts, steps = stops - torch.tensor(lengths), torch.arange(max(lengths))[:, None]
        event = torch.repeat_interleave(stops - starts)
        read = []
        for lstm, origins, sign in ((self.onward, starts, 1), (self.back, stops - 1, -1)):
            # Any row will do as padding, since it is read after the event's own.
            rows = (origins + sign * steps).clamp(0, len(hidden) - 1).to(hidden.device)
            places = (torch.arange(len(hidden)) - origins[event]).abs() * len(lengths) + event
            padded, _ = lstm(hidden.index_select(0, rows.flatten()).unflatten(0, rows.shape))
            read.append(padded.flatten(0, 1).index_select(0, places.to(hidden.device)))
        return self.output(torch.cat(read, dim=1))


class ArgumentHead(Head):
    """Whether a token is the head (first token) or tail (last token) of each role of an event."""

    def __init__(
        self,
        *,
        width: int,
        n_types: int,
        n_roles: int,
        hidden_width: int,
        use_sentence: bool,
        use_trigger: bool,
        context_sentences: int = 0,
        reader_width: int = 0,
        second_reader_width: int = 0,
        **shared: Any,
    ) -> None:
        # A corpus may have no roles at all, and a layer cannot be empty.
        super().__init__(hidden_width, 2 * max(n_roles, 1), **shared)
        self.n_roles = n_roles
        self.use_trigger = use_trigger
        self.context_sentences = context_sentences
        self.n_span_lengths = SPAN_LENGTHS if reader_width and use_trigger else 0
        self.representation = TokenRepresentation(width, hidden_width, use_sentence=use_sentence)
        if use_trigger:
            self.trigger = nn.Linear(width, hidden_width, bias=False)
            self.event_type = nn.Embedding(n_types, hidden_width)
            self.distance = Distance(hidden_width)
            for embedding in (self.event_type, self.distance):
                nn.init.normal_(embedding.weight, std=EMBEDDING_SCALE)
        if context_sentences:
            self.sentence_offset = nn.Embedding(2 * context_sentences + 1, hidden_width)
            nn.init.normal_(self.sentence_offset.weight, std=EMBEDDING_SCALE)
        if self.n_span_lengths:
            self.reader = Reader(hidden_width, reader_width)
            self.spans = SpanScorer(hidden_width, initial_logit=INITIAL_LOGIT / self.form.k)
        self.second_reader = None
        if self.n_span_lengths and second_reader_width:
            self.second_reader = Reader(hidden_width, second_reader_width)
            # It adds nothing at first, so that it can join a head that is already trained.
            for weight in self.second_reader.output.parameters():
                nn.init.zeros_(weight)

    def forward(self, states: States, *, triggers: Tensor, types: Tensor, pairs: Tensor) -> Tensor:
        """Score pairs of an event and a token.

        triggers (events, 2) holds each trigger's first and last token, types is (events,), and
        pairs (pairs, 2) holds an event and a token, in order. Returns logits (pairs, outputs): each role's
        head and tail, and then the `n_span_lengths` spans that start at the token.
        """
        logits = states.tokens.new_empty(len(pairs), 2 * self.n_roles + self.n_span_lengths)
        if not len(pairs) and not torch.is_grad_enabled():  # many short texts have no event
            return logits
        first = triggers[:, 0]
        of_event = self.trigger(states.tokens[first]) + self.event_type(types) if self.use_trigger else None

        def logits_of(part: Tensor, lengths: list[int], tokens_after: Tensor) -> Tensor:
            event, token = part.unbind(1)
            hidden = self.representation(states, token)
            if of_event is not None:
                hidden += of_event.index_select(0, event)
                hidden += self.distance.between(token, triggers[event])
            if reach := self.context_sentences:
                offset = states.sentence_of[token] - states.sentence_of[first[event]]
                hidden += self.sentence_offset(offset + reach)
            if not self.n_span_lengths or not lengths:
                return pad(self.classify(hidden)[:, : 2 * self.n_roles], (0, self.n_span_lengths))
            hidden += self.reader(hidden, lengths)
            if self.second_reader is not None:
                hidden += self.second_reader(self.dropout(torch.relu(hidden)), lengths)
            features = self.dropout(torch.relu(hidden))
            spans = self.spans(features, tokens_after=tokens_after)
            return torch.cat([self.output(features)[:, : 2 * self.n_roles], spans], dim=1)

        sizes = torch.bincount(pairs[:, 0])
        last_rows = (sizes.cumsum(0) - 1)[pairs[:, 0]]
        order = sizes[pairs[:, 0]].argsort(descending=True, stable=True)
        groups = list(_in_groups(sorted(filter(None, sizes.tolist()), reverse=True)))
        for rows, lengths in zip(order.split(list(map(sum, groups))), groups, strict=True):
            logits.index_copy_(0, rows, logits_of(pairs[rows], lengths, last_rows[rows] - rows))
        return logits


def _in_groups(lengths: list[int]) -> Iterator[list[int]]:
    """Whole events, longest first, in groups with little padding and up to about ROWS_AT_ONCE rows."""
    group: list[int] = []
    padding = 0
    for length in lengths:
        padding += group[0] - length if group else 0
        if group and (padding > _MAX_PADDING or group[0] * len(group) >= ROWS_AT_ONCE):
            yield group
            group, padding = [], 0
        group.append(length)
    yield group
