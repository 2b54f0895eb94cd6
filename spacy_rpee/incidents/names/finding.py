"""Where an article writes names: its runs of capitals without their titles, and the host's entities."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, pairwise
from operator import attrgetter

from ...doc.text.english import is_verb
from ..article import Article, Entity, once_per_article
from . import english
from .english import IN_TITLES, NOUNS, PARTICLES, TITLES
from .geography import is_nationality, sort_of_place
from .terms import Terms, terms_of

_LONGEST_NAME = 12  # terms
_SMALL_START = re.compile(r"(?:[a-z]{1,3}['’-]?)[A-Z]")  # "al-Shabab", "d'Estaing" and "eBay"
_ADJECTIVE = re.compile(
    r"-(?:based|led|backed|born|owned|run|held|ruled|linked|old|controlled|registered|aligned|affiliated|era|endorsed|flagged)$"
)
_BRANCH = re.compile(r"in iraq and |and (?:syria|the levant) |in the (?:arabian|islamic|greater) ")
_NAMES_ALONE = ("senate", "congress")
#: The labels of spaCy's pipelines. Their dates and numbers are no names, and any other label is one.
_HOST_SORTS = {
    "PERSON": "person",
    "PER": "person",
    "ORG": "body",
    "GPE": "place",
    "LOC": "place",
    "FAC": "site",
}
_NOT_NAMES = ("DATE", "TIME", "MONEY", "PERCENT", "QUANTITY", "ORDINAL", "CARDINAL", "NORP", "LANGUAGE")


@dataclass(eq=False)
class Mention:
    terms: range
    start: int
    end: int
    keys: tuple[str, ...]
    #: The term at which its title starts, or its own first.
    opening: int
    #: What the host takes it for.
    host_sort: str = ""
    kb_id: str = ""


@once_per_article
def mentions_in(article: Article) -> list[Mention]:
    """In text order. They do not overlap."""
    terms = terms_of(article)
    hosts = [one for one in article.entities if one.label not in _NOT_NAMES]
    found = [mention for entity in hosts if (mention := _of_host(terms, entity, article.lang))]
    if article.lang == "en":
        own = list(_by_capitals(terms))
        return _with_hosts(own, found) if found else own
    return found


def _mention(terms: Terms, first: int, stop: int, opening: int) -> Mention:
    keys = tuple(key for key in terms.keys[first:stop] if key[0].isalnum())
    return Mention(range(first, stop), terms.starts[first], terms.ends[stop - 1], keys, opening)


def _of_host(terms: Terms, entity: Entity, lang: str) -> Mention | None:
    inside = terms.within(entity.start, entity.end)
    first, stop = inside.start, inside.stop
    sort = _HOST_SORTS.get(entity.label, "")
    if lang == "en" and len(inside) > 1:
        stop -= terms.keys[stop - 1] in ("'s", "'")
        first += terms.keys[first] == "the" and first + 1 < stop
        first = _after_title(terms, first, stop) if sort == "person" else first
    if first >= stop or not (mention := _mention(terms, first, stop, first)).keys:
        return None
    mention.host_sort, mention.kb_id = sort, "" if entity.kb_id == "NIL" else entity.kb_id
    return mention


def _with_hosts(own: list[Mention], hosts: list[Mention]) -> list[Mention]:
    """The host's entities take the place of the runs that they overlap."""
    by_term = {term: host for host in hosts for term in host.terms}
    kept = []
    for mention in own:
        if host := next((by_term[term] for term in mention.terms if term in by_term), None):
            host.opening = min(host.opening, mention.opening)
        else:
            kept.append(mention)
    return sorted([*kept, *hosts], key=lambda mention: mention.start)


def _by_capitals(terms: Terms) -> Iterator[Mention]:
    texts, keys = terms.texts, terms.keys
    is_capital = [
        text[0].isupper() or (text[0].islower() and not text.islower() and _starts_small(text))
        for text in texts
    ]
    headlines = {i for one in terms.sentences if _is_all_capitals(terms, one, is_capital) for i in one}
    indices = range(len(texts))
    telling = [index for index in compress(indices, is_capital) if index not in headlines]
    openers = {index for index in telling if _opens(terms, index)}
    in_lower_case = set(filter(str.islower, texts))
    in_names = {keys[index] for index in telling if index not in openers}
    for index in headlines:
        is_capital[index] = keys[index] in in_names and keys[index] not in in_lower_case
    for index in compress(indices, is_capital):
        key = keys[index]
        if _is_date(terms, index) or _ADJECTIVE.search(key) or _is_small_word(terms, index):
            is_capital[index] = False
        elif index in openers and not (texts[index].isupper() and len(key) > 1):
            is_alone = not any(is_capital[index + 1 : index + 2])
            is_common = key in in_lower_case or (is_alone and _seems_common(terms, index))
            goes_on = key in TITLES or key in IN_TITLES or (key in NOUNS and not is_alone)
            if key in english.OPENERS or (is_common and key not in in_names and not goes_on):
                is_capital[index] = False
    stop = 0
    for index in compress(indices, is_capital):
        if index >= stop:
            limit = min(terms.sentences[terms.sentence[index]].stop, index + _LONGEST_NAME)
            stop = _end_of_run(terms, index, limit, is_capital)
            yield from _names_in_run(terms, index, stop)


