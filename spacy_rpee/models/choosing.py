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


def _hashes(features: Iterable[str]) -> list[int]:
    return [crc32(feature.encode()) for feature in features]


def _options_of(asked: Sequence[Asked], chooser: Chooser) -> tuple[Options, list[tuple[Article, Offsets]]]:
    """With the span of each vector but the first."""
    features: list[int] = []
    starts, spans = [], []
    vectors = [numpy.zeros(asked[0].states.shape[1], "float32")]
    known: dict[tuple[Article, Offsets], int] = {}

    def indices(one: Asked, own: Sequence[Offsets]) -> list[int]:
        for span in own:
            if (one.article, span) not in known:
                known[one.article, span] = len(vectors)
                words = one.article.words_in(*span)
                vectors.append(one.states[words.start : words.stop].sum(0, "float32") / len(words))
        return [known[one.article, span] for span in own] + [0] * (SPANS - len(own))

    for one in asked:
        shared, subject = _hashes(one.choice.features), indices(one, one.choice.spans)
        starts.append(len(features))
        features += [_NONE, *(feature ^ _NONE for feature in shared)]
        spans.append(subject + [0] * SPANS)
        for option in one.choice.options:
            starts.append(len(features))
            features += shared + _hashes(option.features)
            spans.append(subject + indices(one, option.spans))
    sizes = numpy.array([len(one.choice.options) + 1 for one in asked])
    grid = numpy.arange(sizes.max()) < sizes[:, None]
    arrays = (features, starts, numpy.array(vectors, "float16"), spans, grid)
    device = chooser.weights.device
    return Options(*(torch.from_numpy(numpy.asarray(array)).to(device) for array in arrays)), list(known)


def _targets(asked: Sequence[Asked], grid: Tensor) -> Tensor:
    """Where no option is right, "none" is."""
    is_right: list[bool] = []
    for one in asked:
        own = one.right_options
        is_right += [not any(own), *own]
    return grid.masked_scatter(grid, grid.new_tensor(is_right))


def _parts(asked: Sequence[Asked], size: int) -> Iterator[Sequence[Asked]]:
    return (asked[start : start + size] for start in range(0, len(asked), size))


@torch.no_grad()
def judge(chooser: Chooser, asked: Sequence[Asked]) -> list[Judged]:
    if chooser.training:
        chooser.eval()
    return [
        Judged(one.choice, row[1 : len(one.choice.options) + 1])
        for part in _parts(asked, _CHOICES_AT_ONCE)
        for one, row in zip(part, chooser(_options_of(part, chooser)[0]).exp().tolist(), strict=True)
    ]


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
