"""Scoring against a labelled corpus on disk."""

from collections.abc import Iterable
from copy import copy
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..errors import RpeeError
from ..extraction.model_choice import ModelChoice
from ..files.atomic import check_apart, check_writable, write_json
from ..files.reading import File, as_paths
from ..formats import read_corpus
from ..pipeline.loading import precision_of
from ..scoring.polysemy import META_KEY, polysemous_words
from . import evaluation
from .corpus import events_in, labelled_docs, read_labelled


def evaluate(
    gold: File,
    *,
    model: File | Language | None = None,
    predictions: File | None = None,
    gold_triggers: bool = False,
    train: File | Iterable[File] | None = None,
    output: File | None = None,
    device: str = "auto",
    precision: str | None = None,
) -> dict[str, Any]:
    """Score a pipeline or predictions. It takes the options of `rpee evaluate`, and prints nothing."""
    if (model is None) == (predictions is None):
        raise RpeeError("Give either --model or --predictions.")
    if gold_triggers and model is None:
        raise RpeeError("--gold-triggers needs --model: predictions in a file have their triggers already.")
    training = as_paths(train or ())
    if output is not None:
        check_apart(Path(output), [Path(gold), *as_paths(predictions or ()), *training])
        check_writable(Path(output))
    records = read_labelled([Path(gold)], need_events=False)
    n_labelled = sum("events" in record for record in records)
    scores: dict[str, Any] = {"data": str(gold), "texts": n_labelled, "gold_triggers": gold_triggers}
    scores["texts_without_labels"] = len(records) - n_labelled
    polysemous = polysemous_words(events_in(read_labelled(training))) if training else None
    if predictions is not None:
        scores |= {"predictions": str(predictions), "seed": None, "precision": None}
        scores |= evaluation.score_predictions(records, read_corpus(Path(predictions)), polysemous)
    elif model is not None:
        nlp = ModelChoice.of(model, device, precision=precision).load()
        if polysemous is not None:
            nlp = copy(nlp)  # the caller's own keeps its meta
            nlp.meta = nlp.meta | {META_KEY: polysemous}
        scores["model"] = str(nlp.path or nlp.meta["name"]) if isinstance(model, Language) else str(model)
        scores |= {"seed": nlp.config.interpolate()["training"]["seed"], "precision": precision_of(nlp)}
        examples = evaluation.predict(nlp, labelled_docs(nlp, records), gold_triggers=gold_triggers)
        scores |= evaluation.score_examples(nlp, examples, intervals=True)
    if output is not None:
        write_json(scores, Path(output))
    return scores
