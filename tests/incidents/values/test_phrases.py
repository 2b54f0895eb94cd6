from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_rpee.incidents.values.counts import stated_count
from spacy_rpee.incidents.values.dateline import datelines
from spacy_rpee.incidents.values.dates import date_of_phrase, date_phrases
from spacy_rpee.incidents.values.money import Purse

MONDAY = date(2019, 8, 5)


def listed(phrases):
    return phrases.split("; ")


@pytest.mark.parametrize(
    ("phrase", "back", "forward"),
    [
        ("Monday", "2019-08-05", "2019-08-05"),
        ("late Saturday night", "2019-08-03", "2019-08-10"),
        ("last Monday", "2019-07-29", "2019-07-29"),
        ("next Tuesday", "2019-08-13", "2019-08-13"),
        ("next Friday", "2019-08", "2019-08"),
        ("Tuesday last week", "2019-07-30", "2019-07-30"),
        ("Yesterday", "2019-08-04", "2019-08-04"),
        ("the day before yesterday", "2019-08-03", "2019-08-03"),
        ("this morning", "2019-08-05", "2019-08-05"),
        ("overnight", "2019-08", "2019-08"),
        ("the weekend", "2019-08", "2019-08"),
        ("last week", "2019", "2019"),
        ("next week", "2019-08", "2019-08"),
        ("last month", "2019-07", "2019-07"),
        ("earlier this year", "2019", "2019"),
        ("later in the year", None, "2019"),
        ("three days ago", "2019-08-02", "2019-08-02"),
        ("two weeks ago", "2019-07", "2019-07"),
        ("eighteen months ago", "2018-02", "2018-02"),
        ("two years ago today", "2017", "2017"),
        ("a year ago", "2018", "2018"),
        ("nearly ten years ago", None, None),
        ("Aug. 1", "2019-08-01", "2020-08-01"),
        ("the 3rd of September", "2018-09-03", "2019-09-03"),
        ("Saturday, August 10", "2019-08-10", "2019-08-10"),
        ("mid-March", "2019-03", "2020-03"),
        ("last August", "2018-08", "2018-08"),
        ("March of last year", "2018-03", "2018-03"),
        ("Christmas Eve", "2018-12-24", "2019-12-24"),
        ("SEPT. 11, 2001", "2001-09-11", "2001-09-11"),
        ("2015-03-04", "2015-03-04", "2015-03-04"),
        ("25/12/2015", "2015-12-25", "2015-12-25"),
        ("03/04/2015", "2015", "2015"),
        *(
            (phrase, None, None)
            for phrase in listed(
                "two days later; the next year; the last week; three years; the 1990s; 1500 GMT; "
                "10:30 a.m.; February 30; March of that year; that September; 1200 BC; several days "
                "ago; Mondays"
            )
        ),
    ],
)
def test_a_phrase_gives_a_date_as_exact_as_its_words(phrase, back, forward):
    assert date_of_phrase(phrase, MONDAY) == back
    assert date_of_phrase(phrase, MONDAY, "forward") == forward


@pytest.mark.parametrize("phrase", ["Monday", "yesterday", "Aug. 3", "March", "last year", "two days ago"])
def test_nothing_is_relative_without_a_date_to_start_from(phrase):
    assert date_of_phrase(phrase, None) is None


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.dates(date(1900, 1, 1), date(2100, 1, 1)), st.integers(0, 6), st.integers(3, 360))
def test_a_day_is_found_again_from_either_side(day, few, many):
    for phrase, days in ((f"{day:%A}", few), (f"{day:%B} {day.day}", many), (f"{day.day} {day:%b}", many)):
        assert date_of_phrase(phrase, day + timedelta(days)) == str(day)
        assert date_of_phrase(phrase, day - timedelta(days), "forward") == str(day)


def dateline(text):
    return next((phrase.date(None) or "no year" for phrase in datelines(text, date_phrases(text))), None)


