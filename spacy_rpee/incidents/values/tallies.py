"""What each mention says of how many people it befell."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ...data.records import ArgumentRecord, EventRecord, offsets
from ...doc.text.english import word_set
from ..article import Article, Incident
from .counts import Count, groups_in, head_of, shape_of, stated_total, total_of
from .surroundings import mentions_of


class Counted(NamedTuple):
    """What is counted for the types whose name has one of some words, in whichever schema."""

    type_words: str
    roles: str
    #: Whether one person with no number counts as 1.
    counts_one: bool
    #: How the words start that speak of it.
    stems: str


COUNTED = (
    Counted("die death", "victim", True, "kill dead death die fatal bod lives toll perish slain murder"),
    Counted("injure injury", "victim", True, "injur wound hurt hospital treat"),
    Counted("abduct kidnap kidnapping", "victim", True, "abduct kidnap hostage captiv seiz"),
    Counted("arrest arrestjaildetain", "person detainee", True, "arrest detain custody held suspect"),
    Counted("execute", "person defendant", True, "execut hang"),
    Counted("outbreak", "victim", False, "case infect positive"),
    Counted("demonstrate", "entity demonstrator", False, "protest demonstrat march crowd rall attend"),
    Counted("parole", "person", False, "releas free"),
    Counted("transport", "artifact person", False, "passenger board aboard carr evacuat troop crew"),
    Counted("end-position endposition", "person", False, "job worker employee"),
)
_CUES = {
    "rise": "rose risen rises rise rising raised raising climbed climbs reached reaches bringing brings "
    "brought now stands latest updated increased",
    "revision": "revised lowered corrected",
    "total": "total toll altogether overall",
    "earlier": "earlier initial initially previous previously originally first",
    "subset": "including among included include whom of",
    "addition": "another other others also more further additional second",
    "doubt": "feared could may might missing unconfirmed claimed",
    "background": "since last ago year annually",
}
_CUE_OF = {word: cue for cue, words in _CUES.items() for word in words.split()}
_AT_FIRST = "(?:earlier|initially|originally|previously|first)"
_REPORTED = "(?:reported|said|put|estimated|thought|gave|given|believed|feared|announced)"
_OUTDATED_BEFORE = re.compile(
    r"\b(?:(?:earlier|early|initial|previous|first|original)(?: \w+)? (?:report|toll|estimate|figure|count)s?"
    rf"|{_AT_FIRST}(?: been)? {_REPORTED}|had put)\b(?!.*\b(?:but|later|now|rose|revised|before|from)\b)"
)
_OUTDATED_AFTER = re.compile(
    f"^[\\w ]*(?:{_AT_FIRST} {_REPORTED}|{_REPORTED} (?:earlier|initially|previously))"
)
_JOINS = re.compile(r"\b(?:and|as well as|with|plus)\b")
_PLURAL_TRIGGERS = word_set("deaths casualties fatalities injuries killings")
_OPENS_SUBSET = re.compile(r"\b(?:including|among|whom)\b|[:—–(]")


class Tally(NamedTuple):
    """What one mention says."""

    event: EventRecord
    total: Count
    #: "stated" for a number, "sum" for several groups, and otherwise the shape of the words for one person.
    form: str
    noun: str
    cues: frozenset[str]


@cache
def counted_for(type_name: str) -> Counted | None:
    name = type_name.casefold()
    words = {*re.findall("[a-z]+", name), *re.findall("[a-z-]+", name)}
    return next((counted for counted in COUNTED if words & set(counted.type_words.split())), None)


@cache
def is_counted(role: str, counted: Counted | None) -> bool:
    return counted is not None and role.casefold() in counted.roles.split()


def cues_of(article: Article, start: int, end: int) -> frozenset[str]:
    """Words close before a number, or right after it, that say what sort of figure it is."""
    words, sentence = article.words_in(start, end), article.sentences[article.sentence_at(start)]
    before = article.lower[max(sentence.start, words.start - 8) : words.start]
    found = {_CUE_OF.get(word) for word in before if word != "of"} - {"subset", "addition"}
    after = article.lower[words.stop : min(words.stop + 5, sentence.stop)]
    found |= {_CUE_OF.get(word) for word in after} & {"doubt", "background", "addition"}
    found |= {_CUE_OF.get(word) for word in before[-2:] if word != "of"}
    if after[:1] == ["of"] or "among" in after[:4]:
        found.add("subset")
    lead_up = " ".join(article.lower[max(sentence.start, words.start - 14) : words.start])
    if before[-1:] == ["from"] or _OUTDATED_BEFORE.search(lead_up) or _OUTDATED_AFTER.search(" ".join(after)):
        found.add("outdated")
    return frozenset(filter(None, found))


def _listed(text: str, arguments: Sequence[ArgumentRecord]) -> list[ArgumentRecord]:
    """Those that the sentence lists side by side, without subsets and second descriptions."""
    listed = sorted(arguments, key=offsets)[:1]
    after_commas: list[ArgumentRecord] = []
    for argument in sorted(arguments, key=offsets)[1:]:
        between = text[(after_commas or listed)[-1]["end"] : argument["start"]]
        if _OPENS_SUBSET.search(between):
            break
        is_number = "count" in argument.get("value", {}) and "count" in listed[-1].get("value", {})
        if _JOINS.search(between) or (
            between.strip() == "," and is_number and "people" not in listed[-1]["text"]
        ):
            listed, after_commas = [*listed, *after_commas, argument], []
        elif between.strip() == ",":
            after_commas.append(argument)
    is_breakdown = len(listed) > 2 and listed[0]["text"].endswith("people") and text[listed[0]["end"]] == ","
    return listed[:1] if is_breakdown else listed


def _tally(article: Article, event: EventRecord, counted: Counted | None) -> Tally | None:
    """A mention's total. For a type that we do not know, it is the first number among its arguments."""
    if counted is None:
        arguments = [one for one in event["arguments"] if "count" in one.get("value", {})][:1]
    else:
        arguments = [one for one in event["arguments"] if is_counted(one["role"], counted)]
    if event["trigger"]["text"].casefold() in _PLURAL_TRIGGERS:  # "civilian deaths" are not one
        arguments = [one for one in arguments if "count" in one.get("value", {}) or not one["text"].islower()]
    groups: list[Count] = []
    stated, reached = None, 0
    for argument in _listed(article.text, arguments):
        start, reached = offsets(argument)
        own = groups_in(article.text, start, reached)
        groups += own
        stated = stated or stated_total(article.text, start, own)
    alone = arguments[0]["text"] if len(arguments) == 1 else ""
    if not groups and alone.istitle() and shape_of(alone) == "unsure":  # "Hicks", or "Soldiers"
        groups, reached = [Count(1, None, *offsets(arguments[0]))], arguments[0]["end"]
    if not (total := total_of(groups)) or (not stated and total.bound):
        return None
    words = article.text[total.start : reached]
    form = "sum" if len(groups) > 1 else "stated" if stated else shape_of(words)
    noun = "".join(head_of(article.text[total.end : reached] if stated else words)[-1:]).casefold()
    return Tally(event, total, form, noun, cues_of(article, total.start, total.end))


