"""Who is spoken of where: each name in text order, with the pronouns and nouns that seem to go on from it."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import filterfalse
from typing import NamedTuple

from ...constants import MAX_NAMES_BEFORE
from ...doc.text.english import is_verb
from ..article import Article, once_per_article
from . import english
from .english import GENDERS, NOUNS, PREPOSITIONS, PRONOUNS, TITLES
from .finding import Mention, is_title, mentions_in
from .grouping import Named, named_in
from .terms import Terms, terms_of

_WEIGHTS = {"first": 4.0, "subject": 3.0, "speaker": 3.0, "owner": 1.5, "other": 1.5, "oblique": 1.0}
_FADING = 0.45  # of a mention's weight, with each sentence
_RECENT = 16  # mentions
_ONE_VERB = re.compile(
    r"(?:, [^,]* , )?(?:(?:also|then|later|has|have|had|will|would|is|was|did|not|\w+ly) )*"
    r"(?P<verb>(?!and |or |of |to |with )[a-z-]+) (?:(?:at|to|on|against|for) )?"
)
_FOLLOWED = english.DESCRIBING | {word for word, kind in PRONOUNS.items() if kind in ("he", "she")}
_IN_PHRASES = TITLES | {"the"}
_NEVER_OWNED = english.OPENERS | english.DAYS


class Sighting(NamedTuple):
    term: int
    sentence: int
    #: Someone without a name, such as "a man", has only `nouns` and no mentions.
    named: Named
    #: Its place in its clause: a key of `_WEIGHTS`, or "modifier".
    function: str
    #: None for a pronoun or a noun.
    mention: Mention | None
    is_quoted: bool


@dataclass
class Track:
    sightings: list[Sighting] = field(default_factory=list)
    #: How often "he" and "she" seemed to stand for each.
    pronouns: dict[Named, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def salience(self, index: int, sentence: int) -> dict[Named, float]:
        """How much each is in a reader's mind, in that sentence and before that sighting."""
        found: dict[Named, float] = defaultdict(float)
        for one in self.sightings[max(index - _RECENT, 0) : index]:
            found[one.named] += _WEIGHTS.get(one.function, 0.3) * _FADING ** min(sentence - one.sentence, 20)
        return found


@once_per_article
def track_of(article: Article) -> Track:
    terms, named, track = terms_of(article), named_in(article), Track()
    mentions = {mention.terms.start: mention for mention in mentions_in(article)}
    others = [i for i, key in enumerate(terms.keys) if key in _FOLLOWED] if article.lang == "en" else []
    taken, strangers = _beside_names(article), dict[str, Named]()
    opened = -1  # the last sentence whose subject has been seen
    for term in sorted({*mentions, *others}):
        sentence, key, mention = terms.sentence[term], terms.keys[term], mentions.get(term)
        who: Named | None
        if mention:
            who, first = _latest_namesake(track, named[mention]), mention.opening
        elif key in PRONOUNS:
            who, first = _antecedent(track, terms, term), term
        elif term in taken or (first := _determiner(terms, term)) == term:
            continue
        else:
            who = _described(track, key) if terms.keys[first] == "the" else None
            if not who and key in TITLES:
                who = strangers[key] = strangers.get(key) or _stranger(term, key)
        function = function_of(terms, range(first, mention.terms.stop if mention else term + 1))
        if function == "subject" and opened < sentence:
            function, opened = "first", sentence
        if who:
            track.sightings.append(Sighting(term, sentence, who, function, mention, terms.is_quoted[term]))
    return track


def function_of(terms: Terms, phrase: range) -> str:
    after = terms.after(phrase[-1], 1)[0]
    opener = next(filterfalse(_IN_PHRASES.__contains__, terms.before(phrase.start, 3)), "")
    if after in ("'s", "'") or terms.keys[phrase[-1]] in ("his", "its", "their", "our", "my"):
        return "owner"
    if after in english.SAYING or (opener in ("said", "says", "added") and not is_verb(after)):
        return "speaker"
    if is_title(after) or after in NOUNS:
        return "modifier"
    if opener in PREPOSITIONS:
        return "oblique"
    return "subject" if is_verb(after) or not opener or after in ("also", "then") else "other"


