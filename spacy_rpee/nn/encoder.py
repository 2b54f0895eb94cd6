"""A transformer that turns sentences of any length into token states and sentence states."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from .frozen import FrozenLayers
from .heads import States
from .pieces import Pieces, PieceTokenizer, Sentence, Window, plan_windows
from .precision import has_bfloat16

_PIECES_PER_PASS = 2048
_MAX_PADDING_PER_PASS = 128


class SentenceEncoder(nn.Module):
    def __init__(
        self, transformer: Any, tokenizer: PieceTokenizer, *, window: int, bfloat16: bool, frozen_layers: int
    ) -> None:
        """`bfloat16` allows it in training, on devices that have it. The weights stay float32."""
        super().__init__()
        self.transformer = transformer
        self.tokenizer = tokenizer
        self.allows_bfloat16 = bfloat16
        self.frozen = FrozenLayers(transformer, frozen_layers)
        self.width: int = transformer.config.hidden_size
        # RoBERTa's first two positions are not usable.
        self.window = min(window, getattr(transformer.config, "max_position_embeddings", window + 2) - 2)

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @property
    def trains_in_bfloat16(self) -> bool:
        return self.allows_bfloat16 and has_bfloat16(self.device)

    def forward(self, sentences: Sequence[Sentence], *, visible: Sequence[NDArray] | None = None) -> States:
        """`visible` has a flag for each word of each sentence. If it is given, attention is allowed only to
        those words and to the first piece: the paper's event encoder."""
        pieces = [self.tokenizer.split(sentence) for sentence in sentences]
        size = self.window - len(self.tokenizer.prefix) - len(self.tokenizer.suffix)
        windows = [
            window for index, one in enumerate(pieces) for window in plan_windows(index, one, size=size)
        ]
        shown = None if visible is None else list(map(_visible_pieces, pieces, visible))
        n_words = numpy.array([len(sentence.words) for sentence in sentences], "int64")
        first_rows = numpy.cumsum(n_words) - n_words

        tokens = torch.zeros(int(n_words.sum()), self.width, device=self.device)
        sums = torch.zeros(len(sentences), self.width, device=self.device)
        for batch in _passes(windows):
            hidden = self._run(batch, pieces, shown)
            rows, sources = [], []
            for index, (sentence, start, _, first_word, end_word) in enumerate(batch):
                rows.append(first_rows[sentence] + numpy.arange(first_word, end_word))
                shift = index * hidden.shape[1] + len(self.tokenizer.prefix) - start
                sources.append(pieces[sentence].first[first_word:end_word] + shift)
            tokens[self._indices(rows)] = hidden.flatten(0, 1)[self._indices(sources)]
            sums.index_add_(0, self._indices([[window.sentence for window in batch]]), hidden[:, 0])
        n_windows = torch.bincount(self._indices([[window.sentence for window in windows]]))
        return States(
            tokens=tokens,
            sentences=sums / n_windows[:, None],
            sentence_of=self._indices([numpy.repeat(numpy.arange(len(sentences)), n_words)]),
            cuts=self._indices([one.cuts for one in pieces]),
        )

    def _run(self, batch: list[Window], pieces: list[Pieces], shown: list[NDArray] | None) -> Tensor:
        """Returns the last layer's states (windows, pieces, width)."""
        prefix, suffix = self.tokenizer.prefix, self.tokenizer.suffix
        in_bfloat16 = torch.is_grad_enabled() and self.trains_in_bfloat16
        length = len(prefix) + max(window.end - window.start for window in batch) + len(suffix)
        if in_bfloat16:  # oneDNN keeps a kernel for every shape that it sees
            length = min(length + -length % 8, self.window)
        ids = numpy.full((len(batch), length), self.transformer.config.pad_token_id or 0)
        mask = numpy.zeros_like(ids)
        for index, (sentence, start, end, _, _) in enumerate(batch):
            row = numpy.concatenate([prefix, pieces[sentence].ids[start:end], suffix])
            ids[index, : len(row)] = row
            if shown is None:
                mask[index, : len(row)] = 1
            else:
                mask[index, len(prefix) : len(prefix) + end - start] = shown[sentence][start:end]
                mask[index, 0] = 1
        shortcut: AbstractContextManager = nullcontext()
        if self.training and shown is None:
            lengths = mask.sum(axis=1).tolist()
            keys = [row[:length].tobytes() for row, length in zip(ids, lengths, strict=True)]
            shortcut = self.frozen.remembered(keys, lengths)
        with shortcut, torch.autocast(self.device.type, dtype=torch.bfloat16, enabled=in_bfloat16):
            output = self.transformer(
                input_ids=torch.from_numpy(ids).to(self.device),
                attention_mask=torch.from_numpy(mask).to(self.device),
            )
        return output.last_hidden_state.float()

    def _indices(self, parts: Sequence[Any]) -> Tensor:
        return torch.from_numpy(numpy.concatenate([[], *parts]).astype("int64")).to(self.device)


def _visible_pieces(pieces: Pieces, visible: NDArray) -> NDArray:
    shown = numpy.zeros(len(pieces.ids), bool)
    for first, last in zip(pieces.first[visible], pieces.last[visible], strict=True):
        shown[first : last + 1] = True
    return shown


def _passes(windows: list[Window]) -> Iterator[list[Window]]:
    """Windows of like length, longest first."""
    batch: list[Window] = []
    longest = padding = 0
    for window in sorted(windows, key=lambda window: window.start - window.end):
        length = window.end - window.start
        padding += longest - length
        if batch and ((len(batch) + 1) * longest > _PIECES_PER_PASS or padding > _MAX_PADDING_PER_PASS):
            yield batch
            batch = []
        if not batch:
            longest, padding = length, 0
        batch.append(window)
    if batch:
        yield batch
