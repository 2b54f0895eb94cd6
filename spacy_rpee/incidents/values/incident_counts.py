"""How many people an incident befell, chosen among the article's numbers and the sums of groups."""

import re
from bisect import bisect_left
from collections.abc import Collection, Hashable, Iterator, Sequence

from ...attributes import NEGATED
from ...constants import MAX_VALUE_DISTANCE
from ...data.records import offsets, span_at
from ..article import Article, Incident, once_per_article
from ..choices import Choice, Kind, Option, step
from ..gold import Gold
from .counts import Count, counts_in, shape_of, total_of
from .surroundings import incident_features, mentions_of, nearest_mention, relation, surroundings_of
from .tallies import COUNTED, Counted, Tally, counted_for, cues_of, distinct_groups, is_counted, tallies_of
from .timeline import timeline_of

_MAX_OTHER_NUMBERS = 8
_BY_RULE = "chosen by rule"
_STEMS = re.compile("|".join(f"({counted.stems.replace(' ', '|')})" for counted in COUNTED))


class Counts(Kind):
    name = "count"
    precision = 0.93

    def choices(self, article: Article) -> Iterator[Choice]:
        for incident in article.incidents:
            counted = counted_for(incident.type)
            if article.lang != "en" or incident.realis == NEGATED:
                yield Choice(incident, [])
                continue
            tallies = tallies_of(article, incident)
            forms = {tally.form if tally.form in ("stated", "sum") else "single" for tally in tallies}
            state = f"tallies={'+'.join(sorted(forms))}"
            others = [*_other_options(article, incident, tallies, counted, state)] if counted else []
            options = [*others, *_own_options(article, incident, tallies, counted)]
            features = [*incident_features(article, incident), state, *_victim_features(incident, counted)]
            yield Choice(incident, options, features, [offsets(incident.events[0]["trigger"])])

    def right(self, choice: Choice, gold: Gold) -> Collection[Hashable] | None:
        incident = gold.incident_of(choice.subject)
        return None if incident is None else {incident["count"]} if "count" in incident else ()

    def default(self, choice: Choice) -> Option | None:
        return next((option for option in choice.options if _BY_RULE in option.features), None)

    def apply(self, article: Article, choice: Choice, option: Option) -> None:
        # A headline's "20 killed" drops the bound of the body's "at least 20".
        same = [one.source for one in choice.options if one.value == option.value and "own" in one.features]
        count = next((one for one in (option.source, *same) if one.bound), option.source)
        values = choice.subject.values
        values |= {"count": count.number, "bound": count.bound} if count.bound else {"count": count.number}
        values.setdefault("evidence", {})["count"] = span_at(article.text, count.start, count.end)


def _victim_features(incident: Incident, counted: Counted | None) -> list[str]:
    events = mentions_of(incident)
    victims = [one for event in events for one in event["arguments"] if is_counted(one["role"], counted)]
    shapes = {shape_of(one["text"]) for one in victims if "count" not in one.get("value", {})}
    triggers = {event["trigger"]["text"].casefold() for event in events[:3]}
    return [f"victim={shape}" for shape in sorted(shapes)] + [f"trigger={word}" for word in sorted(triggers)]


def _by_rule(incident: Incident, tallies: Sequence[Tally], counted: Counted | None) -> Tally | None:
    """The highest of the current figures, since the others are its parts, or else one person."""
    if counted is None:
        return None
    numbers = [tally for tally in tallies if tally.form in ("stated", "sum")]
    if not numbers:
        shapes = _victim_features(incident, counted)
        singles = [tally for tally in tallies if tally.form != "unsure"]
        return singles[0] if singles and counted.counts_one and "victim=several" not in shapes else None
    return max(numbers, key=lambda tally: tally.total.number)


def _rank(number: int, tallies: Sequence[Tally]) -> str:
    numbers = {tally.total.number for tally in tallies}
    if not numbers or numbers == {number}:
        return "only" if numbers else "none"
    if number >= max(numbers):
        return "highest" if number in numbers else "near above" if number <= 3 * max(numbers) else "far above"
    return "lower"


def _own_options(
    article: Article, incident: Incident, tallies: Sequence[Tally], counted: Counted | None
) -> Iterator[Option]:
    ruled = _by_rule(incident, tallies, counted)
    groups = distinct_groups(article, tallies)
    total = total_of([tally.total for tally in groups])
    is_plain_sum = (
        ruled is not None and total is not None and all("addition" in one.cues for one in groups[1:])
    )
    for tally in tallies:
        count, rank = tally.total, _rank(tally.total.number, tallies)
        position = step(article.sentence_of(tally.event) - article.lead, (0, 1, 3))
        features = [
            "own",
            f"own {tally.form}",
            f"own {tally.form} {incident.type}",
            f"own {tally.form} {incident.realis}",
            f"own {tally.form} {rank}",
            f"own {rank} sentence={position}",
            f"bound={count.bound}",
            f"own {tally.form} beside a sum={total is not None}",
            f"size={step(count.number, (0, 1, 2, 10, 100))} {incident.type}",
            f"counts one={counted and counted.counts_one} {tally.form}",
            *(f"own {cue} {rank == 'only'}" for cue in sorted(tally.cues)),
        ]
        if ruled and count.number == ruled.total.number and not is_plain_sum:
            features.append(_BY_RULE)
        yield Option(count.number, features, [(count.start, count.end)], count)
    if total and total.end - total.start < MAX_VALUE_DISTANCE:
        features = [
            "sum of mentions",
            f"sum {incident.type}",
            f"sum is stated={_rank(total.number, tallies)}",
        ]
        features += [f"sum {one}" for tally in groups[1:] for one in (tally.form, *sorted(tally.cues))]
        last = groups[-1].total
        yield Option(total.number, features + [_BY_RULE] * is_plain_sum, [(last.start, last.end)], total)


