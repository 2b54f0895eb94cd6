"""Keeping only the events that happened."""

from collections.abc import Iterable, Iterator

from ..attributes import REALIS, is_actual
from ..data.offsets import without_holes
from ..data.records import Record, offsets, with_events
from ..errors import RpeeError
from .model_choice import PipelineLabels
from .outputs.destination import Summary
from .running import Result


def check_judged(labels: PipelineLabels) -> None:
    if REALIS not in labels.attributes:
        raise RpeeError(
            "--actual-only needs a pipeline that judges realis, and this one does not. Leave the option "
            'out, or train on events that have "attributes" such as {"realis": "negated"}.'
        )
    if labels.unjudged_types:
        raise RpeeError(
            f"The pipeline does not judge realis for {labels.unjudged_types[0]}, so --actual-only would "
            "drop all such events. Leave the option out, or choose the other types with --types."
        )


def actual_results(results: Iterable[Result], summary: Summary) -> Iterator[Result]:
    for result in results:
        kept = only_actual(result.record)
        summary.n_not_actual += len(result.record["events"]) - len(kept["events"])
        yield result.narrowed_to(kept)


def only_actual(record: Record) -> Record:
    """The other events' triggers are cut from `annotated`, or training would take them for no event."""
    holes = sorted(offsets(event["trigger"]) for event in record["events"] if not is_actual(event))
    if not holes:
        return record
    annotated = record.get("annotated", {})
    spans = annotated.get("spans", [[0, len(record["text"])]])
    return {
        **with_events(record, [event for event in record["events"] if is_actual(event)]),
        "annotated": {**annotated, "spans": list(without_holes(spans, holes))},
    }
