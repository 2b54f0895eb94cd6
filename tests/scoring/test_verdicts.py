import pytest

from spacy_rpee.scoring.verdicts import is_shortened, judge_date, judge_location, judge_name


def test_a_date_must_be_equal():
    given = ("2019-08", "2019", "2019-08-03", "2019-09", "2018")
    assert [judge_date(one, "2019-08") for one in given] == ["right", "coarser", "finer", "wrong", "wrong"]


@pytest.mark.parametrize(
    ("given", "wanted", "verdict"),
    [
        ("Kano/NG", "Kano, Nigeria/NG", "right"),
        ("Kano State/NG", "Kano/NG", "right"),
        ("Gdansk/PL", "Gdańsk/PL", "right"),
        ("Sana'a/YE", "Sanaa/YE", "right"),
        ("Washington/US", "Washington D.C./US", "right"),
        ("New South Wales/AU", "NSW/AU", "right"),
        ("United States/US", "U.S./US", "right"),
        ("United Kingdom/GB", "Britain/GB", "right"),
        ("/IQ", "Iraq/IQ", "right"),
        ("Iraq/IQ", "/IQ", "right"),
        ("Atlantic Ocean/", "the Atlantic Ocean/", "right"),
        ("Kano/NG", "/NG", "same_country"),
        ("Nigeria/NG", "Kano, Nigeria/NG", "same_country"),
        ("/NG", "Kano/NG", "same_country"),
        ("West Virginia/US", "Virginia/US", "same_country"),
        ("Paris/US", "Paris/FR", "wrong"),
        ("Paris/", "Paris/FR", "wrong"),
        ("/NG", "Africa/", "wrong"),
    ],
)
def test_a_location_is_the_same_place_in_the_same_country(given, wanted, verdict):
    places = (zip(("name", "country"), one.split("/"), strict=True) for one in (given, wanted))
    assert judge_location(*({key: value for key, value in one if value} for one in places)) == verdict


@pytest.mark.parametrize(
    ("given", "wanted", "verdict"),
    [
        ("Prime Minister Mara Lind", "Mara Lind", "right"),
        ("Mara Lind", "Mara J. Lind, Jr.", "right"),
        ("Northern Front", "the Northern Front", "right"),
        ("Orvex Inc.", "Orvex", "right"),
        ("NF", "the Northern Front", "right"),
        ("Lind", "Mara Lind", "partial"),
        ("Omar Lind", "Mara Lind", "wrong"),
        ("the Bank of Ireland", "Ireland", "wrong"),
        ("Ireland's army", "Ireland", "wrong"),
        ("the Southern Front", "the Northern Front", "wrong"),
    ],
)
def test_names(given, wanted, verdict):
    assert judge_name(given, wanted) == verdict


def test_a_shortened_name_is_told_from_a_description():
    mentions = ("the Front", "the NF", "The group", "the front", "It")
    assert [is_shortened(one, "The Northern Front") for one in mentions] == [True, True, False, False, False]
