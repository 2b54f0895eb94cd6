import random
from itertools import permutations

import pytest

from spacy_rpee.scoring import matching
from spacy_rpee.scoring.intervals import bootstrap_intervals
from spacy_rpee.scoring.overlap import overlap_scores, score_by_overlap


def at(start, end, *arguments, label="Sale"):
    fillers = [{"role": role, "start": first, "end": last} for role, first, last in arguments]
    return {"type": label, "trigger": {"start": start, "end": end}, "arguments": fillers}


@pytest.mark.parametrize(
    ("found", "gold", "annotated", "expected"),
    [
        ([at(0, 5, ("A", 6, 9))], [at(4, 6, ("A", 8, 12))], {}, (1, 1)),
        ([at(0, 4, ("A", 6, 9))], [at(4, 6, ("A", 6, 9))], {}, (0, 0)),
        ([at(0, 4, ("B", 6, 9))], [at(0, 4, ("A", 6, 9))], {}, (1, 0)),
        ([at(0, 2), at(2, 4)], [at(0, 4)], {}, (2 / 3, 0)),
        ([at(0, 9), at(1, 2)], [at(0, 2), at(7, 9)], {}, (1, 0)),
        ([at(0, 4), at(5, 6, label="Quit")], [at(0, 4)], {}, (2 / 3, 0)),
        ([at(0, 4), at(5, 6, label="Quit")], [at(0, 4)], {"types": ["Sale"]}, (1, 0)),
        ([at(0, 4, ("A", 6, 9), ("B", 6, 9))], [at(0, 4, ("A", 6, 9))], {"roles": ["A"]}, (1, 1)),
    ],
)
def test_scores_by_overlap(found, gold, annotated, expected):
    scores = score_by_overlap([(found, {"text": "x" * 20, "events": gold, "annotated": annotated})])
    assert (scores["trig_c_f"], scores["arg_c_plus_f"]) == pytest.approx(expected)


def pair(found, gold, **more):
    return found, {"text": "x" * 20, "events": gold, **more}


def test_each_type_has_its_own():
    gold = [at(0, 4, ("A", 6, 9), ("B", 10, 12)), at(5, 6, label="Quit")]
    scores = overlap_scores([pair([at(1, 3, ("A", 7, 9))], gold)])
    assert scores["trig_c_overlap_r"] == 0.5
    assert {label: row["f"] for label, row in scores["trig_c_overlap_per_type"].items()} == {
        "Quit": 0,
        "Sale": 1,
    }
    assert scores["arg_c_plus_overlap_per_type"]["Sale"] == {
        "p": 1,
        "r": 0.5,
        "f": pytest.approx(2 / 3),
        "gold": 2,
    }


def test_the_matching_is_as_large_as_any():
    draw = random.Random(0)
    for _ in range(200):
        found, wanted = (
            [((), ((start, start + draw.randint(1, 5)),)) for start in draw.choices(range(10), k=5)]
            for _ in "12"
        )
        fits = [[matching.overlap(ours[1][0], theirs[1][0]) for theirs in wanted] for ours in found]
        partners = matching.match(found, wanted)
        assert all(fits[ours][theirs] for ours, theirs in partners.items())
        most = max(sum(fits[i][j] for i, j in enumerate(order)) for order in permutations(range(5)))
        assert len(set(partners.values())) == len(partners) == most


def test_an_equal_span_is_preferred():
    assert matching.match([((), ((0, 3),)), ((), ((0, 9),))], [((), ((0, 9),))]) == {1: 0}


def test_only_neighbours_are_compared(monkeypatch):
    calls = []
    monkeypatch.setattr(matching, "overlap", lambda *spans: calls.append(spans) or True)
    found, wanted = ([((), ((4 * n + shift, 4 * n + shift + 3),)) for n in range(2000)] for shift in (0, 2))
    assert len(matching.match(found, wanted)) == 2000 and len(calls) < 4000


def test_the_interval_is_the_binomial_one_in_any_order():
    pairs = [pair([at(0, 4)], [at(0, 4)])] * 50 + [pair([at(1, 4)], [at(0, 4)])] * 50
    intervals = bootstrap_intervals(pairs)
    assert intervals["trig_c_f_interval"] == pytest.approx([0.4, 0.6], abs=0.015)
    assert intervals["trig_c_overlap_f_interval"] == [1, 1]
    assert bootstrap_intervals(pairs[::-1]) == intervals


def test_the_records_of_one_document_are_drawn_together():
    pairs = [pair([at(n % 2, 4)], [at(0, 4)], doc_id=n % 2) for n in range(100)]
    assert bootstrap_intervals(pairs)["trig_c_f_interval"] == [0, 1]
    assert bootstrap_intervals(pairs[::2])["trig_c_f_interval"] is None
