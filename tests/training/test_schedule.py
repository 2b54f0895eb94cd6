import pytest

from spacy_rpee.training.config import create_pipeline
from spacy_rpee.training.corpus import labelled_docs, sentence_examples
from spacy_rpee.training.schedule import plan


def schedule(n_sentences, n_types, phase_epochs=None, **settings):
    """With one sentence in a batch."""
    settings = {f"phases.{key}": value for key, value in settings.items()} | {"training.batcher.size": 1}
    nlp = create_pipeline("fast", settings=settings)
    trigger = {"text": "Fire", "start": 0, "end": 4}
    records = [
        {"text": "Fire", "events": [{"type": f"Type{n % n_types}", "trigger": trigger, "arguments": []}]}
        for n in range(n_sentences)
    ]
    return plan(nlp, sentence_examples(labelled_docs(nlp, records), context=0), phase_epochs)


@pytest.mark.parametrize("n_types, epochs", [(1, 5), (4, 8), (50, 12)])
def test_the_rarer_the_types_the_more_epochs(n_types, epochs):
    assert schedule(200, n_types).steps == 200 * epochs


def test_given_epochs_are_kept_whatever_the_types():
    assert schedule(200, 50, epochs=3).steps == 600


@pytest.mark.parametrize("n_sentences, steps, pull", [(2, 144, 0.3), (20, 400, 0.5), (80, 400, 1)])
def test_a_small_corpus_is_stretched_and_its_arguments_pull_less(n_sentences, steps, pull):
    found = schedule(n_sentences, 1)
    assert (found.steps, found.argument_pull) == (steps, pull)


@pytest.mark.parametrize("n_types", [1, 20])
def test_rare_types_do_not_shorten_a_phase_with_epochs_of_its_own(n_types):
    assert schedule(40, n_types, phase_epochs=5).steps == 400
