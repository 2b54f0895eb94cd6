"""Every judgement about incidents is a choice of one option, or of none."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

from .article import Article, Offsets
from .gold import Gold


class Option(NamedTuple):
    #: Options with equal values pool their probability.
    value: Hashable
    features: Sequence[str]
    #: At most two, each always with the same meaning. The mean of each one's encoder states is read.
    spans: Sequence[Offsets] = ()
    #: Whatever `Kind.apply` needs, such as the words behind the value.
    source: Any = None


class Choice(NamedTuple):
    #: What is asked about, such as an incident or an argument.
    subject: Any
    options: Sequence[Option]
    #: These hold for every option, and for "none".
    features: Sequence[str] = ()
    #: At most two. Each is compared with the option's span in the same position.
    spans: Sequence[Offsets] = ()


class Judged(NamedTuple):
    choice: Choice
    #: One for each option. What they lack of 1 belongs to "none".
    probabilities: Sequence[float]

    def best(self) -> tuple[Option | None, float]:
        """The likeliest option of the likeliest value, and that value's probability."""
        if not (options := self.choice.options):
            return None, 0.0
        pooled: dict[Hashable, float] = defaultdict(float)
        for option, probability in zip(options, self.probabilities, strict=True):
            pooled[option.value] += probability
        ranks = [(pooled[one.value], own) for one, own in zip(options, self.probabilities, strict=True)]
        best = max(ranks)
        return options[ranks.index(best)], best[0]


class Kind:
    """One kind of judgement. It keeps no state, and sees the answers of the kinds before it."""

    name: str
    #: The share of its answers that should be right. Its threshold is tuned for that.
    precision = 0.5
    is_tuned = True

    @property
    def untuned_threshold(self) -> float:
        return (0.5 + self.precision) / 2

    def prepare(self, article: Article) -> None:
        """Write what needs no choice."""

    def choices(self, article: Article) -> Iterable[Choice]:
        return ()

    def right(self, choice: Choice, gold: Gold) -> Collection[Hashable] | None:
        """The right values, even if no option has them. Empty if "none" is right, and None if not known."""
        return None

    def default(self, choice: Choice) -> Option | None:
        """A cautious answer by rule, for a pipeline whose training data had no labels of this kind."""
        return None

    def apply(self, article: Article, choice: Choice, option: Option) -> None:
        """Write an answer. It is not called for "none"."""
        raise NotImplementedError

    def finish(self, article: Article) -> None:
        """Write what follows from all the answers."""

    def settle(self, article: Article, judged: Sequence[Judged], threshold: float) -> None:
        for one in judged:
            option, probability = one.best()
            if option is not None and probability >= threshold:
                self.apply(article, one.choice, option)
        self.finish(article)

    def by_rule(self, choice: Choice) -> Judged:
        chosen = self.default(choice)
        return Judged(choice, [float(option is chosen) for option in choice.options])


def step(number: float, edges: Sequence[float] = (0, 1, 2, 3, 5, 8, 13, 21)) -> str:
    """A number in coarse steps, for a feature: the greatest edge that its size reaches, with its sign."""
    reached = bisect_right(edges, abs(number))
    edge = edges[reached - 1] if reached else 0
    return f"-{edge}" if number < 0 else str(edge)
