"""Finding places, telling namesakes apart, and an incident's location, without a network."""

import random

import pytest
import spacy
from spacy.tokens import Span

from spacy_rpee import from_record
from spacy_rpee.constants import PLACE_CONTEXT_CHARACTERS
from spacy_rpee.incidents.article import article_of
from spacy_rpee.incidents.choices import Judged
from spacy_rpee.incidents.locations import Locations
from spacy_rpee.incidents.places import gazetteer as gazetteers
from spacy_rpee.incidents.places import words
from spacy_rpee.incidents.places.gazetteer import gazetteer
from spacy_rpee.incidents.places.namesakes import places_in
from spacy_rpee.incidents.places.spelling import key_of
from spacy_rpee.incidents.places.spots import spot_of

NLP = spacy.blank("en")


def span(text, part):
    return {"text": part, "start": text.index(part), "end": text.index(part) + len(part)}


def article(text, *events, nlp=NLP, entities=()):
    """An event is its trigger and then its roles' words. Each is an incident."""
    records = [
        {
            "type": "Conflict:Attack",
            "trigger": span(text, trigger),
            "arguments": [{"role": role, **span(text, part)} for role, part in roles.items()],
        }
        for trigger, roles in events
    ]
    doc = from_record(nlp, {"text": text})
    doc.ents = [Span(doc, *one) for one in entities]
    made = article_of(doc, records, None)
    made.set_incidents([one] for one in made.events)
    return made


def spots(made):
    found = places_in(made, gazetteer())
    return {made.text[one.start : one.end]: spot_of(one, made.text, gazetteer()) for one in found}


def answered(made):
    kind = Locations()
    kind.settle(made, [kind.by_rule(choice) for choice in kind.choices(made)], 0.5)
    return [incident.values for incident in made.incidents]


def marked(text):
    """The spot of the name in square brackets, which is also a Place."""
    name = text[text.index("[") + 1 : text.index("]")]
    text = text.replace("[", "").replace("]", "")
    return spots(article(text, (text[:1], {"Place": name}))).get(name)


