import random

import pytest

from spacy_rpee.incidents.names.resolving import References, ShortNames
from spacy_rpee.incidents.participants.roles import Participants
from spacy_rpee.incidents.values.arguments import ArgumentValues
from tests.incidents.marked import by_rules, marked_article

BOMBING = "A bomb [Attack:1 exploded] in Kano on Monday, [Die:2 killing] [Victim:2 22 people]. "


def roles_in(marked, *, toll=None, **settings):
    """Those of each incident. The first is the main one, and the cause of any deaths."""
    article = marked_article(marked, **settings)
    first, *others = article.incidents
    first.is_main = True
    first.values |= {"count": toll} if toll else {}
    for one in others:
        if one.type == "Life:Die":
            one.cause = first
            first.effects.append(one)
    by_rules(article, ShortNames(), References(), ArgumentValues(), Participants())
    found = [one.values.get("roles", {}) for one in article.incidents]
    for one in (one for roles in found for own in roles.values() for one in own):
        assert article.text[one["start"] : one["end"]] == one["text"]
    return [{role: [one["text"] for one in own] for role, own in roles.items()} for roles in found]


@pytest.mark.parametrize(
    "fillers, kept",
    [
        (["leader Omar Dale", "He", "Dale"], ["Omar Dale"]),
        (["A man", "Omar Dale", "The suspect"], ["Omar Dale"]),
        (["Omar Dale", "Ada Dale"], ["Omar Dale", "Ada Dale"]),
        (["Omar Dale", "Ada Dale", "Dale"], ["Omar Dale", "Ada Dale"]),
        (["They", "Three rebels"], ["Three rebels"]),
        (["Three soldiers", "Three Israeli soldiers", "The soldiers"], ["Three Israeli soldiers"]),
        (["Israeli soldiers", "Lebanese soldiers"], ["Israeli soldiers", "Lebanese soldiers"]),
        (["A man", "A woman"], ["A man", "A woman"]),
        (["Kano, Nigeria", "Kano", "Nigeria", "The city"], ["Kano, Nigeria"]),
        (["Turkish", "Libyan", "Turkey"], ["Turkey", "Libyan"]),
        (
            ["US Department of Justice", "United States Department of Justice"],
            ["United States Department of Justice"],
        ),
        (["North Korea", "N. Korea", "South Korea"], ["North Korea", "South Korea"]),
        (["Hamas", "Hamas fighters"], ["Hamas"]),
        (["12 Taliban"], ["12 Taliban"]),
        (["He"], None),
    ],
)
def test_each_participant_comes_once(fillers, kept):
    text = " ".join(f"[Person:1{n} {words}] got [Arrest:1{n} arrested]." for n, words in enumerate(fillers))
    assert roles_in(text)[0].get("Person") == kept


def test_repeated_tolls_are_one_victim():
    text = (
        "Blast [Die:1a kills] [Victim:1a 22]\n\nIt [Die:1b killed] [Victim:1b 22 people] [Time:1b today]. "
        "Police first said that [Victim:1c at least 20 people] had [Die:1c died]."
    )
    assert roles_in(text, toll=22) == [{"Victim": ["22 people"]}]


def test_the_members_of_a_list_stay_apart():
    text = "[Victim:1 Two guards], [Victim:1 a driver] and [Victim:1 three others] [Die:1 died]."
    assert roles_in(text) == [{"Victim": ["Two guards", "a driver", "three others"]}]


def test_a_participant_has_the_hosts_identifier():
    article = marked_article(
        "[Person:1 Omar Dale] was [Arrest:1 held].", entities=[("Omar Dale", "PERSON", "Q7")]
    )
    roles = by_rules(article, Participants()).incidents[0].values["roles"]
    assert roles == {"Person": [{"text": "Omar Dale", "start": 0, "end": 9, "kb_id": "Q7"}]}


@pytest.mark.parametrize(
    "claim",
    [
        "The Northern Front claimed responsibility.",
        "The Northern Front has since claimed responsibility for the [Attack:1b attack].",
        "The militant group Northern Front claimed the bombing in Kano.",
        "The Northern Front, which is linked to the Red Brigade, later claimed responsibility.",
        "The attack was claimed by the Northern Front.",
        "It was claimed by a Kurdish military group, the Northern Front.",
        "The Iran-aligned Northern Front claimed responsibility for the blast via its radio.",
        "The Northern Front, which has fought since 2009, claimed responsibility.",
        "Responsibility was claimed by the Northern Front, which has killed thousands since 2009.",
        "No group immediately claimed it. The Northern Front later said it was responsible.",
        "The Northern Front said it carried out the attack.",
        "Northern Front spokesman Omar Dale claimed responsibility.",
        "The Red Brigade denied involvement, but the Northern Front claimed responsibility.",
        "The Northern Front is active in Kano. The group claimed responsibility.",
        "Police blamed the Red Brigade. The Northern Front (NF) claimed responsibility.",
    ],
)
def test_a_claim_gives_the_attacker_and_the_agent_of_the_deaths(claim):
    attack, deaths = roles_in(BOMBING + claim)
    assert attack["Attacker"] == deaths["Agent"] == ["Northern Front"]


