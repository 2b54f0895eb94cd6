"""How often the student says what the teacher says, and whether it may round to int8."""

from collections.abc import Iterable, Sequence
from typing import Any

import torch
from spacy.language import Language

from ..data.records import Record
from ..doc.conversion import doc_of, to_record
from ..nn.precision import has_int8
from ..pipeline.loading import allow_int8, choose, to_device
from ..training.corpus import events_in, labelled_docs
from ..training.evaluation import predict, score_examples

AGREEMENT = "agreement"  # in a pipeline's meta
_TRIGGERS, _ARGUMENTS, _ATTRIBUTES, _MERGING = "trig_c_f", "arg_c_plus_f", "attr_macro_f", "incident_muc_f"
_MOST_LOST, _FEWEST_EVENTS = 0.005, 100


def measure_agreement(student: Language, teacher: Language, held_out: Iterable[Record]) -> None:
    """Score the student on the CPU with the teacher's events as the gold, and note that in its meta."""
    answers = [to_record(doc) for doc in teacher.pipe(doc_of(teacher, record) for record in held_out)]
    references, judged = labelled_docs(student, answers), _judged_by(answers)
    found: dict[str, Any] = {"texts": len(answers), "events": len(events_in(answers))}
    to_device(student, "cpu")
    for precision in ("float32", "int8") if has_int8(torch.device("cpu")) else ("float32",):
        choose(student, precision=precision)
        examples = predict(student, references)
        scores = score_examples(student, examples)
        found[precision] = {key: scores[key] for key in judged if scores.get(key) is not None}
        found[precision]["events"] = len(events_in(to_record(eg.predicted) for eg in examples))
    choose(student, precision="auto")
    if is_int8_cheap(found):
        allow_int8(student)
    student.meta[AGREEMENT] = found


def is_int8_cheap(agreement: dict[str, Any]) -> bool:
    """A few events could not show what it costs."""
    if "int8" not in agreement or agreement["events"] < _FEWEST_EVENTS:
        return False
    exact, rounded = agreement["float32"], agreement["int8"]
    return all(exact[key] - rounded[key] < _MOST_LOST for key in (_TRIGGERS, _ARGUMENTS) if key in exact)


def _judged_by(answers: Sequence[Record]) -> list[str]:
    """Where the teacher has found nothing, F1 is 0 even for a student that agrees."""
    events = events_in(answers)
    has_any = {
        _TRIGGERS: bool(events),
        _ARGUMENTS: any(event["arguments"] for event in events),
        _ATTRIBUTES: any(event.get("attributes") for event in events),
        _MERGING: any(0 < len(one.get("incidents", [])) < len(one["events"]) for one in answers),
    }
    return [key for key in has_any if has_any[key]]
