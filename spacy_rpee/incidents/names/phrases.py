"""What an argument's words are: a name, a pronoun, a description of one participant, or none of those."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from spacy.lang.en.lex_attrs import like_num

from ...data.records import EventRecord, offsets
from ...doc.text.english import word_set
from ..article import Article, Offsets, once_per_article
from . import english
from .english import NOUNS, PRONOUNS
from .finding import Mention, is_title, mentions_within
from .geography import is_nationality
from .grouping import named_in
from .terms import Terms, terms_of

_LONGEST_DESCRIPTION = 10  # terms
#: A name in one of these roles, as in the post "President of Chad", is only part of what is said.
_NOT_PARTICIPANTS = word_set(
    "Time Position Crime Sentence Money Price Measure Change Level Magnitude Instrument Law Prize Topic "
    "Disease"
)
_DOERS = dict.fromkeys(("attack", "abduct", "cyberattack"), "Attacker") | {"die": "Agent", "injure": "Agent"}
_DATES = english.DAYS | english.MONTHS
_INDEFINITE = ("a", "an", "one", "another")


@lru_cache(1024)
def doer_of(event_type: str) -> str:
    """The role of whoever did it, if the type is a harm to others."""
    return _DOERS.get(event_type.replace(".", ":").rpartition(":")[2].lower(), "")


@dataclass(eq=False)
class Phrase:
    """The words of an argument, which several events may share."""

    offsets: Offsets
    terms: range
    uses: list[tuple[EventRecord, Any]] = field(default_factory=list)
    #: At most one of these is set. A name may have a title before it.
    name: Mention | None = None
    pronoun: str = ""
    head: str = ""

    @cached_property
    def is_participant(self) -> bool:
        return any(argument["role"].split("-")[0] not in _NOT_PARTICIPANTS for _, argument in self.uses)

    @cached_property
    def is_doer(self) -> bool:
        return any(argument["role"] == doer_of(event["type"]) for event, argument in self.uses)

    @property
    def sort(self) -> str:
        """What its noun describes."""
        if is_title(self.head) or self.head.endswith(("old", "man", "ist")) or is_nationality(self.head):
            return "person"
        return NOUNS.get(self.head, "")


@once_per_article
def phrases_in(article: Article) -> dict[Offsets, Phrase]:
    terms, uses = terms_of(article), defaultdict(list)
    for event in article.events:
        for argument in event["arguments"]:
            uses[offsets(argument)].append((event, argument))
    phrases = {span: Phrase(span, terms.within(*span), own) for span, own in sorted(uses.items())}
    for phrase in phrases.values():
        if phrase.terms:
            _classify(phrase, article, terms)
    return phrases


def _classify(phrase: Phrase, article: Article, terms: Terms) -> None:
    keys = terms.keys[phrase.terms.start : phrase.terms.stop]
    if len(keys) > 1 and keys[-1] in ("'s", "'", "."):
        del keys[-1]
    names = mentions_within(article, *phrase.offsets)
    if names and _sticks_out(article, names[-1], phrase):
        return
    if article.lang != "en":
        phrase.name = names[0] if len(names) == 1 and len(names[0].terms) >= len(keys) - 1 else None
        return
    if (
        len(keys) == 1
        and keys[0] in PRONOUNS
        and terms.texts[phrase.terms.start] not in ("US", "U.S.", "WHO")
    ):
        phrase.pronoun = PRONOUNS[keys[0]]
    elif not phrase.is_participant:
        return
    elif names and names[-1].terms.stop >= phrase.terms.start + len(keys):
        before = terms.keys[phrase.terms.start : names[-1].terms.start]
        linked = next((i for i, key in enumerate(before) if key in english.PREPOSITIONS), 0)
        if linked and (is_title(before[linked - 1]) and not is_title(before[-1])):
            phrase.head = before[linked - 1]  # "the president of Chad"
        elif not {"and", ","}.intersection(before) or is_title(before[-1]):
            is_place = linked and NOUNS.get(before[linked - 1]) in ("city", "region", "country")
            is_titled = bool(before) and (is_title(before[-1]) or before[-1] in NOUNS)
            is_plain = not linked and not any(map(_changes_meaning, before))
            phrase.name = names[-1] if is_plain or is_place or is_titled else None
    elif len(keys) <= _LONGEST_DESCRIPTION and _is_one(keys):
        phrase.head = keys[-1]


def _sticks_out(article: Article, name: Mention, phrase: Phrase) -> bool:
    """A part such as "Iraq" is not the whole "Iraq War", though "Dale" is "Omar Dale"."""
    start, end = phrase.offsets
    return (name.start < start or name.end > end + 1) and named_in(article)[name].family != "person"


def _changes_meaning(key: str) -> bool:
    """As in "12 Taliban", "a Toyota" and "murdering Dale", none of which is the name's bearer."""
    is_number = not key[0].isalpha() and not key.endswith("-old") and key not in "'s\"“"
    return is_number or key in _INDEFINITE or like_num(key) or key.endswith("ing")


def _is_one(keys: list[str]) -> bool:
    """Not a number, a day or a crowd."""
    head = keys[-1]
    if head in NOUNS or is_title(head) or head.endswith("-old"):
        return keys[0] not in ("no", "any", "each", "every", "another") and head not in (
            "day",
            "states",
            "forces",
        )
    is_plural = (
        head.endswith("s")
        and not head.endswith(("ss", "us"))
        or head in ("people", "men", "women", "children")
    )
    is_known = keys[0] in ("the", "this", "that", "a", "an") or keys[0] in PRONOUNS
    return is_known and head.isalpha() and not is_plural and head not in _DATES and len(keys) > 1


def determiner_of(phrase: Phrase, terms: Terms) -> str:
    first = terms.keys[phrase.terms.start]
    if first in ("this", "that", "the"):
        return first
    return "a" if first in _INDEFINITE else "his" if first in PRONOUNS else "none"
