"""Labelled corpora for a student, which can learn only the teacher's labels."""

from collections.abc import Callable, Sequence

from spacy.language import Language
from spacy.training import Example

from ..attributes import value_label
from ..data.records import Record
from ..pipeline.attribute_classifier import values_in
from ..pipeline.base.head_pipe import HeadPipe
from ..pipeline.loading import attributes_of, schema_of
from ..training.corpus import Corpora, events_in, labelled_docs, read_labelled
from ..training.thresholds import tune_thresholds

_VALUES_SHOWN = 5


def read_for(teacher: Language, corpora: Corpora | None, name: str, *, need_events: bool) -> list[Record]:
    """Each corpus says nothing of the types and roles that it never uses."""
    if not corpora:
        return []
    return read_labelled(
        corpora,
        schema=schema_of(teacher),
        owner="the teacher",
        mixed=True,
        need_events=need_events,
        name=name,
    )


def note_unknown_attributes(
    teacher: Language, records: Sequence[Record], note: Callable[[str], None]
) -> None:
    given, known = (
        {value_label(name, value) for name, values in attributes.items() for value in values}
        for attributes in (values_in(events_in(records)), attributes_of(teacher))
    )
    if unknown := sorted(given - known):
        more = f" and {len(unknown) - _VALUES_SHOWN:,} more" if unknown[_VALUES_SHOWN:] else ""
        shown = ", ".join(f"{label:.60}" for label in unknown[:_VALUES_SHOWN])
        note(f"The teacher lacks the attributes {shown}{more}, so the student does not learn them.")


def tune(student: Language, dev: Sequence[Record]) -> None:
    """A head keeps the teacher's thresholds if the data has none of its labels."""
    docs, types = labelled_docs(student, dev), {event["type"] for event in events_in(dev)}
    perfect = list(map(Example, docs, docs))
    heads = [
        name
        for name, pipe in student.pipeline
        if isinstance(pipe, HeadPipe) and types.intersection(pipe.labels)
        if pipe.count(perfect).keys() & pipe.decided_labels
    ]
    student.meta["performance"] = tune_thresholds(student, docs, only=heads)
