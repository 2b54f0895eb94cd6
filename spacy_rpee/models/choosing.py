"""Between the choices of `incidents/` and the network that makes them."""

import random
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol
from zlib import crc32

import numpy
import torch
from numpy.typing import NDArray
from torch import Tensor

from ..incidents.article import Article, Offsets
from ..incidents.choices import Choice, Judged
from ..nn.chooser import SPANS, Chooser, Options

_CHOICES_AT_ONCE = 256
_CHOICES_IN_A_STEP = 64
_EPOCHS, _MIN_STEPS = 5, 120  # longer training makes it too sure of itself
_LEARN_RATE, _WEIGHT_DECAY = 0.005, 0.1
_NONE = 0x9E3779B1  # gives the features of a choice other hashes in its "none"


class WordStates(Protocol):
    """The encoder's states, a row for each of an article's words."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    def __getitem__(self, words: slice, /) -> NDArray: ...


class Asked(NamedTuple):
    choice: Choice
    article: Article
    states: WordStates
    #: The right values, if they are known.
    right: Collection[Hashable] | None = None

    @property
    def right_options(self) -> list[bool]:
        return [option.value in (self.right or ()) for option in self.choice.options]


def has_right_option(asked: Iterable[Asked]) -> bool:
    return any(any(one.right_options) for one in asked)


def _hashes(features: Iterable[str]) -> Iterator[int]:
    return map(crc32, map(str.encode, features))


def _options_of(asked: Sequence[Asked], chooser: Chooser) -> tuple[Options, list[tuple[Article, Offsets]]]:
    """With the span of each vector but the first."""
    features: list[int] = []
    starts, spans = [], []
    known: dict[tuple[Article, Offsets], int] = {}

    def indices(article: Article, own: Sequence[Offsets]) -> list[int]:
        return [known.setdefault((article, span), len(known) + 1) for span in own] + [0] * (SPANS - len(own))

    for choice, article, _, _ in asked:
        shared, subject = list(_hashes(choice.features)), indices(article, choice.spans)
        starts.append(len(features))
        features += [_NONE, *map(_NONE.__xor__, shared)]
        spans += subject + [0] * SPANS
        for option in choice.options:
            starts.append(len(features))
            features += shared
            features += _hashes(option.features)
            spans += subject + indices(article, option.spans)
    sizes = numpy.array([len(one.choice.options) + 1 for one in asked])
    tensors = (
        _integers(features),
        _integers(starts),
        _vectors(known, {one.article: one.states for one in asked}),
        _integers(spans).view(-1, 2 * SPANS),
        torch.from_numpy(numpy.arange(sizes.max()) < sizes[:, None]),
    )
    device = chooser.weights.device
    return Options(*(tensor.to(device) for tensor in tensors)), list(known)


def _integers(numbers: list[int]) -> Tensor:
    return torch.from_numpy(numpy.fromiter(numbers, "int64", len(numbers)))


def _vectors(spans: Collection[tuple[Article, Offsets]], states: Mapping[Article, WordStates]) -> Tensor:
    """Zeros, and then the mean state of each span's words."""
    vectors = numpy.zeros((len(spans) + 1, next(iter(states.values())).shape[1]), "float32")
    for vector, (article, span) in zip(vectors[1:], spans, strict=True):
        words = article.words_in(*span)
        own = states[article][words.start : words.stop]
        vector[:] = own if len(words) == 1 else own.sum(0, "float32") / len(words)
    return torch.from_numpy(vectors).half()


def _targets(asked: Sequence[Asked], grid: Tensor) -> Tensor:
    """Where no option is right, "none" is."""
    is_right: list[bool] = []
    for one in asked:
        own = one.right_options
        is_right += [not any(own), *own]
    return grid.masked_scatter(grid, grid.new_tensor(is_right))


def _parts(asked: Sequence[Asked], size: int) -> Iterator[Sequence[Asked]]:
    return (asked[start : start + size] for start in range(0, len(asked), size))


@torch.inference_mode()
def judge(chooser: Chooser, asked: Sequence[Asked]) -> list[Judged]:
    """A choice without options needs no network."""
    if chooser.training:
        chooser.eval()
    rows = (
        row
        for part in _parts([one for one in asked if one.choice.options], _CHOICES_AT_ONCE)
        for row in chooser(_options_of(part, chooser)[0]).exp().tolist()
    )
    choices = (one.choice for one in asked)
    return [Judged(one, next(rows)[1 : len(one.options) + 1] if one.options else []) for one in choices]


def learn(chooser: Chooser, asked: Sequence[Asked], d_states: Mapping[Article, Tensor], *, per: int) -> float:
    """Add the gradient of the loss divided by `per` to the chooser's weights and to `d_states`."""
    total = 0.0
    for part in _parts(asked, _CHOICES_AT_ONCE):
        options, spans = _options_of(part, chooser)
        vectors = options.vectors.float().requires_grad_()
        loss = chooser.train().loss(options._replace(vectors=vectors), _targets(part, options.grid)) / per
        loss.backward()
        total += loss.item()
        for index, (article, span) in enumerate(spans, 1):
            words, own = article.words_in(*span), d_states[article]
            own[words.start : words.stop] += vectors.grad[index].to(own) / len(words)  # type: ignore[index]
    return total


def fit(chooser: Chooser, asked: Sequence[Asked], *, seed: int = 0) -> None:
    """Train from the start, on states that do not change."""
    shuffler = random.Random(seed)
    # Neighbours share their spans, so they stay together in short runs.
    runs = list(_parts([one for one in asked if one.choice.options], _CHOICES_IN_A_STEP // 8))
    shuffler.shuffle(runs)
    lessons = []
    for part in _parts([one for run in runs for one in run], _CHOICES_IN_A_STEP):
        options, _ = _options_of(part, chooser)
        lessons.append((options, _targets(part, options.grid)))
    epochs = max(_EPOCHS, _MIN_STEPS // len(lessons))
    optimizer = torch.optim.AdamW(chooser.parameters(), _LEARN_RATE, weight_decay=_WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, epochs * len(lessons))
    chooser.train()
    for _ in range(epochs):
        shuffler.shuffle(lessons)
        for lesson in lessons:
            optimizer.zero_grad()
            (chooser.loss(*lesson) / _CHOICES_IN_A_STEP).backward()
            optimizer.step()
            schedule.step()
    chooser.eval()
