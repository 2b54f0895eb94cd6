import numpy
import pytest

from spacy_rpee.nn.decoding import decode_nearest, decode_pairs, decode_triggers, decode_whole_triggers


@pytest.mark.parametrize(
    "threshold, expected",
    [
        (0.5, [(0, 0, 1, 0.7), (0, 3, 3, 0.6), (0, 4, 4, 0.8), (1, 0, 0, 0.75)]),
        (0.85, [(0, 1, 1, 0.9)]),
        (1, []),
    ],
)
def test_triggers_are_runs_within_a_sentence(threshold, expected):
    scores = numpy.array([[0.5, 0.9, 0.1, 0.6, 0.8], [0.75, 0, 0, 0, 0]]).T
    found = decode_triggers(scores, numpy.full(2, threshold), sentence_of=numpy.array([0, 0, 0, 0, 1]))
    assert found == [pytest.approx(one) for one in expected]


def arguments(heads, tails, event_of=None, decode=decode_nearest, **options):
    scores = numpy.array([heads, tails]).T[:, None, :]
    event_of = numpy.array(event_of or [0] * len(heads))
    return [one[1:] for one in decode(scores, numpy.array([0.5]), event_of=event_of, **options)]


def test_a_run_gives_its_peak_and_a_head_takes_the_nearest_tail():
    heads, tails = [0.6, 0.9, 0, 0, 0.7, 0, 0], [0, 0, 0.8, 0.6, 0, 0, 0.9]
    assert arguments(heads, tails) == [(1, 2, 0.8), (4, 6, 0.7)]
    assert arguments(heads, tails, max_length=2) == [(1, 2, 0.8)]


def test_a_head_needs_a_tail_at_or_after_it_in_its_own_event():
    assert arguments([0.9], [0.6]) == [(0, 0, 0.6)]
    assert arguments([0, 0.9], [0.9, 0]) == []
    assert arguments([0.9, 0], [0, 0.9], event_of=[0, 1]) == []


@pytest.mark.parametrize(
    "heads, tails, options, expected",
    [
        ([0.4, 0, 0], [0, 0, 0.9], {}, [(0, 2, 0.6)]),  # a sure tail carries a doubtful head
        ([0.4, 0, 0], [0, 0, 0.9], {"max_length": 2}, []),
        ([0.9, 0.6, 0], [0, 0, 0.9], {}, [(0, 2, 0.9)]),
        ([1, 0, 0.64], [0.81, 0, 1], {}, [(0, 0, 0.9), (2, 2, 0.8)]),  # not one span over two fillers
        ([1, 1], [1, 1], {}, [(0, 0, 1), (1, 1, 1)]),
        ([0, 0.9], [0.9, 0], {}, []),
        ([0.9, 0, 1], [0, 0.9, 1], {"event_of": [0, 1, 2]}, [(2, 2, 1)]),
    ],
)
def test_pairs(heads, tails, options, expected):
    assert arguments(heads, tails, decode=decode_pairs, **options) == [pytest.approx(one) for one in expected]


@pytest.mark.parametrize(
    "spans, options, expected",
    [
        ([[0, 0.729], [0, 0], [0, 0]], {}, [(0, 2, 0.9)]),  # the last column is for all longer spans
        ([[0, 0.729], [0, 0], [0, 0]], {"max_length": 2}, []),
        ([[0.512, 0.2], [1, 1], [0.729, 0]], {}, [(2, 2, 0.9), (0, 0, 0.8)]),
        ([[0.1, 0.1], [1, 1], [0.1, 1]], {}, []),
    ],
)
def test_the_spans_own_scores_say_which_head_goes_with_which_tail(spans, options, expected):
    found = arguments([1, 0, 1], [1, 0, 1], decode=decode_pairs, spans=numpy.array(spans), **options)
    assert found == [pytest.approx(one) for one in expected]