@pytest.mark.parametrize(
    ("text", "level", "country", "latitude", "longitude"),
    [
        ("A fire broke out in [Paris].", "town", "FR", 48.9, 2.3),
        ("A fire broke out in [Paris], Texas, on Monday.", "town", "US", 33.7, -95.6),
        ("A fire broke out in [Paris], Tex., on Monday.", "town", "US", 33.7, -95.6),
        ("The U.S. president met American troops in [Paris].", "town", "FR", 48.9, 2.3),
        ("After talks in [Paris], Canada agreed.", "town", "FR", 48.9, 2.3),
        ("They marched in [London], Ontario.", "town", "CA", 43.0, -81.2),
        ("They marched in [London], Canada and Spain.", "town", "GB", 51.5, -0.1),
        ("Gunmen fought in [Tripoli].", "town", "LY", 32.9, 13.2),
        ("Gunmen fought in [Tripoli], the Lebanese army said in Beirut.", "town", "LB", 34.4, 35.8),
        ("Gunmen fought in the northern Lebanese city of [Tripoli].", "town", "LB", 34.4, 35.8),
        ("A man was shot in [Birmingham], Alabama police said.", "town", "US", 33.5, -86.8),
        ("A man was shot in [Birmingham], British police said.", "town", "GB", 52.5, -1.9),
        ("A bomb went off in [Hyderabad], Pakistani officials said.", "town", "PK", 25.4, 68.4),
        ("A bomb went off in [Hyderabad], Indian officials said.", "town", "IN", 17.4, 78.5),
        ("Storms hit [Georgia] and cut power to Atlanta.", "region", "US", 33.6, -84.0),
        ("Storms hit [Georgia] and cut power to Tbilisi.", "country", "GE", 42.0, 43.5),
        ("A man was shot in [Portland], ME on Monday.", "town", "US", 43.7, -70.3),
        ("A man was shot in [Lebanon], Ohio.", "town", "US", 39.4, -84.2),
        ("An Ohio man was shot in [Lebanon].", "country", "LB", 33.8, 35.8),
        ("They marched in [Washington] on Monday.", "town", "US", 38.9, -77.0),
        ("Fires spread in [Washington] state.", "region", "US", 47.4, -122.2),
        ("A man was shot in [New York].", "town", "US", 40.7, -74.0),
        ("A man was shot in [Buffalo], New York.", "town", "US", 42.9, -78.9),
        ("A man was stabbed in [Reading] on Saturday.", "town", "GB", 51.5, -1.0),
        ("A lorry hit a crowd in [Nice].", "town", "FR", 43.7, 7.3),
        ("Drones hit [Kiev].", "town", "UA", 50.5, 30.5),
        ("Drones hit [Kyiv].", "town", "UA", 50.5, 30.5),
        ("Drones hit the [Kharkiv] region.", "region", "UA", 49.9, 36.2),
        ("Bombs went off in [Bombay].", "town", "IN", 19.1, 72.9),
        ("Floods hit [Sao Paulo].", "town", "BR", -23.5, -46.6),
        ("Floods hit [Łódź].", "town", "PL", 51.8, 19.5),
        ("Jets struck [Hodeidah].", "town", "YE", 14.8, 43.0),
        ("Jets struck [Deir el-Zour].", "town", "SY", 35.3, 40.1),
        ("Crowds marched in [Cologne].", "town", "DE", 50.9, 7.0),
        ("Crowds marched in [Côte d'Ivoire].", "country", "CI", 8.0, -5.0),
        ("Jets struck [al-Raqqa].", "town", "SY", 36.0, 39.0),
        ("Jets struck the [Gaza strip].", "region", "PS", 31.4, 34.4),
        ("Gunmen struck in northern [Nigeria].", "country", "NG", 10.0, 8.0),
        ("Gunmen struck in [Borno State].", "region", "NG", 11.8, 13.2),
        ("Gunmen struck in [Niger] state.", "region", "NG", 9.6, 6.2),
        ("Gunmen struck in [Helmand] province.", "region", "AF", 31.6, 64.3),
        ("Gunmen struck in [Darfur].", "region", "SD", 13.0, 24.5),
        ("Gunmen struck in the Damascus suburb of [Douma].", "town", "SY", 33.6, 36.4),
        ("Floods hit the [U.S.] on Monday.", "country", "US", 38.0, -97.0),
        ("Floods hit [Britain].", "country", "GB", 54.0, -2.0),
        ("BOMB IN [KANO] KILLS 22", "town", "NG", 12.0, 8.5),
        ("Bomb In [Kano] Kills 22", "town", "NG", 12.0, 8.5),
        ("a bomb in [kano] killed 22", "town", "NG", 12.0, 8.5),
    ],
)
def test_a_name_gets_the_place_that_the_text_means(text, level, country, latitude, longitude):
    spot = marked(text)
    assert (spot.level, spot.country) == (level, country)
    assert spot[2:4] == pytest.approx((latitude, longitude), abs=1 if level == "region" else 0.15)


@pytest.mark.parametrize(
    ("text", "country"),
    [
        ("Gunmen raided the village of [Zorbatu] in Borno State.", "NG"),
        ("Gunmen raided [Zorbatu], a village 30 km north of Maiduguri.", "NG"),
        ("Gunmen struck in [Zorbatu], Nigerian police said.", "NG"),
        ("Gunmen struck in [Zorbatu].", None),
        # These have namesakes in the gazetteer.
        ("A storm hit [Moscow], Kansas, on Monday.", "US"),
        ("Gunmen raided the Nigerian village of [Wrotham].", "NG"),
        ("Gunmen raided the village of [Bama] in Zamfara state.", "NG"),
        ("Gunmen raided the village of [Lagos], Malian officials said in Bamako.", "ML"),
        ("A man was shot in [Springfield].", "US"),
        ("Storms hit [Georgia].", None),
        ("A bomb went off in [Hyderabad].", None),
        ("A rig sank in the [Gulf of Mexico].", None),
        ("A Nigerian ship sank in the [Indian Ocean].", None),
    ],
)
def test_a_place_in_doubt_keeps_its_name_and_gets_no_point(text, country):
    assert marked(text)[1:] == (country, None, None, None)


