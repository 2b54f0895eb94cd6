import pytest

from spacy_rpee.scoring.cluster_scores import ClusterScorer


def scores(*texts):
    scorer = ClusterScorer()
    for predicted, gold in texts:
        scorer.add(zip(predicted, gold, strict=True))
    return [scorer.scores()[key] for key in ("muc_p", "muc_r", "b3_p", "b3_r")]


# A letter is a mention's cluster. The first two are the examples of Bagga and Baldwin (1998).
@pytest.mark.parametrize(
    ("predicted", "gold", "expected"),
    [
        ("aaaaabbbbbbb", "aaaaabbccccc", [9 / 10, 1, 16 / 21, 1]),
        ("aaaaabbaaaaa", "aaaaabbccccc", [9 / 10, 1, 7 / 12, 1]),
        ("aabb", "aaaa", [1, 2 / 3, 1, 1 / 2]),
        ("abcdef", "abbccc", [None, 0, 1, 3 / 6]),
        ("aaaaaa", "abbccc", [3 / 5, 1, 7 / 18, 1]),
    ],
)
def test_worked_examples(predicted, gold, expected):
    assert scores((predicted, gold)) == pytest.approx(expected)


def test_texts_are_summed_and_share_no_cluster():
    assert scores(("aa", "aa"), ("aabb", "aaaa")) == pytest.approx([1, 3 / 4, 1, 4 / 6])