def _is_small_word(terms: Terms, index: int) -> bool:
    """Not the "A." of a name, nor an acronym such as "IT"."""
    text = terms.texts[index]
    return terms.keys[index] in english.NEVER_IN_NAMES and text.istitle() and not text.endswith(".")


def _seems_common(terms: Terms, index: int) -> bool:
    """Of a lone word that opens a sentence, as in "Talks between" and "Sadly,"."""
    key, following = terms.keys[index], terms.after(index, 1)[0]
    is_plural = key.endswith("s") and following in english.PREPOSITIONS
    return is_plural or key.endswith(("ed", "ly")) or (key.endswith("ing") and not is_verb(following))


def _starts_small(text: str) -> bool:
    return bool(_SMALL_START.match(text)) and not text.startswith(("ex-", "pro-", "non-", "mid-"))


def _is_all_capitals(terms: Terms, sentence: range, is_capital: list[bool]) -> bool:
    """As in a headline, where a capital says nothing."""
    if terms.texts[sentence[-1]] == ".":
        return False
    long = [index for index in sentence if len(terms.keys[index]) > 3 and terms.keys[index].isalpha()]
    return len(long) > 2 and all(is_capital[index] for index in long)


def _opens(terms: Terms, index: int) -> bool:
    return index == terms.sentences[terms.sentence[index]].start or terms.texts[index - 1] in '"“‘:—–--'


def _is_date(terms: Terms, index: int) -> bool:
    key = terms.keys[index]
    if key not in english.MONTHS:
        return key in english.DAYS
    before, after = terms.before(index, 1)[0], terms.after(index, 1)[0]
    is_by_name = (before and terms.texts[index - 1].istitle()) or (after and terms.texts[index + 1].istitle())
    is_surname = key == "may" and before not in (
        *english.PREPOSITIONS,
        "last",
        "next",
        "this",
        "since",
        "until",
    )
    return before[:1].isdigit() or after[:1].isdigit() or not (is_by_name or is_surname)


def _end_of_run(terms: Terms, first: int, limit: int, is_capital: list[bool]) -> int:
    keys, stop, is_linked = terms.keys, first + 1, False
    while stop < limit and stop not in terms.after_breaks:
        last, key = keys[stop - 1], keys[stop]
        if is_capital[stop] or (last in english.NUMBERED and key.isdigit()):
            stop += 1
            continue
        gap = 0
        if key in PARTICLES:
            gap = 2 if stop + 1 < limit and keys[stop + 1] in PARTICLES else 1
        elif key == ("and" if is_linked else "in") and _is_branch(terms, first, stop):
            gap, is_linked = 2 if keys[stop + 1] == "the" else 1, True
        elif key in english.LINKS and _takes_link(terms, first, stop):
            gap, is_linked = 2 if keys[stop + 1 : stop + 2] == ["the"] else 1, True
        elif key == "and":
            gap = _goes_on_after_and(terms, first, stop, is_linked, is_capital)
        elif key == "'s":  # "People's Party" is a name, and "Canada's Senate" is two
            gap = last in ("people", "women", "children", "st") or keys[stop - 2] == "st"
        elif key == "'":
            gap = last.endswith("ers")
        elif key in '"“' and stop + 3 < limit and keys[stop + 2] in '"”' and is_capital[stop + 1]:
            gap = 3  # a nickname
        if not gap or stop + gap >= limit or not is_capital[stop + gap]:
            break
        stop += gap + 1
    return stop


def is_branched(keys: Sequence[str]) -> bool:
    return (keys[0],) in english.BRANCHED or tuple(keys[:2]) in english.BRANCHED


def _is_branch(terms: Terms, first: int, link: int) -> bool:
    return is_branched(terms.keys[first:link]) and bool(_BRANCH.match(terms.spelt(link, link + 4)))


def _takes_link(terms: Terms, first: int, link: int) -> bool:
    last, key = terms.keys[link - 1], terms.keys[link]
    if last in TITLES:
        return False
    if _is_spelt_out(terms, first, link):
        return True
    if last in NOUNS or last.removesuffix("s") in NOUNS:
        return (
            key == "of"
            or (key == "for" and NOUNS.get(last) in ("group", "agency", "party"))
            or link == first + 1
        )
    return key == "of" and link <= first + 2 and terms.before(first, 1) == ["the"]


