"""Finding the words of an English article that name places."""

from collections.abc import Iterator
from itertools import pairwise

from ..article import Article
from . import words
from .datelines import dateline_places
from .gazetteer import Gazetteer, Place
from .mentions import Mention
from .spelling import key_of
from .wording import KINDS, MAX_NAME_WORDS, Wording

_JOINERS = words.PARTICLES | {
    "-",
    "of",
    "and",
    "the",
    "on",
    "as",
    "'s",
    "’s",
    ".",
    "administered",
    "controlled",
}
_MIN_POPULATION_IN_A_NAME = 20_000  # "Preston Crown Court" is in Preston, and "Wall Street" is not in Wall
_BEFORE_THINGS = ("the", "a", "an", "in", "at")
_DRY_KINDS = KINDS - words.WATERS
_PREPOSITIONS = words.AT | words.TO_OR_FROM
_MAY_LEAD_TO_PLACE = _PREPOSITIONS | {"between", "reached", "hit", "struck"}


def find_mentions(article: Article, known: Gazetteer) -> list[Mention]:
    """In text order, with their candidates."""
    return _Finder(article, known).mentions()


class _Finder:
    def __init__(self, article: Article, known: Gazetteer) -> None:
        self.article, self.known = article, known
        self.wording = Wording(article, dateline_places(article, known))
        self.may_begin = {
            number for number, word in enumerate(article.words) if word[0].isupper() or word in ("al", "el")
        }.union(self.wording.uncased)
        #: The keys that are somewhere part of a person's name, or of some other thing's.
        self.surnames: set[bytes] = set()

    def mentions(self) -> list[Mention]:
        found = [mention for sentence in self.article.sentences for mention in self._in_sentence(sentence)]
        for mention, following in pairwise(found):
            if self._is_address(mention, following):
                mention.is_cued = following.is_cued = True
        cued = {mention.key for mention in found if mention.is_cued}
        for mention in found:
            mention.is_doubtful = not self._is_place(mention, cued)
        return [mention for mention in found if not mention.is_doubtful or self._may_be_place(mention)]

    def _is_place(self, mention: Mention, cued: set[bytes]) -> bool:
        if mention.is_demonym or (mention.is_prominent and mention.may_be_country):
            return True
        if mention.key in self.surnames:
            is_shown = mention.is_prominent or mention.lead_in in ("in", "near") or bool(mention.kind)
            return mention.in_dateline or (mention.is_cued and is_shown)
        is_ordinary = self.wording.text(mention.words).lower() in self.wording.ordinary
        return mention.is_cued or mention.key in cued or (mention.is_prominent and not is_ordinary)

    def _may_be_place(self, mention: Mention) -> bool:
        if not mention.candidates or mention.key in self.surnames:
            return False
        if mention.is_modifier:
            is_large = any(place.population >= _MIN_POPULATION_IN_A_NAME for place in mention.candidates)
            return is_large and self.wording.at(mention.words.stop) in words.INSTITUTIONS
        return mention.lead_in in _MAY_LEAD_TO_PLACE and self.wording.stands_alone(mention)

    def _is_address(self, mention: Mention, following: Mention) -> bool:
        """As in "Noyon, France" and "in Damadola in Pakistan"."""
        gap = self.article.lower[mention.words.stop : following.words.start]
        if gap not in ([","], ["in"], [",", "in"]) or following.is_modifier or following.is_demonym:
            return False
        if any(outer.holds(inner) for outer in following.candidates for inner in mention.candidates):
            return mention.key not in self.surnames and (gap == [","] or mention.lead_in in words.AT)
        is_region = any(place.level != "town" for place in following.plain_candidates)
        is_at = mention.lead_in in ("in", "near", "outside") or (mention.lead_in == "at" and gap == [","])
        return is_region and is_at and self.wording.stands_alone(mention)

    def _in_sentence(self, sentence: range) -> Iterator[Mention]:
        wording, last = self.wording, None
        is_caseless = wording.is_caseless(sentence)
        for word in filter(self.may_begin.__contains__, sentence):
            if last and word < last.words.stop:
                continue
            mention = self._abbreviation(word)
            if mention is None and (word in wording.names or wording.at(word) in ("al", "el")):
                after_demonym = bool(last and last.is_demonym and last.words.stop == word)
                follows_name = not (is_caseless or after_demonym) and wording.follows_name(word)
                run = range(word, wording.end_of_run(word, sentence.stop))
                mention = self._in_run(run, sentence.stop, is_caseless, follows_name)
            if mention:
                wording.read_cues(last := mention, is_caseless)
                yield mention

    def _in_run(self, run: range, stop: int, is_caseless: bool, follows_name: bool) -> Mention | None:
        """The place at the start of a run of capitalised words."""
        wording = self.wording
        is_caseless &= run.start not in wording.dateline
        if wording.labels.get(run.start) == "PERSON" and wording.at(run.start - 1) not in (
            "in",
            "near",
            "of",
        ):
            return None
        mention = self._longest_known(run.start, stop)
        if mention and follows_name and not _is_no_surname(mention):
            if mention.words.stop >= run.stop:
                self.surnames.add(mention.key)
            return None
        if mention and mention.words.stop < run.stop and not is_caseless:
            mention = self._as_part(mention, run)
        return mention or (None if follows_name else self._unknown(run, stop, is_caseless))

    def _as_part(self, mention: Mention, run: range) -> Mention | None:
        """A place is kept in "Glasgow Airport" and "Israel-Gaza", but not in "Paris Hilton" or "Java Sea"."""
        rest = self.article.lower[mention.words.stop : run.stop]
        if (
            rest[0] in words.LANDFORMS
            and len(rest) == 1
            and not (mention.may_be_country and rest == ["islands"])
        ):
            return None
        if rest[0] == "-" and mention.is_prominent:
            return mention
        mention.is_modifier = True
        is_thing = mention.is_prominent and self.wording.at(run.start - 1) in _BEFORE_THINGS
        if is_thing or _is_no_surname(mention) or words.INSTITUTIONS.intersection(rest):
            return mention
        if rest[-1] not in KINDS and not mention.is_prominent:
            self.surnames.add(mention.key)
        return None

    def _abbreviation(self, word: int) -> Mention | None:
        """The "Calif." or "TX" after a town."""
        wording, name = self.wording, self.article.words[word]
        if wording.at(word - 1) != "," or word < 2 or word - 2 not in wording.names:
            return None
        places = self.known.abbreviations.get(key := key_of(name))
        is_short = name.isupper() or name.endswith(".") or wording.at(word + 1) in (".", ",")
        if not places or not is_short or wording.end_of_run(word, len(wording.words)) > word + 1:
            return None
        return self._mention(range(word, word + 1), key, tuple(places))

    def _longest_known(self, first: int, stop: int) -> Mention | None:
        ends = [first + 1]
        for later in range(first + 1, min(stop, first + MAX_NAME_WORDS)):
            if self.article.lower[later] in words.LANDFORMS and self.article.words[later].islower():
                ends.append(later + 1)  # "the Gaza strip"
                break
            is_joiner = self.article.lower[later] in _JOINERS
            if not (is_joiner or later in self.wording.capitalised) or not self.wording.adjoins(later):
                break
            if not is_joiner or later in self.wording.names:
                ends.append(later + 1)
        for end in reversed(ends):
            if mention := self._as_region(range(first, end)) or self._known(range(first, end)):
                return mention
        return None

    def _as_region(self, span: range) -> Mention | None:
        """A name with a word such as "province" beside it."""
        wording, name = self.wording, span
        kind = wording.at(span.stop)
        if kind in words.ADMINISTRATIVE and not wording.runs_on(span.stop):
            span = range(span.start, span.stop + wording.words[span.stop][0].isupper())
        elif wording.at(span.start) in ("county", "co", "co.") and len(span) > 1:
            kind, name = "county", span[1:]
        elif (kind := wording.kind_before(span.start)) not in words.ADMINISTRATIVE:
            return None
        key = key_of(wording.text(name))
        places = self.known.named(key, True)
        if kind in ("state", "county"):
            places = tuple(place for place in places if place.level == kind) or places
        is_country = key in self.known.demonyms or any(
            one.level == "country" for one in self.known.named(key)
        )
        # "The state of Israel" is the country, and "Niger State" is not.
        if not places or (is_country and (places[0].level != "state" or places[0].population < 1_000_000)):
            return None
        return self._mention(span, key, places, kind)

    def _known(self, span: range) -> Mention | None:
        wording = self.wording
        if len(span) == 1 and wording.is_hardly_place(span.start):
            return None
        key = key_of(wording.text(span))
        places, after = self.known.named(key), wording.at(span.stop)
        if key in self.known.demonyms and not (places and places[0].level == "country"):
            if after in words.WATERS or (
                wording.at(span.start - 1) in ("in", "into") and not after.isalpha()
            ):
                return None  # "the English Channel", "written in French"
            mention = self._mention(span, key, (self.known.countries[self.known.demonyms[key]],))
            mention.is_demonym = True
            return mention
        if not places:
            return None
        kind = wording.kind_before(span.start) or wording.kind_in_apposition(span.stop)
        # "Kano city" names the town, unlike "a Texas town" and "the Nigerian town of".
        is_wide = any(place.level != "town" and place.is_famous for place in places)
        if after in words.SETTLEMENTS and wording.at(span.stop + 1) != "of" and not is_wide:
            kind = after
        is_own = after == "city" or (places[0].level == "area" and after in words.LANDFORMS)
        if is_own and span.stop in wording.capitalised:
            span = range(span.start, span.stop + 1)
        return self._mention(span, key, places, kind)

    def _unknown(self, run: range, stop: int, is_caseless: bool) -> Mention | None:
        """A name that the gazetteer lacks. It is dropped later unless something shows it to be a place."""
        wording = self.wording
        if is_caseless:
            run = range(
                run.start, next((word for word in run if word not in wording.in_place_role), run.stop)
            )
        if run and wording.at(run[-1]) in words.LANDFORMS and wording.at(run.stop) == "of":
            has_name = run.stop + 1 < stop and run.stop + 1 in wording.names
            run = range(run.start, wording.end_of_run(run.stop + 1, stop) if has_name else run.stop)
        lower = wording.lower[run.start : run.stop]
        if (
            not lower
            or words.INSTITUTIONS.intersection(lower)
            or lower[-1] == "war"
            or run[-1] not in wording.names
        ):
            return None
        if wording.text(run).isupper() and not (is_caseless or run.start in wording.dateline):
            return None
        leads = lower[0] in ("mount", "lake", "river") or (lower[0] in words.LANDFORMS and "of" in lower)
        is_landform = len(run) > 1 and (leads or lower[-1] in words.LANDFORMS)
        if not is_landform and (all(map(wording.is_hardly_place, run)) or self._hides_known(run)):
            return None
        own = lower[0] if leads else lower[-1]
        after = "" if wording.runs_on(run.stop) else wording.at(run.stop)
        if after in words.TOWNS and wording.at(run.start - 1) not in _PREPOSITIONS:
            after = ""  # "a Kurdish village"
        kinds = own, after, wording.kind_before(run.start), wording.kind_in_apposition(run.stop)
        if len(run) > 1:
            self.surnames.add(key_of(lower[-1]))
        # "Yeonpyeong Island" and "the island of Yeonpyeong" get one key.
        name = run[:-1] if len(run) > 1 and lower[-1] in _DRY_KINDS else run
        return self._mention(
            run, key_of(wording.text(name)), (), next((one for one in kinds if one in KINDS), "")
        )

    def _hides_known(self, run: range) -> bool:
        """As "North London", "Former US President" and "Missing New York City" do."""
        rest = run[2:] if self.wording.at(run.start + 1) == "-" else run[1:]
        if rest and self.wording.at(run.start) in words.COMPASS:
            return self.wording.at(rest.start) in words.COMPASS or self._known(rest) is not None
        inner = (self._longest_known(word, run.stop) for word in rest if word in self.wording.names)
        return any(map(_is_no_surname, filter(None, inner)))

    def _mention(self, span: range, key: bytes, candidates: tuple[Place, ...], kind: str = "") -> Mention:
        return Mention(span, *self.article.offsets(span), key, candidates, kind)


def _is_no_surname(mention: Mention) -> bool:
    return mention.is_demonym or (mention.is_prominent and (mention.may_be_country or len(mention.words) > 1))
