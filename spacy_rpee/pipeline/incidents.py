"""`rpee_incidents`: merges a doc's events into incidents, and gives them and their arguments values."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import deepcopy
from datetime import date
from typing import Any

import numpy
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_get_examples
from spacy.util import registry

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
from .base.head_pipe import docs_of, gold_in
from .base.learner import Learner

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


class IncidentLinker(Learner):
    """Its labels are the types that it was trained on. It takes events of any other type too."""

    @property
    def choosers(self) -> ChoosersShim:
        return choosers_of(self.model)

    @property
    def label_data(self) -> dict[str, Any]:
        """Each type with those that cause it, and the kinds of choice that the data has labels for."""
        return deepcopy({"causes": self.cfg["labels"], "kinds": self.choosers.spec.get("kinds", [])})

    def _nothing_learnt(self) -> list[str]:
        return []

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

    def _is_built(self) -> bool:
        return self.choosers.is_built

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

    def _backpropagate(self, examples: list[Example]) -> float:
        """It learns on gold mentions."""
        docs = docs_of(examples)
        encoding, backprop = self.model.begin_update(docs)
        gradient = Gradient(*map(torch.zeros_like, encoding.states[:2]))
        rows, states = rows_for(docs), _states_by_doc(docs, encoding)
        readings, d_states, loss = [], {}, 0.0
        for index, reading in _with_clusters(examples):
            readings.append(reading._replace(states=states[index]))
            d_states[reading.article] = gradient.tokens[slice(*rows.doc_rows[index : index + 2])]
        for kind, asked in self.rounds(readings, teaching=True):
            if asked and kind.name in self.choosers.module:
                chooser = self.choosers.module[kind.name]
                loss += learn(chooser, asked, d_states, per=rows.n_sentences)
        backprop(gradient)
        return loss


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
