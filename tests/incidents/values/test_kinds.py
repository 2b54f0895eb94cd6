"""The answers by rule, on mentions that are given."""

from datetime import date
from random import Random

import pytest
import spacy

from spacy_rpee.data.records import parse_record
from spacy_rpee.doc.conversion import doc_of
from spacy_rpee.incidents.article import article_of
from spacy_rpee.incidents.gold import Gold
from spacy_rpee.incidents.values.arguments import ArgumentValues, drop_some_values
from spacy_rpee.incidents.values.incident_counts import Counts
from spacy_rpee.incidents.values.incident_dates import Dates

MONDAY = date(2019, 8, 5)
ENGLISH = spacy.blank("en")


def mention(trigger, *pairs, type="Life:Die", realis="actual", cluster=None, **roles):
    arguments = [{"role": role, "text": text} for role, text in (*pairs, *roles.items())]
    return {
        "type": type,
        "trigger": trigger,
        "arguments": arguments,
        "attributes": {"realis": realis},
        "cluster": cluster or type,
    }


def answered(text, *events, published=MONDAY, nlp=ENGLISH):
    """Deaths and injuries are put down to the text's first attack."""
    events = parse_record({"text": text, "events": list(events)})["events"]
    article = article_of(doc_of(nlp, {"text": text}), events, published)
    clusters = {}
    for given, event in zip(events, article.events, strict=True):
        clusters.setdefault(given["cluster"], []).append(event)
    article.set_incidents(clusters.values())
    for attack in [one for one in article.incidents if one.type == "Conflict:Attack"][:1]:
        attack.effects = [one for one in article.incidents if one.type.startswith("Life:")]
        for effect in attack.effects:
            effect.cause = attack
    for kind in (ArgumentValues(), Dates(), Counts()):
        kind.prepare(article)
        kind.settle(article, [kind.by_rule(choice) for choice in kind.choices(article)], 0.5)
    return article


def values_of(article):
    return [argument.get("value") for event in article.events for argument in event["arguments"]]


@pytest.mark.parametrize(
    ("text", "time", "realis", "expected"),
    [
        ("They held talks on Friday.", "Friday", "actual", "2019-08-02"),
        ("They will hold talks on Friday.", "Friday", "other", "2019-08-09"),
        ("On Friday, they are to hold talks.", "Friday", "other", "2019-08-09"),
        ("They will not hold talks on Friday.", "Friday", "negated", "2019-08-09"),
        ("They did not hold talks on Friday.", "Friday", "negated", "2019-08-02"),
        ("They allegedly held talks in December.", "December", "other", "2018-12"),
        ("They will hold talks in March.", "March", "other", "2020-03"),
        ("They said on Friday that talks will follow.", "Friday", "other", "2019-08-02"),
        ("They held talks on 3 May 2015.", "3 May", "actual", "2015-05-03"),
        ("They held talks on Friday (July 26).", "Friday (July 26)", "actual", "2019-07-26"),
        ("They held talks at 1500 GMT on Sunday.", "1500 GMT on Sunday", "actual", "2019-08-04"),
        ("They held talks on July 13-17, 2015.", "July 13-17, 2015", "actual", "2015-07"),
        ("They held talks from 2 to 9 May.", "2 to 9 May", "actual", "2019-05"),
        ("They held talks from March to May 2015.", "March to May 2015", "actual", "2015"),
        ("He left in 1998. They held talks that May.", "that May", "actual", "1998-05"),
        ("He left in 1998 and held talks in May.", "May", "actual", None),
        ("In 1939 war came. They held talks on 17 September.", "17 September", "actual", None),
        ("War came on 1 May 1939. Lodz fell on 8 May. They held talks in June.", "June", "actual", None),
        ("He was born in 1939. They held talks on 30 July.", "30 July", "actual", "2019-07-30"),
        (f"In 1939 war came. {'It went on. ' * 60}They held talks in June.", "June", "actual", None),
        (
            f"He spoke today of war in 1939. {'It went on. ' * 60}They held talks in June.",
            "June",
            "actual",
            "2019-06",
        ),
        ("He left in 2015. They will hold talks on 3 March.", "3 March", "other", "2020-03-03"),
        ("He left in 2015. He spoke today. They held talks in May.", "May", "actual", "2019-05"),
        ("They cited the 1965 Act and held talks on 3 May.", "3 May", "actual", "2019-05-03"),
        ("They held talks on May 3 and 12 days of it.", "May 3 and 12 days", "actual", "2019-05-03"),
        ("They held talks between 2010 and 2015.", "between 2010 and 2015", "actual", None),
        ("They held talks in 2011-12.", "2011-12", "actual", None),
        ("They held talks two days before Christmas Day.", "two days before Christmas Day", "actual", None),
        ("They held talks in the 2005 fiscal year.", "the 2005 fiscal year", "actual", None),
    ],
)
def test_a_time_is_read_in_its_sentence(text, time, realis, expected):
    article = answered(text, mention("talks", type="Contact:Meet", realis=realis, Time=time))
    assert values_of(article) == [expected and {"date": expected}]


