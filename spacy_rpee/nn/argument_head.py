"""The classifier of arguments."""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import pad
from torch.nn.utils.rnn import pad_sequence

from .heads import EMBEDDING_SCALE, INITIAL_LOGIT, ROWS_AT_ONCE, Distance, Head, TokenRepresentation, joined
from .sentence_encoder import States

#: How many lengths of span have a score each. The last score stands for all spans at least that long.
SPAN_LENGTHS = 64
_SPAN_WIDTH = 32
_RULED_OUT = -1e4


class Reader(nn.Module):
    """An LSTM in each direction over an event's tokens, which already hold the trigger and the type."""

    def __init__(self, hidden_width: int, width: int) -> None:
        super().__init__()
        # One bidirectional LSTM would read the padding first on its way back, unless the rows were packed.
        self.onward, self.back = (nn.LSTM(hidden_width, width, batch_first=True) for _ in range(2))
        self.output = nn.Linear(2 * width, hidden_width)

    def forward(self, hidden: Tensor, lengths: list[int]) -> Tensor:
        """hidden is (rows, hidden_width), with that many rows for each event in turn."""
        onward = _read(self.onward, hidden, lengths)
        back = _read(self.back, hidden.flip(0), lengths[::-1]).flip(0)
        return self.output(torch.cat([onward, back], dim=1))


def _read(lstm: nn.LSTM, hidden: Tensor, lengths: list[int]) -> Tensor:
    padded, _ = lstm(pad_sequence(list(hidden.split(lengths)), batch_first=True))
    return padded[(torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]).to(hidden.device)]


class SpanScorer(nn.Module):
    """Whether two tokens are the ends of one argument, in whichever role."""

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
        following = pad(last, (0, 0, 0, SPAN_LENGTHS - 2)).unfold(0, SPAN_LENGTHS - 1, 1)
        fit = torch.einsum("rw,rwl->rl", first, following) / (_SPAN_WIDTH / 2)
        logits = torch.cat([fit + self.length.of(further[:-1]).T, self.longer(features)], dim=1)
        return logits.masked_fill(further > tokens_after[:, None], _RULED_OUT)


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
        first = triggers[:, 0]
        of_event = self.trigger(states.tokens[first]) + self.event_type(types) if self.use_trigger else None

        def logits_of(part: Tensor, lengths: list[int]) -> Tensor:
            event, token = part.unbind(1)
            hidden = self.representation(states, token)
            if of_event is not None:
                hidden = hidden + of_event[event] + self.distance.between(token, triggers[event])
            if reach := self.context_sentences:
                offset = states.sentence_of[token] - states.sentence_of[first[event]]
                hidden = hidden + self.sentence_offset(offset + reach)
            if not self.n_span_lengths or not lengths:
                return pad(self.classify(hidden)[:, : 2 * self.n_roles], (0, self.n_span_lengths))
            hidden = hidden + self.reader(hidden, lengths)
            if self.second_reader is not None:
                hidden = hidden + self.second_reader(self.dropout(torch.relu(hidden)), lengths)
            features = self.dropout(torch.relu(hidden))
            tokens_after = torch.cat([torch.arange(length).flip(0) for length in lengths]).to(part.device)
            spans = self.spans(features, tokens_after=tokens_after)
            return torch.cat([self.output(features)[:, : 2 * self.n_roles], spans], dim=1)

        groups = list(_in_groups(torch.bincount(pairs[:, 0]).tolist()))
        parts = map(logits_of, pairs.split(list(map(sum, groups))), groups)
        return joined(parts, states.tokens.new_empty(len(pairs), 2 * self.n_roles + self.n_span_lengths))


def _in_groups(lengths: list[int]) -> Iterator[list[int]]:
    """Whole events, as many at once as make about ROWS_AT_ONCE rows when padded."""
    group: list[int] = []
    longest = 0
    for length in lengths:
        longest = max(longest, length)
        if group and longest * len(group) >= ROWS_AT_ONCE:
            yield group
            group, longest = [], length
        group.append(length)
    yield group
