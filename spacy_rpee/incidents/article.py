"""A document as plain data, on which the kinds of choice write their answers."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property, wraps
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar, cast

import numpy
from spacy.tokens import Doc

from ..attributes import realis_of
from ..data.fields import fields_of
from ..data.incidents import bare_incident
from ..data.records import EventRecord, IncidentRecord, copied, extent_of
from ..doc.text.sentences import opens_sentence
from ..doc.text.words import words_of

Offsets = tuple[int, int]  # characters, end exclusive
T = TypeVar("T")

_MAX_SENTENCES_BEFORE_LEAD = 4
_STOPS = tuple(".!?。！？।؟")


class Entity(NamedTuple):
    """One of the host pipeline's entities."""

    start: int
    end: int
    label: str
    kb_id: str


@dataclass(eq=False)
class Incident:
    id: str
    #: In text order. They have one type and one realis.
    events: list[EventRecord]
    is_main: bool = False
    cause: "Incident | None" = None
    effects: list["Incident"] = field(default_factory=list)
    #: Its other keys in the record, such as "date", "roles" and "evidence".
    values: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def type(self) -> str:
        return self.events[0]["type"]

    @cached_property
    def realis(self) -> str | None:
        return realis_of(self.events[0])

    def arguments(self, *roles: str) -> list[Any]:
        """Those of all its mentions, in any of the roles if some are named."""
        found = (argument for event in self.events for argument in event["arguments"])
        return [argument for argument in found if not roles or argument["role"] in roles]

    def as_record(self) -> IncidentRecord:
        links = {"main": self.is_main or None, "cause": self.cause and self.cause.id}
        given = {**bare_incident(self.id, self.events[0]), **links, **self.values}
        return cast(
            IncidentRecord,
            {key: given[key] for key in fields_of(IncidentRecord) if given.get(key) not in (None, {})},
        )


@dataclass(eq=False)
class Article:
    text: str
    lang: str
    #: The words that the model reads, without white space or marks, and their offsets.
    words: list[str]
    starts: list[int]
    ends: list[int]
    #: The indices of each sentence's words.
    sentences: list[range]
    #: In text order. The article owns them, so a kind may give an argument its "value".
    events: list[EventRecord]
    published: date | None = None
    entities: Sequence[Entity] = ()
    #: In the order of their first mentions. There are none until the mentions have been merged.
    incidents: list[Incident] = field(default_factory=list)
    _worked_out: dict[Callable, Any] = field(default_factory=dict, repr=False)

    def words_in(self, start: int, end: int) -> range:
        """The words that those characters touch. For characters inside a mark, it is the word before."""
        stop = bisect_left(self.starts, end) or 1
        return range(bisect_right(self.ends, start, 0, stop - 1), stop)

    def offsets(self, words: range) -> Offsets:
        return self.starts[words[0]], self.ends[words[-1]]

    def sentence_at(self, character: int) -> int:
        return bisect_right(self._sentence_starts, character)

    def sentence_of(self, event: Mapping[str, Any]) -> int:
        return self.sentence_at(event["trigger"]["start"])

    def sentence_offsets(self, sentence: int) -> Offsets:
        return self.offsets(self.sentences[sentence])

    @cached_property
    def _sentence_starts(self) -> list[int]:
        """Those of all but the first."""
        return [self.starts[words[0]] for words in self.sentences[1:]]

    @cached_property
    def lower(self) -> list[str]:
        return list(map(str.lower, self.words))

    @cached_property
    def lead(self) -> int:
        """The first sentence of the body. Any before it are a headline, a date or a byline."""
        for index, words in enumerate(self.sentences[: _MAX_SENTENCES_BEFORE_LEAD + 1]):
            if any(self.words[word].endswith(_STOPS) for word in words[-2:]):
                return index
        return 0

    def set_incidents(self, clusters: Iterable[list[EventRecord]]) -> None:
        """The clusters and their mentions come in text order."""
        self.incidents = [Incident(f"i{number}", events) for number, events in enumerate(clusters, 1)]
        for incident in self.incidents:
            for event in incident.events:
                event["cluster"] = incident.id

    def forget_work(self) -> None:
        """What was worked out refers back to the article, so it would else wait for the garbage collector."""
        self._worked_out.clear()

    def with_events(self, events: Iterable[EventRecord]) -> "Article":
        """The same text with copies of those events, and no answers yet."""
        bare = copied(list(events))
        for event in bare:
            event.pop("cluster", None)
            for argument in event["arguments"]:
                argument.pop("value", None)
        return replace(self, events=bare, incidents=[], _worked_out={})

    def without_headline(self) -> "Article":
        """From the lead on. White space stands for what came before, so that offsets hold."""
        first = self.sentences[self.lead].start
        start = self.starts[first]
        return replace(
            self,
            text=" " * start + self.text[start:],
            words=self.words[first:],
            starts=self.starts[first:],
            ends=self.ends[first:],
            sentences=[range(one.start - first, one.stop - first) for one in self.sentences[self.lead :]],
            entities=[entity for entity in self.entities if entity.start >= start],
        ).with_events(event for event in self.events if extent_of(event)[0] >= start)


def article_of(doc: Doc, events: Iterable[EventRecord], published: date | None) -> Article:
    words = words_of(doc)
    bounds = [*numpy.flatnonzero(opens_sentence(doc)).tolist(), len(words.texts)]
    return Article(
        text=words.source,
        lang=doc.lang_,
        words=words.texts,
        starts=words.starts.tolist(),
        ends=words.ends.tolist(),
        sentences=[range(*pair) for pair in pairwise(bounds)],
        events=[],
        published=published,
        entities=[Entity(one.start_char, one.end_char, one.label_, one.kb_id_) for one in doc.ents],
    ).with_events(events if words.texts else ())


def once_per_article(work: Callable[[Article], T]) -> Callable[[Article], T]:
    """Keep a function's result on the article, so that several kinds can share it."""

    @wraps(work)
    def remembering(article: Article) -> T:
        if remembering not in article._worked_out:
            article._worked_out[remembering] = work(article)
        return article._worked_out[remembering]

    return remembering
