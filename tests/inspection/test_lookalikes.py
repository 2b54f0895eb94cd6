from collections import Counter

import pytest

from spacy_rpee.inspection.lookalikes import find_lookalikes


@pytest.mark.parametrize(
    "usual, variant",
    [
        ("Attack", "attack"),
        ("Attack", "Atack"),
        ("Life:Be-Born", "life.be_born"),
        ("TransferMoney", "Transfer Money"),
        ("Décès", "Deces"),
        ("Buyer", "Buyer\u200b"),
        ("Buyer", "Buyers"),
        ("Organization", "Organisation"),
        ("Offence", "Offense"),
        ("Business:Acquisition", "Business:Aquisition"),
    ],
)
def test_variants_are_found_however_common(usual, variant):
    assert find_lookalikes(Counter({variant: 40, usual: 50})) == [{usual: 50, variant: 40}]


@pytest.mark.parametrize(
    "usual, slip", [("Buyer", "Byuer"), ("Victim", "Vicitm"), ("Place", "Plce"), ("Life:Marry", "life.merry")]
)
def test_a_slip_is_found_when_it_is_hardly_used(usual, slip):
    assert find_lookalikes(Counter({slip: 1, usual: 3})) == [{usual: 3, slip: 1}]


@pytest.mark.parametrize(
    "labels",
    [
        "Transaction:Transfer-Money Transaction:Transfer-Ownership Business:Start-Org Business:End-Org",
        "Treatment Treatment.Drug Treatment.Dosage Combination.Drug Subject.Age Subject.Race",
        "Positive_regulation Negative_regulation Regulation Phosphorylation Dephosphorylation",
        "DNA_methylation DNA_demethylation Catabolism Metabolism Transcription Translation",
        "Site CSite AtLoc ToLoc Theme Theme2 Arg0 Arg1 Participant_1 Participant_2",
        "Employer Employee Attacker Attacked Vote Voter Hire Fire Import Export Sue Use",
        "sub-org obj-org sub-per obj-per sub obj CD4+ CD4-",
        "股份增持 股份减持 股份回购",
    ],
)
def test_real_schemas_pass_even_with_skewed_counts(labels):
    counts = Counter({label: 100 if index % 2 else 1 for index, label in enumerate(labels.split())})
    assert find_lookalikes(counts) == []


def test_two_short_words_in_common_use_are_both_meant():
    assert find_lookalikes(Counter(Contact=60, Contract=40, Charge=30, Change=20)) == []


def test_spellings_of_one_label_form_one_group():
    assert find_lookalikes(Counter(sale=2, Sale=9, SALE=1, Theft=4)) == [{"Sale": 9, "sale": 2, "SALE": 1}]
