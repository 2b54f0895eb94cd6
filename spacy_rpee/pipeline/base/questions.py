"""What the heads that follow the triggers are asked: an event, and the tokens to read for it."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy
from numpy.typing import NDArray
from spacy.tokens import Doc

from ...data.records import EventRecord
from ...doc import storage
from ...models.token_rows import TokenRows, rows_for

# Tokens either side of a trigger. Without a limit, text with no punctuation would take quadratic time.
REACH = 150


class Question(NamedTuple):
    doc: int
    type: str
    trigger: tuple[int, int]
    rows: range


Asked = tuple[EventRecord, Question]


def ask(rows: TokenRows, doc: int, event: EventRecord, *, context: int = 0) -> Question:
    """`context` is how many sentences to read on either side of the trigger's own."""
    first, last = rows.of_span(doc, event["trigger"])
    own, available = rows.sentence_of[first], rows.sentences_of_doc(doc)
    start = rows.sentence_rows[max(own - context, available.start)]
    stop = rows.sentence_rows[min(own + context + 1, available.stop)]
    reach = REACH * (context + 1)
    return Question(
        doc, event["type"], (first, last), range(max(start, first - reach), min(stop, last + reach + 1))
    )


def questions_in(
    docs: Sequence[Doc], types: Sequence[Collection[str]], *, context: int = 0
) -> list[Question]:
    """One for each trigger and type among the docs' events. Each doc has its own `types`."""
    return distinct(_asked(docs, list(map(storage.stored_events, docs)), types, context))


@contextmanager
def to_answer(
    docs: Sequence[Doc], types: Sequence[Collection[str]], *, context: int = 0
) -> Iterator[list[Asked]]:
    """A copy of each event of those types, with its question. What the caller sets on it is stored."""
    events = [[event.copy() for event in storage.stored_events(doc)] for doc in docs]
    yield _asked(docs, events, types, context)
    for doc, own in zip(docs, events, strict=True):
        if own:
            storage.store_events(doc, own)


def distinct(asked: Sequence[Asked]) -> list[Question]:
    return list(dict.fromkeys(question for _, question in asked))


def _asked(
    docs: Sequence[Doc], events: Sequence[list[EventRecord]], types: Sequence[Collection[str]], context: int
) -> list[Asked]:
    rows = rows_for(docs)
    return [
        (event, ask(rows, index, event, context=context))
        for index, own in enumerate(events)
        for event in own
        if event["type"] in types[index]
    ]


def model_inputs(questions: Sequence[Question]) -> dict[str, NDArray]:
    """Each trigger's first and last row, and each pair of a question and one of its rows."""
    owners = question_of_pair(questions)
    shifts = (
        numpy.array([question.rows.start for question in questions], "int64") - first_pairs(questions)[:-1]
    )
    return {
        "triggers": numpy.array([question.trigger for question in questions], "int64").reshape(-1, 2),
        "pairs": numpy.stack([owners, numpy.arange(len(owners)) + shifts[owners]], axis=1),
    }


def question_of_pair(questions: Sequence[Question]) -> NDArray:
    return numpy.repeat(numpy.arange(len(questions)), [len(question.rows) for question in questions])


def first_pairs(questions: Sequence[Question]) -> NDArray:
    """The index of each question's first pair, and then the number of pairs."""
    return numpy.cumsum([0, *(len(question.rows) for question in questions)])
