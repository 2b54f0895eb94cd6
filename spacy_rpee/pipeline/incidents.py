"""`rpee_incidents`: merges a doc's events into incidents, and gives them and their arguments values."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import deepcopy
from datetime import date
from typing import Any

import numpy
import torch
from spacy.errors import Errors
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.util import registry
from thinc.api import Model, Optimizer

from ..doc import storage
from ..doc.conversion import stored_record
from ..doc.incidents import get_published
from ..doc.stock_examples import warn_of_max_length
from ..errors import RpeeError
from ..garbage import collector_paused
from ..incidents.article import Article, article_of
from ..incidents.choices import Kind
from ..incidents.gold import Gold
from ..incidents.kinds import all_kinds
from ..models.choosing import Asked, has_right_option, learn
from ..models.encoder_model import Encoding, Gradient
from ..models.head_models import initialized_encoder
from ..models.incident_model import ChoosersShim, Reading, choosers_of, rounds
from ..models.listener import ASSIGNS_STATES
from ..models.token_rows import rows_for
from ..scoring.incident_scores import score_incidents
from .base.batched import Batched
from .base.head_pipe import check_threshold, docs_of, gold_in
from .base.saving import SavedAsFiles

INCIDENTS = "rpee_incidents"
NO_CLUSTERS = (
    'No event in the training data has a "cluster", so rpee_incidents has nothing to learn. '
    "Give the mentions of one occurrence the same one."
)


def article_in(doc: Doc, *, labels: Doc | None = None) -> Article:
    """With the events and the day of publication of the doc, or of another with the same text."""
    labels = doc if labels is None else labels
    published = get_published(labels)
    return article_of(
        doc, storage.stored_events(labels), date.fromisoformat(published) if published else None
    )


def gold_of(doc: Doc) -> Gold:
    return Gold(stored_record(doc) | {"text": doc.text})


def causes_in(golds: Iterable[Gold]) -> dict[str, list[str]]:
    """Each type that has clusters, with the types that cause it."""
    causes: dict[str, set[str]] = defaultdict(set)
    for gold in golds:
        for event in gold.record["events"] if gold.has_clusters else ():
            cause = gold.incidents.get(gold.incidents.get(event.get("cluster"), {}).get("cause"))
            causes[event["type"]].update([cause["type"]] if cause else ())
    return {label: sorted(own) for label, own in sorted(causes.items())}


class IncidentLinker(Batched, SavedAsFiles, TrainablePipe):  # type: ignore[misc]
    """Its labels are the types that it was trained on. It takes events of any other type too."""

    def __init__(
        self, nlp: Language, name: str, model: Model, threshold: float | None, scorer: Callable | None
    ) -> None:
        check_threshold(threshold)
        self.vocab, self.model, self.name, self.scorer = nlp.vocab, model, name, scorer
        self.threshold = threshold
        self.cfg = self.fresh_cfg()

    def fresh_cfg(self) -> dict[str, Any]:
        return {**super().fresh_cfg(), "labels": {}, "tuned_thresholds": {}}

    @property
    def choosers(self) -> ChoosersShim:
        return choosers_of(self.model)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["labels"])

    @property
    def label_data(self) -> dict[str, Any]:
        """Each type with those that cause it, and the kinds of choice that the data has labels for."""
        return deepcopy({"causes": self.cfg["labels"], "kinds": self.choosers.spec.get("kinds", [])})

    def add_label(self, label: str) -> int:
        if not isinstance(label, str):
            raise ValueError(Errors.E187)
        is_new = label not in self.labels
        self.cfg["labels"].setdefault(label, [])
        self.vocab.strings.add(label)
        return int(is_new)

    def threshold_of(self, kind: Kind) -> float:
        return self.threshold or self.cfg["tuned_thresholds"].get(kind.name, kind.untuned_threshold)

    def rounds(
        self, readings: Sequence[Reading], *, teaching: bool = False
    ) -> Iterator[tuple[Kind, list[Asked]]]:
        kinds = all_kinds(self.cfg["labels"])
        return rounds(kinds, readings, self.choosers.judge, self.threshold_of, teaching=teaching)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: dict[str, Any] | None = None,
    ) -> None:
        if nlp is not None:
            warn_of_max_length(nlp)
        validate_get_examples(get_examples, f"{self.name}.initialize")
        taught = [] if labels else [one for _, one in _with_clusters(list(get_examples()))]
        causes = labels["causes"] if labels else causes_in(one.gold for one in taught if one.gold)
        if not causes:
            raise RpeeError(NO_CLUSTERS)
        self.cfg = self.fresh_cfg() | {"labels": self.cfg["labels"] | causes}
        encoder = initialized_encoder(self.model)
        self.choosers.build([], width=encoder.module.width, encoder_id=encoder.spec["id"])
        found = (kind.name for kind, asked in self.rounds(taught, teaching=True) if has_right_option(asked))
        for name in labels["kinds"] if labels else list(found):
            self.choosers.add(name)

    def _require_initialized(self) -> None:
        if not self.choosers.is_built:
            raise ValueError(Errors.E109.format(name=self.name))

    def predict(self, docs: Iterable[Doc]) -> list[Article | None]:
        """Each doc's article with all its answers, or None if it has no events."""
        self._require_initialized()
        docs = list(docs)
        states = _states_by_doc(docs, self.model.predict(docs)) if docs else []
        articles = [article_in(doc) if storage.stored_events(doc) else None for doc in docs]
        readings = [Reading(one, own) for one, own in zip(articles, states, strict=True) if one]
        # The choices are many objects that die with the batch, and would set off searches of the whole heap.
        with collector_paused():
            for _ in self.rounds(readings) if readings else ():
                pass
            for reading in readings:
                reading.article.forget_work()
        return articles

    def set_annotations(self, docs: Iterable[Doc], scores: Iterable[Article | None]) -> None:
        """Replace all clusters, values and incidents."""
        for doc, article in zip(docs, scores, strict=True):
            if article and article.events:
                storage.store_incidents(doc, article.events, [one.as_record() for one in article.incidents])
            elif storage.has_events(doc) and not storage.stored_events(doc):
                storage.store_incidents(doc, [], [])

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """It learns on gold mentions. `drop` does not reach torch modules; the model has a `dropout`."""
        examples = list(examples)
        validate_examples(examples, f"{self.name}.update")
        self._require_initialized()
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if not examples:
            return losses
        docs = docs_of(examples)
        encoding, backprop = self.model.begin_update(docs)
        gradient = Gradient(*map(torch.zeros_like, encoding.states[:2]))
        rows, states = rows_for(docs), _states_by_doc(docs, encoding)
        readings, d_states = [], {}
        for index, reading in _with_clusters(examples):
            readings.append(reading._replace(states=states[index]))
            d_states[reading.article] = gradient.tokens[slice(*rows.doc_rows[index : index + 2])]
        for kind, asked in self.rounds(readings, teaching=True):
            if asked and kind.name in self.choosers.module:
                chooser = self.choosers.module[kind.name]
                losses[self.name] += learn(chooser, asked, d_states, per=rows.n_sentences)
        backprop(gradient)
        if sgd:
            self.finish_update(sgd)
        return losses