@pytest.mark.parametrize(
    "top",
    [
        "Bomb kills 22\n\nMonday, August 5, 2019\n\n",
        "2019-08-05\r\n",
        "Bomb kills 22\nPublished 5 August 2019\n",
        "Published: 10:15 BST, 5 Aug 2019 | Updated: 09:00 BST, 6 Aug 2019\n",
        "Updated 6 August 2019\nPublished 5 August 2019\n",
        "By Ada Obi | Aug. 5, 2019 at 9:14 p.m. EDT\n",
        "By Ada Obi, CNN\nUpdated 10:15 AM ET, Mon August 5, 2019\n",
        "**Date:** 5th August, 2019\n",
        "KANO, Nigeria, Aug 5, 2019 (AFP) - ",
        "NEW YORK, Aug. 5, 2019 /PRNewswire/ -- ",
        "Posted on August 5, 2019 by admin\n",
        "Published 5 August 2019. ",
        "(August 5, 2019) ",
        "Geneva, 5 August 2019 – ",
        "Dar es Salaam (5 August 2019) — ",
        "New Delhi, August 5, 2019: ",
        "August 5, 2019 (JUBA) – ",
    ],
)
def test_a_dateline_is_read_in_its_usual_spellings(top):
    assert dateline(top + "A bomb exploded on 3 May 2019.") == "2019-08-05"


def test_a_dateline_without_a_year_gives_none():
    assert dateline("KANO, Nigeria, Aug 5 (Reuters) - A bomb exploded, as one did in 2014.") == "no year"


@pytest.mark.parametrize(
    "text",
    [
        "On August 5, 2019, a bomb exploded.",
        "August 5, 2019, was a dark day.",
        "On Monday, August 5, 2019 - A day of mourning - shops shut.",
        "A bomb exploded on 5 August 2019.\nIt killed two.",
        "Ada Obi (5 August 1950 – 3 May 2019) was a judge.",
        "Two men were killed in a raid on\nAugust 5, 2019.\nNobody was arrested.",
        "Ada Obi (born 5 August 1950) is a judge.",
        "Terror In Paris: November 13, 2015\nA service was held.",
        "Published on 5 August 2019, Obi's report blames the army.",
        "Hurricane Katrina, August 29, 2005. It was the worst.",
        "Remembering the attack of September 11, 2001\nA service was held.",
        "The story is a long one. " * 10 + "\n5 August 2019\nIt began.",
    ],
)
def test_a_date_that_the_text_mentions_is_no_dateline(text):
    assert dateline(text) is None


@pytest.mark.parametrize(
    ("phrase", "number", "bound"),
    [
        ("at least 20 people", 20, "at least"),
        ("more than two dozen", 24, "at least"),
        ("Twenty-two", 22, None),
        ("1,200 workers", 1200, None),
        ("2000 people", 2000, None),
        ("1.5 million", 1_500_000, None),
        ("half a million residents", 500_000, None),
        ("two and a half million voters", 2_500_000, None),
        ("a hundred and five men", 105, None),
        ("two thousand three hundred", 2300, None),
        ("a dozen crew members", 12, None),
        ("up to 40", 40, "at most"),
        ("no fewer than 9 children", 9, "at least"),
        ("an estimated 300 protesters", 300, "about"),
        ("30 or more", 30, "at least"),
        ("both pilots", 2, None),
        ("a family of five", 5, None),
        ("two of the 30 passengers", 2, None),
        ("two 19-year-old men", 2, None),
        ("20 people, including three children and a nurse", 20, None),
        ("five people, three men and two women", 5, None),
        ("three soldiers and two civilians", 5, None),
        ("a guard, two nurses and at least four patients", 7, "at least"),
        ("two soldiers and several civilians", 2, "at least"),
        ("3 soldiers, 2 civilians", 5, None),
        ("two men, both soldiers", 2, None),
        ("six soldiers, two of them officers, and a guide", 7, None),
        ("two men, 22 and 25", 2, None),
        ("Ada Obi, a nurse, and two guards", 3, None),
        ("over 1.2m people", 1_200_000, "at least"),
        ("20 Taliban", 20, None),
        ("850 officers and soldiers", 850, None),
    ],
)
def test_a_count_comes_with_its_bound(phrase, number, bound):
    assert stated_count(phrase, 0, len(phrase))[:2] == (number, bound)


