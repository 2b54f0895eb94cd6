"""Finding the words of an English article that name places."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from spacy.lang.en.stop_words import STOP_WORDS

from ..article import Article
from . import words
from .gazetteer import Gazetteer, Place
from .spelling import key_of

PLACE_ROLES = ("place", "destination", "origin", "location")

_MAX_WORDS = 8
_PARTICLES = words.PARTICLES | {"-"}
_JOINERS = _PARTICLES | {"of", "and", "the", "on", "'s", "’s", "."}
_NO_NAMES = STOP_WORDS | words.CALENDAR | words.AT | words.TO_OR_FROM
_KINDS = words.ADMINISTRATIVE | words.TOWNS | words.LANDFORMS | {"provinces", "districts", "counties", "area"}
_BEFORE_NAMES = words.COMPASS | {"the", "-", "rural", "neighbouring", "neighboring", "nearby", "occupied"}
_PLACE_LABELS = ("GPE", "LOC")
_MAX_DATELINE_SENTENCE = 5
_DATELINE = re.compile(
    r"""^[^\S\n]*(?P<places>[^\W\d][^\n\d():—–]{1,60}?)
    (?P<date>,?\ +(?:\d\d?\ )?[a-z]{3,9}\.?(?:\ \d\d?)?(?:,?\ \d{4})?(?<=\d)|,?\ +\d\d?\ [a-z]{3,9})?
    \ *(?:(?P<agency>\([^()\n\d]{2,30}\))|[—–]|--|(?<=\ )-|-\ |:)""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)


@dataclass(eq=False)
class Mention:
    words: range
    start: int
    end: int
    key: bytes
    #: The places that it may mean. There are none if the gazetteer lacks the name.
    candidates: tuple[Place, ...]
    #: The word that says what it is, as in "Borno State" or "the village of Dalori", or nothing.
    kind: str = ""
    #: That word came first, so the name is certainly the thing's own.
    is_named_kind: bool = False
    #: The word before, past any such as "the northern town of".
    lead_in: str = ""
    #: It is only part of a longer name, such as "Glasgow Airport".
    is_modifier: bool = False
    is_demonym: bool = False
    in_dateline: bool = False
    #: The words around it show that it is a place.
    is_cued: bool = False
    #: The regions and countries that the text puts it in.
    containers: list["Mention"] = field(default_factory=list)
    #: What it means, once namesakes are told apart. Either may stay unknown.
    place: Place | None = None
    country: str | None = None

    @property
    def is_prominent(self) -> bool:
        """Whether the name alone makes a reader think of a place."""
        return self.key.decode() not in words.ALSO_PEOPLE_OR_THINGS and any(map(is_famous, self.candidates))


def is_famous(place: Place) -> bool:
    if place.level in ("country", "area") or (place.is_capital and place.population >= 50_000):
        return place.spelling != "far"
    least = {"town": 150_000, "state": 300_000, "county": 1_000_000}[place.level]
    return place.spelling == "own" and place.population >= least


def find_mentions(article: Article, known: Gazetteer) -> list[Mention]:
    """In text order, with their candidates."""
    return _Finder(article, known).mentions()


