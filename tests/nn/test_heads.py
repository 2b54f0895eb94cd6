import torch

from spacy_rpee.nn.heads import ArgumentHead, States, TriggerHead
from spacy_rpee.nn.reward_penalty import SingleFactor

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
