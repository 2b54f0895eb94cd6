import pytest

from spacy_rpee.constants import MAX_NAMES_BEFORE
from spacy_rpee.incidents.choices import Judged
from spacy_rpee.incidents.gold import Gold
from spacy_rpee.incidents.names.comparison import same_name
from spacy_rpee.incidents.names.grouping import named_in
from spacy_rpee.incidents.names.resolving import References, ShortNames
from tests.incidents.marked import by_rules, marked_article


def names_in(text, **settings):
    return list(dict.fromkeys(named.text for named in named_in(marked_article(text, **settings)).values()))


def value_of(marked, **settings):
    article = by_rules(marked_article(marked, **settings), ShortNames(), References())
    value = article.events[-1]["arguments"][0].get("value", {})
    if "name" in value:
        assert article.text[value["start"] : value["end"]] == value["name"]
    return value


@pytest.mark.parametrize(
    "text, names",
    [
        ("On Monday Prime Minister Mara Lind resigned.", {"Mara Lind"}),
        ("They met Secretary of State Mara Lind and Sgt. Omar Dale.", {"Mara Lind", "Omar Dale"}),
        ("Orvex Chief Executive Jan van der Meer left.", {"Orvex", "Jan van der Meer"}),
        ("Yesterday the Bank of Ireland sued General Motors.", {"Bank of Ireland", "General Motors"}),
        ("Lind met Dale. Mara Lind is 54, and Omar Dale is not.", {"Mara Lind", "Omar Dale"}),
        ("The Office of Fair Trading (OFT) said the OFT would act.", {"Office of Fair Trading"}),
        ("The Kurdistan Workers Party (PKK) said the PKK would not.", {"Kurdistan Workers Party"}),
        ("Talks between Sudan and South Sudan failed.", {"Sudan", "South Sudan"}),
        ("Air France flew them to France.", {"Air France", "France"}),
        ("They saw Stephen King and Theresa May in May 2019.", {"Stephen King", "Theresa May"}),
        ("Police said al-Shabab and Ban Ki-moon were silent.", {"al-Shabab", "Ban Ki-moon"}),
        ("Market Bomb Kills Many People\n\nIt was planted by Omar\u00a0Dale.", {"Omar\u00a0Dale"}),
        ("They saw Paul Lind and Paula Lind.", {"Paul Lind", "Paula Lind"}),
        ("They fight the Islamic State in Syria, or IS.", {"Islamic State", "Syria"}),
        ("They fight the Islamic State of Iraq and the Levant.", {"Islamic State of Iraq and the Levant"}),
        ("They wrote to the Ministry of Justice.", {"Ministry of Justice"}),
        ("KANO, Nigeria, Aug 5 (Reuters) - Police in Kano agreed.", {"Kano", "Nigeria", "Reuters"}),
        ("Police Arrest Omar Dale Again\n\nThey had sought Omar Dale for years.", {"Omar Dale"}),
        ("Sony hired Mann.", {"Sony", "Mann"}),
        ("", set()),
    ],
)
def test_names_are_found_without_titles_and_once_each(text, names):
    assert set(names_in(text)) == names