class _Finder:
    def __init__(self, article: Article, known: Gazetteer) -> None:
        self.article, self.known = article, known
        self.words, self.lower = article.words, article.lower
        self.surnames: set[bytes] = set()
        self.labels = {
            word: entity.label
            for entity in article.entities
            for word in article.words_in(entity.start, entity.end)
        }
        self.in_place_role = {
            word
            for event in article.events
            for argument in event["arguments"]
            if argument["role"].lower() in PLACE_ROLES
            for word in article.words_in(argument["start"], argument["end"])
        }
        self.has_capitals = not article.text.islower()
        self.ordinary = {word for word in self.words if word.islower()} if self.has_capitals else set()
        self.dateline = self._dateline()

    def mentions(self) -> list[Mention]:
        found = [mention for sentence in self.article.sentences for mention in self._in_sentence(sentence)]
        for mention, following in zip(found, found[1:], strict=False):
            if self._is_town_and_region(mention, following):
                mention.is_cued = following.is_cued = True
        cued = {mention.key for mention in found if mention.is_cued}
        return [mention for mention in found if self._is_place(mention, cued)]

    def _is_place(self, mention: Mention, cued: set[bytes]) -> bool:
        if mention.is_demonym:
            return True
        if mention.key in self.surnames and not mention.is_prominent:
            return mention.is_cued and (mention.lead_in in ("in", "near") or mention.kind != "")
        if mention.is_cued:
            return True
        if mention.key in self.surnames and not any(one.level == "country" for one in mention.candidates):
            return False
        is_ordinary = self._text(mention.words).lower() in self.ordinary and mention.key != b"us"
        return mention.key in cued or (mention.is_prominent and not is_ordinary)

    def _is_town_and_region(self, mention: Mention, following: Mention) -> bool:
        if self.words[mention.words.stop : following.words.start] != [","] or following.is_modifier:
            return False
        if any(outer.holds(inner) for outer in following.candidates for inner in mention.candidates):
            return mention.key not in self.surnames
        is_region = any(place.level != "town" for place in following.candidates)
        return is_region and mention.lead_in in words.AT and not mention.is_modifier

    def _dateline(self) -> range:
        """The words of the places in "KANO, Nigeria, Aug 5 (Reuters) -" or "New Delhi:"."""
        for sentence in self.article.sentences[:_MAX_DATELINE_SENTENCE]:
            start = self.article.starts[sentence.start]
            for match in _DATELINE.finditer(self.article.text[start : start + 200]):
                town, *regions = re.split("[,/]", match["places"])
                if len(town.split()) > 4 or any(len(region.split()) > 4 for region in regions):
                    continue
                if self.known.named(key_of(town)) or (
                    self.known.named(key_of(regions[-1])) if regions else match["agency"] and town.isupper()
                ):
                    return self.article.words_in(start + match.start("places"), start + match.end("places"))
        return range(0)

    def _in_sentence(self, sentence: range) -> Iterator[Mention]:
        # In a headline of capitals, and in text without any, nothing shows where a name ends.
        is_caseless = not self.has_capitals or not any(
            self.words[word].islower() and self.lower[word] not in STOP_WORDS and len(self.words[word]) > 2
            for word in sentence
        )
        is_caseless &= len(sentence) > 3
        word = sentence.start
        while word < sentence.stop:
            if not self._may_begin_name(word):
                word += 1
                continue
            stop = min(sentence.stop, word + _MAX_WORDS)
            run = range(word, self._end_of_run(word, stop))
            mention = self._in_run(run, stop, is_caseless and word not in self.dateline)
            if mention:
                yield mention
            word = mention.words.stop if mention else word + 1

    def _is_capitalised(self, word: int) -> bool:
        letter = self.words[word][0]
        return letter.isupper() or (letter.isalpha() and (not self.has_capitals or word in self.dateline))

    def _is_name(self, word: int) -> bool:
        return self._is_capitalised(word) and (self.lower[word] not in _NO_NAMES or self.words[word] == "US")

    def _may_begin_name(self, word: int) -> bool:
        if self._is_name(word):
            return True
        if self.words[word] in ("al", "el"):
            return self._word(word + 1) == "-"
        return self._word(word - 1) == "," and self.words[word][0].isupper() and len(self.words[word]) == 2

    def _end_of_run(self, word: int, stop: int) -> int:
        """Past the last of the capitalised words that stand together."""
        end = word + 1
        for later in range(word + 1, stop):
            if not self._adjoins(later):
                break
            if self._is_name(later):
                end = later + 1
            elif self.lower[later] not in _PARTICLES or (later == end and self.lower[later] in ("as", "am")):
                break
        return end

    def _adjoins(self, word: int) -> bool:
        """Whether a name can run on into this word from the one before."""
        gap = self.article.text[self.article.ends[word - 1] : self.article.starts[word]]
        if self.words[word] == "-":
            return not gap and self.article.starts[word + 1 : word + 2] == [self.article.ends[word]]
        return gap.count("\n") < 2 and word != self.dateline.stop

    def _in_run(self, run: range, stop: int, is_caseless: bool) -> Mention | None:
        first = run.start
        mention = self._abbreviation(run) or self._longest_known(first, stop)
        follows_name = not is_caseless and self._follows_name(first)
        if mention and follows_name and not (mention.is_demonym or self._is_plain_country(mention)):
            if mention.words.stop >= run.stop:
                self.surnames.add(mention.key)
            return None
        if mention and mention.words.stop < run.stop and not is_caseless:
            rest = self.lower[mention.words.stop : run.stop]
            mention.is_modifier = rest[0] != "-" or not mention.is_prominent
            is_plain = mention.is_demonym or self._is_plain_country(mention) or not mention.is_modifier
            if rest[0] in words.LANDFORMS or not (is_plain or words.INSTITUTIONS.intersection(rest)):
                if rest[-1] not in _KINDS and not mention.is_prominent:
                    self.surnames.add(mention.key)
                mention = None
        if mention is None and not follows_name:
            mention = self._unknown(run, stop, is_caseless)
        if (
            mention is None
            or self.labels.get(first) == "PERSON"
            and not mention.kind
            and not self._is_at(first)
        ):
            return None
        self._read_cues(mention, is_caseless)
        return mention

    def _follows_name(self, word: int) -> bool:
        before = word - 1
        if self._word(before) == "-" and self.lower[word - 2] in ("al", "el"):
            return True
        if self._word(before).rstrip(".") in words.TITLES:
            return self.words[before][0].isupper() and before not in self.dateline
        if before < 0 or not self._is_name(before) or not self._adjoins(word) or word == self.dateline.start:
            return False
        is_first = self.article.sentences[self.article.sentence_at(self.article.starts[word])].start == word
        return (
            not is_first
            and self.lower[before] not in _BEFORE_NAMES
            and self.lower[before] not in self.ordinary
        )

    def _is_plain_country(self, mention: Mention) -> bool:
        return mention.is_prominent and mention.candidates[0].level == "country"

    def _abbreviation(self, run: range) -> Mention | None:
        """The "Calif." or "TX" after a town."""
        word = run.start
        if self._word(word - 1) != "," or word < 2 or not self._is_name(word - 2):
            return None
        name = self.words[word]
        places = self.known.abbreviations.get(key := key_of(name), ())
        if not places or not (name.isupper() or name.endswith(".") or self._word(word + 1) in (".", ",")):
            return None
        return self._mention(range(word, word + 1), key, tuple(places))

    def _longest_known(self, first: int, stop: int) -> Mention | None:
        ends = [first + 1]
        for later in range(first + 1, stop):
            if not self._adjoins(later):
                break
            if self._is_capitalised(later) and self.lower[later] not in _JOINERS:
                ends.append(later + 1)
            elif self.lower[later] not in _JOINERS and self.lower[later] not in (
                "administered",
                "controlled",
            ):
                break
        for end in reversed(ends):
            if mention := self._known(range(first, end), stop):
                return mention
        return None

    def _known(self, span: range, stop: int) -> Mention | None:
        key, name = key_of(self._text(span)), self.lower[span.start]
        after = self._word(span.stop) if span.stop < stop else ""
        before = self._kind_before(span.start)
        if name == "county" and len(span) > 1:
            key, before = key_of(self._text(span[1:])), name
        # "Borno state", but not "Iranian state television" or "the US State Department".
        is_kind_after = after in words.ADMINISTRATIVE and not self._qualifies_next(span.stop)
        if is_kind_after or before in words.ADMINISTRATIVE:
            places = self.known.named(key, True)
            kind = after if is_kind_after else before
            if kind in ("state", "county"):
                places = tuple(place for place in places if place.level == kind) or places
            if places and key not in self.known.demonyms:
                whole = is_kind_after and self.words[span.stop][0].isupper()
                return self._mention(range(span.start, span.stop + whole), key, places, kind=kind)
        if len(span) == 1 and self._is_hardly_place(span.start):
            return None
        places = self.known.named(key)
        if key in self.known.demonyms and not (places and places[0].level == "country"):
            country = self.known.countries[self.known.demonyms[key]]
            return self._mention(span, key, (country,), is_demonym=True)
        if places and places[0].level == "area" and after in words.LANDFORMS:
            span = range(span.start, span.stop + 1)
        if places and after == "city" and self.words[span.stop][0].isupper():
            span = range(span.start, span.stop + 1)
        return (
            self._mention(span, key, places, kind=after if after in words.TOWNS else before)
            if places
            else None
        )

    def _qualifies_next(self, word: int) -> bool:
        following = self._word(word + 1)
        return self.lower[word] in ("state", "district", "department") and following in (
            *("department", "television", "media", "tv", "university", "court", "attorney", "judge", "of"),
        )

    def _is_hardly_place(self, word: int) -> bool:
        name = self.lower[word]
        if self.words[word] in ("US", "LA"):
            return False
        return (
            name in words.HARDLY_PLACES
            or name in _NO_NAMES
            or name in _KINDS
            or name in words.COMPASS
            or (name in words.INSTITUTIONS or name in words.TITLES)
        )

    def _unknown(self, run: range, stop: int, is_caseless: bool) -> Mention | None:
        """A name that the gazetteer lacks. It is dropped later unless something shows it to be a place."""
        if is_caseless:
            run = range(run.start, next((word for word in run if word not in self.in_place_role), run.stop))
        lower = self.lower[run.start : run.stop]
        if not lower or words.INSTITUTIONS.intersection(lower) or all(map(self._is_hardly_place, run)):
            return None
        if lower[0] in words.COMPASS and len(run) > 1 and lower[-1] not in words.WATERS:
            rest = run[2:] if lower[1] == "-" else run[1:]
            if self.lower[rest.start] in words.COMPASS or self._longest_known(rest.start, stop):
                return None
        if self._word(run.stop) == "of" and lower[-1] in words.LANDFORMS and run.stop + 1 < stop:
            run = range(run.start, self._end_of_run(run.stop + 1, stop))
        kinds = (lower[-1], self._word(run.stop), self._kind_before(run.start), lower[0])
        kind = next((kind for kind in kinds if kind in _KINDS), "")
        return self._mention(run, key_of(self._text(run)), (), kind=kind)

    def _kind_before(self, word: int) -> str:
        kind = self._word(word - 2) if self._word(word - 1) == "of" else ""
        return kind if kind in _KINDS and kind not in ("department", "division", "coast") else ""

    def _is_at(self, word: int) -> bool:
        return self._word(word - 1) in ("in", "near")

    def _read_cues(self, mention: Mention, is_caseless: bool) -> None:
        first = mention.words.start
        before = first - 3 if self._kind_before(first) else first - 1
        described = mention.is_named_kind = before < first - 1
        for _ in range(_MAX_WORDS):
            is_adjective = described and self._word(before).isalpha() and self._word(before) not in _NO_NAMES
            if not (is_adjective or self._word(before) in _BEFORE_NAMES):
                break
            before -= 1
        mention.lead_in = self._word(before)
        if mention.lead_in == "of" and self._word(before - 1) in words.COMPASS | {
            "outskirts",
            "coast",
            "out",
        }:
            mention.lead_in = "near"
        mention.in_dateline = first in self.dateline
        is_named = not mention.is_modifier and self._word(first - 1) != "the"
        is_owner = self._word(mention.words.stop) in ("'s", "’s")
        if mention.candidates:
            is_at = mention.lead_in in ("in", "near", "outside", "across") or first in self.in_place_role
            is_cued = (
                is_at and (is_named or mention.is_prominent) and not (is_owner and not mention.is_prominent)
            )
            is_cued |= (
                mention.is_modifier
                and first in self.in_place_role
                and any(map(is_famous, mention.candidates))
            )
        else:
            is_argument = first in self.in_place_role and mention.lead_in in ("in", "near", "outside", "to")
            is_cued = is_argument and is_named and not is_owner and not self._text(mention.words).isupper()
        has_kind = mention.kind not in ("", "area", "department", "division", "community", "channel")
        if not mention.candidates and mention.kind == "state":
            has_kind = False  # "Islamic State"
        is_cued |= has_kind and not (is_caseless and not mention.candidates)
        mention.is_cued = is_cued or mention.in_dateline or self.labels.get(first) in _PLACE_LABELS

    def _mention(self, span: range, key: bytes, candidates: tuple[Place, ...], **more: object) -> Mention:
        return Mention(span, *self.article.offsets(span), key, candidates, **more)  # type: ignore[arg-type]

    def _word(self, word: int) -> str:
        return self.lower[word] if 0 <= word < len(self.lower) else ""

    def _text(self, span: range) -> str:
        return " ".join(self.words[span.start : span.stop])
