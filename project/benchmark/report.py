"""The figures as the manual's tables. What was not measured has no row."""

from collections.abc import Iterator
from math import isclose
from pathlib import Path

from .clock import Figures
from .interfaces import INTERFACES, REFERENCE

BASELINE = "baseline"
PIPELINES = ("large-float32", "large-int8", "small-float32", "small")
COMMANDS = ("help", "large-sentence", "small-sentence")
INPUTS = {"posts": "Short posts", "articles": "Articles", "document": "One document"}
Table = Iterator[list[str]]  # with its header first


def report(results: dict[str, Figures]) -> str:
    tables = (list(table(results)) for table in (_pipelines, _components, _interfaces, _commands))
    filled = (table for table in tables if len(table) > 1)
    return "\n\n".join([_machine(results["machine"]), *map(_markdown, filled)])


def _markdown(table: list[list[str]]) -> str:
    header, *rows = (f"| {' | '.join(row)} |" for row in table)
    return "\n".join([header, "|---" * len(table[0]) + "|", *rows])


def _machine(machine: Figures) -> str:
    has = (f"{'with' if machine[name] else 'without'} {name}" for name in ("VNNI", "bfloat16"))
    versions = ", ".join(f"{name} {number}" for name, number in machine["versions"].items())
    return f"{machine['cpu']}, {' and '.join(has)}. {machine['system']}, {versions}."


def _name(figures: Figures) -> str:
    return f"`{Path(figures['model']).name}`"


def _ratio(figures: Figures, reference: Figures | None, pattern: str) -> str:
    """Only of the same text, which one measurement made again with other options may not have had."""
    # A sentence may end where there is no space, so the baseline can count a few more words.
    if not (reference and isclose(reference["words"], figures["words"], rel_tol=0.01)):
        return ""
    return format(reference["seconds"] / figures["seconds"], pattern) if figures["seconds"] > 0 else ""


def _rate(figures: Figures) -> str:
    return f"{figures['words'] / figures['seconds']:,.0f}"


def _pipelines(results: dict[str, Figures]) -> Table:
    yield ["Model", "Precision", "Words a second", "Times the baseline", "Peak memory, MB", "Load, s"]
    for name in (BASELINE, *PIPELINES):
        if one := results.get(name):
            yield [
                f"Bare {_name(one)}" if name == BASELINE else _name(one),
                one["precision"] + ", its default" * (name == "small"),
                _rate(one),
                _ratio(one, results.get(BASELINE), ".1f"),
                f"{one['peak_mb']:,.0f}",
                f"{one['load_seconds']:.1f}",
            ]


def _components(results: dict[str, Figures]) -> Table:
    measured = [results[name] for name in PIPELINES if name in results]
    yield ["Share of the time", *(f"{_name(one)}, {one['precision']}" for one in measured)]
    for part in dict.fromkeys(part for one in measured for part in one["components"]):
        shares = (one["components"].get(part, 0) / one["seconds"] for one in measured)
        yield [f"`{part}`", *(f"{share:.1%}" if share else "" for share in shares)]


def _interfaces(results: dict[str, Figures]) -> Table:
    yield ["Interface", *INPUTS.values(), "Start-up, s"]
    reference = results.get(REFERENCE, {})
    for name, interface in INTERFACES.items():
        if not (one := results.get(name)):
            continue
        start = f"{one['start_seconds']:.1f}"
        if name == REFERENCE:
            yield ["Words in the input", *(f"{one[kind]['words']:,}" for kind in INPUTS), ""]
            yield [f"{interface.title}, words a second", *(_rate(one[kind]) for kind in INPUTS), start]
        else:
            yield [
                interface.title,
                *(_ratio(one[kind], reference.get(kind), ".0%") for kind in INPUTS),
                start,
            ]


def _commands(results: dict[str, Figures]) -> Table:
    yield ["Command", "Seconds"]
    for one in filter(None, map(results.get, COMMANDS)):
        title = f"`rpee extract`, one sentence, {_name(one)}" if one["model"] else "`rpee --help`"
        yield [title, f"{one['seconds']:.1f}"]
