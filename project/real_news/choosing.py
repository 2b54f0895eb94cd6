"""Which texts are labelled, and which of them are held out."""

import hashlib
import re
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from itertools import chain, cycle

from spacy_rpee import RpeeError

from .cues import TYPES, suggested_types, words_of
from .sources import ITEMS, PASSAGE_LINES, PASSAGES, Text, is_article

HELD_OUT, SENTENCES = 120, 20_500
_ARTICLE_LENGTHS, _SHORT_LENGTHS = range(350, 12_000), range(40, 700)
_RUN = 8  # words; texts are compared by their runs of this length
_STOCK_PHRASE = 6  # the runs that unrelated texts may share
_NEARBY_PASSAGES = 5
_RANDOM_SHARE = 0.2
_TURNS = (ITEMS, ITEMS, PASSAGES, ITEMS)


def _runs(text: str) -> set[str]:
    words = words_of(text)
    return {" ".join(words[start : start + _RUN]) for start in range(max(1, len(words) - _RUN + 1))}


def _shuffled(texts: Iterable[Text], seed: int) -> list[Text]:
    return sorted(texts, key=lambda text: hashlib.sha256(f"{seed} {text.name}".encode()).digest())


def n_sentences(text: Text) -> int:
    """A little too few."""
    return 1 + len(re.findall(r"\n\n|[a-z0-9]{3}[.?!][\"”]? [\"“]?[A-Z]", text.text))


def _is_usable(article: Text) -> bool:
    is_interview = "((" in article.text or "interview" in article.text.partition("\n")[0].lower()
    return len(article.text) in _ARTICLE_LENGTHS and not is_interview


def _distinct(articles: Iterable[Text]) -> list[Text]:
    """The first of each set that shares a headline and a day, or much of the shorter one's words."""
    kept: dict[Text, int] = {}
    holders: dict[str, list[Text]] = defaultdict(list)
    openings = set()
    for article in articles:
        runs = _runs(article.text)
        opening = (*words_of(article.text.partition("\n")[0]), article.published)
        shared = Counter(other for run in runs for other in holders[run])
        if opening in openings or any(n > 0.4 * min(len(runs), kept[other]) for other, n in shared.items()):
            continue
        kept[article] = len(runs)
        openings.add(opening)
        for run in runs:
            holders[run].append(article)
    return list(kept)


def _topic(article: Text) -> str:
    families = Counter(name.partition(":")[0] for name in suggested_types(article.text))
    return max(families, key=families.__getitem__, default="")


def _held_out(articles: Sequence[Text], seen: Iterable[str], n: int, seed: int) -> list[Text]:
    """Evenly over sources and topics, of the articles that have no passage in common with another."""
    counts = Counter(run for text in chain(seen, (one.text for one in articles)) for run in _runs(text))
    free = [one for one in articles if sum(counts[run] > 1 for run in _runs(one.text)) <= _STOCK_PHRASE]
    if len(free) < n:
        raise RpeeError(f"Only {len(free)} articles can be held out, and {n} are needed. Hold out fewer.")
    ordered = sorted(_shuffled(free, seed), key=lambda one: (one.source, _topic(one)))
    return [ordered[index * len(ordered) // n] for index in range(n)]


def _apart_from(held_out: Sequence[Text], texts: Sequence[Text]) -> Iterator[Text]:
    """Nor a copy's neighbours, which may be of a later revision, nor the items of the same days."""
    runs = {run for article in held_out for run in _runs(article.text)}
    days = {
        str(date.fromisoformat(str(article.published)) - timedelta(back))
        for article in held_out
        for back in (0, 1, 2)
    }
    shared = {text: len(_runs(text.text) & runs) for text in texts}
    nearby = {
        int(text.id) + step * PASSAGE_LINES
        for text in texts
        if text.source == PASSAGES and shared[text] > _STOCK_PHRASE
        for step in range(-_NEARBY_PASSAGES, _NEARBY_PASSAGES + 1)
    }
    for text in texts:
        if not (
            shared[text] or text.published in days or (text.source == PASSAGES and int(text.id) in nearby)
        ):
            yield text


def _fillers(pool: Sequence[Text], articles: Sequence[Text], n_wanted: int) -> list[Text]:
    """A random share, and then always a text for the type that has the fewest cues so far."""
    counts = Counter(
        name for one in articles for line in one.text.split("\n") for name in set(suggested_types(line))
    )
    runs = {run for article in articles for run in _runs(article.text)}
    chosen: list[Text] = []
    total = 0

    def take(text: Text) -> None:
        nonlocal total
        if len((own := _runs(text.text)) & runs) <= min(_STOCK_PHRASE, len(own) // 2):
            chosen.append(text)
            runs.update(own)
            counts.update(set(suggested_types(text.text)))
            total += n_sentences(text)

    queues: dict[tuple[str, str | None], deque[Text]] = defaultdict(deque)
    for text in pool:
        for cue in {None, *suggested_types(text.text)}:
            queues[text.source, cue].append(text)
    turns = {name: cycle(_TURNS) for name in TYPES}
    at_random = cycle((PASSAGES, ITEMS))
    while total < n_wanted and (queues[PASSAGES, None] or queues[ITEMS, None]):
        left = [name for name in TYPES if queues[ITEMS, name] or queues[PASSAGES, name]]
        if total < _RANDOM_SHARE * n_wanted or not left:
            queue = queues[next(at_random), None]
        else:
            rarest = min(left, key=counts.__getitem__)
            queue = queues[next(turns[rarest]), rarest]
        if queue:
            take(queue.popleft())
    return chosen


def choose(
    texts: Sequence[Text],
    *,
    seen: Iterable[str] = (),
    held_out: int = HELD_OUT,
    sentences: int = SENTENCES,
    seed: int = 0,
) -> dict[str, list[Text]]:
    """The texts of each split. No article that shares a passage with one of `seen` is held out."""
    articles = _distinct(text for text in texts if is_article(text.name) and _is_usable(text))
    apart = _held_out(articles, seen, 2 * held_out, seed)
    train = _shuffled(set(articles).difference(apart), seed)
    short = [text for text in texts if not is_article(text.name) and len(text.text) in _SHORT_LENGTHS]
    pool = _shuffled(_apart_from(apart, short), seed)
    fillers = _fillers(pool, train, sentences - sum(map(n_sentences, train)))
    return {
        "train": train + _shuffled(fillers, seed + 1),
        "dev": _shuffled(apart[1::2], seed),
        "test": _shuffled(apart[::2], seed),
    }


def unlabelled(texts: Sequence[Text], used: Mapping[str, Collection[str]], n_words: int) -> list[Text]:
    """All of Wikinews that no split has or lies near, and then items, to that many words in all."""
    held_out = [text for text in texts if text.name in used["dev"] or text.name in used["test"]]
    rest = [text for text in texts if not any(text.name in names for names in used.values())]
    distinct: dict[str, Text] = {}
    for text in _shuffled(_apart_from(held_out, rest), 0):
        distinct.setdefault(text.text, text)
    chosen, total = [], 0
    for text in sorted(distinct.values(), key=lambda one: one.source == ITEMS):
        if total < n_words:
            chosen.append(text)
            total += len(text.text.split())
    return _shuffled(chosen, 1)
