from spacy_rpee.formats import Ledger


def test_table():
    ledger = Ledger()
    ledger.read(documents=2, events=1200, arguments=7)
    ledger.drop("pronoun", arguments=2)
    ledger.drop("nothing", events=0)
    ledger.change("trimmed", events=1)
    ledger.wrote(documents=2, events=1200, arguments=5)
    assert ledger.table().splitlines() == [
        "                    Documents  Events  Arguments",
        "Read                        2   1,200          7",
        "Dropped                     0       0          2",
        "  pronoun                   0       0          2",
        "Written                     2   1,200          5",
        "  changed: trimmed          0       1          0",
    ]


def test_figures_that_do_not_add_up_show():
    ledger = Ledger()
    ledger.read(events=3)
    ledger.wrote(events=2)
    assert ledger.unaccounted == {"events": 1}
    assert "Not accounted for" in ledger.table()
