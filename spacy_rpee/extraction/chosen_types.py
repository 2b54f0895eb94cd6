"""Keeping some event types after the pipeline has run, since an incident's values rest on the others too."""

from collections.abc import Collection

from ..data.records import with_events
from .running import Result


def of_types(result: Result, types: Collection[str] | None) -> Result:
    """The record says which types it is complete for, or training would take the rest as absent."""
    if types is None:
        return result
    record = result.record
    annotated = record.get("annotated", {})
    kept = with_events(record, [event for event in record["events"] if event["type"] in types])
    kept["annotated"] = {**annotated, "types": sorted(set(types) & set(annotated.get("types", types)))}
    return result.narrowed_to(kept)
