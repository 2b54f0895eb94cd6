import pytest
import spacy
import srsly

import spacy_rpee
from spacy_rpee.doc.conversion import example_of
from spacy_rpee.models.token_rows import rows_for
from spacy_rpee.pipeline.triggers import trigger_targets
from spacy_rpee.training.config import create_pipeline
from spacy_rpee.training.corpus import labelled_docs, sentence_examples
from tests.support import event

pytestmark = [
    pytest.mark.filterwarnings("ignore::UserWarning"),
    pytest.mark.usefixtures("no_tokenizer_exceptions"),
]

PHRASE = {"text": "It has yet to be sold.", "events": [event("Sale", "has yet to be sold", Item="It")]}
WORD = {"text": "Holt sold it.", "events": [event("Sale", "sold", Item="it")]}
TOUCHING = {"text": "Rebels bought resold it.", "events": [event("Sale", "bought"), event("Sale", "resold")]}
RECORDS = [PHRASE, WORD, TOUCHING]


def triggers_of(nlp):
    return [[one.trigger.text for one in nlp(record["text"])._.events] for record in RECORDS]


def scores_spans(nlp):
    return bool(nlp.get_pipe("rpee_triggers").head.module.n_span_lengths)


@pytest.fixture(scope="module")
def trained(tiny, tmp_path_factory):
    settings = {
        "components.rpee_triggers.model.score_spans": True,
        "method.beta": 1,
        "training.optimizer.learn_rate": 0.005,
        "phases.sesa_epochs": 0,
    }
    folder = tmp_path_factory.mktemp("whole") / "model"
    spacy_rpee.train(RECORDS, folder, dev=RECORDS, preset="fast", encoder=tiny, settings=settings)
    return folder


def test_phrases_come_out_whole_and_neighbours_apart(trained):
    nlp = spacy.load(trained)
    assert triggers_of(nlp) == [["has yet to be sold"], ["sold"], ["bought", "resold"]]
    assert not nlp("")._.events


def test_init_and_a_student_keep_the_spans(trained, tiny, tmp_path):
    further = spacy_rpee.train(RECORDS, dev=RECORDS, init=trained, settings={"training.max_steps": 1})
    assert triggers_of(further) == triggers_of(spacy.load(trained))
    texts = [{"text": f"{record['text']} {number}"} for record in RECORDS for number in range(4)]
    srsly.write_jsonl(source := tmp_path / "texts.jsonl", texts)
    spacy_rpee.distill(source, tmp_path / "small", teacher=trained, encoder=tiny, epochs=0.5)
    assert triggers_of(spacy.load(tmp_path / "small"))[0] == ["has yet to be sold"]


def test_init_adds_no_untrained_spans_to_trained_triggers(tiny, tmp_path):
    settings = {"training.max_steps": 1, "phases.sesa_epochs": 0}
    spacy_rpee.train([WORD], tmp_path / "elder", dev=[WORD], preset="fast", encoder=tiny, settings=settings)
    further = spacy_rpee.train([PHRASE] * 20, dev=[PHRASE], init=tmp_path / "elder", settings=settings)
    assert not scores_spans(further)


@pytest.mark.parametrize(
    "preset, n_phrases, n_words, expected",
    [("fast", 20, 20, True), ("fast", 19, 0, False), ("fast", 20, 120, False), ("paper", 20, 0, False)],
)
def test_spans_are_scored_where_phrases_are_common(tiny, tmp_path, preset, n_phrases, n_words, expected):
    nlp = create_pipeline(preset, encoder=tiny)
    examples = sentence_examples(labelled_docs(nlp, [PHRASE] * n_phrases + [WORD] * n_words), context=0)
    nlp.remove_pipe("rpee_attributes")
    nlp.initialize(lambda: examples)
    nlp.to_disk(tmp_path)
    assert scores_spans(spacy.load(tmp_path)) == expected


@pytest.mark.parametrize("annotated, n_known", [({}, 8), ({"types": ["Sale"]}, 3)])
def test_a_span_may_be_a_trigger_of_a_type_that_is_left_out(annotated, n_known):
    examples = list(map(example_of, labelled_docs(spacy.blank("en"), [WORD | {"annotated": annotated}])))
    rows = rows_for([eg.predicted for eg in examples])
    targets, known = (
        one[:, 2:] for one in trigger_targets(examples, rows, ["Sale", "Die"], n_span_lengths=2)
    )
    assert targets.nonzero() == ([1], [0])
    assert known.sum() == n_known and known[0, 1] and known[1].all()
