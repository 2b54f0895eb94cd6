"""Merging, causes and the main incident, without a network."""

import random

import pytest
import spacy

from spacy_rpee import from_record
from spacy_rpee.constants import MAX_EARLIER_MENTIONS, MAX_MERGING_SENTENCES
from spacy_rpee.incidents.causes import Causes
from spacy_rpee.incidents.choices import Choice, Judged, Option
from spacy_rpee.incidents.main_incident import MainIncident
from spacy_rpee.incidents.merging import Merging
from spacy_rpee.pipeline.incidents import article_in
from tests.support import event

NLP = spacy.blank("en")


def article(*sentences):
    """Each is its text, and then its events."""
    text, events = "", []
    for sentence, *own in sentences:
        for one in from_record(NLP, {"text": sentence, "events": own})._.events:
            for span in [one["trigger"], *one["arguments"]]:
                span["start"], span["end"] = span["start"] + len(text), span["end"] + len(text)
            events.append(dict(one))
        text += sentence + " "
    return article_in(from_record(NLP, {"text": text, "events": events}))


def by_rule(made, *kinds):
    for kind in kinds:
        kind.settle(made, [kind.by_rule(choice) for choice in kind.choices(made)], 0.5)
    return made.incidents


def merged(made, probability):
    index = {id(one): number for number, one in enumerate(made.events)}
    judged = [
        Judged(
            choice, [probability(*(index[id(one.event)] for one in choice.subject)) for _ in choice.options]
        )
        for choice in Merging().choices(made)
    ]
    Merging().settle(made, judged, 0.5)
    return [[index[id(one)] for one in incident.events] for incident in made.incidents]


SHOT = ("Someone shot.", event("Attack", "shot"))
HARMS = [("Die", "died"), ("Injure", "bled"), ("Die", "perished")]


def test_options_of_one_value_pool_their_probability():
    options = [Option("Monday", [], source=1), Option("Friday", []), Option("Monday", [], source=2)]
    assert Judged(Choice(None, options), [0.25, 0.35, 0.3]).best() == (options[2], 0.55)


def test_a_vague_mention_does_not_join_two_occurrences():
    pairs = {(0, 1): 0.02, (0, 2): 0.7, (1, 2): 0.9}
    assert merged(article(SHOT, SHOT, SHOT), lambda *pair: pairs[pair]) == [[0], [1, 2]]


@pytest.mark.parametrize(
    "kind, first, second, n_incidents",
    [
        ("Attack", "On Monday", "On Tuesday", 2),
        ("Attack", "On Monday", "Late on Monday", 1),
        ("Die", "On Monday", "On Tuesday", 1),
        ("Die", "In 2014", "In May 2019", 2),
        ("Die", "Some 1900 people", "Some 2000 people", 1),
        ("Attack", "In Kabul", "In Baghdad", 2),
        ("Attack", "In Kabul", "In Afghanistan", 1),
        ("Attack", "In Chicago", "In Evanston", 1),
        ("Disaster:Natural", "In Miami", "In Houston", 1),
        ("Die", "In Leeds", "In a separate incident", 2),
    ],
)
def test_what_the_text_tells_apart_stays_apart_however_sure_the_model_is(kind, first, second, n_incidents):
    told = [
        (f"{words}, it struck.", event(kind, "struck", Place=words.removeprefix("In ")))
        for words in (first, second)
    ]
    made = article(*told, *[("It struck.", event(kind, "struck"))] * 3)
    assert len(merged(made, lambda *_: 1.0)) == n_incidents


@pytest.mark.parametrize("seed", range(5))
def test_an_incident_has_one_type_and_one_realis_however_sure_the_model_is(seed):
    pick = random.Random(seed).choice
    sorts = [(pick(["Attack", "Die"]), pick(["actual", "negated", "other"])) for _ in range(15)]
    made = article(*((SHOT[0], event(kind, "shot") | {"attributes": {"realis": r}}) for kind, r in sorts))
    wanted = [[index for index, one in enumerate(sorts) if one == sort] for sort in dict.fromkeys(sorts)]
    assert merged(made, lambda *_: 1.0) == wanted


@pytest.mark.parametrize("gap, wanted", [(MAX_MERGING_SENTENCES - 1, 1), (MAX_MERGING_SENTENCES, 2)])
def test_mentions_too_far_apart_stay_apart(gap, wanted):
    assert len(merged(article(SHOT, ("It rained. " * gap,), SHOT), lambda *_: 1.0)) == wanted


def test_pairs_grow_no_faster_than_mentions():
    pairs = sum(1 for _ in Merging().choices(article(*[SHOT] * 60)))
    assert pairs == sum(min(earlier, MAX_EARLIER_MENTIONS) for earlier in range(60))


