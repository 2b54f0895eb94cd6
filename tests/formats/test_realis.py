import pytest

from spacy_rpee.formats.realis import from_ace, from_ere, from_flags

HAPPENED = {"modality": "Asserted", "polarity": "Positive", "genericity": "Specific", "tense": "Unspecified"}


@pytest.mark.parametrize(
    ("derive", "own", "realis"),
    [
        (from_ace, HAPPENED, "actual"),
        (from_ace, HAPPENED | {"polarity": "Negative", "tense": "Future"}, "negated"),
        (from_ace, HAPPENED | {"tense": "Future"}, "other"),
        (from_ace, HAPPENED | {"modality": "Other"}, "other"),
        (from_ace, HAPPENED | {"genericity": "Generic"}, "other"),
        (from_ace, HAPPENED | {"modality": "?"}, None),
        (from_ace, {"polarity": "Positive"}, None),
        (from_flags, {"Negation": False, "Speculation": False}, "actual"),
        (from_flags, {"negated": "True", "Speculation": True}, "negated"),
        (from_flags, {"Negation": False, "Tense": "Future"}, "other"),
        (from_flags, {"Negation": False, "Speculation": "L2"}, None),
        (from_flags, {"Negation": False, "realis": "other"}, "other"),
        (from_flags, {"Polarity": "Negative", "Checked": False}, None),
    ],
)
def test_realis_is_added_only_where_it_follows(derive, own, realis):
    assert derive(own) == own | ({"realis": realis} if realis else {})


def test_eres_own_value_survives():
    assert from_ere({"realis": "generic"}) == {"ere_realis": "generic", "realis": "other"}
    assert from_ere({"formality": "formal"}) == {"formality": "formal"}
