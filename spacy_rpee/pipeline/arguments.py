"""`rpee_arguments`: adds each event's arguments, wherever its trigger came from."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy
from numpy.typing import NDArray
from spacy.language import Language
from spacy.scorer import PRFScore
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model

from ..data.records import ArgumentRecord, EventRecord, Record, offsets
from ..data.schema import Schema, learn_schema, roles_of
from ..errors import RpeeError, suggest
from ..models.head_models import Query
from ..models.token_rows import TokenRows
from ..nn.decoding import ARGUMENT_DECODERS
from ..scoring.calibration import Outcome, argument_outcomes
from ..scoring.event_scores import count_examples, score_arguments
from .base.fillers import filler_targets, fillers_from
from .base.head_pipe import HeadPipe, Lesson, docs_of, head_factory, rounded
from .base.learner import check_threshold
from .base.questions import Asked, Question, distinct, model_inputs, questions_in, to_answer


class ArgumentExtractor(HeadPipe):
    follows_triggers = ranks_spans = True
    own_phase = "Arguments", "arg_c_plus_f"

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: Model,
        threshold: float | None,
        types: list[str] | None,
        further_threshold: float | None,
        max_length: int | None,
        decoder: str,
        keep_other_roles: bool,
        scorer: Callable | None,
    ) -> None:
        """`further_threshold` is the least score of a role's fillers after its best one."""
        super().__init__(nlp, name, model, threshold, types, scorer)
        check_threshold(further_threshold)
        if max_length is not None and max_length < 1:
            raise RpeeError(f"max_length must be at least 1, not {max_length}.")
        if decoder not in ARGUMENT_DECODERS:
            raise RpeeError(f"There is no decoder {decoder!r}. {suggest(decoder, ARGUMENT_DECODERS)}")
        self.further_threshold, self.max_length, self.decoder = further_threshold, max_length, decoder
        self.keep_other_roles = keep_other_roles

    @property
    def schema(self) -> Schema:
        """Each type, with the roles that it allows."""
        return self.cfg["labels"]

    @property
    def decided_labels(self) -> Sequence[str]:
        return roles_of(self.schema)

    @property
    def context_sentences(self) -> int:
        """How many sentences it reads on either side of a trigger's own."""
        return self.head.settings["context_sentences"]

    def take_schema(self, schema: Schema) -> None:
        super().take_schema(schema)
        self._take_labels(schema)

    def _nothing_learnt(self) -> list[str]:
        return []

    def _learn_labels(self, events: Iterable[EventRecord]) -> Schema:
        return learn_schema(events)

    def _take_labels(self, labels: Schema) -> None:
        for label, roles in labels.items():
            self.schema[label] = list(dict.fromkeys([*self.schema.get(label, []), *roles]))

    def _sizes(self) -> dict[str, Any]:
        return {"n_types": len(self.labels), "n_roles": len(self.decided_labels)}

    def _questions(self, docs: Sequence[Doc]) -> list[Question]:
        return questions_in(docs, self.types_on(docs), context=self.context_sentences)

    def _query(self, docs: Sequence[Doc], questions: Sequence[Question]) -> Query:
        index_of = {label: index for index, label in enumerate(self.labels)}
        types = numpy.array([index_of[question.type] for question in questions], "int64")
        return Query(docs, {**model_inputs(questions), "types": types})

    def predict(self, docs: Iterable[Doc]) -> NDArray:
        """Probabilities (rows of each question in turn, the head's outputs)."""
        docs = list(docs)
        return self._probabilities(self._query(docs, self._questions(docs)))

    def set_annotations(self, docs: Iterable[Doc], scores: NDArray) -> None:
        """Replace the arguments of the events whose types it reports, and leave any others."""
        docs = list(docs)
        with to_answer(docs, self.types_on(docs), context=self.context_sentences) as asked:
            if asked:
                self._answer(asked, docs, scores)

    def _answer(self, asked: Sequence[Asked], docs: Sequence[Doc], scores: NDArray) -> None:
        least, calibration = self._further_thresholds(), self.calibration
        answers = fillers_from(
            scores, docs, distinct(asked), self.schema, self.thresholds, self.decoder, self.max_length
        )
        for event, question in asked:
            earlier = event["arguments"] if self.keep_other_roles else []
            others = [one for one in earlier if one["role"] not in self.schema[event["type"]]]
            own = [one.copy() for one in _kept(answers[question], least)]
            for one in own:
                one["score"] = calibration.reported(one["score"])
            event["arguments"] = sorted(others + own, key=offsets)

    def _further_thresholds(self) -> dict[str, float]:
        if self.further_threshold or self.further_odds == 1:
            least = self.calibration.raw_for(self.further_threshold) if self.further_threshold else 0
            return dict.fromkeys(self.decided_labels, least)
        raised = self.further_odds * self.thresholds
        return dict(
            zip(self.decided_labels, map(rounded, raised / (raised + 1 - self.thresholds)), strict=True)
        )

    def count(self, examples: Sequence[Example]) -> dict[str, PRFScore]:
        return count_examples(examples).per_role

    def outcomes(self, pairs: Sequence[tuple[Sequence[EventRecord], Record]]) -> list[Outcome]:
        return [
            one for one in argument_outcomes(pairs) if one.labels[1] in self.schema.get(one.labels[0], [])
        ]

    def lesson(self, examples: Sequence[Example], rows: TokenRows) -> Lesson:
        questions, targets, known = filler_targets(
            examples,
            rows,
            self.schema,
            context=self.context_sentences,
            n_span_lengths=self.head.module.n_span_lengths,
            use_trigger=self.head.module.use_trigger,
        )
        return Lesson(self._query(docs_of(examples), questions), targets, known)


def _kept(arguments: list[ArgumentRecord], least: Mapping[str, float]) -> list[ArgumentRecord]:
    """Each role's best filler, and the others that reach the role's least score."""
    best = {one["role"]: one for one in sorted(arguments, key=lambda one: one["score"])}
    return [one for one in arguments if one is best[one["role"]] or one["score"] >= least[one["role"]]]


make_arguments = head_factory(
    "rpee_arguments",
    ArgumentExtractor,
    architecture="spacy_rpee.Arguments.v2",
    scorer=("spacy_rpee.argument_scorer.v1", score_arguments),
    score_weights={"arg_c_plus_f": 1.0, "arg_c_f": 0.0, "arg_per_role": None},
    settings={
        "types": None,
        "further_threshold": None,
        "max_length": None,
        "decoder": "pairs",
        "keep_other_roles": False,
    },
)
