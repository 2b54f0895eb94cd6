"""Each participant of a role once, however many mentions give it and in whatever words."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from spacy.lang.en.lex_attrs import like_num

from ...constants import MAX_NAMESAKES
from ...data.records import EventRecord, ParticipantRecord, offsets
from ...doc.text.english import word_set
from ..article import Article, Offsets
from ..names import english
from ..names.comparison import shortening
from ..names.finding import mentions_within
from ..names.grouping import Named, named_in
from ..names.phrases import phrases_in
from ..names.terms import terms_of
from ..names.tracking import may_be_person

_ANYONE = ("", "people", "person", "other", "more", "victim", "dead", "live")
_AMOUNTS = word_set(
    "a an the at least most up to more than over about around nearly almost some several many as of another "
    "dozens scores hundreds thousands dozen both all those these this that his her its their other"
)
_SINGULARS = {
    "men": "man",
    "women": "woman",
    "children": "child",
    "gunmen": "gunman",
    "policemen": "policeman",
}
_DOUBTS = ("suspected", "alleged", "purported", "presumed")


@dataclass(eq=False)
class Participant:
    span: Offsets
    named: Named | None = None
    #: Its words, less articles and numbers. The last is in the singular.
    keys: tuple[str, ...] = ()
    count: int | None = None
    #: What it is, if it describes one person or thing.
    sort: str = ""
    #: The triggers of the mentions that give it.
    events: set[Offsets] = field(default_factory=set)

    def record(self, article: Article) -> ParticipantRecord:
        start, end = self.span
        record: ParticipantRecord = {"text": article.text[start:end], "start": start, "end": end}
        if self.named and self.named.kb_id:
            record["kb_id"] = self.named.kb_id
        return record


def by_name(named: Named) -> Participant:
    return Participant((named.fullest.start, named.fullest.end), named, named.fullest.keys)


def participant_of(article: Article, event: EventRecord, argument: Any) -> Participant | None:
    """None for a pronoun whose name is not known."""
    phrase, value = phrases_in(article)[offsets(argument)], argument.get("value", {})
    keys = terms_of(article).keys[phrase.terms.start : phrase.terms.stop]
    names = mentions_within(article, value["start"], value["end"]) if "start" in value else [phrase.name]
    if names and names[0] and not any(key in _DOUBTS for key in keys):
        found = by_name(named_in(article)[names[0]])
    elif phrase.pronoun:
        return None
    else:
        is_number = all(map(_is_amount, keys))
        if article.lang == "en":
            keys = [key for key in keys if key[0].isalpha() and not _is_amount(key)]
            keys[-1:] = [_SINGULARS.get(key, key.removesuffix("s")) for key in keys[-1:]]
        found = Participant(phrase.offsets, None, tuple(keys), value.get("count"), phrase.sort)
        if "amount" in value or not (keys or is_number):
            found.keys = (argument["text"].casefold(),)
    found.events.add(offsets(event["trigger"]))
    return found


def _is_amount(key: str) -> bool:
    return key in _AMOUNTS or like_num(key)


def distinct(participants: Iterable[Participant], toll: int | None) -> list[Participant]:
    """In text order. Of repeated tolls, the words that give the incident's own are kept."""
    given = list(participants)
    is_one_each = max(Counter(event for one in given for event in one.events).values(), default=0) < 2

    def worth(one: Participant) -> tuple:
        is_toll = one.count is not None and one.count == toll
        return bool(one.named), is_toll, len(one.keys), one.count is not None, one.span[0] * bool(one.count)

    kept: list[Participant] = []
    for one in sorted(given, key=worth, reverse=True):
        same = next((other for other in kept[-MAX_NAMESAKES:] if _is_same(one, other, is_one_each)), None)
        if same:
            same.events |= one.events
        elif all(one.span != other.span for other in kept[:MAX_NAMESAKES]):
            kept.append(one)
    return sorted(kept, key=lambda one: (min(one.events, default=one.span), one.span))


def _is_same(one: Participant, better: Participant, is_one_each: bool) -> bool:
    if one.span == better.span:
        return True
    if one.named and better.named:
        return one.named.is_ambiguous and shortening(one.keys, better.keys) == "surname"
    if not one.events.isdisjoint(better.events):
        return False  # a mention lists each participant once
    if better.named:
        is_described = one.sort == better.named.sort or (one.sort == "person" and may_be_person(better.named))
        is_said = not better.named.nouns.isdisjoint(one.keys[-1:]) or one.keys[-1:] == better.keys[-1:]
        return bool(one.sort) and is_described and (is_one_each or is_said)
    heads = ["".join(own.keys[-1:]) for own in (one, better)]
    if heads[0] == heads[1] or (heads[0] in _ANYONE and heads[1] in _ANYONE):
        fewer, more = sorted((set(own.keys[:-1]) for own in (one, better)), key=len)
        return fewer <= more
    if heads[0] in _ANYONE or heads[1] in _ANYONE:
        return (
            is_one_each
            and (len(one.keys) < 2 or len(better.keys) < 2)
            or one.count == better.count is not None
        )
    genders = {english.GENDERS.get(head) for head in heads}
    return is_one_each and one.sort == better.sort == "person" and not {"he", "she"} <= genders
