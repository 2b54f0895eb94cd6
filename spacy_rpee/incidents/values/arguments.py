"""The date, count or sum of money that each argument states."""

import re
from collections.abc import Mapping
from functools import cache
from random import Random
from typing import Any, Literal

from ...data.records import offsets
from ..article import Article
from ..choices import Kind
from .counts import stated_count
from .money import Purse
from .timeline import timeline_of

_DROPPED = 0.2
_TIME_ROLE = re.compile(r"(?:\b|_)(?i:time|date|when)(?![a-z])|[a-z](?:Time|Date)\b")
_MONEY_ROLE = re.compile("money|price|amount|cost|payment|fine", re.IGNORECASE)
_UNCOUNTED_ROLE = re.compile("magnitude|level|change|sentence|duration|age$", re.IGNORECASE)


@cache
def _sort_of(role: str) -> Literal["time", "money", "measure", "other"]:
    """Schemas call a time Time, Time-Within, date or when."""
    if _TIME_ROLE.search(role):
        return "time"
    return "money" if _MONEY_ROLE.search(role) else "measure" if _UNCOUNTED_ROLE.match(role) else "other"


def is_time(argument: Mapping[str, Any]) -> bool:
    return _sort_of(argument["role"]) == "time"


def drop_some_values(article: Article, random: Random) -> None:
    """For training, since a model misses some times and counts, and the gold misses none."""
    for event in article.events:
        event["arguments"] = [
            one
            for one in event["arguments"]
            if random.random() >= _DROPPED or not (is_time(one) or stated_count(article.text, *offsets(one)))
        ]


class ArgumentValues(Kind):
    """These are read off the words, with nothing to choose."""

    name = "argument values"

    def prepare(self, article: Article) -> None:
        if article.lang != "en":
            return
        timeline, purse = timeline_of(article), Purse(article.text)
        article.published = timeline.published
        for event in article.events:
            for argument in event["arguments"]:
                start, end, sort = argument["start"], argument["end"], _sort_of(argument["role"])
                value: Any
                if sort == "time":
                    value = {"date": timeline.date_of_words(event, start, end)}
                else:
                    value = purse.sum_in(start, end, is_money=sort == "money")
                    if sort == "other":
                        count = stated_count(article.text, start, end)
                        if count and count.number != value.get("amount"):
                            value |= {"count": count.number, "bound": count.bound}
                if known := {key: part for key, part in value.items() if part is not None}:
                    argument.setdefault("value", {}).update(known)  # type: ignore[typeddict-item]
