"""An incident's roles: what its mentions give, a group's claim, and for its deaths an attack's attacker."""

import re
from collections import defaultdict

from ...data.records import offsets
from ..article import Article, Incident
from ..choices import Kind
from ..names.phrases import phrases_in
from .blame import is_doubted, is_earlier_claim, is_of_another_time
from .claimed import attack_of, claims_by_incident, doer_in
from .claims import claims_in
from .distinct import Participant, by_name, distinct, participant_of

Roles = dict[str, list[Participant]]

_TWO_SIDED = re.compile(
    r"clash|war|fight|battle|conflict|shootout|violence|combat|skirmish|exchang|unrest", re.I
)
_ATTACKERS = ("attacker", "assailant", "gunman", "shooter", "bomber", "militant", "terrorist", "suspect")


class Participants(Kind):
    """It is all rules, since labelled articles hold too few claims to learn from."""

    name = "participants"

    def finish(self, article: Article) -> None:
        made = claims_in(article) if any(map(doer_in, article.incidents)) else []
        claims = claims_by_incident(article, made)
        placed = {claim.sentence for own in claims.values() for claim in own}
        unplaced = {claim.sentence for claim in made} - placed
        roles = {incident: _stated(article, incident, unplaced) for incident in article.incidents}
        for incident, own in claims.items():
            if len({claim.claimant for claim in own}) == 1 and (role := doer_in(incident)):
                roles[incident][role].append(by_name(own[0].claimant))
        for incident in article.incidents:
            toll = incident.values.get("count")
            roles[incident] = {role: distinct(own, toll) for role, own in roles[incident].items() if own}
        for incident in article.incidents:
            if incident.cause and (attacker := _attacker_behind(incident, roles, incident.cause in claims)):
                roles[incident]["Agent"] = [*roles[incident].get("Agent", ()), attacker]
            if roles[incident]:
                incident.values["roles"] = {
                    role: [one.record(article) for one in own] for role, own in roles[incident].items()
                }


def _stated(article: Article, incident: Incident, unplaced: set[int]) -> Roles:
    """`unplaced` has the sentences whose claims are not plainly about any incident."""
    roles: Roles = defaultdict(list)
    doer, first = doer_in(incident), article.sentence_of(incident.events[0])
    for event in incident.events:
        own = article.sentence_of(event)
        # The mention of another attack that someone claimed may have been merged with this one by mistake.
        is_stray = bool(doer) and own > first and (own in unplaced or _is_earlier(article, own, first))
        for argument in event["arguments"]:
            role, phrase = argument["role"], phrases_in(article)[offsets(argument)]
            if role.startswith("Time") or (role == doer and (is_stray or is_doubted(article, phrase))):
                continue
            if one := participant_of(article, event, argument):
                roles[role].append(one)
    return roles


def _is_earlier(article: Article, sentence: int, first: int) -> bool:
    return is_earlier_claim(article, sentence) and not is_of_another_time(article, first)


def _attacker_behind(harm: Incident, roles: dict[Incident, Roles], is_claimed: bool) -> Participant | None:
    """The named attacker of a one-sided attack, unless the harm has another agent or befell the attackers."""
    attack = attack_of(harm)
    if attack is harm or doer_in(harm) != "Agent":
        return None
    attackers, agents = roles[attack].get("Attacker", []), roles[harm].get("Agent", [])
    named = [one for one in attackers if one.named]
    if len(named) != 1 or (len(attackers) > 1 and not is_claimed):
        return None
    if any(_TWO_SIDED.search(event["trigger"]["text"]) for event in attack.events):
        return None
    if any(agent.named or all(agent.keys[-1:] != one.keys[-1:] for one in attackers) for agent in agents):
        return None
    own_words = {*named[0].keys, *_ATTACKERS}
    victims = roles[harm].get("Victim", [])
    if victims and all(not own_words.isdisjoint(victim.keys) for victim in victims):
        return None
    return named[0]