@pytest.mark.parametrize(
    ("time", "expected"),
    [("July 13-17, 2015", "2015-07-13"), ("2 to 9 May", "2019-05-02"), ("March to May 2015", "2015-03")],
)
def test_something_long_is_dated_by_its_start(time, expected):
    article = answered(f"They held talks from {time}.", mention("talks", type="Contact:Meet", Time=time))
    assert article.incidents[0].values["date"] == expected


@pytest.mark.parametrize(
    ("top", "published", "expected"),
    [
        ("5 August 2019\n\n", None, {"date": "2019-08-04"}),
        ("5 August 2019\n\n", date(2020, 1, 1), {"date": "2019-12-31"}),
        ("KANO, Aug 5 (Reuters) - ", None, None),
        ("", None, None),
    ],
)
def test_the_documents_date_is_published_or_else_its_dateline(top, published, expected):
    article = answered(top + "He died yesterday.", mention("died", Time="yesterday"), published=published)
    assert values_of(article) == [expected]


def test_each_role_gets_its_own_sort_of_value():
    article = answered(
        "At least 20 men paid £3m for a 500-pound bomb and N95 masks.",
        mention(
            "paid",
            ("Artifact", "a 500-pound bomb"),
            ("Artifact", "N95 masks"),
            type="Sale",
            Buyer="20 men",
            Price="£3m",
        ),
    )
    assert sorted(values_of(article), key=str) == [
        None,
        None,
        {"amount": 3_000_000, "currency": "GBP"},
        {"count": 20, "bound": "at least"},
    ]


def test_training_drops_a_few_times_and_counts_and_no_other_arguments():
    whole = answered("Ada killed six today.", mention("killed", Agent="Ada", Victim="six", Time="today"))
    article = whole.with_events(whole.events[0] for _ in range(100))
    drop_some_values(article, Random(0))
    roles = [argument["role"] for event in article.events for argument in event["arguments"]]
    assert roles.count("Agent") == 100
    assert 65 < roles.count("Time") < 95 and 65 < roles.count("Victim") < 95


def test_english_patterns_leave_other_languages_alone():
    article = answered(
        "Am 3. April starben 1.200.",
        mention("starben", Time="3. April", Victim="1.200"),
        nlp=spacy.blank("de"),
    )
    assert values_of(article) == [None, None]
    assert article.incidents[0].values == {}