def test_two_sure_fillers_are_not_merged_by_a_span_that_another_role_fills():
    spans = numpy.array([[0.9, 0, 1], [0, 0, 0], [0.9, 0, 0]])
    found = arguments([1, 0, 0.9], [0.9, 0, 1], decode=decode_pairs, spans=spans)
    assert [one[:2] for one in found] == [(0, 0), (2, 2)]


@pytest.mark.parametrize(
    "scores, expected",
    [
        ([0.9, 0, 0.7, 0, 0.85, 0.6], [(0, 0), (4, 4), (5, 5)]),  # the last is alone in its sentence
        ([0.6, 0.9, 0.85, 0.7, 0, 0.4], [(1, 2)]),
        ([0.9, 0.6, 0.85, 0, 0, 0], [(0, 2)]),  # trimmed, but never split
    ],
)
def test_a_trigger_starts_and_ends_at_strong_tokens(scores, expected):
    sentence_of = numpy.arange(6) // 5
    found = decode_triggers(
        numpy.array([scores]).T, numpy.array([0.5]), sentence_of=sentence_of, further_odds=4
    )
    assert [(one.first, one.last) for one in found] == expected


def whole_triggers(tokens, spans, threshold=0.5, **options):
    """`spans` maps a first and a last token to their score. From four tokens up, spans share one."""
    table = numpy.zeros((len(tokens), 4))
    for (first, last), score in spans.items():
        table[first, last - first] = score
    found = decode_whole_triggers(
        numpy.array([tokens]).T,
        numpy.array([threshold]),
        spans=table,
        sentence_of=numpy.arange(len(tokens)) // 6,
        **options,
    )
    return [(one.first, one.last) for one in found]


@pytest.mark.parametrize(
    "tokens, spans, expected",
    [
        ([0.3, 0.2, 0.95], {(0, 2): 0.9, (2, 2): 0.3}, [(0, 2)]),  # weak words belong to a likely phrase
        ([0.6, 0.9, 0], {(0, 1): 0.3, (1, 1): 0.8}, [(1, 1)]),
        ([0.9, 0.9], {(0, 0): 0.9, (1, 1): 0.9, (0, 1): 0.1}, [(0, 0), (1, 1)]),  # neighbours stay apart
        ([0.9, 0.1], {(0, 0): 0.2, (1, 1): 0.9}, []),
        ([0.5], {(0, 0): 0.5}, [(0, 0)]),
        ([0.9] * 8, {(0, 3): 0.9}, [(0, 5)]),  # the longest go on while their tokens do, within the sentence
        ([0.9] * 5 + [0.1], {(0, 3): 0.9}, [(0, 4)]),
    ],
)
def test_a_trigger_is_judged_as_a_whole(tokens, spans, expected):
    assert whole_triggers(tokens, spans) == expected


def test_a_sentences_further_whole_triggers_need_better_odds():
    tokens = [0.9, 0, 0.7, 0, 0.85, 0, 0.6]
    spans = {(row, row): score for row, score in enumerate(tokens)}
    assert whole_triggers(tokens, spans, further_odds=4) == [(0, 0), (4, 4), (6, 6)]
    assert whole_triggers(tokens, spans, numpy.inf) == []


def test_no_whole_trigger_is_lost_to_the_shortcut():
    random = numpy.random.default_rng(0)
    for _ in range(50):
        tokens, thresholds = random.random((12, 3)) ** 2, random.choice([0.1, 0.5, 0.7, numpy.inf], 3)
        spans = numpy.zeros((12, 4))
        spans[::3, :3] = random.random((4, 3))  # those of one start overlap, and no others
        expected = []
        for label, first in numpy.ndindex(3, 12):
            means = [tokens[first : first + n + 1, label].mean() for n in range(4)]
            if (scores := numpy.sqrt(means * spans[first])).max() >= thresholds[label]:
                expected.append((label, first, first + scores.argmax(), pytest.approx(scores.max())))
        found = decode_whole_triggers(tokens, thresholds, spans=spans, sentence_of=numpy.zeros(12, int))
        assert found == expected
