"""A chooser for each kind of choice as one Thinc model, and taking articles through the kinds in turn."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model
from torch import nn

from ..incidents.article import Article
from ..incidents.choices import Choice, Judged, Kind, Option
from ..incidents.gold import Gold
from ..incidents.merging import Merging
from ..nn.chooser import Chooser
from .choosing import Asked, WordStates, judge
from .encoder_model import Encoding
from .head_models import check_encoder, check_sizes
from .shim import ModuleShim, load_weights, pack

_CHOICES_LEFT_AS_MADE = 2_000


class Reading(NamedTuple):
    article: Article
    states: WordStates
    gold: Gold | None = None


class ChoosersShim(ModuleShim):
    """A kind that has no chooser is decided by its rule."""

    kind, lr_scale = "head", 5.0

    def __init__(self, settings: dict[str, Any]) -> None:
        super().__init__()
        self.settings = settings

    def build(self, kinds: Sequence[str], *, width: int, encoder_id: str) -> None:
        self.adopt(nn.ModuleDict(), {"kinds": [], "width": width, "encoder_id": encoder_id})
        for name in kinds:
            self.add(name)

    def add(self, name: str) -> Chooser:
        self.module[name] = Chooser(width=self.spec["width"], **self.settings).to(self.device).eval()
        self.spec["kinds"] = list(self.module)
        return self.module[name]

    def files(self) -> dict[str, bytes]:
        return pack(self.spec, self.module.state_dict())

    def restore(self, spec: dict[str, Any], files: Mapping[str, bytes]) -> None:
        self.build(spec["kinds"], width=spec["width"], encoder_id=spec["encoder_id"])
        load_weights(self.module, files, wanted=lambda name: True)

    def judge(self, kind: Kind, asked: Sequence[Asked]) -> list[Judged]:
        if kind.name in self.module:
            return judge(self.module[kind.name], asked)
        return [kind.by_rule(one.choice) for one in asked]


@registry.architectures("spacy_rpee.Incidents.v1")
def build_incidents(
    tok2vec: Model, buckets: int = 4096, hidden_width: int = 24, dropout: float = 0.2
) -> Model[Sequence[Doc], Encoding]:
    """It gives the encoder's states. The choosers are run by `rounds`, since each needs the one before."""
    check_sizes(dropout, hidden_width=hidden_width, buckets=buckets)
    shim = ChoosersShim({"buckets": buckets, "hidden_width": hidden_width, "dropout": dropout})
    return Model("rpee_incidents", _forward, layers=[tok2vec], refs={"tok2vec": tok2vec}, shims=[shim])


def _forward(model: Model, docs: Sequence[Doc], is_train: bool) -> tuple[Encoding, Callable]:
    encoding, backprop = model.layers[0](docs, is_train)
    check_encoder(choosers_of(model), {encoding.encoder_id})
    return encoding, backprop


def choosers_of(model: Model) -> ChoosersShim:
    return model.shims[0]  # type: ignore[return-value]


def rounds(
    kinds: Sequence[Kind],
    readings: Sequence[Reading],
    answer: Callable[[Kind, Sequence[Asked]], list[Judged]],
    threshold: Callable[[Kind], float],
    *,
    teaching: bool = False,
) -> Iterator[tuple[Kind, list[Asked]]]:
    """Answer each kind's choices. Those whose gold is known are yielded first, to learn or tune from.

    In teaching, mentions are merged as in the gold, so that each incident has gold values to learn.
    """
    for kind in kinds:
        asked = _ask(kind, readings)
        yield kind, [one for own in asked for one in own if one.right is not None and one.choice.options]
        if teaching and isinstance(kind, Merging):
            readings = [one for one in readings if one.gold and one.gold.is_complete]
            for article, _, gold in readings:
                kind.follow(article, gold)  # type: ignore[arg-type]
            continue
        judged = iter(answer(kind, [one for own in asked for one in own]))
        for reading, own in zip(readings, asked, strict=True):
            kind.settle(reading.article, [next(judged) for _ in own], threshold(kind))


def _ask(kind: Kind, readings: Sequence[Reading]) -> list[list[Asked]]:
    known: dict[str, str] = {}
    made = count()

    def compact(choice: Choice) -> Choice:
        """One copy of each feature, or those of a corpus or a book would fill the memory."""
        if next(made) < _CHOICES_LEFT_AS_MADE:
            return choice
        options = [
            Option(value, tuple(map(known.setdefault, features, features)), *rest)
            for value, features, *rest in choice.options
        ]
        return choice._replace(options=options)

    asked = []
    for article, states, gold in readings:
        kind.prepare(article)
        choices = map(compact, kind.choices(article))
        asked.append(
            [Asked(one, article, states, kind.right(one, gold) if gold else None) for one in choices]
        )
    return asked