@pytest.mark.parametrize(
    "text",
    [
        "Michael Jordan scored twice, and the ball went to Jordan again.",
        "George Washington spoke first. Washington said little.",
        "Paris Hilton met Mr. Houston and Chad Smith.",
        "Reading is hard. Mobile phones are not. Nice try.",
        "It was passed in March by Congress, and written in French.",
        "The Supreme Court heard of the Islamic State.",
        "Cricket: rain stops the match",
    ],
)
def test_people_and_ordinary_words_are_no_places(text):
    assert spots(article(text)) == {}


def test_the_hosts_entities_tell_people_from_places():
    text = "Houston praised Zorbatu."
    assert list(spots(article(text))) == ["Houston"]
    assert list(spots(article(text, entities=[(0, 1, "PERSON"), (2, 3, "GPE")]))) == ["Zorbatu"]


@pytest.mark.parametrize(
    ("dateline", "name", "country"),
    [
        ("KANO, Nigeria, Aug 5 (Reuters) - ", "Kano", "NG"),
        ("Kano, Nigeria (CNN) ", "Kano", "NG"),
        ("kano, nigeria -- ", "Kano", "NG"),
        ("MOBILE, Ala. (AP) — ", "Mobile", "US"),
        ("Blast at a market\nNEW DELHI: ", "New Delhi", "IN"),
        ("ZORBATU, Mali, 5 August 2019 (AFP) - ", "Zorbatu", "ML"),
    ],
)
def test_a_dateline_is_read_in_any_letter_case(dateline, name, country):
    made = article(dateline + "A bomb killed two people.")
    first = places_in(made, gazetteer())[0]
    assert first.in_dateline
    assert spot_of(first, made.text, gazetteer())[:2] == (name, country)


def test_a_name_keeps_its_sense_until_the_text_gives_another():
    made = article("She left Paris, Texas. Paris is small. She lives in Paris, France. Paris is large.")
    assert [one.country for one in places_in(made, gazetteer()) if one.key == b"paris"] == [
        "US",
        "US",
        "FR",
        "FR",
    ]


