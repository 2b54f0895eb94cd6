"""MUC (Vilain et al., 1995) and B³ (Bagga and Baldwin, 1998), for two groupings of the same mentions."""

from collections import Counter
from collections.abc import Hashable, Iterable


def share(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def f_score(precision: float | None, recall: float | None) -> float | None:
    """None only if there was nothing to give and nothing was given."""
    if precision and recall:
        return 2 * precision * recall / (precision + recall)
    return None if precision is None and recall is None else 0.0


class ClusterScorer:
    """Sums over texts before it divides, as the CoNLL-2012 scorer does."""

    def __init__(self) -> None:
        self.mentions = self._shared_links = 0
        self._links = [0, 0]  # predicted and gold
        self._purity = [0.0, 0.0]

    def add(self, mentions: Iterable[tuple[Hashable, Hashable]]) -> None:
        """Each mention of one text, as its predicted cluster and its gold one."""
        shared = Counter(mentions)
        self.mentions += shared.total()
        self._shared_links += shared.total() - len(shared)
        for side in (0, 1):
            sizes = Counter(clusters[side] for clusters in shared.elements())
            self._links[side] += shared.total() - len(sizes)
            self._purity[side] += sum(n * n / sizes[clusters[side]] for clusters, n in shared.items())

    def scores(self) -> dict[str, float | None]:
        measures = {
            "muc": [share(self._shared_links, links) for links in self._links],
            "b3": [share(purity, self.mentions) for purity in self._purity],
        }
        return {
            f"{name}_{part}": value
            for name, both in measures.items()
            for part, value in zip("prf", (*both, f_score(*both)), strict=True)
        }
