import spacy

from spacy_rpee import from_record
from spacy_rpee.inspection import training_warnings

NLP = spacy.blank("en")


def sale(text, trigger="bought", type="Sale", role="Buyer"):
    event = {"type": type, "trigger": trigger, "arguments": [{"role": role, "text": "Orvex"}]}
    return from_record(NLP, {"text": text, "events": [event]})


CLEAN = [sale(f"Orvex bought {number} barges on Monday morning.") for number in range(5)]
DEV = [sale("Orvex bought a tug.")]


def test_a_clean_corpus_gives_none():
    assert training_warnings(CLEAN, DEV) == []


def test_widened_spans_are_told_once():
    (warning,) = training_warnings([*CLEAN, sale("Orvex rebought it.", {"start": 8, "end": 14})], DEV)
    assert 'widens 1 span to whole tokens, such as "bought" to "rebought"' in warning


def test_arguments_that_cannot_be_learnt():
    corpus = [*CLEAN, sale("Orvex came. It bought a tug.")]
    assert training_warnings(corpus, DEV, context=1) == []
    warning, advice = training_warnings(corpus, DEV)
    assert "context_sentences=1 to reach 1 argument" in advice
    assert "1 training argument, which caps recall at 83.3%: 1 outside the trigger's sentence" in warning


def test_dev_labels_that_training_lacks():
    assert training_warnings(CLEAN, [sale("Orvex bought it.", type="Theft", role="Thief")]) == [
        "Dev has types that the training data lacks: Theft (1).",
        "Dev has roles that the training data lacks: Thief (1).",
    ]


def test_a_misspelt_type():
    spelling, rare = training_warnings([*CLEAN, sale("Orvex bought it.", type="sale")], DEV)
    assert "Sale (6) / sale (1)" in spelling
    assert rare == "Types with fewer than 5 training examples: sale (1)."


def test_what_train_and_dev_share():
    texts, sentences = training_warnings(CLEAN, [CLEAN[0], sale(f"It rained. {CLEAN[1].text}")])
    assert '1 dev text, such as "Orvex bought 0' in texts
    assert '1 dev sentence, such as "Orvex bought 1' in sentences
