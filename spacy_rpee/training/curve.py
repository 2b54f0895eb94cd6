"""The learning curve: what a half and a quarter of the training data give on the same dev data."""

from collections.abc import Callable, Sequence
from typing import Any

from spacy.language import Language

from ..data.records import Record
from ..errors import RpeeError, counted
from ..pipeline.incidents import IncidentLinker
from ..pipeline.loading import names_of, to_device
from .checkpoints import Output
from .corpus import Split, documents_of, events_in, labelled_docs, shuffled_documents
from .evaluation import predict, score_examples
from .observer import Observer

CURVE = "rpee_curve"  # the key in a pipeline's meta
SHARES = (1.0, 0.5, 0.25)
_SCORES = ("trig_c_f", "trig_c_f_interval", "arg_c_plus_f", "arg_c_plus_f_interval", "attr_macro_f")
_TYPES_NAMED = 3

#: `train` with the run's options, but for `dev` and `observer`.
Train = Callable[..., Language]


def part_of(records: Sequence[Record], share: float, *, seed: int) -> list[Record]:
    """That share of the documents with events, and of those without. A larger part holds a smaller one."""
    groups = shuffled_documents([record for record in records if "events" in record], seed=seed)
    return [record for group in groups for one in group[: int(share * len(group))] for record in one]


def add_curve(
    nlp: Language, split: Split, train: Train, *, seed: int, output: Output, observer: Observer
) -> None:
    """`nlp` has learnt from `split` and is saved. Points that its meta has already are not made again."""
    points = {point["share"]: point for point in nlp.meta.get(CURVE, []) if "trig_c_f" in point}
    for share in (share for share in SHARES if share not in points):
        part = Split(part_of(split.train, share, seed=seed), split.dev)
        point: dict[str, Any] = {"share": share, "documents": len(documents_of(part.train))}
        point["events"] = len(events_in(part.train))
        observer.curving(share, output)
        if share == 1:
            points[share] = point | _scores(nlp, part.dev) | _note(part)
        else:
            to_device(nlp, "cpu")  # a GPU may have room for only one
            points[share] = point | _trial(part, train, observer)
        nlp.meta[CURVE] = [points[key] for key in sorted(points)]
        output.amend_meta({CURVE: nlp.meta[CURVE]})


def _trial(part: Split, train: Train, observer: Observer) -> dict[str, Any]:
    if not events_in(part.train):
        return {"note": "It has no events, so it was not trained on."}
    try:
        nlp = train(part.train, dev=part.dev, observer=_ProgressOnly(observer))
    except RpeeError as error:
        return {"note": f"It could not be trained on. {error}"}
    return _scores(nlp, part.dev) | _note(part)


def _scores(nlp: Language, dev: Sequence[Record]) -> dict[str, Any]:
    with nlp.select_pipes(disable=names_of(nlp, IncidentLinker)):  # the parts do not train it
        scores = score_examples(nlp, predict(nlp, labelled_docs(nlp, dev)), intervals=True)
    return {key: scores[key] for key in _SCORES if scores.get(key) is not None}


def _note(part: Split) -> dict[str, str]:
    learnt, wanted = ({event["type"] for event in events_in(records)} for records in part)
    if not (lacking := sorted(wanted - learnt)):
        return {}
    names = ", ".join(lacking[:_TYPES_NAMED]) + (", ..." if lacking[_TYPES_NAMED:] else "")
    return {"note": f"It has no example of {counted(len(lacking), 'type')} of the dev data: {names}"}


class _ProgressOnly(Observer):
    """A part's warnings would repeat those of the whole, and its results are in the curve."""

    def __init__(self, observer: Observer) -> None:
        for name in ("started", "stepped", "encoded", "evaluating", "evaluated"):
            setattr(self, name, getattr(observer, name))

    def noted(self, note: str) -> None: ...
