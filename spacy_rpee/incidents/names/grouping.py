"""The mentions of one participant as a group, with what the article says that it is."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from ...constants import MAX_NAMESAKES
from ...doc.text.english import is_verb
from ..article import Article, once_per_article
from . import english
from .comparison import acronyms_of, shortening
from .english import FAMILIES, GENDERS, NOUNS, PREPOSITIONS
from .finding import Mention, head_of, is_branched, is_title, mentions_in
from .geography import is_nationality, sort_of_place
from .terms import Terms, terms_of

Keys = tuple[str, ...]

_ENDS_PHRASE = PREPOSITIONS | {"who", "which", "that", "and", "whose", "where", "known", "based", ""}


@dataclass(eq=False)
class Named:
    """One person, body, place or thing."""

    fullest: Mention
    text: str
    mentions: list[Mention] = field(default_factory=list)
    #: The words that describe it, as in "the retailer Tesco" and "Dale, a farmer,".
    nouns: set[str] = field(default_factory=set)
    #: The acronyms in brackets after it.
    aliases: set[Keys] = field(default_factory=set)
    #: How often it has an article, stands after "in", speaks, and so on.
    signs: Counter[str] = field(default_factory=Counter)
    #: The votes for each of "person" and the sorts of `english.NOUNS`.
    sorts: Counter[str] = field(default_factory=Counter)
    #: The one with most votes, and the wider family that it belongs to.
    sort: str = ""
    family: str = ""
    #: "he" or "she", if a title or a noun gives it.
    gender: str = ""
    #: Its name is a surname that two people in the article share.
    is_ambiguous: bool = False

    @cached_property
    def kb_id(self) -> str:
        return next((one.kb_id for one in (self.fullest, *self.mentions) if one.kb_id), "")

    @cached_property
    def head(self) -> str:
        return head_of(self.fullest.keys)

    def decide_sort(self) -> None:
        self.sort = max(self.sorts, key=self.sorts.__getitem__, default="")
        self.family = FAMILIES.get(self.sort, self.sort if self.sort in FAMILIES.values() else "")

    def often(self, sign: str) -> bool:
        return 2 * self.signs.get(sign, 0) >= len(self.mentions)

    def absorb(self, other: "Named") -> None:
        self.mentions += other.mentions
        self.nouns |= other.nouns
        self.aliases |= other.aliases
        self.signs.update(other.signs)
        self.sorts.update(other.sorts)
        self.gender = self.gender or other.gender


@once_per_article
def named_in(article: Article) -> dict[Mention, Named]:
    """Only what is safe is joined here. "Sydney" may or may not be "Sydney FC", and is left to a choice."""
    terms = terms_of(article)
    forms: dict[tuple[Keys, str, str], Named] = {}
    for mention in mentions_in(article):
        # "Mr Dale" and "Mrs Dale" are two.
        gender = GENDERS.get(terms.before(mention.terms.start, 1)[0], "") if len(mention.keys) == 1 else ""
        key = mention.keys, gender, mention.kb_id
        text = article.text[mention.start : mention.end]
        form = forms.get(key) or forms.setdefault(key, Named(mention, text))
        if _is_better_spelt(text, form.text):
            form.fullest, form.text = mention, text
        form.mentions.append(mention)
        if mention.host_sort:
            form.sorts[mention.host_sort] += 2
        if article.lang == "en":
            _describe(form, mention, terms)
    by_word: dict[str, list[Named]] = defaultdict(list)
    groups = []
    for form in sorted(forms.values(), key=lambda form: (-len(form.fullest.keys), -len(form.text))):
        keys, kb_id = form.fullest.keys, form.fullest.kb_id
        near = dict.fromkeys(
            one for word in (keys[0], keys[-1], kb_id) for one in by_word[word][:MAX_NAMESAKES]
        )
        fuller = [one for one in near if _is_surely(form, one)]
        if len(fuller) == 1:
            fuller[0].absorb(form)
            continue
        form.is_ambiguous = bool(fuller)
        groups.append(form)
        for word in {
            *keys,
            *acronyms_of(keys),
            *(alias[0] for alias in form.aliases),
            *keys[-1].split("-"),
            kb_id,
        } - {""}:
            by_word[word].append(form)
    for group in groups:
        group.mentions.sort(key=lambda mention: mention.start)
        if article.lang == "en":
            _sort_by_name(group)
        group.decide_sort()
    return {mention: group for group in groups for mention in group.mentions}


def _is_better_spelt(text: str, other: str) -> bool:
    """Not a dateline's capitals, and "Orvex.com" before "Orvex"."""
    return (other.isupper() and not text.isupper()) or (text.endswith(".com") and text != other)


