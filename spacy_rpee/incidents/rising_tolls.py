"""Whose toll it is that rises. Its number and its day differ, so no pair of mentions shows that."""

import re
from collections.abc import Sequence

from ..data.records import offsets
from .article import Article
from .mentions import Mention, told_by
from .values.counts import Count, counts_in, stated_count

_TOLL_RISES = re.compile(
    r"(?:death )?toll\b(?P<subject>[^.]{0,80}?)"
    r"\b(?:rose|ris(?:en|es)|climb(?:ed|s)|increase[ds]|reache[ds]|grew)\b",
    re.IGNORECASE,
)
_FIGURE_REACH = 60  # characters after the verb
_DEFINITE = ("the", "this", "that")


def raised_by(article: Article, toll: Mention, earlier: Sequence[Mention]) -> Mention | None:
    """Of earlier deaths in text order, those that "the toll rose" brings up to date, if it says that.

    They are no history, and no more than the new figure. The toll's own words decide between them, as
    "school" does in "the toll from the school fire rose". Then the closest figure does, and then the first.
    """
    if not (rises := _TOLL_RISES.match(article.text, toll.event["trigger"]["start"])):
        return None
    figure = _new_figure(article, rises.end(), toll.spans[1][1])
    places = [offsets(one) for one in toll.event["arguments"] if one["role"].lower() == "place"]
    spans = [rises.span("subject"), *places, *([(rises.end(), figure.start)] if figure else [])]
    words = told_by(article, (index for span in spans for index in article.words_in(*span)))
    naming = words.stems | words.numbers
    old = {one: _old_figure(article, one) if figure else 0 for one in earlier if one.years <= toll.years}
    possible = [one for one in old if not figure or old[one] <= figure.number]
    return max(possible, key=lambda one: (len(naming & _brought_in(article, one)), old[one]), default=None)


def _new_figure(article: Article, start: int, end: int) -> Count | None:
    count = next(counts_in(article.text, start, min(start + _FIGURE_REACH, end)), None)
    return None if count is None or "by" in article.text[start : count.start].split() else count


def _old_figure(article: Article, mention: Mention) -> int:
    victims = (one for one in mention.event["arguments"] if one["role"].lower() == "victim")
    return sum(count.number for one in victims if (count := stated_count(article.text, *offsets(one))))


def _brought_in(article: Article, mention: Mention) -> frozenset[str]:
    """The words that its sentence is the one to tell of. "Two died in the blast" only points back to one."""
    near = article.words_in(*mention.spans[1])
    new = (index for index in near if index == near.start or article.lower[index - 1] not in _DEFINITE)
    return told_by(article, new).stems | mention.context.names | mention.arguments.numbers