def test_the_rule_merges_only_the_same_word_with_the_same_participants():
    places = ["Kano", "Oslo", "Kano"]
    made = article(*((f"Men shot in {one}.", event("Attack", "shot", Place=one)) for one in places), SHOT)
    by_rule(made, Merging())
    assert [one["cluster"] for one in made.events] == ["i1", "i2", "i1", "i3"]


@pytest.mark.parametrize(
    "cause, effect, labelled, is_linked",
    [
        ("Conflict:Attack", "Life:Die", {}, True),
        ("conflict.attack", "life.injure", {}, True),
        ("Disaster.Crash.Unspecified", "Life.Die.Unspecified", {}, True),
        ("Anschlag", "Tod", {"Tod": ["Anschlag"]}, True),
        ("Anschlag", "Tod", {}, False),
        ("Conflict:Attack", "Health:Diet", {}, False),
        ("Justice:Sentence", "Life:Die", {}, False),
    ],
)
def test_causes_in_any_schema_and_the_cause_is_the_main_incident(cause, effect, labelled, is_linked):
    made = article(("Five died in the blast.", event(effect, "died"), event(cause, "blast")))
    died, blast = by_rule(made, Merging(), Causes(labelled), MainIncident())
    assert (died.cause is blast, blast.effects == [died], blast.is_main) == (is_linked,) * 3


def test_what_did_not_happen_killed_nobody():
    events = [
        event(kind, word) | {"attributes": {"realis": realis}}
        for kind, word, realis in [("Die", "died", "actual"), ("Attack", "attack", "negated")]
    ]
    died, _ = by_rule(article(("Five died, but not in an attack.", *events)), Merging(), Causes({}))
    assert died.cause is None


def test_of_two_lots_of_deaths_only_the_likelier_gets_the_attack():
    made = article(SHOT, *((f"Some {word}.", event(kind, word)) for kind, word in HARMS))
    shot, *harms = by_rule(made, Merging())
    choices = Causes({}).choices(made)
    Causes({}).settle(made, [Judged(one, [p]) for one, p in zip(choices, [0.7, 0.6, 0.9], strict=True)], 0.5)
    assert shot.effects == harms[1:] and harms[0].cause is None


def test_deaths_in_the_lead_are_the_news_if_nothing_else_is():
    made = article(("Five died.", event("Die", "died")), SHOT)
    by_rule(made, Merging())
    MainIncident().settle(made, [Judged(one, [0.1, 0.1]) for one in MainIncident().choices(made)], 0.5)
    assert [one.is_main for one in made.incidents] == [True, False]


def test_background_is_not_the_main_incident():
    made = article(("Prices are stable.",), ("It rained.",), SHOT)
    assert [one.is_main for one in by_rule(made, Merging(), MainIncident())] == [False]


def test_an_article_without_its_headline_keeps_its_offsets():
    whole = article(("Man shot\n\nMay 5, 2019\n\n", event("Attack", "shot")), SHOT)
    body = whole.without_headline()
    assert (whole.lead, body.lead, body.words, body.events) == (
        2,
        0,
        ["Someone", "shot", "."],
        whole.events[1:],
    )
    assert body.text[slice(*body.sentence_offsets(0))] == body.text.strip() == SHOT[0]


def test_a_rising_toll_joins_the_first_deaths_that_are_not_history():
    made = article(
        ("In 2014 a flood killed 90.", event("Life:Die", "killed")),
        ("A bomb left 20 dead.", event("Life:Die", "dead")),
        ("The bomber died.", event("Life:Die", "died")),
        ("The death toll from the blast rose to 22.", event("Life:Die", "death")),
    )
    assert merged(made, lambda *pair: 0.1) == [[0], [1, 3], [2]]


@pytest.mark.parametrize(
    "toll, wanted",
    [
        ("The death toll rose to 8.", 1),
        ("The death toll rose to 22.", 0),
        ("The death toll from the school shooting rose to 25.", 1),
        ("The death toll from the market blast has risen to 25, with 4 hurt.", 0),
        ("The death toll rose from five to 25.", 1),
        ("The death toll rose by two.", 0),
        ("The death toll rose to two.", None),
    ],
)
def test_a_rising_toll_joins_the_attack_that_it_tells_of(toll, wanted):
    made = article(
        ("A bomb at a market killed 20 people.", event("Life:Die", "killed", Victim="20 people")),
        ("Gunmen at a school killed five pupils.", event("Life:Die", "killed", Victim="five pupils")),
        ("Three children died in the blast.", event("Life:Die", "died", Victim="Three children")),
        (toll, event("Life:Die", "death")),
    )
    assert merged(made, lambda *pair: 0.1)[:3] == [[one, 3] if one == wanted else [one] for one in range(3)]
