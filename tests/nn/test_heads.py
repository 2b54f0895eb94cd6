import torch

from spacy_rpee.nn.argument_head import ArgumentHead, Reader
from spacy_rpee.nn.reward_penalty import SingleFactor
from spacy_rpee.nn.sentence_encoder import States
from spacy_rpee.nn.span_scorer import SPAN_LENGTHS, SpanScorer
from spacy_rpee.nn.trigger_head import TriggerHead

SHARED = {"width": 4, "hidden_width": 16, "dropout": 0.0, "form": SingleFactor(), "use_sentence": True}


def states():
    torch.manual_seed(0)
    return States(
        torch.randn(3, 4), torch.randn(2, 4), torch.tensor([0, 0, 1]), torch.zeros(3, dtype=torch.long)
    )


def test_a_token_is_its_state_joined_with_its_sentences():
    given, head = states(), TriggerHead(counts=[1, 1], beta=0, **SHARED)
    joined = torch.cat([given.tokens, given.sentences[[0, 0, 1]]], dim=1)
    weight = torch.cat([head.representation.token.weight, head.representation.sentence.weight], dim=1)
    hidden = (joined @ weight.T + head.representation.token.bias).clamp(min=0)
    torch.testing.assert_close(head(given), hidden @ head.output.weight.T + head.output.bias)


def test_only_the_default_argument_head_tells_events_apart():
    # Two events ask about the same token.
    asked = {
        "triggers": torch.tensor([[0, 0], [1, 1]]),
        "types": torch.tensor([0, 0]),
        "pairs": torch.tensor([[0, 1], [1, 1]]),
    }
    for use_trigger in (True, False):
        first, second = ArgumentHead(n_types=1, n_roles=2, use_trigger=use_trigger, **SHARED)(
            states(), **asked
        )
        assert torch.allclose(first, second) != use_trigger


def test_the_reader_sees_all_of_its_own_event_and_nothing_of_another():
    given = states()
    head = ArgumentHead(n_types=2, n_roles=1, use_trigger=True, reader_width=8, **SHARED)

    def logits(given, types, pairs):
        triggers = torch.zeros(len(types), 2, dtype=torch.long)
        return head(given, triggers=triggers, types=torch.tensor(types), pairs=torch.tensor(pairs))

    short = logits(given, [0], [[0, 0], [0, 1]])
    among = logits(given, [1, 0, 1], [[0, 0], [0, 1], [0, 2], [1, 0], [1, 1], [2, 0]])
    torch.testing.assert_close(among[3:5], short)
    assert short.shape == (2, 2 + SPAN_LENGTHS)
    assert (short[:, 2:].sigmoid() > 0).nonzero().tolist() == [[0, 0], [0, 1], [1, 0]]

    whole = [[0, 0], [0, 1], [0, 2]]
    for changed, watched in [(2, 1), (1, 2)]:
        other = given._replace(tokens=given.tokens.index_fill(0, torch.tensor(changed), 3))
        assert not logits(other, [0], whole)[watched, :2].allclose(logits(given, [0], whole)[watched, :2])


def test_events_of_any_lengths_score_together_as_they_do_alone():
    torch.manual_seed(0)
    zeros = torch.zeros(200, dtype=torch.long)
    given = States(torch.randn(200, 4), torch.randn(1, 4), zeros, zeros)
    head = ArgumentHead(n_types=1, n_roles=1, use_trigger=True, reader_width=8, **SHARED)

    def logits(events):
        pairs = torch.tensor([(event, row) for event, rows in enumerate(events) for row in rows])
        triggers = torch.tensor([(rows[0], rows[0]) for rows in events])
        return head(given, triggers=triggers, types=zeros[: len(events)], pairs=pairs)

    events = [range(3, 8), range(200), range(9, 10), range(20, 90), range(4, 9), range(130)]
    torch.testing.assert_close(logits(events), torch.cat([logits([rows]) for rows in events]))


def test_the_reader_reads_each_event_from_both_ends():
    torch.manual_seed(0)
    reader, hidden, lengths = Reader(6, 3), torch.randn(10, 6), [2, 7, 1]
    read = [
        torch.cat([reader.onward(rows)[0], reader.back(rows.flip(0))[0].flip(0)], dim=1)
        for rows in hidden.split(lengths)
    ]
    torch.testing.assert_close(reader(hidden, lengths), reader.output(torch.cat(read)))


def test_a_spans_score_comes_from_its_own_two_ends():
    torch.manual_seed(0)
    scorer, features = SpanScorer(6, initial_logit=0), torch.randn(150, 6)
    logits = scorer(features, tokens_after=torch.arange(150).flip(0))
    first, last = scorer.ends(features).chunk(2, dim=1)
    for further in range(SPAN_LENGTHS - 1):
        torch.testing.assert_close(logits[: 150 - further, further], (first @ last.T).diagonal(further) / 16)


def test_trigger_spans_run_across_the_parts_of_a_long_doc_but_not_across_sentences(monkeypatch):
    torch.manual_seed(0)
    sentence_of = torch.arange(200) // 90
    given = States(torch.randn(200, 4), torch.randn(3, 4), sentence_of, torch.zeros_like(sentence_of))
    head = TriggerHead(counts=[1, 1], beta=0, score_spans=True, **SHARED)
    whole = head(given)
    assert (whole[87, 2:] > -100).tolist() == [True] * 3 + [False] * (SPAN_LENGTHS - 3)
    monkeypatch.setattr("spacy_rpee.nn.trigger_head.ROWS_AT_ONCE", 7)
    torch.testing.assert_close(head(given), whole)