@pytest.mark.parametrize(
    "phrase",
    listed(
        "a 22-year-old; a twenty-two-year-old man; Ada Obi, 22; a man aged 40; The 28 year "
        "old; Flight 370; a Boeing 737; the passengers of Flight 370; dozens; hundreds of "
        "people; several hundred people; tens of thousands; 40%; 12 per cent of voters; the "
        "2004 tsunami victims; 2019 World Championships; no one; a mother of three; those "
        "under 19; between 50 and 60 people; 20-30 people; two or three men; the 5th Brigade; "
        "One Nation; 10 Downing Street; COVID-19 patients; an AK-47; $500; a 500-pound bomb; "
        "30 tonnes of rice; a man"
    ),
)
def test_other_numbers_are_no_counts(phrase):
    assert stated_count(phrase, 0, len(phrase)) is None


@pytest.mark.parametrize(
    ("phrase", "rest", "amount", "currency"),
    [
        ("US$150,000", "", 150_000, "USD"),
        ("£3.2bn", "", 3_200_000_000, "GBP"),
        ("5 million euros", "", 5_000_000, "EUR"),
        ("30,000€", "", 30_000, "EUR"),
        ("$1.125 billion", "", 1_125_000_000, "USD"),
        ("$4.99", "", 4.99, "USD"),
        ("half a million US dollars", "", 500_000, "USD"),
        ("CAD $80,000", "", 80_000, "CAD"),
        ("$5 million Canadian dollars", "", 5_000_000, "CAD"),
        ("€300,000 (US$460,000)", "", 300_000, "EUR"),
        ("CHF100,000", "", 100_000, "CHF"),
        ("12 million yuan", "", 12_000_000, "CNY"),
        ("Rs 20 crore", "", 200_000_000, "INR"),
        ("Rs. 1,50,000", " in Karachi, Pakistan", 150_000, "PKR"),
        ("N5bn", " in Nigeria", 5_000_000_000, "NGN"),
        ("900 pesos", " in Mexico", 900, "MXN"),
        ("900 pesos", "", 900, None),
        ("$5m", " for a Canadian firm", 5_000_000, "USD"),
        ("$5m", " of a total of A$9m", 5_000_000, None),
        ("$5m", ", said Australia's regulator to Australian banks", 5_000_000, None),
        ("2.9 billion", "", 2_900_000_000, None),
    ],
)
def test_money_has_its_amount_and_currency(phrase, rest, amount, currency):
    found = Purse(phrase + rest).sum_in(0, len(phrase), is_money=True)
    assert (found["amount"], found.get("currency")) == (amount, currency)


@pytest.mark.parametrize(
    "phrase",
    listed(
        "millions of dollars; several hundred dollars; between £250m and £300m; $90 million "
        "to $100 million; 5-10 billion euros; 74% of the $364,000; eight years of pay"
    ),
)
def test_vague_sums_and_ranges_have_no_amount(phrase):
    assert Purse(phrase).sum_in(0, len(phrase), is_money=True) == {}


PIECES = listed(
    "0; 1; 13; 31; 2019; 1,200; 99999999999999; ٣; -; /; .; ,; $; Rs; m; a; half; and; one; twenty; hundred; "
    "dozen; million; trillion; the; of; to; last; next; May; ſept; TONİGHT; Feb; week; years; ago; men; \n"
)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=7), st.sampled_from([" ", ""]), st.dates())
def test_any_words_give_a_valid_value_or_none(pieces, gap, today):
    text = gap.join(pieces)
    if written := date_of_phrase(text, today):
        date.fromisoformat((written + "-01-01")[:10])
    if count := stated_count(text, 0, len(text)):
        assert 0 <= count.number <= 10**18 and 0 <= count.start < count.end <= len(text)
    assert Purse(text).sum_in(0, len(text), is_money=True).get("amount", 0) >= 0
