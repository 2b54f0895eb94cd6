"""Dates that only measure the news against the past, as in "the worst since 2001"."""

import re

from ..article import Article
from .dates import DatePhrase
from .numbers import words_before

_RANK = (
    r"(?:worst|best|\w{3,}iest|(?:bigg|larg|great|high|low|strong|weak|long|short|deep|steep|sharp|fast|slow|hott"
    r"|cold|warm|wett|dri|small|few|tough|harsh|fierc|grav|sever|wid|clos)est|unseen|unprecedented"
    r"|(?:not|never)(?: been)? (?:seen|witnessed)|not(?= since)"
    r"|(?:the|its|his|her|their|\w+ ?['’]s) (?:most|first|second|third|fourth|fifth))"
)
# "The largest group has killed 300 since 2009" does tell when they died.
_OWN_VERB = r"ha(?:s|ve|d) (?!seen|had|known|suffered|faced|witnessed|experienced|recorded)"
_COMPARES = re.compile(
    rf"\b(?:(?:first|second|third) time(?: [^ ,;:]+){{0,12}}"
    rf"|{_RANK}(?:[ -](?!{_OWN_VERB})[^ ,;:-]+){{0,12}}),?"
    r" since(?P<between>(?: [^ ,;:]+){0,8}) $"
)
_ONLY_A_DATE = re.compile(r"(?: (?:the|early|late|mid|-|at least|(?:start|beginning|end) of))*")
_CLAUSE_ENDS = re.compile(r"[;—–]|,(?!\d|\s+(?:when|which|that|in which|where)\b)")
_GOES_ON = re.compile(r",?\s+(?:when|in which)\b")
_REACH = 200  # characters


def benchmark_clause(article: Article, phrase: DatePhrase) -> range | None:
    """The characters that tell of the earlier time, whose mentions alone it dates. None for other dates."""
    if "since" not in words_before(article.text, phrase.start, 80).lower():
        return None
    first, last = article.sentence_offsets(article.sentence_at(phrase.start))
    lead_up = article.text[max(first, phrase.start - _REACH) : phrase.start].lower()
    if not (compares := _COMPARES.search(" ".join(lead_up.removesuffix("-").split()) + " ")):
        return None
    is_direct = _ONLY_A_DATE.fullmatch(compares["between"])
    if not is_direct and "year" not in phrase.parts:  # "the worst since the war came on Monday"
        return None
    if is_direct and not compares["between"].endswith("the") and not _GOES_ON.match(article.text, phrase.end):
        return range(0)
    last = min(last, phrase.end + _REACH)
    end = _CLAUSE_ENDS.search(article.text, phrase.end, last)
    return range(phrase.start - len(lead_up) + lead_up.rindex("since"), end.start() if end else last)
