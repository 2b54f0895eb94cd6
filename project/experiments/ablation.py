"""Each part of the method taken out in turn."""

from collections.abc import Sequence
from math import sqrt
from statistics import mean, variance

from ours import train_and_score
from study import Result, Run, Study
from tables import COLUMNS, figures, markdown, publish, spread
from variants import FULL_MODEL, ablations


def ablate(study: Study, *, seeds: int, jobs: int, limit: int | None) -> None:
    variants = ablations(study)
    # Seed by seed, so that a study that is cut short has every variant.
    runs = [Run(name, train_and_score, own, seed) for seed in range(seeds) for name, own in variants.items()]
    results: dict[str, list[Result]] = {name: [] for name in variants}
    for run, result in zip(runs, study.complete(runs, jobs=jobs, limit=limit), strict=True):
        results[run.name] += [result] if result else []
    for split in ("dev", "test"):
        rows = [
            [name, len(own), *(_cell(own, results[FULL_MODEL], split, column) for column in COLUMNS)]
            for name, own in results.items()
            if own
        ]
        publish(f"ablate {study.name} {split}", markdown(["Variant", "Seeds", *COLUMNS], rows))


def _cell(own: list[Result], full: list[Result], split: str, column: str) -> str:
    values = figures(own, split, column)
    return f"**{spread(values)}**" if beyond_noise(values, figures(full, split, column)) else spread(values)


def beyond_noise(first: Sequence[float], second: Sequence[float]) -> bool:
    """Whether the means differ by over three standard errors: about p < 0.05 with three seeds a side."""
    if min(len(first), len(second)) < 3:
        return False
    error = sqrt(variance(first) / len(first) + variance(second) / len(second))
    return abs(mean(first) - mean(second)) > 3 * error
