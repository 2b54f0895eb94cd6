"""What the words around a name say about it, without a gazetteer."""

from collections.abc import Callable

from spacy.lang.en.stop_words import STOP_WORDS

from ...doc.text.english import word_set
from ..article import Article
from . import words
from .mentions import Mention

MAX_NAME_WORDS = 8
NO_NAMES = (STOP_WORDS | words.CALENDAR | words.AT | words.TO_OR_FROM) - {"three", "five", "seven", "nine"}
KINDS = words.ADMINISTRATIVE | words.TOWNS | words.LANDFORMS | {"provinces", "districts", "area"}

_NO_PLACES = NO_NAMES | KINDS | words.HARDLY_PLACES | words.COMPASS | words.INSTITUTIONS | words.TITLES
_BEFORE_NAMES = words.COMPASS | {"the", "-", "rural", "neighbouring", "neighboring", "nearby", "occupied"}
_KINDS_BEFORE_OF = (KINDS - words.LANDFORMS) | {"island", "isle"}
_EDGES = words.COMPASS | {"outskirts", "coast", "out", "parts", "streets", "centre", "center"}
_VAGUE_KINDS = {""} | word_set(
    "area department division community capital port settlement resort channel strip"
)
_PLACE_ROLES = ("place", "destination", "origin", "location")
_POSSESSIVES = ("'s", "’s")


def _initial(word: str) -> str:
    return word.removeprefix("d'").removeprefix("d’")[:1]  # "Côte d'Ivoire"