def _is_surely(short: Named, full: Named) -> bool:
    if short.fullest.kb_id and full.fullest.kb_id:
        return short.fullest.kb_id == full.fullest.kb_id
    if short.gender and full.gender and short.gender != full.gender:
        return False
    own, keys = short.fullest.keys, full.fullest.keys
    if own in full.aliases:
        return True
    how = shortening(own, keys)
    if own == keys or how == "acronym":
        return own == keys or short.text.isupper()
    if how in ("legal", "start"):
        is_whole = how == "legal" or NOUNS.get(keys[-1]) in ("company", "team") or bool(full.sorts["person"])
        is_whole = is_whole or (len(keys) == 2 and "-" in keys[1] and not full.often("the"))  # "Ban Ki-moon"
        return is_whole and not short.signs["in"] and sort_of_place(short.text) in ("", "town")
    if how == "end" and head_of(own) in NOUNS:
        owner = " ".join(keys[: -len(own)])
        return is_nationality(owner) or sort_of_place(owner) == "country"
    if how not in ("surname", "variant") or full.often("the") or keys[0] in english.COMPASS:
        return False
    if how == "variant":
        return head_of(keys) not in NOUNS and (len(own) == 2 or len(own) == len(keys))
    if (short.signs["in"] or short.text.isupper()) and not short.sorts["person"]:
        return False
    is_place = (
        sort_of_place(short.text) in ("country", "region") or head_of(keys) in NOUNS or full.signs["in"]
    )
    return bool(full.sorts["person"]) or not (is_place or short.often("the"))


def _describe(named: Named, mention: Mention, terms: Terms) -> None:
    first, last = mention.terms.start, mention.terms[-1]
    before, after = terms.before(first, 4), terms.after(last, 9)
    is_modifier = after[0] == "'s" or is_title(after[0]) or after[0] in NOUNS or before[0] in ("a", "an")
    signs = {
        "the": before[0] == "the" and not is_modifier,
        "in": before[0] in english.LOCATIVES and not is_modifier,
        "says": after[0] in english.SAYING or before[0] in ("said", "says"),
        "modifies": is_modifier and after[0] != "'s",
    }
    for sign, holds in signs.items():
        if holds:
            named.signs[sign] += 1
    if after[0] == "who" or (after[0] == "," and (after[1] == "who" or _is_age(after[1:]))):
        named.sorts["person"] += 1
        named.nouns.update(f"{key}-year-old" for key in after[1:3] if key.isdigit())
    if (signs["says"] and {"it", "its"} & set(after[1:5])) or "shares" in (after[0], after[1], before[1]):
        named.signs["it"] += 1
    if before[0].endswith("-old"):
        named.sorts["person"] += 1
        named.nouns.add(before[0])
    is_bracketed = after[0] == "(" and after[2] == ")" and after[1].isalpha() and len(after[1]) > 2
    if (
        is_bracketed
        and terms.texts[last + 2].isupper()
        and len(mention.keys) > 2
        and head_of(mention.keys) in NOUNS
    ):
        named.aliases.add((after[1],))
    for phrase in _phrases_about(before, after, is_modifier):
        named.nouns.update(phrase)
        head = next((word for word in reversed(phrase) if is_title(word) or word in NOUNS), "")
        if head:
            named.sorts[NOUNS.get(head, "person")] += 2
            named.gender = named.gender or GENDERS.get(head, "")


def _is_age(keys: list[str]) -> bool:
    return keys[0] == "aged" or (keys[0].isdigit() and len(keys[0]) < 3 and keys[1] in (",", "", "."))


def _phrases_about(before: list[str], after: list[str], is_modifier: bool) -> Iterator[list[str]]:
    if not is_modifier:
        if is_title(before[0]) or before[0] in NOUNS:
            yield [word for word in before[2::-1] if word not in english.OPENERS]
        elif before[0] == "of" and NOUNS.get(before[1]) in ("city", "region", "country"):
            yield [before[1]]
        elif before[0] in english.NAMING:
            yield [word for word in before[:0:-1] if is_title(word) or word in NOUNS]
        elif before[0] == "," and (after[0] in (",", ".", "") or is_verb(after[0])):
            yield [word for word in before[1:2] if is_title(word) or word in NOUNS]
    rest = after[2:] if after[0] == "," and _is_age(after[1:]) else after
    if rest[0] in (",", "is", "was") and (
        rest[1] in ("a", "an", "the") or (rest[0] == "," and is_title(rest[1]))
    ):
        phrase: list[str] = []
        for word in rest[1:]:
            if word in _ENDS_PHRASE or word in ",.;()" or (is_verb(word) and len(phrase) > 1):
                break
            phrase.append(word)
        yield [word for word in phrase if word not in english.OPENERS]


def _sort_by_name(named: Named) -> None:
    keys = named.fullest.keys
    head, place = head_of(keys), sort_of_place(named.text)
    is_person = named.sorts["person"] > 0
    if is_branched(keys) or (keys[-1] in english.ARMED and not is_person):
        named.sorts = Counter(group=1)
    elif keys[0] in english.SHIPS:
        named.sorts = Counter(vessel=1)
    elif place != "country" and named.often("the") and FAMILIES.get(NOUNS.get(head, "")) == "body":
        named.sorts = Counter({NOUNS[head]: 1})
    elif place == "country":
        named.sorts[place] += 4 + len(named.mentions)
    elif (
        place
        and place != "town"
        and (named.signs["in"] or not (is_person or len(keys) == 1 and named.signs["says"]))
    ):
        named.sorts[place] += 3
    elif head in NOUNS and (named.signs["the"] or not is_person):
        named.sorts[NOUNS[head]] += 3
    elif 4 * named.signs["in"] >= len(named.mentions) and not is_person:
        named.sorts["city" if place else "place"] += 1
    elif named.signs["it"] and len(keys) == 1 and not is_person:
        named.sorts["body"] += 1
    elif 1 < len(keys) < 5 and not named.often("the") and any(len(one.keys) == 1 for one in named.mentions):
        named.sorts["person"] += 1
