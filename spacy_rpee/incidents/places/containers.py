"""What the text says outright about where a place lies: "Paris, Texas", "the Lebanese city of Tripoli"."""

import re
from collections.abc import Sequence

from ..article import Article
from . import words
from .gazetteer import Place
from .mentions import Mention

_MAX_GAP_WORDS = 14
_SIDE = rf"(?:(?:the|far|remote|restive|neighbou?ring|{'|'.join(words.COMPASS)}|-) )*"
_KIND = "(?:{}) ".format("|".join(words.ADMINISTRATIVE | words.TOWNS | {"area", "island"}))
_DESCRIBED = rf"(?:[\w-]+ ){{0,3}}{_KIND}"
# Each matches the words between two names.
_LIES_IN = re.compile(
    rf"(?:{_KIND})?(?:, |\( |(?:, (?:(?:an?|the) {_DESCRIBED})?)?(?:in|near|close to) "
    rf"|(?:, (?:an?|the) {_DESCRIBED})?of ){_SIDE}(?:{_KIND}of )?"
)
_LIES_NEAR = re.compile(
    rf".*\b(?:km|kilomet\w+|miles) (?:\( .* \) )?{_SIDE}(?:of|from) "
    rf"(?:the {_DESCRIBED}(?:of |, )?)?"
)
_OWNS = re.compile(rf"['’]s {_SIDE}(?:{_DESCRIBED}(?:of |, )?)?")
_DESCRIBES = re.compile(rf"{_DESCRIBED}(?:of |, )?")
_AND = ("and ", "or ", ", and ", ", or ")
_AFTER_ADDRESS = (
    words.AT | words.TO_OR_FROM | words.CALENDAR | {"on", "last", "where", "when", "after", "this"}
)
_JOURNEY_KM = 300


def find_containers(mentions: Sequence[Mention], article: Article) -> None:
    """Give mentions their containers, and keep only the candidates that agree with those."""

    def between(first: Mention, second: Mention) -> str:
        start, stop = first.words.stop, second.words.start
        return (
            "".join(word + " " for word in article.lower[start:stop])
            if stop - start < _MAX_GAP_WORDS
            else "."
        )

    for index in reversed(range(len(mentions) - 1)):
        first, second, *rest = mentions[index : index + 3]
        gap = between(first, second)
        if second.is_demonym or "." in gap.split():
            continue
        if _OWNS.fullmatch(gap):
            _put_inside(second, first, is_sure=not second.is_prominent or second.kind in words.SETTLEMENTS)
        elif _DESCRIBES.fullmatch(gap) and (first.is_demonym or _describes_next(first, second, gap)):
            _put_inside(second, first, is_sure=True)
        elif first.is_demonym or second.is_modifier:
            continue
        elif _LIES_IN.fullmatch(gap):
            # The commas may be a list's, or end a phrase: "After talks in Paris, Iran agreed".
            onward = between(second, rest[0]) if rest and not rest[0].is_demonym else ""
            is_list = gap == ", " and (
                onward in _AND or (onward == ", " and rest[0] not in second.containers)
            )
            after = "".join(article.lower[second.words.stop : second.words.stop + 1])
            is_closed = after in _AFTER_ADDRESS or not (after.isalpha() or after in ("'s", "’s"))
            if first.is_prominent:
                is_sure = gap == ", " and is_closed
            else:
                is_sure = gap != ", " or is_closed or not first.candidates
            is_apart = is_list or (gap == ", " and second.may_be_country and not is_closed)
            if not (is_apart and first.is_prominent):
                _put_inside(first, second, is_sure=is_sure and not is_list)
        elif _LIES_NEAR.fullmatch(gap) and not first.is_prominent and not second.may_be_country:
            _put_inside(first, second, is_sure=True, reach_km=_JOURNEY_KM)


def _describes_next(first: Mention, second: Mention, gap: str) -> bool:
    """True of "the Damascus suburb of Douma", and not of "the Stechford area of Birmingham"."""
    return (
        gap.endswith(" of ")
        and first.is_prominent
        and (gap.split()[-2] in words.TOWNS or not second.is_prominent)
    )


def _put_inside(inner: Mention, outer: Mention, *, is_sure: bool, reach_km: float | None = None) -> None:
    """If no candidates agree and the words are sure, it is a place that the gazetteer lacks."""
    pairs = [(one, wider) for one in inner.candidates for wider in outer.candidates if one != wider]
    fitting = [(one, wider) for one, wider in pairs if wider.holds(one)]
    if inner.may_be_country:
        # "Lebanon, Ohio" and "Georgia, US", but not "Mexico, the United States".
        fitting = [(one, wider) for one, wider in fitting if wider.level != "country" or one.level == "state"]
    elif not any(wider.is_famous for _, wider in fitting):
        fitting += [(one, wider) for one, wider in pairs if one.is_by(wider, reach_km)]
    if fitting:
        inner.candidates = tuple(dict.fromkeys(one for one, _ in fitting))
        outer.candidates = tuple(dict.fromkeys(wider for _, wider in fitting))
    elif is_sure and not inner.may_be_country and _rules_out(outer, inner):
        inner.candidates = ()
    else:
        return
    inner.containers.append(outer)


def _rules_out(outer: Mention, inner: Mention) -> bool:
    if not inner.is_prominent:
        return not inner.candidates or any(place.country for place in _likeliest(outer))
    # A well-known city gives way only to a well-known region abroad, as in "Moscow, Kansas".
    own, wider = _likeliest(inner), _likeliest(outer)
    if any(place.level != "town" for place in own[:1]) or any(place.level == "town" for place in wider[:1]):
        return False
    countries = {place.country for place in wider if place.is_famous} - {""}
    return bool(countries) and countries.isdisjoint(place.country for place in own if place.is_famous)


def _likeliest(mention: Mention) -> list[Place]:
    return sorted(mention.plain_candidates, key=lambda place: -place.population)