def tallies_of(article: Article, incident: Incident) -> list[Tally]:
    """Its mentions', without the figures that the text itself calls out of date, if it has any other."""
    counted = counted_for(incident.type)
    tallies = [tally for event in mentions_of(incident) if (tally := _tally(article, event, counted))]
    numbers = [tally for tally in tallies if tally.form in ("stated", "sum") and "outdated" not in tally.cues]
    revised = [tally for tally in numbers if {"revision", "total"} <= tally.cues]
    return revised[-1:] or [tally for tally in tallies if not numbers or "outdated" not in tally.cues]


def _distinct_names(article: Article, tallies: Sequence[Tally]) -> list[Tally]:
    """The people whose names share no word, if there are several."""
    people, seen = [], set[str]()
    for tally in tallies:
        words = head_of(article.text[tally.total.start : tally.total.end])
        if tally.form == "name":
            people += [tally] if len(words) > 1 and seen.isdisjoint(words[-2:]) else []
            seen.update(words)
    return people if len(people) > 1 else []


def distinct_groups(article: Article, tallies: Sequence[Tally]) -> list[Tally]:
    """One tally for each sort of people, where none is a total of the others."""
    if all(tally.form not in ("stated", "sum") for tally in tallies):
        return _distinct_names(article, tallies)
    latest = {one.noun: one for one in tallies if one.form in ("stated", "sum") or "addition" in one.cues}
    is_general = {"people", "persons", "dead", "lives", "victims", ""} & latest.keys()
    later = [*latest.values()][1:]
    if not later or any("subset" in tally.cues or "total" in tally.cues for tally in latest.values()):
        return []
    return [*latest.values()] if not is_general or all("addition" in tally.cues for tally in later) else []
