"""Each participant of a role once, however many mentions give it and in whatever words."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from spacy.lang.en.lex_attrs import like_num

from ...constants import MAX_NAMESAKES
from ...data.records import EventRecord, ParticipantRecord, offsets
from ...doc.text.english import word_set
from ..article import Article, Offsets, once_per_article
from ..names.comparison import shortening
from ..names.english import FAMILIES, GENDERS
from ..names.finding import mentions_within
from ..names.geography import country_of
from ..names.grouping import Named, named_in
from ..names.phrases import Phrase, phrases_in
from ..names.terms import terms_of
from ..names.tracking import may_be_person

_ANYONE = ("", "people", "person", "other", "more", "victim", "dead", "wounded", "injured", "live")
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
_MEMBERS = word_set("force troop fighter militant rebel insurgent gunman")
_DOUBTS = ("suspected", "alleged", "purported", "presumed")


@dataclass(eq=False)
class Participant:
    span: Offsets
    #: Its words, less articles and numbers. The last is in the singular.
    keys: tuple[str, ...]
    named: Named | None = None
    count: int = 0
    #: What it is, if it describes one person or thing, and whether it only points back, as "the city" does.
    sort: str = ""
    points_back: bool = False
    #: The triggers of the mentions that give it.
    events: set[Offsets] = field(default_factory=set)

    @property
    def head(self) -> str:
        return self.keys[-1] if self.keys else ""

    def record(self, article: Article) -> ParticipantRecord:
        start, end = self.span
        record: ParticipantRecord = {"text": article.text[start:end], "start": start, "end": end}
        if self.named and self.named.kb_id:
            record["kb_id"] = self.named.kb_id
        return record


def by_name(named: Named) -> Participant:
    return Participant((named.fullest.start, named.fullest.end), named.fullest.keys, named)


def participant_of(article: Article, event: EventRecord, argument: Any) -> Participant | None:
    """None for a pronoun whose name is not known."""
    phrase, value = phrases_in(article)[offsets(argument)], argument.get("value", {})
    keys = terms_of(article).keys[phrase.terms.start : phrase.terms.stop]
    named = None if any(key in _DOUBTS for key in keys) else _named(article, phrase, value)
    if phrase.pronoun and not named:
        return None
    found = by_name(named) if named else _described(article, phrase, keys, value)
    found.events.add(offsets(event["trigger"]))
    return found


def _named(article: Article, phrase: Phrase, value: dict[str, Any]) -> Named | None:
    names = mentions_within(article, value["start"], value["end"]) if "start" in value else [phrase.name]
    if names and names[0]:
        return named_in(article)[names[0]]
    words = article.text[slice(*phrase.offsets)]
    is_adjective = phrase.is_participant and words.istitle() and not words.endswith("s")
    return _countries_in(article).get(country_of(words)) if is_adjective else None  # "the Israeli strike"


@once_per_article
def _countries_in(article: Article) -> dict[str, Named]:
    countries = {one for one in named_in(article).values() if one.sort == "country"}
    return {
        code: one
        for one in sorted(countries, key=lambda one: (len(one.text), one.text))
        if (code := country_of(one.text))
    }


def _described(article: Article, phrase: Phrase, keys: list[str], value: dict[str, Any]) -> Participant:
    names = mentions_within(article, *phrase.offsets)
    is_address = len(names) > 1 and names[0].start == phrase.offsets[0] and article.text[names[0].end] == ","
    if is_address and len(keys) == sum(len(name.terms) + 1 for name in names) - 1:
        return Participant(
            phrase.offsets, sum((name.keys for name in names), ()), named_in(article)[names[0]]
        )
    own = [key for key in keys if key not in ("a", "an", "the", "this", "that", "these", "those")]
    if article.lang == "en" and phrase.is_participant:
        own = [key for key in keys if key[0].isalpha() and key not in _AMOUNTS and not like_num(key)]
        own[-1:] = [_SINGULARS.get(key, key.removesuffix("s")) for key in own[-1:]]
    elif "amount" in value:
        own = [f"{value['amount']} {value.get('currency')}"]
    points_back = len(keys) == 2 and keys[0] in ("the", "this", "that")
    return Participant(phrase.offsets, tuple(own), None, value.get("count", 0), phrase.sort, points_back)


def distinct(participants: Iterable[Participant], toll: int | None) -> list[Participant]:
    """In text order. Of repeated tolls, the words that give the incident's own are kept."""
    if len(given := list(participants)) == 1:
        return given
    is_one_each = max(Counter(event for one in given for event in one.events).values(), default=0) < 2

    def worth(one: Participant) -> tuple:
        return bool(one.named), one.count == toll, bool(one.keys), one.count > 1 and one.count, len(one.keys)

    kept: dict[Offsets, Participant] = {}
    recent: list[Participant] = []
    for one in sorted(given, key=worth, reverse=True):
        like = (other for other in recent[-MAX_NAMESAKES:] if _is_same(one, other, is_one_each))
        if same := kept.get(one.span) or next(like, None):
            same.events |= one.events
        else:
            kept[one.span] = one
            recent.append(one)
    return sorted(recent, key=lambda one: (min(one.events, default=one.span), one.span))


def _is_same(one: Participant, better: Participant, is_one_each: bool) -> bool:
    if one.named and (one.named is better.named or (better.named and one.keys == better.keys)):
        return True
    if not one.events.isdisjoint(better.events):
        return False  # a mention lists each participant once
    if one.named and better.named:
        if better.keys != better.named.fullest.keys:  # "Kano, Nigeria" holds "Nigeria"
            return set(one.keys) <= set(better.keys)
        if _is_abbreviated(one.keys, better.keys) or _is_abbreviated(better.keys, one.keys):
            return True
        return (
            may_be_person(one.named)
            and may_be_person(better.named)
            and bool(shortening(one.keys, better.keys))
        )
    if better.named:
        is_its_members = one.head in _MEMBERS and one.keys[:-1] == better.keys
        return is_its_members or _describes(one, better.named, is_one_each)
    if one.head == better.head or (one.head in _ANYONE and better.head in _ANYONE):
        fewer, more = sorted((set(own.keys[:-1]) for own in (one, better)), key=len)
        return fewer <= more
    if any(own.head in _ANYONE and len(own.keys) < 2 for own in (one, better)):
        return is_one_each or one.count == better.count > 0
    genders = {GENDERS.get(own.head) for own in (one, better)}
    return is_one_each and one.sort == better.sort == "person" and not {"he", "she"} <= genders


def _is_abbreviated(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    """By its first word, as "N. Korea" and "US Department of Justice" are."""
    start = full[: len(full) - len(short) + 1]
    return (
        len(full) >= len(short) > 1
        and short[1:] == full[len(start) :]
        and short[0] == "".join(word[0] for word in start)
    )


def _describes(one: Participant, named: Named, is_one_each: bool) -> bool:
    if not one.sort or {GENDERS.get(one.head), named.gender} == {"he", "she"}:
        return False
    is_person = one.sort == "person" and may_be_person(named)
    if one.points_back and (is_person or FAMILIES[one.sort] == named.family):
        return True
    return (is_person or one.sort == named.sort) and (is_one_each or one.head in (*named.nouns, named.head))
