"""How often the student says what the teacher says, and whether it may round to int8."""

from collections.abc import Sequence
from typing import Any

import torch
from spacy.language import Language
from spacy.tokens import Doc

from ..doc import storage
from ..doc.conversion import from_record, to_record
from ..nn.precision import has_int8
from ..pipeline.loading import allow_int8, choose, to_device
from ..training.evaluation import evaluate
from .teacher import Teacher

AGREEMENT = "agreement"  # in a pipeline's meta
_SCORES = ("trig_c_f", "arg_c_plus_f", "attr_macro_f", "incident_muc_f")
_MOST_LOST, _FEWEST_EVENTS = 0.005, 100


def measure_agreement(student: Language, teacher: Teacher, held_out: Sequence[Doc]) -> None:
    """Score the student with the teacher's events as the gold, and note that in its meta."""
    references = [from_record(student, to_record(doc)) for doc in teacher.nlp.pipe(held_out)]
    n_events = sum(len(storage.stored_events(doc)) for doc in references)
    found: dict[str, Any] = {"texts": len(references), "events": n_events}
    to_device(student, "cpu")
    for precision in ("float32", "int8") if has_int8(torch.device("cpu")) else ("float32",):
        choose(student, precision=precision)
        scores = evaluate(student, references)
        found[precision] = {key: scores[key] for key in _SCORES if scores.get(key) is not None}
    choose(student, precision="auto")
    if "int8" in found and n_events >= _FEWEST_EVENTS:
        lost = (found["float32"].get(key, 0) - found["int8"].get(key, 0) for key in _SCORES[:2])
        if max(lost) < _MOST_LOST:
            allow_int8(student)
    student.meta[AGREEMENT] = found
