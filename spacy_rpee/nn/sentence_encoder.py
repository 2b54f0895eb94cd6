"""A transformer that turns sentences of any length into token states and sentence states."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any, NamedTuple

import numpy
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from .frozen_cache import FrozenLayers
from .inference_copy import PROBE, MergedCopy, in_floats, in_int8
from .packed_bert import PackedBert
from .passes import Budget, plan_passes
from .precision import has_bfloat16, prediction_type
from .process import return_freed_memory
from .stored_bert import StoredBert
from .word_pieces import Pieces, PieceTokenizer, Sentence, Window, plan_windows


class States(NamedTuple):
    """What the encoder hands over for a batch, with no padding."""

    tokens: Tensor  # (tokens, width)
    sentences: Tensor  # (sentences, width): the paper's S
    sentence_of: Tensor  # (tokens,): an index into `sentences`
    cuts: Tensor  # (tokens,): 1 if the token starts inside a word piece, plus 2 if it ends inside one


class SentenceEncoder(nn.Module):
    def __init__(
        self,
        transformer: Any,
        tokenizer: PieceTokenizer,
        *,
        window: int,
        bfloat16: bool,
        int8: bool,
        precision: str,
        frozen_layers: int,
    ) -> None:
        """`precision` is for prediction. `bfloat16` allows 16 bits in training and under "auto", and `int8`
        allows that under "auto"."""
        super().__init__()
        self.transformer = transformer
        self.tokenizer = tokenizer
        self.allows_bfloat16 = bfloat16
        self.allows_int8 = int8
        self.precision = precision
        self.merged = MergedCopy()
        self._pieces_since_trim = 0
        self._frozen_layers = frozen_layers
        self.frozen = FrozenLayers(transformer, frozen_layers)
        self.width: int = transformer.config.hidden_size
        # RoBERTa's first two positions are not usable.
        self.window = min(window, getattr(transformer.config, "max_position_embeddings", window + 2) - 2)

    @property
    def device(self) -> torch.device:
        return self.transformer.get_input_embeddings().weight.device

    @property
    def word_width(self) -> int:
        return self.transformer.get_input_embeddings().weight.shape[1]

    @property
    def prediction_type(self) -> torch.dtype:
        return prediction_type(
            self.precision, self.device, may_reduce=self.allows_bfloat16, may_quantize=self.allows_int8
        )

    @property
    def training_type(self) -> torch.dtype:
        return torch.bfloat16 if self.allows_bfloat16 and has_bfloat16(self.device) else torch.float32

    def for_prediction(self) -> nn.Module:
        dtype = self.prediction_type
        return self.merged.get((self.device, dtype), partial(self._copy_in, dtype))

    def _copy_in(self, dtype: torch.dtype) -> nn.Module:
        if dtype == torch.int8:
            return in_int8(self.transformer, self.tokenizer.encode(PROBE, limit=self.window))
        return in_floats(self._runnable(), dtype)

    def _runnable(self) -> nn.Module:
        if isinstance(self.transformer, StoredBert):
            self.transformer = self.transformer.runnable()
            self.frozen = FrozenLayers(self.transformer, self._frozen_layers)
        return self.transformer

    def forward(self, sentences: Sequence[Sentence], *, visible: Sequence[NDArray] | None = None) -> States:
        """`visible` has a flag for each word of each sentence. If it is given, attention is allowed only to
        those words and to the first piece: the paper's event encoder."""
        pieces = self.tokenizer.split_all(sentences)
        n_special = len(self.tokenizer.prefix) + len(self.tokenizer.suffix)
        size = self.window - n_special
        windows = [
            window for index, one in enumerate(pieces) for window in plan_windows(index, one, size=size)
        ]
        shown = None if visible is None else list(map(_visible_pieces, pieces, visible))
        n_words = numpy.array([len(sentence.words) for sentence in sentences], "int64")
        first_rows = (numpy.cumsum(n_words) - n_words).tolist()

        tokens = torch.zeros(int(n_words.sum()), self.width, device=self.device)
        sums = torch.zeros(len(sentences), self.width, device=self.device)
        predicts = not torch.is_grad_enabled() and visible is None
        dtype = self.prediction_type if predicts else self.training_type
        model = self.for_prediction() if predicts else self._runnable()
        run = partial(self._run, model, dtype)
        if not predicts and self.training and visible is None:
            run = partial(self.frozen.run, run)
        lengths = [window.end - window.start + n_special for window in windows]
        budget = self._budget(model, dtype, training=not predicts)
        for indices, length in plan_passes(lengths, budget, limit=self.window):
            batch = [windows[index] for index in indices]
            ids, mask = self._inputs(batch, length, pieces, shown)
            rows, sources = [], [numpy.arange(len(batch)) * length]  # each window's first piece, then words'
            for index, (sentence, start, _, first_word, end_word) in enumerate(batch):
                rows.append(numpy.arange(first_rows[sentence] + first_word, first_rows[sentence] + end_word))
                shift = index * length + len(self.tokenizer.prefix) - start
                sources.append(pieces[sentence].first[first_word:end_word] + shift)
            if isinstance(model, PackedBert):
                hidden = model(ids, mask, numpy.concatenate(sources))
            else:
                hidden = run(ids, mask)[:, :length].flatten(0, 1)[self._indices(sources)]
            tokens[self._indices(rows)] = hidden[len(batch) :]
            sums.index_add_(0, self._indices([[window.sentence for window in batch]]), hidden[: len(batch)])
            if predicts:
                self._trim_after(ids.size, budget)
        n_windows = torch.bincount(self._indices([[window.sentence for window in windows]]))
        return States(
            tokens=tokens,
            sentences=sums / n_windows[:, None],
            sentence_of=self._indices([numpy.repeat(numpy.arange(len(sentences)), n_words)]),
            cuts=self._indices([one.cuts for one in pieces]),
        )

    def word_vectors(self, sentences: Sequence[Sentence]) -> Callable[[Tensor], Tensor]:
        """A lookup from rows of the states to the input embeddings of those words' first pieces."""
        # Words that have no pieces at all take the appended one.
        ids = self._indices(
            [numpy.append(one.ids, 0)[one.first] for one in self.tokenizer.split_all(sentences)]
        )
        table = self.transformer.get_input_embeddings().weight.detach()
        return lambda rows: table[ids[rows.to(self.device)]]

    def _budget(self, model: Any, dtype: torch.dtype, *, training: bool) -> Budget:
        if dtype != torch.int8:
            return Budget.of(self.device, dtype, training=training)
        packed = isinstance(model, PackedBert)
        fused = packed or model.config._attn_implementation == "sdpa"
        return Budget.of_int8(packed=packed, fused_attention=fused)

    def _inputs(
        self, batch: list[Window], length: int, pieces: list[Pieces], shown: list[NDArray] | None
    ) -> tuple[NDArray, NDArray]:
        """The pieces and their attention mask, both (windows, length)."""
        prefix, suffix = self.tokenizer.prefix, self.tokenizer.suffix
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
        return ids, mask

    def _run(self, transformer: nn.Module, dtype: torch.dtype, ids: NDArray, mask: NDArray) -> Tensor:
        """Returns the last layer's states (windows, pieces, width)."""
        is_reduced = dtype.itemsize == 2
        learns_on_cpu = torch.is_grad_enabled() and self.device.type == "cpu"
        with (
            torch.autocast(self.device.type, dtype=dtype) if is_reduced else nullcontext(),
            _plain_attention(transformer) if is_reduced and learns_on_cpu else nullcontext(),
        ):
            output = transformer(
                input_ids=torch.from_numpy(ids).to(self.device),
                attention_mask=torch.from_numpy(mask).to(self.device),
            )
        return output.last_hidden_state.float()

    def _trim_after(self, n_pieces: int, budget: Budget) -> None:
        self._pieces_since_trim += n_pieces
        if self._pieces_since_trim >= budget.between_trims:
            self._pieces_since_trim = 0
            return_freed_memory()

    def _indices(self, parts: Sequence[Any]) -> Tensor:
        return torch.from_numpy(numpy.concatenate([[], *parts]).astype("int64")).to(self.device)


@contextmanager
def _plain_attention(transformer: Any) -> Iterator[None]:
    """On a CPU in 16 bits, the gradient of fused attention takes up to a third of a training step."""
    before = transformer.config._attn_implementation
    transformer.config._attn_implementation = "eager"
    try:
        yield
    finally:
        transformer.config._attn_implementation = before


def _visible_pieces(pieces: Pieces, visible: NDArray) -> NDArray:
    shown = numpy.zeros(len(pieces.ids), bool)
    for first, last in zip(pieces.first[visible], pieces.last[visible], strict=True):
        shown[first : last + 1] = True
    return shown