@pytest.mark.parametrize(
    "text, name",
    [
        ("Rebel leader Omar Dale fled. [Person:1 He] was [Arrest:1 arrested].", "Omar Dale"),
        ("Mrs Mara Lind said that Mr Omar Dale lied. [Person:1 She] was [Arrest:1 arrested].", "Mara Lind"),
        ("Omar Dale fled. [Person:1 Mr Dale] was [Arrest:1 arrested].", "Omar Dale"),
        ("[Person:1 Dale] was [Arrest:1 arrested]. Police had sought Omar Dale for years.", "Omar Dale"),
        ("Omar Dale, 34, fled. [Person:1 The 34-year-old] was [Arrest:1 arrested].", "Omar Dale"),
        ("The retailer Orvex shut. Rioters [Attack:1 attacked] [Target:1 the retailer].", "Orvex"),
        ("Mr Omar Dale and Mrs Ada Dale fled. [Person:1 Mrs Dale] was [Arrest:1 arrested].", "Ada Dale"),
        ("Omar Dale and Ivo Dale fled. [Person:1 Dale] was [Arrest:1 arrested].", None),
        ("Omar Dale was in court. Judge Ivo Marsh also [Arrest:1 jailed] [Person:1 him].", "Omar Dale"),
        ("Judge Ivo Marsh also [Arrest:1 jailed] [Person:1 him].", None),
        ("[Person:1 He] was [Arrest:1 jailed] by [Agent:1 Ivo Marsh].", None),
        ("Omar Dale asked them to [Arrest:1 arrest] [Person:1 him].", "Omar Dale"),
        ("Omar Dale said that [Attacker:1 he] had [Attack:1 fired].", "Omar Dale"),
        ("A man ran in. Omar Dale said that [Attacker:1 he] had [Attack:1 fired].", None),
        ("Mr Omar Dale fled. [Person:1 She] was [Arrest:1 arrested].", None),
        ("Sheriff Omar Dale said a man had fled. [Person:1 He] was [Arrest:1 arrested].", None),
        ("[Person:1 President Omar Dale] was [Arrest:1 arrested].", None),
        ("George Washington slept. A bomb [Attack:1 exploded] in [Place:1 Washington].", None),
    ],
)
def test_rules_alone_give_only_plain_names(text, name):
    assert value_of(text).get("name") == name


def test_every_plausible_name_is_offered_and_the_gold_one_is_right():
    article = marked_article("Omar Dale met Ivo J. Marsh in Nigeria. [Person:1 He] was [Arrest:1 arrested].")
    (choice,) = References().choices(article)
    assert {option.value for option in choice.options} == {"Omar Dale", "Ivo J. Marsh"}
    event = article.events[0]
    named = {**event, "arguments": [{**event["arguments"][0], "value": {"name": "Ivo Marsh"}}]}
    assert "Ivo J. Marsh" in References().right(choice, Gold({"events": [named], "incidents": []}))
    assert References().right(choice, Gold({"events": [event], "incidents": []})) == ()
    assert References().right(choice, Gold({"events": [event]})) is None


@pytest.mark.parametrize("role, is_named", [("Attacker", False), ("Target", True)])
def test_an_attacker_is_named_only_when_that_is_nearly_sure(role, is_named):
    article = marked_article(f"Omar Dale ran in. [{role}:1 He] was in the [Attack:1 attack].")
    (choice,) = References().choices(article)
    References().settle(article, [Judged(choice, [0.7])], 0.5)
    assert ("value" in article.events[0]["arguments"][0]) == is_named


def test_a_name_is_sought_only_so_far_back():
    article = marked_article(
        "Omar Dale fled. "
        + "It rained in Nigeria. " * MAX_NAMES_BEFORE
        + "[Person:1 He] was [Arrest:1 held]."
    )
    assert [choice.options for choice in References().choices(article)] == [[]]


@pytest.mark.parametrize("words", ["He", "Dale", "Omar Dale"])
def test_the_hosts_identifier_carries_through(words):
    text = f"Minister Omar Dale fled. [Person:1 {words}] was [Arrest:1 arrested]."
    assert value_of(text, entities=[("Minister Omar Dale", "PERSON", "Q7")])["kb_id"] == "Q7"


def test_other_languages_use_only_the_hosts_entities():
    text = "Der Minister Omar Dale floh. Die Polizei [Arrest:1 verhaftete] [Person:1 Dale] am Montag ."
    assert value_of(text, lang="de") == {}
    text = "Die Polizei [Arrest:1 verhaftete] [Person:1 Dale]. Omar Dale war geflohen."
    entities = [("Dale", "PER", ""), ("Omar Dale", "PER", "")]
    assert value_of(text, lang="de", entities=entities)["name"] == "Omar Dale"


@pytest.mark.parametrize(
    "one, other, is_same",
    [
        ("the Orvex Corp.", "Orvex", True),
        ("President Mara Lind", "Mara J. Lind", True),
        ("Lind", "Mara Lind", False),
        ("Australia", "High Court of Australia", False),
        ("South Sudan", "Sudan", False),
    ],
)
def test_same_name(one, other, is_same):
    assert same_name(one, other) == same_name(other, one) == is_same
