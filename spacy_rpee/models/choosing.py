"""Between the choices of `incidents/` and the network that makes them."""

import random
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple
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
_EPOCHS, _MIN_STEPS, _MAX_EPOCHS = 8, 300, 60
_LEARN_RATE, _WEIGHT_DECAY = 0.01, 0.1
_NONE = 0x9E3779B1  # gives the features of a choice other hashes in its "none"


class Asked(NamedTuple):
    choice: Choice
    article: Article
    #: The encoder's, a row for each of the article's words.
    states: NDArray
    #: In training, the right values.
    right: Collection[Hashable] = ()


def _hashes(features: Iterable[str]) -> list[int]:
    return [crc32(feature.encode()) for feature in features]


def options_of(asked: Sequence[Asked]) -> Options:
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
    return Options(*(torch.from_numpy(numpy.asarray(array)) for array in arrays))


def lesson_of(asked: Sequence[Asked]) -> tuple[Options, Tensor]:
    """The arguments of `Chooser.loss`. "None" is right wherever no option is."""
    options = options_of(asked)
    is_right: list[bool] = []
    for one in asked:
        own = [option.value in one.right for option in one.choice.options]
        is_right += [not any(own), *own]
    return options, options.grid.masked_scatter(options.grid, torch.tensor(is_right))


def _parts(asked: Sequence[Asked], size: int) -> Iterator[Sequence[Asked]]:
    return (asked[start : start + size] for start in range(0, len(asked), size))


@torch.no_grad()
def judge(chooser: Chooser, asked: Sequence[Asked]) -> list[Judged]:
    if chooser.training:
        chooser.eval()
    return [
        Judged(one.choice, row[1 : len(one.choice.options) + 1])
        for part in _parts(asked, _CHOICES_AT_ONCE)
        for one, row in zip(part, chooser(options_of(part)).exp().tolist(), strict=True)
    ]


def fit(chooser: Chooser, asked: Sequence[Asked], *, seed: int = 0) -> None:
    shuffler = random.Random(seed)
    # Neighbours share their spans, so they stay together in short runs.
    runs = list(_parts([one for one in asked if one.choice.options], _CHOICES_IN_A_STEP // 8))
    shuffler.shuffle(runs)
    lessons = [lesson_of(part) for part in _parts([one for run in runs for one in run], _CHOICES_IN_A_STEP)]
    epochs = min(max(_EPOCHS, _MIN_STEPS // len(lessons)), _MAX_EPOCHS)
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