def subject_over(terms: Terms, recent: list[Sighting], pronoun: int) -> Named | None:
    """Whose object a pronoun is, and so cannot stand for: "Lind" in "Lind also fined him"."""
    if (key := terms.keys[pronoun]) not in ("him", "her", "them", "it"):
        return None
    following = terms.after(pronoun, 1)[0]
    if key == "her" and following.isalpha() and following not in _NEVER_OWNED:
        return None
    for one in reversed(recent):
        stop = one.mention.terms.stop if one.mention else one.term + 1
        if one.sentence == terms.sentence[pronoun] and one.function in (
            "first",
            "subject",
            "other",
            "speaker",
        ):
            words = _ONE_VERB.fullmatch(terms.spelt(stop, pronoun)) if pronoun - stop < _RECENT else None
            if words and (key != "it" or words["verb"] not in english.SAYING and not is_verb(following)):
                return one.named
    return None


def may_be_person(named: Named) -> bool:
    if named.family:
        return named.family == "person"
    return not named.often("the") and not named.often("modifies") and not named.text.isupper()


def _beside_names(article: Article) -> set[int]:
    """The terms of names, their titles and their appositions."""
    terms, found = terms_of(article), set[int]()
    for mention, named in named_in(article).items():
        is_person = may_be_person(named)
        has_apposition = is_person and terms.after(mention.terms[-1], 1) == [","]
        found.update(range(mention.opening - 1 - is_person, mention.terms.stop + 6 * has_apposition))
    return found


def _determiner(terms: Terms, noun: int) -> int:
    """Where a phrase that ends in the noun starts. It is the noun itself if there is no such phrase."""
    following = terms.after(noun, 1)[0]
    if following not in NOUNS and not is_title(following):
        for distance, key in enumerate(terms.before(noun, 3), 1):
            if key in ("the", "a", "an", "his", "her", "one", "another"):
                return noun - distance
            if key in english.OPENERS or not key[:1].isalnum():
                break
    return noun


def _stranger(term: int, noun: str) -> Named:
    nameless = Mention(range(term, term + 1), 0, 0, ("",), term)
    return Named(nameless, "", nouns={noun}, family="person", gender=GENDERS.get(noun, ""))


def _described(track: Track, noun: str) -> Named | None:
    for one in reversed(track.sightings[-2 * _RECENT :]):
        if noun in one.named.nouns or noun == one.named.head:
            return one.named
    return None


def _latest_namesake(track: Track, named: Named) -> Named:
    """A lone "Dale" or "Omar" that could be several people is taken to go on from the last of them."""
    if (
        len(named.fullest.keys) == 1
        and (named.is_ambiguous or not named.signs["in"])
        and named.sort != "country"
    ):
        key = named.fullest.keys[0]
        for one in reversed(track.sightings[-MAX_NAMES_BEFORE:]):
            keys = one.named.fullest.keys
            agrees = not named.gender or one.named.gender in ("", named.gender)
            if len(keys) > 1 and key in (keys[0], keys[-1]) and agrees and may_be_person(one.named):
                return one.named
    return named


def _antecedent(track: Track, terms: Terms, pronoun: int) -> Named | None:
    gender, sentence = PRONOUNS[terms.keys[pronoun]], terms.sentence[pronoun]
    subject = subject_over(terms, track.sightings[-3:], pronoun)
    other = "she" if gender == "he" else "he"
    scores = {
        named: weight * (1 if named.family else 0.4) * (0.3 if track.pronouns[named][other] else 1)
        for named, weight in track.salience(len(track.sightings), sentence).items()
        if named is not subject and named.gender != other and may_be_person(named)
    }
    best = max(scores, key=scores.__getitem__, default=None)
    if best is None or scores[best] < 0.1:
        return None
    track.pronouns[best][gender] += 1
    return best
