"""From choices to probabilities."""

import numpy
import pytest
import torch

from spacy_rpee.incidents.choices import Choice, Option
from spacy_rpee.incidents.merging import Merging
from spacy_rpee.models import incident_model
from spacy_rpee.models.choosing import Asked, judge
from spacy_rpee.nn.chooser import Chooser
from tests.incidents.marked import marked_article


def test_a_choice_is_judged_as_it_would_be_alone_even_among_some_without_options():
    torch.manual_seed(0)
    chooser = Chooser(width=8, buckets=64, hidden_width=4, dropout=0.5)
    article, states = marked_article("Five men died."), torch.randn(4, 8).numpy()
    options = [Option(1, ["a"], [(0, 4)]), Option(2, ["b", "c"], [(0, 8)])]
    choices = [Choice(None, own, ["d"], [(9, 13)]) for own in ([], options, [], options[1:], [])]
    asked = [Asked(choice, article, states) for choice in choices]
    together = [one.probabilities for one in judge(chooser, asked)]
    assert list(map(len, together)) == [0, 2, 0, 1, 0]
    assert together == [pytest.approx(judge(chooser, [one])[0].probabilities, abs=1e-6) for one in asked]


def test_many_choices_share_their_features_and_lose_none(monkeypatch):
    monkeypatch.setattr(incident_model, "_CHOICES_LEFT_AS_MADE", 1)
    article = marked_article("A [Attack:1 raid], a [Attack:2 raid] and a [Attack:3 raid].")
    [asked] = incident_model._ask(Merging(), [incident_model.Reading(article, numpy.zeros((0, 0)))])
    options = [one.choice.options[0] for one in asked]
    made = [choice.options[0] for choice in Merging().choices(article)]
    assert [one._replace(features=list(one.features)) for one in options] == made
    assert options[1].features[1] is options[2].features[1]
