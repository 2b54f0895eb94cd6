"""Which incident a claim is about. Where that is in doubt, it is about none."""

from bisect import bisect_left
from collections import defaultdict

from ...attributes import ACTUAL
from ...data.records import EventRecord, offsets
from ..article import Article, Incident
from ..names.phrases import doer_of
from ..names.terms import terms_of
from .blame import REACH, is_of_another_time, says_unclaimed
from .claims import Claim, details_of

_CLAIM_REACH = 8  # sentences back to the attack that a claim is about


def doer_in(incident: Incident) -> str:
    """The role of whoever did it, if it is a harm that happened."""
    return doer_of(incident.type) if incident.realis in (ACTUAL, None) else ""


def claims_by_incident(article: Article, claims: list[Claim]) -> dict[Incident, list[Claim]]:
    found = defaultdict(list)
    if claims:
        harms = sorted(
            ((event, one) for one in article.incidents if doer_in(one) for event in one.events),
            key=lambda pair: offsets(pair[0]["trigger"]),
        )
        for claim in claims:
            if incident := _claimed(article, claim, harms):
                found[incident].append(claim)
    return found


def _claimed(article: Article, claim: Claim, harms: list[tuple[EventRecord, Incident]]) -> Incident | None:
    """The incident that a claim is about, if that is plain."""

    def first_from(character: int) -> int:
        return bisect_left(harms, character, key=lambda pair: pair[0]["trigger"]["start"])

    inside = harms[first_from(claim.deed.start) : first_from(claim.deed.stop)]
    inside.sort(key=lambda pair: doer_in(pair[1]) != "Attacker")  # "the deadly bombing" is the bombing
    if inside and article.sentence_of(inside[0][1].events[0]) == claim.sentence:
        return attack_of(inside[0][1])
    index = first_from(claim.deed.start if inside else claim.position)
    if claim.is_elsewhere or not index:
        return None
    event, last = _latest(article, harms[max(index - _CLAIM_REACH, 0) : index])
    sentence, incident = article.sentence_of(event), attack_of(inside[0][1] if inside else last)
    is_news = any(one.is_main for one in (incident, *incident.effects)) or incident is attack_of(harms[0][1])
    is_last = incident is attack_of(last) and claim.sentence - sentence <= _CLAIM_REACH
    details = details_of(article, claim)
    if details - _words_about(article, incident, but=claim.sentence):
        return None
    if not details and not (is_last and (is_news or inside or sentence == claim.sentence)):
        return None
    # The story may have turned to an earlier attack, even where no mention of one was found.
    opening = max(article.lead, article.sentence_of(harms[0][0]))
    if any(
        is_of_another_time(article, one)
        for one in {sentence, claim.sentence - 1}
        if opening < one < claim.sentence
    ):
        return None
    near = range(max(claim.sentence - _CLAIM_REACH, 0), claim.sentence + _CLAIM_REACH)
    return incident if claim.is_late or not any(says_unclaimed(article, one) for one in near) else None


def _latest(article: Article, harms: list[tuple[EventRecord, Incident]]) -> tuple[EventRecord, Incident]:
    """Harms that were linked to no attack give way to one in their sentence, and injuries to any."""
    for event, incident in reversed(harms):
        if doer_in(attack_of(incident)) == "Attacker":
            later = [pair for pair in harms if pair[0]["trigger"]["start"] > event["trigger"]["start"]]
            deaths = [own for own, one in later if not one.type.lower().endswith("injure")]
            if all(article.sentence_of(own) == article.sentence_of(event) for own in deaths):
                return event, incident
            break
    return harms[-1]


def _words_about(article: Article, incident: Incident, *, but: int) -> set[str]:
    terms = terms_of(article)
    sentences = {article.sentence_of(event) for event in incident.events[:_CLAIM_REACH]} - {but}
    return {terms.keys[index] for one in sentences for index in terms.sentences[one][: 2 * REACH]}


def attack_of(incident: Incident) -> Incident:
    """The attack, if these are its deaths."""
    return incident.cause if incident.cause and doer_in(incident.cause) == "Attacker" else incident