def test_deaths_take_the_date_of_their_attack_and_background_keeps_its_own():
    text = "A bomb exploded on Saturday. Six people died. A raid in 2014 was worse. Police arrested a man."
    article = answered(
        text,
        mention("exploded", type="Conflict:Attack", Time="Saturday"),
        mention("died", Victim="Six people"),
        mention("raid", type="Conflict:Attack", Time="2014", cluster="earlier"),
        mention("arrested", type="Justice:Arrest-Jail", Person="a man"),
    )
    assert [one.values.get("date") for one in article.incidents] == ["2019-08-03", "2019-08-03", "2014", None]
    assert [one.values.get("count") for one in article.incidents] == [None, 6, None, 1]
    assert {key: span["text"] for key, span in article.incidents[1].values["evidence"].items()} == {
        "date": "Saturday",
        "count": "Six",
    }


@pytest.mark.parametrize(
    ("text", "victims", "expected"),
    [
        (
            "It killed at least 20 people. The death toll later rose to 22.",
            ["at least 20 people", "22"],
            (22, None),
        ),
        (
            "It killed at least 20 people. The death toll later rose to 22.",
            ["at least 20 people", None],
            (22, None),
        ),
        ("It killed 30 people. The death toll was revised down to 24.", ["30 people", "24"], (24, None)),
        ("It killed 12 people. Earlier reports put the death toll at 15.", ["12 people", "15"], (12, None)),
        ("It killed 20. The death toll is at least twenty.", ["20", "at least twenty"], (20, "at least")),
        ("It killed nine people. The death of Ada Obi was mourned.", ["nine people", "Ada Obi"], (9, None)),
        ("It killed Ada Obi. Her death was mourned.", ["Ada Obi", "Her"], (1, None)),
        (
            "It killed three soldiers. Two civilians also met their death.",
            ["three soldiers", "Two civilians"],
            (5, None),
        ),
        ("It killed Pope John Paul II. A death is sad.", ["Pope John Paul II", None], (1, None)),
        ("It killed 19-year-old Ada Obi. A death is sad.", ["19-year-old Ada Obi", None], (1, None)),
        ("It killed two men. A nurse also met her death.", ["two men", "A nurse"], (3, None)),
        ("It killed twenty. The death toll has risen from 20 to 26.", ["twenty", "26"], (26, None)),
        ("It killed 30 earlier today. The death of two boys was mourned.", ["30", "two boys"], (30, None)),
        ("It killed dozens. The death of Ada Obi was mourned.", ["dozens", "Ada Obi"], (None, None)),
    ],
)
def test_a_toll_is_the_latest_total(text, victims, expected):
    roles = [{"Victim": victim} if victim else {} for victim in victims]
    values = answered(text, mention("killed", **roles[0]), mention("death", **roles[1])).incidents[0].values
    assert (values.get("count"), values.get("bound")) == expected


@pytest.mark.parametrize(
    ("text", "victims", "expected"),
    [
        ("It killed three soldiers and two civilians.", ["three soldiers", "two civilians"], 5),
        ("It killed his wife, Ada Obi.", ["his wife", "Ada Obi"], 1),
        ("Bomb killed 3 soldiers, 2 civilians", ["3 soldiers", "2 civilians"], 5),
        ("It killed five people, three men and two women.", ["five people", "three men", "two women"], 5),
        ("It killed Ada Obi, Ben Eze and a guard.", ["Ada Obi", "Ben Eze", "a guard"], 3),
        (
            "It killed 20 people, including two nurses and a guard.",
            ["20 people", "two nurses", "a guard"],
            20,
        ),
        ("It killed four people: Ada Obi and three guards.", ["four people", "Ada Obi", "three guards"], 4),
    ],
)
def test_the_distinct_groups_of_one_mention_add_up(text, victims, expected):
    article = answered(text, mention("killed", *(("Victim", victim) for victim in victims)))
    assert article.incidents[0].values["count"] == expected


def test_the_injured_and_the_dead_of_another_day_are_never_offered_as_a_toll():
    article = answered(
        "It killed many and wounded 40, a year after 90 died.",
        mention("killed", Victim="many"),
        mention("wounded", type="Life:Injure", Victim="40"),
        mention("died", Victim="90", cluster="earlier"),
    )
    assert [[option.value for option in choice.options] for choice in Counts().choices(article)] == [
        [],
        [40],
        [90],
    ]


