"""The names that a pronoun or a description could stand for, and what speaks for each."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from ...constants import MAX_NAMES_AFTER, MAX_NAMES_BEFORE
from ...data.records import EventRecord
from ..article import Article, once_per_article
from ..choices import Choice, Option, step
from . import english
from .english import FAMILIES, GENDERS, NOUNS, WALKS
from .grouping import Named
from .phrases import Phrase, determiner_of, phrases_in
from .terms import terms_of
from .tracking import Sighting, function_of, may_be_person, subject_over, track_of

#: The feature of an option that a rule alone would choose.
SURE = "sure"

_MAX_OPTIONS = 6
_PEOPLE = ("he", "she", "i", "person")
_FAMILIES = FAMILIES | {"it": "body", "they": "body", "we": "body", "there": "place"}
_HELD = ("Defendant", "Person")
_FEW = (0, 1, 2, 3, 5, 9)


@dataclass(eq=False, slots=True)
class _Candidate:
    named: Named
    #: How well what it is suits the phrase, from 1 to 4.
    fit: int
    salience: float
    #: Nearest first.
    before: list[Sighting] = field(default_factory=list)
    after: list[Sighting] = field(default_factory=list)
    count: int = 0
    #: Its part of the salience of all that fit as well.
    share: float = 0
    #: Someone without a name who fits, and was mentioned since.
    stranger: Sighting | None = None


class Reference:
    """A pronoun or a description in its surroundings."""

    def __init__(self, article: Article, phrase: Phrase) -> None:
        self.article, self.phrase = article, phrase
        self.terms, self.track, self.parts = terms_of(article), track_of(article), _parts_in(article)
        first, sightings = phrase.terms.start, self.track.sightings
        self.sentence, self.is_quoted = self.terms.sentence[first], self.terms.is_quoted[first]
        self.index = bisect_left(sightings, first, key=lambda one: one.term)
        #: Those named inside the phrase, and whom the rules took the phrase itself for.
        self.inside = [one for one in sightings[self.index : self.index + 4] if one.term in phrase.terms]
        self.own = next(
            (one for one in self.inside if one.term == phrase.terms[-1] and not one.mention), None
        )
        self.wanted = phrase.pronoun or phrase.sort or "thing"
        self.gender = phrase.pronoun if phrase.pronoun in ("he", "she") else GENDERS.get(phrase.head, "")
        self.determiner = "" if phrase.pronoun else determiner_of(phrase, self.terms)
        self.function = function_of(self.terms, phrase.terms)
        self.modifiers = set(self.terms.keys[first : phrase.terms[-1]]) - english.OPENERS
        self.ages = _ages({*self.modifiers, phrase.head})
        self.speaker = self._speaker() if self.is_quoted else None
        self.rivals = self._rivals()

    def choice(self) -> Choice:
        phrase, wanted = self.phrase, self.wanted
        group = "he" if wanted == "she" else phrase.pronoun or f"a {FAMILIES.get(wanted, 'noun')}"
        named = [one for one in self.rivals if one.named.mentions]
        blamable = [one for one in named if not phrase.is_doer or self._may_be_blamed(one.named)]
        likeliest = sorted(blamable, key=lambda one: -one.fit - one.salience - min(one.count, 8) / 4)
        options = []
        for one in likeliest[:_MAX_OPTIONS]:
            general = list(self._standing(one, named))
            special = [*general, *self._position(one), *self._agreement(one), *self._parts(one)]
            features = [*general, *[f"{group} {own}" for own in special], f"{wanted} is {one.named.sort}"]
            mention = next((s.mention for s in (*one.before, *one.after) if s.mention), one.named.fullest)
            spans = [(mention.start, mention.end)]
            options.append(Option(one.named.text, features + [SURE] * self._is_sure(one), spans, one.named))
        event, argument = phrase.uses[0]
        shared = [
            f"{wanted} {self.determiner}",
            f"{group} role={argument['role']}",
            f"{group} {event['type']}",
            f"{group} {self.determiner} before lead={self.sentence < self.article.lead}",
            f"{group} {self.function} quoted={self.is_quoted}",
            f"{group} best fit={max((one.fit for one in named), default=0)}",
            f"{group} modifiers={min(len(self.modifiers), 2)} name={any(one.mention for one in self.inside)}",
            f"{group} taken for a name={self.own and bool(self.own.named.mentions)}",
            f"head={phrase.head if phrase.head in NOUNS or phrase.head in WALKS else ''}",
        ]
        last = phrase.terms[-1]
        return Choice(phrase, options, shared, [(self.terms.starts[last], self.terms.ends[last])])

    def _rivals(self) -> list[_Candidate]:
        """The last to be mentioned comes first, and those that are only named later come last."""
        sightings, index = self.track.sightings, self.index
        salience = self.track.salience(index, self.sentence)
        earlier = sightings[max(index - MAX_NAMES_BEFORE, 0) : index][::-1]
        subject = (
            subject_over(self.terms, earlier[:3][::-1], self.phrase.terms.start)
            if self.phrase.pronoun
            else None
        )
        later = sightings[index + len(self.inside) : index + MAX_NAMES_AFTER]
        found = {
            named: _Candidate(named, fit, salience.get(named, 0))
            for named in dict.fromkeys([seen.named for seen in earlier + later])
            if named is not subject and (fit := self._fit(named)) and not self._is_opposite(named)
        }
        for seen in earlier:
            if seen.named in found:
                found[seen.named].before.append(seen)
        for seen in later:
            if seen.named in found:
                found[seen.named].after.append(seen)
        salient = [one for one in found.values() if one.salience]
        for one in found.values():
            one.count = len(one.before) + len(one.after)
        for one in salient:
            one.share = one.salience / sum(other.salience for other in salient if other.fit >= one.fit)
        # A name that neither fits nor stands out is almost never meant.
        rivals = [one for one in found.values() if one.fit > 1 or one.count > 2 or one.salience > 0.2]
        for nearer, one in pairwise(rivals):
            is_stranger = nearer.before and not nearer.named.mentions
            one.stranger = nearer.stranger or (nearer.before[0] if is_stranger else None)
        return rivals

    def _is_opposite(self, named: Named) -> bool:
        """Whether a person is named in another role of the same event, as a judge is in a fine."""
        if self.wanted not in _PEOPLE or named not in self.parts:
            return False
        key = self.terms.keys[self.phrase.terms.start]
        if key.endswith("self") or (self.phrase.pronoun and self.function == "owner"):
            return False
        return any(
            phrase.name and other is event and role != argument["role"]
            for phrase, other, role in self.parts[named]
            for event, argument in self.phrase.uses
        )

    def _fit(self, named: Named) -> int:
        head, wanted = self.phrase.head, self.wanted
        is_person = wanted in _PEOPLE
        if is_person and named.gender not in ("", self.gender or named.gender):
            return 0
        if is_person and not may_be_person(named):  # though an apposition may have misled
            return int(named.family == "body" and named.head not in NOUNS and not named.often("the"))
        if head and (head in named.nouns or head == named.head):
            return 4
        if is_person:
            return 3 if named.family else 2 if len(named.fullest.keys) > 1 else 1
        if named.family == "person":
            return int(wanted in ("thing", "you", "who") or named.sorts["person"] == 1)
        if wanted == named.sort:
            return 3
        if named.family == _FAMILIES.get(wanted):
            return 2
        return int(not named.family or not head or wanted in ("thing", "team", "agency", "site"))

    def _standing(self, one: _Candidate, named: list[_Candidate]) -> Iterator[str]:
        """How it compares with the others."""
        fitting = [other for other in named if other.fit >= one.fit]
        yield f"fit={one.fit} best={all(other.fit == one.fit for other in fitting)} alone={len(fitting) == 1}"
        yield f"fit={one.fit} recency={min(fitting.index(one), 3)}"
        yield f"salience rank={min(sum(other.salience > one.salience for other in fitting), 3)}"
        yield f"share={int(one.share * 5)}"
        yield f"count rank={min(sum(other.count > one.count for other in fitting), 3)}"
        for seen in self.inside:
            if seen.named is one.named:
                yield "named inside" if seen.mention else "taken for it" if seen is self.own else "owns it"

    def _position(self, one: _Candidate) -> Iterator[str]:
        nearest = (one.before or one.after)[0]
        distance = f"{'' if one.before else '+'}{step(abs(self.sentence - nearest.sentence), _FEW)}"
        yield f"distance={distance}"
        yield f"{nearest.function} distance={distance}"
        yield f"{nearest.function} for {self.function} by name={bool(nearest.mention)}"
        if distance == "0":
            words = step(self.phrase.terms.start - nearest.term, (0, 4, 8, 16))
            yield f"{nearest.function} for {self.function} after words={words}"
        yield f"salience={step(one.salience * 4)}"
        yield f"count={step(one.count)}"
        yield f"in lead={(one.before[-1] if one.before else nearest).sentence <= self.article.lead}"
        yield f"subject of late={sum(seen.function in ('first', 'speaker') for seen in one.before[:3])}"
        if one.stranger:
            yield f"since then a stranger as {one.stranger.function}"
        if self.is_quoted:
            yield f"speaks={one.named is self.speaker} quoted={nearest.is_quoted}"
            if self.speaker and nearest.function == "modifier" and abs(nearest.sentence - self.sentence) < 3:
                yield "beside the speaker"

    def _agreement(self, one: _Candidate) -> Iterator[str]:
        named, head = one.named, self.phrase.head
        yield f"fit={one.fit} {self.determiner}"
        yield f"{named.family} words={min(len(named.fullest.keys), 3)} the={named.often('the')}"
        if not self.modifiers.isdisjoint(named.nouns):
            yield "same modifier"
        if self.ages and (ages := _ages(named.nouns)):
            yield f"same age={not ages.isdisjoint(self.ages)}"
        if self.gender:
            seen = self.track.pronouns[named]
            own = seen[self.gender] - any(other.named is named and not other.mention for other in self.inside)
            others = seen.total() - seen[self.gender]
            yield f"gender={bool(named.gender)} {min(max(own, 0), 3)} {min(others, 2)}"
        if self.wanted == "person":
            walks = {WALKS[noun] for noun in named.nouns if noun in WALKS}
            yield from (f"{WALKS.get(head)} is {walk}" for walk in sorted(walks) or ["unknown"])
            yield f"{self.determiner} same walk={WALKS.get(head) in walks} {bool(walks)}"

    def _parts(self, one: _Candidate) -> Iterator[str]:
        """What it does in other mentions."""
        event, argument = self.phrase.uses[0]
        every = self.parts.get(one.named, ())
        parts = [(other, role) for phrase, other, role in every if phrase is not self.phrase]
        yield f"takes part={min(len(parts), 3)} says={'says' in one.named.signs}"
        yield from (f"{argument['role']} was {role}" for role in sorted({role for _, role in parts})[:3])
        if any(other is own for other, _ in parts for own, _ in self.phrase.uses):
            yield "in the same event"
        elif types := {other["type"] for other, role in parts if role == argument["role"]}:
            yield f"has the role, same type={event['type'] in types}"

    def _may_be_blamed(self, named: Named) -> bool:
        """Those who only tell of an attack are often the nearest names, but are not its doers."""
        walks = {WALKS.get(noun) for noun in named.nouns}
        parts = self.parts.get(named, ())
        if "culprit" in walks or any(
            phrase.name and (phrase.is_doer or role in _HELD) for phrase, _, role in parts
        ):
            return True
        tells = not walks.isdisjoint(("voice", "bench", "bar")) or (
            "says" in named.signs and may_be_person(named)
        )
        if self.phrase.pronoun == "i":
            return False  # a victim may be quoting a threat
        if tells and not named.nouns and [one.named for one in self.rivals] == [named]:
            return True  # no one else is in the story: "Dale said that he had fired"
        return not tells and named.sort not in ("media", "court", "site", "city")

    def _is_sure(self, one: _Candidate) -> bool:
        if not one.before or one.stranger:
            return False
        if self.phrase.pronoun:
            is_plain = one.share > 0.7 and self.sentence - one.before[0].sentence < 2
            return self.phrase.pronoun in ("he", "she") and one.fit > 1 and is_plain
        is_told = self.phrase.head in one.named.nouns and not self.modifiers
        return self.determiner == "the" and is_told and self.wanted not in ("site", "thing")

    def _speaker(self) -> Named | None:
        """Whoever is named outside the quotation in its sentence, or else last before it."""

        def cost(one: Sighting) -> float:
            distance = abs(one.sentence - self.sentence) * (2 if one.sentence > self.sentence else 1)
            return distance + {"speaker": 0, "first": 1, "subject": 1.5}.get(one.function, 2.5)

        near = self.track.sightings[max(self.index - 14, 0) : self.index + 7]
        outside = [one for one in near if not one.is_quoted and may_be_person(one.named)]
        return min(outside, key=cost).named if outside else None


def _ages(words: set[str]) -> set[str]:
    return {word for word in words if word.endswith("-old")}


@once_per_article
def _parts_in(article: Article) -> dict[Named, list[tuple[Phrase, EventRecord, str]]]:
    """The arguments that each seems to be, with their events and roles."""
    parts: dict[Named, list] = defaultdict(list)
    seen = {one.term: one.named for one in track_of(article).sightings}
    for phrase in phrases_in(article).values():
        if named := seen.get(phrase.name.terms.start if phrase.name else phrase.terms.stop - 1):
            parts[named] += [(phrase, event, argument["role"]) for event, argument in phrase.uses]
            del parts[named][MAX_NAMES_BEFORE:]
    return parts
