"""Which incident an article is about, as against its background."""

from collections.abc import Collection, Hashable, Iterator

from ..attributes import ACTUAL
from .article import Article, Incident
from .causes import is_harm
from .choices import Choice, Kind, Option, step
from .gold import Gold
from .mentions import mentions_in, share

_INCIDENTS_READ, _MENTIONS_READ = 20, 30


class MainIncident(Kind):
    name = "main"

    def choices(self, article: Article) -> Iterator[Choice]:
        if article.incidents:
            opening = frozenset(
                word[:5] for word in article.lower[: min(article.sentences[article.lead].stop, 80)]
            )
            options = [
                _option(article, incident, opening) for incident in article.incidents[:_INCIDENTS_READ]
            ]
            size = step(len(article.sentences) - article.lead, (1, 2, 4, 12, 24))
            yield Choice(None, options, [f"headline={article.lead > 0}", f"sentences={size}"])

    def right(self, choice: Choice, gold: Gold) -> Collection[Hashable] | None:
        if not gold.is_complete:
            return None
        main = [id for id, incident in gold.incidents.items() if incident.get("main")]
        offered = {one.value for one in choice.options for id in main if gold.is_incident(one.source, id)}
        return offered or ({None} if main else ())

    def default(self, choice: Choice) -> Option | None:
        """The most mentioned of those in the headline or the lead, other than what another one caused."""
        early = [
            option for option in choice.options if "early" in option.features and not option.source.cause
        ]
        return max(early, key=lambda option: len(option.source.events), default=None)

    def apply(self, article: Article, choice: Choice, option: Option) -> None:
        option.source.is_main = True

    def finish(self, article: Article) -> None:
        """Deaths or injuries in the lead are news, even where no attack or disaster was found behind them."""
        if not any(incident.is_main for incident in article.incidents):
            for one in article.incidents:
                if article.sentence_of(one.events[0]) > article.lead:
                    break
                if is_harm(one.type) and one.realis in (ACTUAL, None):
                    (one.cause or one).is_main = True
                    break


def _option(article: Article, incident: Incident, opening: frozenset[str]) -> Option:
    mentions = mentions_in(article, incident)[:_MENTIONS_READ]
    first = mentions[0]
    places = sorted({mention.position for mention in mentions} & {"headline", "lead", "1"})
    headline = f"headline={article.lead > 0}"
    in_body = next((mention for mention in mentions if mention.position != "headline"), first)
    sentence = article.sentences[in_body.sentence]
    is_early = any(
        article.sentence_of(one.events[0]) <= article.lead for one in (incident, *incident.effects[:2])
    )
    features = [
        f"type={incident.type}",
        f"realis={incident.realis}",
        f"in {places} {headline}",
        f"first={first.position} {headline}",
        f"first={first.position} realis={incident.realis}",
        f"mentions={step(len(incident.events))}",
        f"in the body={in_body.position}",
        f"word {step(article.words_in(*in_body.spans[0]).start - sentence.start, (0, 4, 8, 14, 22))}",
        f"arguments in the opening={share(in_body.arguments.stems, opening)}",
        f"has a cause={incident.cause is not None}",
        *(f"effect in {mentions_in(article, one)[0].position}" for one in incident.effects[:2]),
        *(f"has {role}" for role in in_body.fillers),
        *in_body.traits,
        *["early"] * is_early,
    ]
    return Option(incident.id, features, (first.spans[0], in_body.spans[0]), source=incident)
