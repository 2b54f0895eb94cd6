"""The place at the head of a wire report."""

import re

from ..article import Article
from .gazetteer import Gazetteer
from .spelling import key_of

_MAX_SENTENCES = 5
_MAX_CHARACTERS = 200
_MAX_WORDS = 4
_DATELINE = re.compile(
    r"""^[^\S\n]*(?P<places>[^\W\d][^\n\d():—–]{1,60}?)
    (?:,?\ +(?:[a-z]{3,9}\.?\ \d\d?|\d\d?\ [a-z]{3,9}\.?)(?:,?\ \d{4})?)?
    ,?\ *(?:(?P<agency>\([^()\n\d]{2,30}\))|[—–]|--|(?<=\ )-|-\ |:)""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)


def dateline_places(article: Article, known: Gazetteer) -> range:
    """The words of the places in "KANO, Nigeria, Aug 5 (Reuters) -" or "New Delhi:"."""
    for sentence in article.sentences[:_MAX_SENTENCES]:
        start = article.starts[sentence.start]
        for match in _DATELINE.finditer(article.text[start : start + _MAX_CHARACTERS]):
            if _names_places(match, known):
                return article.words_in(start + match.start("places"), start + match.end("places"))
    return range(0)


def _names_places(match: re.Match[str], known: Gazetteer) -> bool:
    names = re.split("[,/]", match["places"])
    if any(len(name.split()) > _MAX_WORDS for name in names):
        return False
    key = key_of(names[-1])
    places = known.named(key)
    if any(place.is_famous for place in places) or (len(names) > 1 and key in known.abbreviations):
        return True
    # A headline may begin with "Cricket:" or "UPDATE -".
    signs = (
        bool(places),
        bool(match["agency"]),
        names[0].isupper() and not match[0].endswith(":"),
        len(names) > 1,
    )
    return sum(signs) > 1
