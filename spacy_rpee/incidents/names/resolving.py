"""Two kinds of choice: the full name behind a short one, and the name behind a pronoun or a description."""

from bisect import bisect_left
from collections.abc import Collection, Hashable, Iterator, Sequence
from operator import attrgetter

from ...constants import MAX_NAMES_AFTER, MAX_NAMES_BEFORE
from ..article import Article
from ..choices import Choice, Judged, Kind, Option, step
from ..gold import Gold
from .comparison import same_name, shortening
from .finding import head_of
from .geography import sort_of_place
from .grouping import Named, named_in
from .phrases import Phrase, phrases_in
from .references import SURE, Reference
from .terms import terms_of
from .tracking import track_of

_TO_BLAME = 0.85  # the least probability at which an attacker gets a name


class _Naming(Kind):
    """Its subjects are phrases, and the source of an option is a `Named`."""

    def right(self, choice: Choice, gold: Gold) -> Collection[Hashable] | None:
        value = gold.value_of(choice.subject.uses[0][1])
        if value is None or "name" not in value:
            return None if value is None else ()
        return {value["name"]} | {
            one.value for one in choice.options if same_name(one.source.text, value["name"])
        }

    def default(self, choice: Choice) -> Option | None:
        sure = [option for option in choice.options if SURE in option.features]
        return sure[0] if len(sure) == 1 else None

    def apply(self, article: Article, choice: Choice, option: Option) -> None:
        named: Named = option.source
        value = {"name": named.text, "start": named.fullest.start, "end": named.fullest.end}
        for _, argument in choice.subject.uses:
            argument.setdefault("value", {}).update(value, **({"kb_id": named.kb_id} if named.kb_id else {}))


class ShortNames(_Naming):
    name = "short_name"
    precision = 0.9

    def prepare(self, article: Article) -> None:
        for phrase in phrases_in(article).values():
            if phrase.name and (kb_id := named_in(article)[phrase.name].kb_id):
                for _, argument in phrase.uses:
                    argument.setdefault("value", {})["kb_id"] = kb_id

    def choices(self, article: Article) -> Iterator[Choice]:
        for phrase in phrases_in(article).values():
            if phrase.name and (choice := _short_name_choice(article, phrase)):
                yield choice


class References(_Naming):
    name = "name"
    precision = 0.9

    def settle(self, article: Article, judged: Sequence[Judged], threshold: float) -> None:
        fair = [one for one in judged if not one.choice.subject.is_doer or one.best()[1] >= _TO_BLAME]
        super().settle(article, fair, threshold)

    def choices(self, article: Article) -> Iterator[Choice]:
        for phrase in phrases_in(article).values():
            if (phrase.pronoun or phrase.head) and phrase.is_participant:
                yield Reference(article, phrase).choice()


def _short_name_choice(article: Article, phrase: Phrase) -> Choice | None:
    assert phrase.name
    keys, own, sightings = phrase.name.keys, named_in(article)[phrase.name], track_of(article).sightings
    index = bisect_left(sightings, phrase.name.terms.start, key=attrgetter("term"))
    before = sightings[max(index - MAX_NAMES_BEFORE, 0) : index][::-1]
    near = dict.fromkeys([own] + [one.named for one in before + sightings[index : index + MAX_NAMES_AFTER]])
    is_acronym = len(keys) == 1 and article.text[phrase.name.start : phrase.name.end].isupper()
    related = [
        (named, how)
        for named in near
        if (full := named.fullest.keys) != keys
        and (named is own or is_acronym or (len(full) > 1 and _has_like_word(keys, full)))
        and (how := shortening(keys, full) or ("same" if named is own else ""))
    ]
    if not related:
        return None
    place = sort_of_place(article.text[phrase.name.start : phrase.name.end])
    article_word = terms_of(article).before(phrase.name.terms.start, 1) == ["the"]
    is_place = any(argument["role"] in ("Place", "Origin", "Destination") for _, argument in phrase.uses)
    options = []
    for rank, (named, how) in enumerate(related):
        agreement = "?" if not own.gender or not named.gender else own.gender == named.gender
        features = [
            f"{how} joined={named is own}",
            f"{how} {named.sort}",
            f"{how} {named.family} for {own.family}",
            f"{how} place={place}",
            f"{how} in a place's role={is_place}",
            f"{how} the={article_word},{named.often('the')}",
            f"{how} more={step(len(named.fullest.keys) - len(keys))}",
            f"{how} has head={head_of(named.fullest.keys) in keys}",
            f"{how} ambiguous={own.is_ambiguous} rank={min(rank, 2)}",
            f"earlier={named.fullest.start < phrase.name.start}",
            f"tracked={named is sightings[index].named}",
            f"gender={agreement}",
            f"mentions={step(len(named.mentions))}",
        ]
        options.append(Option(named.text, features + [SURE] * (named is own), source=named))
    shared = [f"options={min(len(options), 3)}", f"joined={own.fullest.keys != keys}"]
    return Choice(phrase, options, [*shared, f"role={phrase.uses[0][1]['role']}"])


def _has_like_word(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    return short[-1] in full or short[-1][:2] == full[-1][:2] or short[-1] in full[-1]
