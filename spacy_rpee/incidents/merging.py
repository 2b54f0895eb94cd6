"""Which mentions refer to one occurrence. Pairs are judged, and mentions join by their average."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from itertools import product, starmap
from math import dist, inf
from statistics import fmean

from ..constants import MAX_EARLIER_MENTIONS, MAX_MERGING_SENTENCES
from .article import Article
from .causes import is_disaster, is_harm
from .choices import Choice, Judged, Kind, Option, step
from .gold import Gold
from .mentions import Mention, agreement, mentions_of, share
from .rising_tolls import raised_by

_TOWNS_APART = 0.5  # degrees, so that a suburb is not another place than its city


class Merging(Kind):
    """A choice is about a pair of mentions, and its one option is that they are the same occurrence.

    A pair that the text plainly tells apart has no option, and never ends in one incident.
    """

    name = "merging"
    # Clusters join by the average of their pairs, of which a pair's own precision says little.
    is_tuned = False

    def choices(self, article: Article) -> Iterator[Choice]:
        seen: dict[tuple, list[Mention]] = defaultdict(list)
        size = f"sentences={step(len(article.sentences) - article.lead, (0, 5, 12))}"
        for later in mentions_of(article).values():
            own = seen[later.sort]
            for between, earlier in enumerate(reversed(own[-MAX_EARLIER_MENTIONS:])):
                if later.sentence - earlier.sentence > MAX_MERGING_SENTENCES:
                    break
                options = []
                if not _are_apart(earlier, later):
                    options = [Option(True, [size, *_features(earlier, later, between)], earlier.spans)]
                yield Choice((earlier, later), options, (), later.spans)
            own.append(later)

    def right(self, choice: Choice, gold: Gold) -> Collection[Hashable] | None:
        first, second = (gold.cluster_of(mention.event) for mention in choice.subject)
        if not gold.has_clusters or first is None or second is None:
            return None
        return {True} if first == second else ()

    def default(self, choice: Choice) -> Option | None:
        """The same word, where some role has the same filler and none has different ones."""
        earlier, later = choice.subject
        roles = earlier.roles.keys() & later.roles.keys()
        found = {_compared(earlier, later, role) for role in roles}
        is_same = earlier.trigger == later.trigger and found and found <= {"same", "within"}
        return choice.options[0] if is_same and choice.options else None

    def settle(self, article: Article, judged: Sequence[Judged], threshold: float) -> None:
        """The likeliest pairs go first. Two clusters join if the pairs between them pass on average."""
        mentions = list(mentions_of(article).values())
        members = {mention: [mention] for mention in mentions}
        cluster_of = {mention: mention for mention in mentions}
        between: dict[Mention, dict[Mention, list[float]]] = defaultdict(dict)
        judged = list(_with_rising_tolls(article, judged))
        for choice, probabilities in judged:
            earlier, later = choice.subject
            between[earlier][later] = between[later][earlier] = list(probabilities or [-inf])
        for choice, _ in sorted(judged, key=lambda one: -sum(one.probabilities)):
            small, large = sorted(
                map(cluster_of.__getitem__, choice.subject), key=lambda one: len(members[one])
            )
            if small is large or fmean(between[small][large]) < threshold:
                continue
            for other, probabilities in between.pop(small).items():
                del between[other][small]
                if other is not large:
                    between[other][large] = between[large].setdefault(other, [])
                    between[large][other] += probabilities
            cluster_of |= dict.fromkeys(members[small], large)
            members[large] += members.pop(small)
        _group(article, [cluster_of[mention] for mention in mentions])

    def follow(self, article: Article, gold: Gold) -> None:
        """Merge as the gold does."""
        _group(article, [(gold.cluster_of(one.event), one.sort) for one in mentions_of(article).values()])


def _with_rising_tolls(article: Article, judged: Sequence[Judged]) -> Iterator[Judged]:
    """A toll that rises surely belongs with the deaths that it brings up to date."""
    before: dict[Mention, list[Mention]] = defaultdict(list)
    for choice, _ in reversed(judged):  # a mention's pairs go from the nearest to the farthest
        if choice.options:
            before[choice.subject[1]].append(choice.subject[0])
    sure = {(raised_by(article, later, earlier), later) for later, earlier in before.items()}
    return (Judged(one.choice, [1.0]) if one.choice.subject in sure else one for one in judged)


def _group(article: Article, keys: Sequence[Hashable]) -> None:
    clusters = defaultdict(list)
    for key, event in zip(keys, article.events, strict=True):
        clusters[key].append(event)
    article.set_incidents(clusters.values())


def _are_apart(earlier: Mention, later: Mention) -> bool:
    kind, (years, weekdays) = later.event["type"], map(agreement, earlier.times, later.times)
    is_elsewhere = (earlier.towns and later.towns) and any(
        min(starmap(dist, product(earlier.towns[role], later.towns[role]))) > _TOWNS_APART
        for role in earlier.towns.keys() & later.towns.keys()
    )
    # The victims of one attack may die on different days, and one storm strikes many towns.
    return bool(
        years == "differ"
        or (weekdays == "differ" and not (is_harm(kind) or is_disaster(kind)))
        or (is_elsewhere and not is_disaster(kind))
        or (later.is_set_apart and later.sentence == earlier.sentence + 1)
    )


def _compared(earlier: Mention, later: Mention, role: str) -> str:
    first, second = earlier.roles[role], later.roles[role]
    return agreement(first.stems | first.numbers, second.stems | second.numbers)


def _features(earlier: Mention, later: Mention, between: int) -> list[str]:
    kind, realis = later.sort
    distance = step(later.sentence - earlier.sentence, (0, 1, 2, 3, 5, 9, 16))
    is_same_word = earlier.trigger[:4] == later.trigger[:4]
    features = [
        f"type={kind}",
        f"realis={realis}",
        f"type={kind} realis={realis}",
        f"distance={distance}",
        f"distance={distance} same word={is_same_word}",
        f"between={step(between, (0, 1, 2, 4, 8))}",
        f"same paragraph={earlier.paragraph == later.paragraph}",
        f"positions={earlier.position} {later.position}",
        f"earlier position={earlier.position}",
        f"same word={is_same_word} {earlier.trigger == later.trigger}",
        f"type={kind} same word={is_same_word}",
        f"plural=[{earlier.trigger.endswith('s')}, {later.trigger.endswith('s')}]",
        f"years={agreement(earlier.years, later.years)}",
        f"word={earlier.trigger} same={is_same_word}",
        f"word={later.trigger} same={is_same_word}",
    ]
    if not is_same_word:
        features.append(f"words={sorted([earlier.trigger[:4], later.trigger[:4]])}")
    features += map("earlier ".__add__, earlier.traits)
    features += map("later ".__add__, later.traits)
    for role in earlier.roles | later.roles:
        if role not in earlier.roles or role not in later.roles:
            features.append(f"{role} only later={role in later.roles}")
            continue
        first, second = earlier.roles[role], later.roles[role]
        words = _compared(earlier, later, role)
        if first.names - later.context.names and second.names - earlier.context.names:
            features += "new names", f"{role} new names", f"new names same word={is_same_word}"
        features += f"role {words}", f"{role} {words}", f"{kind} {role} {words}"
        for what, one, other in (
            ("names", first.names, second.names),
            ("numbers", first.numbers, second.numbers),
        ):
            if one and other:
                found = agreement(one, other)
                features += f"role {what} {found}", f"{role} {what} {found}"
    for index, what in enumerate(("stems", "names", "numbers")):
        features.append(f"argument {what} {agreement(earlier.arguments[index], later.arguments[index])}")
        if earlier.sentence != later.sentence:
            one, other = earlier.context[index], later.context[index]
            features += (
                f"later's {what} in earlier {share(later.arguments[index], one)}",
                f"earlier's {what} in later {share(earlier.arguments[index], other)}",
                f"context {what} {share(one, other) if len(one) <= len(other) else share(other, one)}",
            )
    return features
