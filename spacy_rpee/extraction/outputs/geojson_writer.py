"""Rows as GeoJSON (RFC 7946): a point for each, with its cells as properties."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from ...errors import counted
from ...files.atomic import whole_output
from ..notes import Notes
from ..parquet import typed_cells
from .columns import Row


def write_geojson(rows: Iterable[Row], kinds: Mapping[str, type], path: Path, notes: Notes) -> None:
    n_unplaced = 0
    with whole_output(path) as file:
        file.write(b'{"type": "FeatureCollection", "features": [')
        for number, row in enumerate(rows, 1):
            point = {"type": "Point", "coordinates": [row["longitude"], row["latitude"]]}
            n_unplaced += row["latitude"] is None
            feature = {
                "type": "Feature",
                "id": number,
                "geometry": None if row["latitude"] is None else point,
                "properties": dict(zip(kinds, typed_cells(row, kinds), strict=True)),
            }
            line = json.dumps(feature, ensure_ascii=False, default=str)
            file.write(f"{',' * (number > 1)}\n{line}".encode(errors="backslashreplace"))
        file.write(b"\n]}\n")
    if n_unplaced:
        notes.note(f"A map will not show {counted(n_unplaced, 'incident')} without coordinates.")