def _with_clusters(examples: Sequence[Example]) -> Iterator[tuple[int, Reading]]:
    """Each example that has something to teach, by its index, as yet without states."""
    for index, _, _ in gold_in(examples):
        eg = examples[index]
        if (gold := gold_of(eg.reference)).has_clusters:
            yield index, Reading(article_in(eg.predicted, labels=eg.reference), numpy.zeros((0, 0)), gold)


def _states_by_doc(docs: Sequence[Doc], encoding: Encoding) -> list[numpy.ndarray]:
    return numpy.split(encoding.states.tokens.detach().cpu().numpy(), rows_for(docs).doc_rows[1:-1])


registry.scorers.register("spacy_rpee.incident_scorer.v1", func=lambda: score_incidents)
make_incidents = Language.factory(
    INCIDENTS,
    assigns=["doc.spans", "doc._.incidents"],
    requires=[ASSIGNS_STATES, "doc._.events"],
    default_config={
        "model": {
            "@architectures": "spacy_rpee.Incidents.v1",
            "tok2vec": {"@architectures": "spacy_rpee.Listener.v1"},
        },
        "threshold": None,
        "scorer": {"@scorers": "spacy_rpee.incident_scorer.v1"},
    },
    default_score_weights={"incident_muc_f": 0.5, "incident_b3_f": 0.5},
    func=IncidentLinker,
)