def test_names_far_away_do_not_tell_namesakes_apart():
    filler = ("x" * 999 + " ") * (PLACE_CONTEXT_CHARACTERS // 1000)
    assert marked(f"Lebanese troops left Beirut. {filler}. Gunmen fought in [Tripoli].").country == "LY"


def test_every_name_in_our_tables_is_in_the_gazetteer():
    known = gazetteer()
    assert {unit.country for unit in known._units} | set(words.AREAS) == {"", *known.countries}
    for table, find in [
        (words.REGION_NAMES, known.named),
        (words.TOWN_NAMES, known.named),
        (words.ABBREVIATIONS, known.abbreviations.get),
    ]:
        for entry, names in table.items():
            for name in names:
                own = {place.country for place in find(key_of(name)) if place.spelling == "own"}
                assert entry[:2] in own, name


def test_an_incident_gets_its_innermost_place_with_the_words_behind_it():
    text = "A bomb exploded in Kano, Nigeria. Talks were held."
    first, second = answered(article(text, ("exploded", {"Place": "Kano, Nigeria"}), ("Talks", {})))
    assert first == {
        "location": {"name": "Kano", "country": "NG", "latitude": 12.0, "longitude": 8.52, "level": "town"},
        "evidence": {"location": span(text, "Kano")},
    }
    assert second == {}


def test_a_journey_is_where_it_ended_and_a_death_where_its_cause_was():
    text = "He flew from Spain to the UK, where he died."
    made = article(text, ("flew", {"Origin": "Spain", "Destination": "the UK"}), ("died", {}))
    made.incidents[1].cause = made.incidents[0]
    assert [values["location"]["name"] for values in answered(made)] == ["United Kingdom"] * 2


def test_by_rule_two_places_give_none():
    assert answered(article("Bombs hit Kano and Lagos.", ("hit", {"Place": "Kano and Lagos"}))) == [{}]


def test_other_languages_get_no_locations():
    made = article("Eine Bombe traf Kano.", ("traf", {"Place": "Kano"}), nlp=spacy.blank("de"))
    assert answered(made) == [{}]


def test_without_the_gazetteer_there_is_a_warning_and_no_location(monkeypatch):
    monkeypatch.setattr(gazetteers, "find_spec", lambda name: None)
    monkeypatch.setattr("spacy_rpee.incidents.locations.gazetteer", gazetteer.__wrapped__)
    with pytest.warns(UserWarning, match=r"no locations.*\[places\]"):
        assert answered(article("A bomb hit Kano.", ("hit", {"Place": "Kano"}))) == [{}]


def test_any_jumble_of_words_gives_places_in_order():
    pieces = "Paris Texas , - of in the al El County State village Gulf North 's ( ) US TX Zorb Ω . \n Co. IN"
    shuffler, total = random.Random(0), 0
    for _ in range(100):
        text = "".join(
            piece + shuffler.choice(["", " ", " "]) for piece in shuffler.choices(pieces.split(" "), k=7)
        )
        made = article(text, (text, {"Place": text}))
        bounds = [bound for one in places_in(made, gazetteer()) for bound in (one.start, one.end)]
        assert bounds == sorted(bounds)
        assert len(answered(made)) == len(made.incidents)
        total += len(bounds)
    assert total > 30


@pytest.mark.parametrize(
    ("opening", "name"),
    [
        ("KANO, Nigeria (Reuters) - A bomb killed two people at a market.", "Kano"),
        ("KANO (Reuters) - A bomb killed two people, Nigerian police said.", "Kano"),
        ("BEIRUT (Reuters) - A bomb killed two Syrian soldiers.", None),
        ("ABUJA (Reuters) - A bomb killed two people. It was the third in northern Nigeria.", None),
    ],
)
def test_a_dateline_places_the_news_unless_it_is_only_the_reporters_desk(opening, name):
    made = article(opening + " There was a war long ago.", ("bomb", {}), ("war", {}))
    made.incidents[0].is_main = True
    news, background = answered(made)
    assert news.get("location", {}).get("name") == name
    assert background == {}


def test_an_idle_dateline_still_tells_namesakes_apart():
    text = "PARIS, Texas (AP) - A storm hit a farm in Oklahoma. A second struck in Paris."
    (values,) = answered(article(text, ("struck", {"Place": "in Paris"})))
    assert values["location"]["country"] == "US"


@pytest.mark.parametrize(
    ("text", "names"),
    [("A bomb hit Kano, Nigeria.", ["Kano"]), ("A bomb hit Kano, Nigeria. Lagos was calm.", [])],
)
def test_an_unsure_model_is_overruled_only_where_no_other_place_is_named(text, names):
    made, kind = article(text, ("hit", {"Place": "Kano, Nigeria"})), Locations()
    kind.settle(made, [Judged(one, [0.1] * len(one.options)) for one in kind.choices(made)], 0.9)
    assert [one.values["location"]["name"] for one in made.incidents if one.values] == names


@pytest.mark.parametrize("is_main", [True, False])
def test_the_news_takes_its_likeliest_place_on_less_than_the_threshold(is_main):
    made, kind = article("Bombs hit Kano and Lagos.", ("hit", {"Place": "Kano and Lagos"})), Locations()
    made.incidents[0].is_main = is_main
    [choice] = kind.choices(made)
    kind.settle(made, [Judged(choice, [0.6] + [0] * (len(choice.options) - 1))], 0.9)
    assert ("location" in made.incidents[0].values) == is_main
