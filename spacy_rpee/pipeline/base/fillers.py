"""Arguments as the outputs of a head: from gold events to targets, and from scores back to arguments."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy
from numpy.typing import NDArray
from spacy.tokens import Doc
from spacy.training import Example

from ...data.records import ArgumentRecord, span_at
from ...data.schema import Schema, roles_of
from ...doc.text import english
from ...models.token_rows import TokenRows, rows_for
from ...nn.decoding import ARGUMENT_DECODERS
from .head_pipe import gold_in, index_of, rounded
from .questions import Question, ask, first_pairs, model_inputs, question_of_pair


def filler_targets(
    examples: Sequence[Example],
    rows: TokenRows,
    schema: Schema,
    *,
    context: int,
    n_span_lengths: int,
    use_trigger: bool,
) -> tuple[list[Question], NDArray, NDArray]:
    """The gold's questions, and for each of their outputs the right answer and whether that is known.

    A head that is blind to the trigger cannot tell a sentence's events apart, so they share fillers.
    """
    labels, roles = list(schema), roles_of(schema)
    known_roles: dict[Question, list[bool]] = {}
    fillers: dict[Any, list[tuple[int, int, int]]] = defaultdict(list)
    for gold in gold_in(examples):
        for event in gold.events:
            own_roles = schema[labels[index_of(event, labels)]]
            question = ask(rows, gold.doc, event, context=context)
            known_roles[question] = [gold.coverage.has_role(role) for role in roles]
            fillers[question if use_trigger else question.rows] += [
                (roles.index(argument["role"]), *rows.of_span(gold.doc, argument))
                for argument in event["arguments"]
                if argument["role"] in own_roles
            ]
    questions = list(known_roles)
    question_of, allowed = question_of_pair(questions), _allowed(schema, questions)
    ends = numpy.zeros((len(question_of), len(roles), 2), bool)
    spans = numpy.zeros((len(question_of), n_span_lengths), bool)
    for question, first_pair in zip(questions, first_pairs(questions), strict=False):
        shift = first_pair - question.rows.start
        for role, first, last in fillers[question if use_trigger else question.rows]:
            if first in question.rows and last in question.rows:
                ends[first + shift, role, 0] = ends[last + shift, role, 1] = True
                if spans.size:
                    spans[first + shift, min(last - first, spans.shape[1] - 1)] = True
    complete = allowed & numpy.array(list(known_roles.values()), bool).reshape(allowed.shape)
    targets = numpy.hstack([ends.reshape(len(ends), 2 * len(roles)), spans])
    # A span that is not labelled may still fill a role that the record leaves out.
    spans_known = (complete == allowed).all(axis=1, keepdims=True).repeat(spans.shape[1], axis=1)
    return questions, targets, numpy.hstack([complete.repeat(2, axis=1), spans_known])[question_of] | targets


def fillers_from(
    scores: NDArray,
    docs: Sequence[Doc],
    questions: Sequence[Question],
    schema: Schema,
    thresholds: NDArray,
    decoder: str = "pairs",
    max_length: int | None = None,
) -> dict[Question, list[ArgumentRecord]]:
    rows, roles = rows_for(docs), roles_of(schema)
    question_of, row_of = model_inputs(questions)["pairs"].T
    ends, spans = numpy.split(scores, [2 * len(roles)], axis=1)
    ends = ends * _allowed(schema, questions).repeat(2, axis=1)[question_of]
    ends = ends.reshape(len(ends), len(roles), 2)
    ends[_is_determiner(rows, docs)[row_of], :, 1] = 0
    answers: dict[Question, list[ArgumentRecord]] = defaultdict(list)
    for role, first, last, score in ARGUMENT_DECODERS[decoder](
        ends, thresholds, event_of=question_of, max_length=max_length, spans=spans if spans.size else None
    ):
        question = questions[question_of[first]]
        span = span_at(rows.texts[question.doc], *rows.offsets(row_of[first], row_of[last]))
        answers[question].append({"role": roles[role], **span, "score": rounded(score)})
    return answers


def _allowed(schema: Schema, questions: Sequence[Question]) -> NDArray:
    """Which roles the schema allows, shape (questions, roles)."""
    roles, asked = roles_of(schema), {question.type for question in questions}
    by_type = {label: numpy.array([role in schema[label] for role in roles], bool) for label in asked}
    flags = [by_type[question.type] for question in questions]
    return numpy.array(flags, bool).reshape(len(questions), len(roles))


def _is_determiner(rows: TokenRows, docs: Sequence[Doc]) -> NDArray:
    """The rows that no argument ends at, so that "the" is never one. "Hepatitis A" is."""
    flags = numpy.array([word in english.DETERMINERS for word in rows.words], bool)
    openers = rows.sentence_rows[:-1]
    flags[openers] = [rows.words[row].lower() in english.DETERMINERS for row in openers.tolist()]
    return flags & numpy.array([doc.lang_ == "en" for doc in docs], bool)[rows.doc_of]