def _goes_on_after_and(terms: Terms, first: int, link: int, is_linked: bool, is_capital: list[bool]) -> bool:
    following = terms.after(link, 3)
    count = next((n for n, key in enumerate(following) if not key or not is_capital[link + 1 + n]), 3)
    last = terms.keys[link - 1]
    if not count or last in NOUNS or sort_of_place(last) == "country":
        return False
    is_one_body = link - first <= 3 and count == 2 and NOUNS.get(following[1]) in ("agency", "legislature")
    return (is_linked and count == 1) or is_one_body or _is_spelt_out(terms, first, link)


def _is_spelt_out(terms: Terms, first: int, link: int) -> bool:
    """Whether an acronym in brackets follows, whose letters reach over the link."""
    following = terms.after(link, 8)
    if "(" not in following[:-1]:
        return False
    bracket = link + 1 + following.index("(")
    initials = "".join(text[0] for text in terms.texts[first:bracket] if text[0].isupper())
    return initials == terms.texts[bracket + 1]


def _after_title(terms: Terms, first: int, stop: int) -> int:
    """Where the name starts. It is `stop` if the run is only a title."""
    keys = terms.keys
    if keys[stop - 1] == "justice" and keys[stop - 2] in english.LINKS:
        return first
    last = stop - 1 - (keys[stop - 1] in english.GENERATIONS and stop - 1 > first)
    if is_title(keys[last]):
        if keys[last] not in english.SURNAMES or last == first or keys[last - 1] in IN_TITLES:
            return stop
        if is_nationality(keys[last - 1]) or terms.before(first, 1) == ["the"]:
            return stop
    titles = [index for index in range(first, last) if is_title(keys[index]) or _is_titles(keys[index])]
    if not titles:
        return first
    start = titles[-1] + 1
    is_body = head_of(keys[start:stop]) in NOUNS and (titles[-1] == first or start == last)
    if keys[start] in english.LINKS or (is_body and keys[titles[-1]] not in ("mr", "mrs", "ms", "dr")):
        return first  # "General Motors", "Prince Edward Island"
    return start


@lru_cache(4096)
def is_title(key: str) -> bool:
    return key in TITLES or ("-" in key and not TITLES.isdisjoint(key.split("-")) and len(key) > 9)


def _is_titles(key: str) -> bool:
    """As in "Senators Mara Lind and Omar Dale"."""
    return key.endswith("s") and english.WALKS.get(key[:-1]) in ("politics", "faith", "bench")


def head_of(keys: Sequence[str]) -> str:
    """The word that says what a name is, as "court" in "High Court of Australia"."""
    for head, following in pairwise(keys):
        if following in english.LINKS or following.isdigit():
            return head
    return keys[-1]


def _names_in_run(terms: Terms, first: int, stop: int) -> Iterator[Mention]:
    keys, before = terms.keys, terms.before(first, 3)
    start = _after_title(terms, first, stop)
    opening = first
    if start > first:
        # What stands before a title is a name too: "Microsoft Chief Executive".
        end = start
        while end > first and (is_title(keys[end - 1]) or keys[end - 1] in IN_TITLES):
            end -= 1
        if end > first and _is_name(terms, first, end):
            yield _mention(terms, first, end, first)
            opening = end
    elif stop - first > 1 and head_of(keys[first:stop]) not in NOUNS and not is_branched(keys[first:stop]):
        is_post = before[0] in ("of", "for", "from", "to") and is_title(before[1])
        size = 2 if keys[first] in english.COMPASS else 1
        lead = " ".join(terms.texts[first : first + size])
        if stop - first - size > 1 and (is_nationality(lead) or is_post or sort_of_place(lead) == "country"):
            start = first + size if is_post or before[0] != "the" else first
            if is_post and sort_of_place(lead):
                yield _mention(terms, first, start, first)
                opening = start
    if start == stop:
        return
    following = terms.after(stop - 1, 2)
    if start == first and before[0] == "the" and NOUNS.get(following[0]) in ("party", "site", "court"):
        is_phrase_over = (
            not following[1].isalpha() or following[1] in english.OPENERS or is_verb(following[1])
        )
        stop += is_phrase_over and not is_nationality(
            " ".join(terms.texts[first:stop])
        )  # "the Liberal party"
    if start > first or _is_name(terms, start, stop):
        yield _mention(terms, start, stop, opening)


def _is_name(terms: Terms, first: int, stop: int) -> bool:
    key = terms.keys[first]
    if stop == first + 1:
        forms = key, key.removesuffix("s"), key.replace("men", "man")
        is_noun = key in IN_TITLES or not english.DESCRIBING.isdisjoint(forms)
        if (is_noun and key not in _NAMES_ALONE) or len(key) < 2 or key in english.GENERATIONS:
            return False
    return stop - first > 2 or not is_nationality(" ".join(terms.texts[first:stop]))


def mentions_within(article: Article, start: int, end: int) -> list[Mention]:
    """Those that the characters touch."""
    mentions = mentions_in(article)
    first = stop = bisect_right(mentions, start, key=attrgetter("end"))
    while stop < len(mentions) and mentions[stop].start < end:
        stop += 1
    return mentions[first:stop]
