"""How scores look in a terminal."""

from collections.abc import Iterator
from typing import Any

from ..files.plain_table import plain_table

SHORT_NAMES = {
    "trig_i": "TI",
    "trig_c": "TC",
    "trig_c_polysemous": "TC, polysemous",
    "trig_c_other": "TC, other",
    "arg_i": "AI",
    "arg_c": "AC",
    "arg_i_plus": "AI+",
    "arg_c_plus": "AC+",
    "trig_c_overlap": "TC, overlap",
    "arg_c_plus_overlap": "AC+, overlap",
    "sesa": "SESA",
}
_MERGING = {"muc": "MUC", "b3": "B-cubed"}
_VALUES = {
    "date": "Date",
    "count": "Count",
    "location": "Location",
    "cause": "Cause",
    "name": "Name for a pronoun or description",
    "short_name": "Name for a shortened name",
    "attacker": "Named Attacker",
}


def print_scores(scores: dict[str, Any]) -> None:
    print("\n\n".join([*_events(scores), *_incidents(scores)]), flush=True)


def print_curve(points: list[dict[str, Any]]) -> None:
    columns = {
        "Part": [f"{point['share']:.0%}" for point in points],
        "Documents": [f"{point['documents']:,}" for point in points],
        "Events": [f"{point['events']:,}" for point in points],
    }
    for name, short in {"trig_c": "TC", "arg_c_plus": "AC+", "attr_macro": "Attributes"}.items():
        if any(f"{name}_f" in point for point in points):
            columns[short] = [_percent(point.get(f"{name}_f")) for point in points]
        if any(intervals := [_interval(point, name) for point in points]):
            columns[f"{short}, 95% interval"] = [one or "-" for one in intervals]
    notes = [f"{point['share']:.0%}: {point['note']}" for point in points if "note" in point]
    table = plain_table([list(columns), *zip(*columns.values(), strict=True)])
    print(table, "These are F1 on the dev data. A point or two is noise.", *notes, sep="\n", flush=True)


def _events(scores: dict[str, Any]) -> Iterator[str]:
    rows = [["Score", "P", "R", "F1", "95% interval" if "trig_c_f_interval" in scores else ""]]
    for name, short in SHORT_NAMES.items():
        if scores.get(f"{name}_f") is not None:
            interval = _interval(scores, name)
            rows.append([short, *(_percent(scores[f"{name}_{part}"]) for part in "prf"), interval])
    yield "\n".join(map(str.rstrip, plain_table(rows).splitlines()))
    by_overlap = {"Overlap F1": "trig_c_overlap_per_type", "AC+ overlap F1": "arg_c_plus_overlap_per_type"}
    for title, key, others in (
        ("Type (TC)", "trig_per_type", by_overlap),
        ("Role (AC)", "arg_per_role", {}),
        ("Attribute", "attr_per_value", {}),
    ):
        if scores.get(key):
            rows = [[title, "P", "R", "F1", "Gold", *others]]
            for label, row in scores[key].items():
                extra = (_percent(scores[other].get(label, {}).get("f")) for other in others.values())
                rows.append([label, *(_percent(row[part]) for part in "prf"), str(row["gold"]), *extra])
            yield plain_table(rows)
    if "is_actual_acc" in scores:
        yield f"is_actual is right for {scores['is_actual_acc']:.1%} of the events found."


def _incidents(scores: dict[str, Any]) -> Iterator[str]:
    def percents(name: str, *parts: str) -> list[str]:
        return [_percent(scores.get(f"incident_{name}_{part}")) for part in parts]

    if n_mentions := scores.get("incident_mentions"):
        rows = [[short, *percents(name, *"prf")] for name, short in _MERGING.items()]
        yield plain_table([[f"Merging ({n_mentions:,} mentions found)", "P", "R", "F1"], *rows])
    if counts := scores.get("incident_counts"):
        rows = [["Value", "Right when given", "If paired", "Given rightly", "Given", "Unpaired", "Gold"]]
        for kind, title in _VALUES.items():
            numbers = (str(counts[kind].get(key, "-")) for key in ("given", "unpaired", "gold"))
            rows.append([title, *percents(kind, "p", "paired_p", "r"), *numbers])
        yield plain_table(rows)
        yield (
            f"Wrong dates that are only coarser than the gold's: {counts['date'].get('coarser', 0):,}.\n"
            f"The main incident is right for {scores['incident_main_acc']:.1%} of the texts."
        )


def _interval(scores: dict[str, Any], name: str) -> str:
    return " to ".join(map(_percent, scores.get(f"{name}_f_interval", ())))


def _percent(fraction: float | None) -> str:
    return "-" if fraction is None else f"{100 * fraction:.1f}"