class Wording:
    def __init__(self, article: Article, dateline: range) -> None:
        self.article, self.dateline = article, dateline
        self.words, self.lower = article.words, article.lower
        self.labels = {
            word: entity.label
            for entity in article.entities
            for word in article.words_in(entity.start, entity.end)
        }
        self.in_place_role = {
            word
            for event in article.events
            for argument in event["arguments"]
            if argument["role"].lower() in _PLACE_ROLES
            for word in article.words_in(argument["start"], argument["end"])
        }
        self.has_capitals = not article.text.islower()
        #: The words that the article also writes in small letters.
        self.ordinary = set(filter(str.islower, self.words)) - {"us"} if self.has_capitals else set()
        self._openers = {sentence.start for sentence in article.sentences}
        #: A word in lower case, or nothing just beyond either end of the text.
        self.at: Callable[[int], str] = (self.lower + [""] * MAX_NAME_WORDS).__getitem__
        #: The words whose capital, or its lack, says nothing.
        self.uncased = dateline if self.has_capitals else range(len(self.words))
        self.capitalised = {
            index
            for index, word in enumerate(self.words)
            if word[0].isupper() or (word[0] == "d" and _initial(word).isupper())
        }.union(index for index in self.uncased if _initial(self.words[index]).isalpha())
        self.names = {i for i in self.capitalised if self.lower[i] not in NO_NAMES or self.words[i] == "US"}

    def text(self, span: range) -> str:
        return " ".join(self.words[span.start : span.stop])

    def is_caseless(self, sentence: range) -> bool:
        """In a headline of capitals, and in text without any, nothing shows where a name ends."""
        own = self.words[sentence.start : sentence.stop]
        has_small = any(word.islower() and len(word) > 2 and word not in STOP_WORDS for word in own)
        return not self.has_capitals or (len(own) > 3 and not has_small)

    def is_hardly_place(self, word: int) -> bool:
        return self.lower[word] in _NO_PLACES and self.words[word] not in ("US", "LA")

    def adjoins(self, word: int) -> bool:
        """Whether a name can run on into this word from the one before."""
        starts, ends = self.article.starts, self.article.ends
        gap = self.article.text[ends[word - 1] : starts[word]]
        if self.lower[word] == "-":
            return not gap and starts[word + 1 : word + 2] == [ends[word]]
        return gap.count("\n") < 2 and word not in (self.dateline.start, self.dateline.stop)

    def end_of_run(self, word: int, stop: int) -> int:
        """Past the last of the capitalised words that stand together."""
        end = word + 1
        for later in range(word + 1, min(stop, word + MAX_NAME_WORDS)):
            is_particle = self.lower[later] in words.PARTICLES or self.lower[later] == "-"
            if not (is_particle or later in self.names) or not self.adjoins(later):
                break
            if later in self.names:
                end = later + 1
        return end

    def follows_name(self, word: int) -> bool:
        """As the surname does in "Michael Jordan" and "Mr. Jordan"."""
        before = self.at(word - 1)
        if before == "-":
            return self.at(word - 2) in ("al", "el")
        if not before or word - 1 not in self.names or not self.adjoins(word):
            return False
        if before.rstrip(".") in words.TITLES:
            return True
        return word not in self._openers and before not in _BEFORE_NAMES and before not in self.ordinary

    def runs_on(self, word: int) -> bool:
        """Whether a word only describes the next, as in "state television" or "District Court"."""
        following = self.at(word + 1)
        if not following or following in words.INSTITUTIONS or following in words.OF_A_STATE:
            return bool(following)
        is_name = self.words[word].istitle() and self.words[word + 1].istitle() and word + 1 in self.names
        return is_name and self.adjoins(word + 1)

    def kind_before(self, word: int) -> str:
        kind = self.at(word - 2) if self.at(word - 1) == "of" else ""
        return kind if kind in _KINDS_BEFORE_OF else ""

    def kind_in_apposition(self, word: int) -> str:
        """The "town" of ", a coastal town"."""
        if self.at(word) != "," or self.at(word + 1) not in ("a", "an"):
            return ""
        return next((kind for kind in self.lower[word + 2 : word + 6] if kind in words.SETTLEMENTS), "")

    def read_cues(self, mention: Mention, is_caseless: bool) -> None:
        first = mention.words.start
        mention.in_dateline = first in self.dateline
        # Reading a dateline as "in" lets a model weigh it, though its training text had none.
        mention.lead_in = (
            "in" if mention.in_dateline and first == self.dateline.start else self._lead_in(first)
        )
        is_shown = self._shows_known(mention) if mention.candidates else self._shows_unknown(mention)
        if mention.kind not in _VAGUE_KINDS and (mention.candidates or not is_caseless):
            is_shown |= (
                bool(mention.candidates) or mention.kind != "state" or self.at(mention.words[-1]) != "state"
            )
        mention.is_cued = is_shown or mention.in_dateline or self.labels.get(first) in ("GPE", "LOC")

    def _lead_in(self, first: int) -> str:
        is_described = bool(self.kind_before(first))
        before = first - 3 if is_described else first - 1
        for _ in range(MAX_NAME_WORDS):
            word = self.at(before)
            if not (word in _BEFORE_NAMES or (is_described and word.isalpha() and word not in NO_NAMES)):
                break
            before -= 1
        return "near" if self.at(before) == "of" and self.at(before - 1) in _EDGES else self.at(before)

    def stands_alone(self, mention: Mention) -> bool:
        """It is a whole noun phrase, unlike the names in "the Mobile app" and "in Lincoln's time"."""
        is_owner = self.at(mention.words.stop) in _POSSESSIVES
        return not (mention.is_modifier or is_owner or self.at(mention.words.start - 1) == "the")

    def _shows_known(self, mention: Mention) -> bool:
        is_argument = mention.words.start in self.in_place_role
        if any(place.is_famous for place in mention.candidates) and is_argument:
            return True
        is_at = is_argument or mention.lead_in in ("in", "near", "outside", "across")
        return is_at and (self.stands_alone(mention) or mention.is_prominent or self._is_area(mention))

    def _shows_unknown(self, mention: Mention) -> bool:
        if mention.words.start not in self.in_place_role:
            return self._is_area(mention)
        following = mention.words.stop
        is_adjective = following in self.in_place_role and self.at(following).isalpha()
        is_adjective &= self.at(following) not in NO_NAMES
        is_at = mention.lead_in in ("in", "near", "outside", "to")
        return self._is_area(mention) or (is_at and self.stands_alone(mention) and not is_adjective)

    def _is_area(self, mention: Mention) -> bool:
        """As in "in the Croxteth area of"."""
        following = self.lower[mention.words.stop : mention.words.stop + 2]
        return mention.lead_in in words.AT and following == ["area", "of"]