@once_per_article
def _numbers(article: Article) -> tuple[list[Count], list[int]]:
    dated = timeline_of(article)
    numbers = [
        count
        for count in counts_in(article.text, 0, len(article.text))
        if not any(dated.phrases[index].form != "year" for index in dated.within(count.start, count.end))
    ]
    return numbers, [count.start for count in numbers]


def _topic(words: Sequence[str]) -> Counted | None:
    """What the first of these words that speaks of anything counted speaks of."""
    found = next(filter(None, map(_STEMS.match, words)), None)
    return COUNTED[found.lastindex - 1] if found and found.lastindex else None


@once_per_article
def _topics(article: Article) -> list[tuple[Counted | None, Counted | None]]:
    """For each number, what the words before it and the words after it speak of."""
    topics = []
    for count in _numbers(article)[0]:
        words = article.words_in(count.start, count.end)
        sentence = article.sentences[article.sentence_at(count.start)]
        before = article.lower[max(sentence.start, words.start - 10) : words.start]
        topics.append(
            (_topic(before[::-1]), _topic(article.lower[words.stop : min(sentence.stop, words.stop + 6)]))
        )
    return topics


def _are_rivals(incident: Incident, other: Incident) -> bool:
    """One's toll is never the other's: they are two of a type, or the dead and the injured."""
    return other.type == incident.type or {counted_for(incident.type), counted_for(other.type)} == {
        *COUNTED[:2]
    }


def _other_options(
    article: Article, incident: Incident, tallies: Sequence[Tally], counted: Counted, state: str
) -> Iterator[Option]:
    """Numbers that no mention took, in its sentences or beside words for it, as in "the toll rose to 22"."""
    numbers, starts = _numbers(article)
    surroundings, events = surroundings_of(article), mentions_of(incident)
    sentences = set(map(article.sentence_of, events))
    nearby: dict[int, None] = {}
    for event in events:
        position = event["trigger"]["start"]
        first, last = (
            bisect_left(starts, position + reach) for reach in (-MAX_VALUE_DISTANCE, MAX_VALUE_DISTANCE)
        )
        middle = bisect_left(starts, position)
        nearby |= dict.fromkeys(range(max(first, middle - 20), min(last, middle + 20)))
    topics = _topics(article)
    own = [index for index in nearby if article.sentence_at(starts[index]) in sentences]
    wanted = dict.fromkeys([*own, *(index for index in nearby if counted in topics[index])])
    for index in list(wanted)[:_MAX_OTHER_NUMBERS]:
        count = numbers[index]
        if any(tally.total.start <= count.start < tally.total.end for tally in tallies):
            continue
        holders = surroundings.holders(count.start, count.end)
        tolls = {other for other, one in holders if is_counted(one["role"], counted_for(other.type))}
        if tolls and incident not in tolls and all(_are_rivals(incident, other) for other in tolls):
            continue
        placement = surroundings.placement(nearest_mention(events, count.start), count.start, count.end)
        before, after = (
            "same" if topic is counted else "other" if topic else "none" for topic in topics[index]
        )
        cues = cues_of(article, count.start, count.end)
        if "outdated" in cues and tallies:
            continue
        rank, nearest = _rank(count.number, tallies), surroundings.nearest_incident(count.start)
        features = [
            "elsewhere",
            f"elsewhere {state} {placement[0] == 'same sentence'}",
            f"elsewhere {incident.type}",
            f"elsewhere {rank}",
            f"topic {before} {after}",
            f"topic {before} {after} {placement[0] == 'same sentence'}",
            f"nearest={nearest and relation(incident, nearest)}",
            f"elsewhere size={step(count.number, (0, 1, 2, 10, 100))} bound={bool(count.bound)}",
            *placement,
            *sorted({f"held by {relation(incident, other)} {one['role']}" for other, one in holders}),
            *(f"elsewhere {cue} {rank}" for cue in sorted(cues)),
        ]
        # The sentence is one of its own, and says that the toll has moved on.
        is_update = "total" in cues and cues & {"rise", "revision"} and not cues & {"outdated", "doubt"}
        if is_update and counted.counts_one and placement[0] == "same sentence" and after != "other":
            features += [_BY_RULE] * (before == "same" and (rank != "lower" or "revision" in cues))
        yield Option(count.number, features, [(count.start, count.end)], count)