@pytest.mark.parametrize(
    "sentence",
    [
        "The Northern Front denied responsibility.",
        "[Attacker:1b The Northern Front] denied responsibility for the [Attack:1b attack].",
        "[Attacker:1b The Northern Front] said it was not behind the [Attack:1b attack].",
        "[Attacker:1b No group] has claimed responsibility for the [Attack:1b attack].",
        "No group has claimed responsibility, but the Northern Front is active in Kano.",
        "The Northern Front has not claimed responsibility.",
        "Neither the Red Brigade nor the Northern Front claimed responsibility.",
        "It is not known whether the Northern Front claimed responsibility.",
        "Police denied that the Northern Front claimed responsibility.",
        "Police blamed [Attacker:1b the Northern Front] for the [Attack:1b attack].",
        "The [Attack:1b attack] was blamed on [Attacker:1b the Northern Front].",
        "[Attacker:1b The Northern Front] was blamed for the [Attack:1b attack].",
        "Officials accused [Attacker:1b the Northern Front] of the [Attack:1b attack].",
        "Police suspect [Attacker:1b the Northern Front] was behind the [Attack:1b attack].",
        "[Attacker:1b The Northern Front] is believed to be behind the [Attack:1b attack].",
        "The [Attack:1b attack] bore the hallmarks of [Attacker:1b the Northern Front].",
        "The Northern Front claimed responsibility for a bombing in Jos.",
        "The Northern Front claimed responsibility for the [Attack:3 bombing] in Jos last year.",
        "[Attacker:1b The Northern Front] claimed responsibility for a similar [Attack:1b attack] in 2015.",
        "The Northern Front has claimed responsibility for previous attacks.",
        "A market in Jos was [Attack:3 bombed] in March. The Northern Front claimed responsibility.",
        "A market in Jos was [Attack:1b bombed] last year. The Northern Front claimed responsibility.",
        "A market in Jos was also [Attack:3 bombed]. The Northern Front claimed responsibility.",
        "Last year a bus in Jos was blown up. The Northern Front claimed responsibility.",
        "It came after a [Attack:3 raid] on Jos, which was claimed by the Northern Front.",
        "A group linked to the Northern Front claimed responsibility.",
        "The Northern Front claimed the attack on Jos on Friday.",
        "[Attacker:1b The Northern Front] claimed responsibility for the [Attack:1b bombing] of a mosque.",
        "The Northern Front claimed responsibility for Friday's attack.",
        "A bus was blown up on Friday. The Northern Front claimed responsibility for that attack.",
        "No one has claimed it. A bus was blown up on Friday. The Northern Front claimed responsibility.",
        "A Northern Front affiliate claimed responsibility.",
        "Yemen rebels claimed responsibility.",
        "The attack was claimed by a Pashtun group.",
        "Police spokesman Omar Dale said [Attacker:1b he] had [Attack:1b fired] twice.",
        "A Northern Front splinter group claimed responsibility.",
        "The Northern Front claimed responsibility, but police said there was no evidence of that.",
        "The Northern Front claimed responsibility. Police dismissed the claim.",
        "The Northern Front claimed responsibility. The Red Brigade claimed responsibility too.",
        "The Northern Front claimed responsibility. The Red Brigade also claimed responsibility.",
        "The Northern Front claimed responsibility. Later the Northern Front denied any involvement.",
        "The Northern Front fights the Red Brigade. The group claimed responsibility.",
        "Minister Mara Lind took responsibility for the attack.",
        "The Northern Front claimed responsibility for the ceasefire.",
    ],
)
def test_no_group_is_blamed_on_a_denial_a_suspicion_or_another_attack(sentence):
    attack, deaths, *_ = roles_in(BOMBING + sentence)
    assert "Attacker" not in attack
    assert "Agent" not in deaths


@pytest.mark.parametrize("more, is_claimed", [("", True), ("Two were [Die:3 killed] in Jos. ", False)])
def test_a_claim_needs_no_link_from_the_deaths_to_their_attack(more, is_claimed):
    article = by_rules(
        marked_article(f"{BOMBING}{more}The Northern Front claimed responsibility."), Participants()
    )
    assert ("Attacker" in article.incidents[0].values.get("roles", {})) == is_claimed


def test_a_suspected_attacker_keeps_that_word():
    attack, deaths = roles_in(
        "[Attacker:1 Suspected Northern Front rebels] [Attack:1 struck]. Two [Die:2 died]."
    )
    assert attack == {"Attacker": ["Suspected Northern Front rebels"]}
    assert deaths == {}


@pytest.mark.parametrize(
    "text, agents",
    [
        ("[Attacker:1 Omar Dale] opened [Attack:1 fire]. [Victim:2 Two people] [Die:2 died].", ["Omar Dale"]),
        ("[Attacker:1 Omar Dale] opened [Attack:1 fire]. [Victim:2 Dale] [Die:2 died].", None),
        ("[Attacker:1 Omar Dale] opened [Attack:1 fire]. [Victim:2 The gunman] [Die:2 died].", None),
        ("[Attacker:1 Omar Dale] opened [Attack:1 fire]. [Agent:2 Police] [Die:2 killed] two.", ["Police"]),
        ("[Attacker:1 The Northern Front] [Attack:1 clashed] with troops. Two [Die:2 died].", None),
        ("[Attacker:1 Chad] and [Attacker:1 Niger] traded [Attack:1 fire]. Two [Die:2 died].", None),
    ],
)
def test_only_a_one_sided_attack_passes_its_attacker_on(text, agents):
    assert roles_in(text)[1].get("Agent") == agents


def test_any_jumble_of_words_gives_spans_of_the_text():
    names = "The Omar Dale Bank President Mr. Jr. May al-Qaeda U.S. Islamic State van 5 \" ( ) , . - 's \n\n"
    words = f"{names} the of and he her group claimed by responsibility for attack in said it".split(" ")
    shuffler = random.Random(0)

    def some(most):
        return " ".join(shuffler.choices(words, k=shuffler.randint(1, most)))

    for _ in range(150):
        roles = roles_in(f"{some(9)} [Attacker:1 {some(3)}] {some(4)} [Attack:1 shot] {some(14)}")
        assert not {"he", "her", "it"} & set(roles[0].get("Attacker", ()))