def test_without_a_documents_date_only_a_stated_tie_offers_a_date():
    article = answered(
        "A bomb exploded on Saturday, as in 2014. A raid in 2011 was worse.",
        mention("exploded", type="Conflict:Attack", Time="Saturday"),
        mention("raid", type="Conflict:Attack", Time="2011", cluster="earlier"),
        published=None,
    )
    assert [[one.value for one in choice.options] for choice in Dates().choices(article)] == [[], ["2011"]]


def test_what_did_not_happen_has_no_toll():
    article = answered("It is untrue that 20 died.", mention("died", realis="negated", Victim="20"))
    assert article.incidents[0].values == {}


@pytest.mark.parametrize(("kind", "expected"), [(Dates(), {"2019-08-04"}), (Counts(), {6})])
def test_the_right_answer_is_the_gold_incidents(kind, expected):
    text, event = "Six died yesterday.", mention("died", Victim="Six", Time="yesterday", cluster="e1")
    record = parse_record({"text": text, "events": [event]})
    (choice,) = kind.choices(answered(text, event))
    incident = {"id": "e1", "type": "Life:Die"}
    assert kind.right(choice, Gold(record)) is None
    assert not kind.right(choice, Gold({**record, "incidents": [incident]}))
    assert (
        kind.right(choice, Gold({**record, "incidents": [{**incident, "date": "2019-08-04", "count": 6}]}))
        == expected
    )


@pytest.mark.parametrize("time, years", [("the 1970s", set()), ("the 2010s", {"2019"})])
def test_a_decade_rules_out_the_dates_of_another(time, years):
    article = answered(
        f"Ann Lind died on Saturday, far from where she moved in {time}.",
        mention("died", Time="Saturday"),
        mention("moved", type="Movement:Transport", Time=time),
    )
    *_, moved = Dates().choices(article)
    assert {option.value[:4] for option in moved.options} == years


@pytest.mark.parametrize(
    ("text", "time", "expected"),
    [
        ("The attack was the worst since 2001.", "2001", None),
        ("The attack was the country's deadliest since March 2001.", "since March 2001", None),
        ("In the most serious incident since mid-2001, an attack hit Kano.", "2001", None),
        ("It was the worst attack that Kano has seen since the 2001 riots.", "2001", None),
        ("It is the first time that an attack has hit Kano since May.", "May", None),
        ("The worst attack since 2001 came on Friday.", "since 2001 came on Friday", "2019-08-02"),
        ("The worst attack since the war came on Friday.", "Friday", "2019-08-02"),
        ("It was the worst since 2001, when an attack hit Kano.", "2001", "2001"),
        ("It was the worst since the 2001 attack.", "2001", "2001"),
        ("It was the worst since an attack in May 2001.", "May 2001", "2001-05"),
        ("The attack has gone on since 2001.", "since 2001", "2001"),
        ("The largest group has kept up its attack since 2001.", "since 2001", "2001"),
    ],
)
def test_a_date_that_only_compares_is_that_of_the_earlier_occurrence(text, time, expected):
    article = answered(text, mention("attack", type="Conflict:Attack", Time=time))
    offered = {option.value for choice in Dates().choices(article) for option in choice.options}
    assert values_of(article) == [expected and {"date": expected}]
    assert article.incidents[0].values.get("date") == expected
    assert expected or not offered


def test_deaths_that_are_compared_with_the_past_take_the_date_of_their_attack():
    article = answered(
        "A bomb exploded on Saturday. Six died, the highest toll since 2001.",
        mention("exploded", type="Conflict:Attack", Time="Saturday"),
        mention("died", Time="since 2001"),
    )
    assert [one.values.get("date") for one in article.incidents] == ["2019-08-03"] * 2
