"""What any trainable spaCy component owes its users, for each of ours."""

import json
import multiprocessing
import os
import pickle
import subprocess
import sys
from functools import partial

import numpy
import pytest
import spacy
import srsly
import torch
from safetensors.torch import load_file
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import load_model_from_config

from spacy_rpee import RpeeError, from_record, to_example, to_record
from spacy_rpee.models.shim import shims_of
from spacy_rpee.nn.span_scorer import SPAN_LENGTHS
from spacy_rpee.pipeline.base.head_pipe import model_config
from tests import support
from tests.support import ALL_HEADS as HEADS
from tests.support import JUDGED as RECORDS
from tests.support import QUICK_START, TEXTS, event, fit, plain

untrained = partial(support.untrained, heads=HEADS)
initialized = partial(support.initialized, heads=HEADS, records=RECORDS)
each_head = pytest.mark.parametrize("name", HEADS)


@pytest.fixture
def overfitted(judging):
    return judging


@pytest.fixture
def overfitted_folder(judging_folder):
    return judging_folder


def examples_for(nlp, records=RECORDS):
    return support.examples_for(nlp, records)


def records(nlp, texts=TEXTS):
    return [to_record(doc) for doc in nlp.pipe(texts)]


def raw_scores(nlp, name, texts):
    with nlp.select_pipes(disable="rpee_cleaner"):
        return nlp.get_pipe(name).predict(list(nlp.pipe(texts)))


def gradient_size(nlp, name, examples):
    nlp.update(examples, sgd=False)
    (head,) = shims_of(nlp.get_pipe(name).model)
    return sum(
        float(weight.grad.abs().sum()) for weight in head.module.parameters() if weight.grad is not None
    )


@each_head
@pytest.mark.parametrize("config", [{"threshold": "high"}, {"threshold": 2.0}, {"model": {"dropout": 1.0}}])
def test_bad_config_is_refused(name, config):
    with pytest.raises(ValueError, match="threshold|dropout"):
        spacy.blank("en").add_pipe(name, config=config)


@each_head
def test_analysis_spots_a_missing_encoder(name, overfitted):
    nlp = spacy.blank("en")
    nlp.add_pipe(name)
    assert "doc._.rpee_states" in nlp.analyze_pipes()["problems"][name]
    assert overfitted.analyze_pipes()["problems"][name] == []


@each_head
def test_labels(name, tiny):
    nlp = untrained(tiny, heads=[name])
    pipe = nlp.get_pipe(name)
    with pytest.raises(ValueError, match="E109"):
        pipe(nlp.make_doc("a"))
    with pytest.raises(ValueError, match="E143"):
        nlp.initialize(lambda: examples_for(nlp, RECORDS[3:]))
    with pytest.raises(ValueError, match="E187"):
        pipe.add_label(3)
    assert (pipe.add_label("Extra"), pipe.add_label("Extra")) == (1, 0)
    nlp.initialize(lambda: examples_for(nlp))
    assert set(pipe.labels) == {"Extra", "Attack", "Die", "Quit", "Sale"}
    if name == "rpee_attributes":  # its model is blind to the type
        assert pipe.add_label("Late") == 1
        return
    with pytest.raises(ValueError, match="Add labels before"):
        pipe.add_label("Late")
    with pytest.raises(ValueError, match="no label 'Late'"):
        nlp.update(examples_for(nlp, [{"text": "a", "events": [event("Late", "a")]}]))


@each_head
def test_labels_can_be_given_as_a_file(name, overfitted, tiny, tmp_path):
    srsly.write_json(tmp_path / "labels.json", overfitted.get_pipe(name).label_data)
    nlp = untrained(tiny, heads=[name])
    reader = {"@readers": "spacy.read_labels.v1", "path": str(tmp_path / "labels.json")}
    nlp.config["initialize"]["components"][name] = {"labels": reader}
    nlp.initialize()
    assert nlp.get_pipe(name).label_data == overfitted.get_pipe(name).label_data


@each_head
@pytest.mark.parametrize("get_examples", [[], lambda: None, lambda: [], lambda: RECORDS])
def test_initialize_needs_examples(name, tiny, get_examples):
    with pytest.raises(TypeError):
        untrained(tiny).get_pipe(name).initialize(get_examples)


def test_overfitting_gives_exactly_the_gold(overfitted):
    assert set(overfitted.meta["last_losses"]) > set(HEADS)
    assert max(overfitted.meta["last_losses"].values()) < 0.02
    for record in RECORDS:
        doc = overfitted(record["text"])
        assert plain(doc) == plain(from_record(overfitted, record))
        assert set(next(doc.sents)._.event_types) == {one["type"] for one in record["events"]}
        assert all(0.5 < one.score <= 1 for each in doc._.events for one in [each, *each.arguments])
        assert [one.attributes for one in doc._.events] == [one["attributes"] for one in record["events"]]
        assert doc.user_data == {}
    scores = overfitted.evaluate(examples_for(overfitted))
    assert set(overfitted.config["training"]["score_weights"]) <= set(scores)
    names = ("sesa", "trig_i", "trig_c", "arg_i", "arg_c", "arg_i_plus", "arg_c_plus")
    assert {scores[f"{name}_{part}"] for name in names for part in "prf"} == {1.0}


def test_unannotated_docs_are_not_scored_as_having_no_events(overfitted):
    unknown, none = ({"text": TEXTS[0], **labels} for labels in ({}, {"events": []}))
    keys = ("sesa_f", "trig_c_f", "arg_c_f")
    assert [overfitted.evaluate([to_example(overfitted, unknown)]).get(key) for key in keys] == [None] * 3
    assert [overfitted.evaluate([to_example(overfitted, none)])[key] for key in keys] == [0] * 3


@each_head
def test_the_scorer_is_replaceable(name):
    spacy.registry.scorers.register("constant_scorer", func=lambda: lambda examples, **_: {"mine": 1})
    pipe = spacy.blank("en").add_pipe(name, config={"scorer": {"@scorers": "constant_scorer"}})
    assert pipe.score([]) == {"mine": 1}


@pytest.mark.parametrize(
    "reload",
    [
        lambda nlp, folder: spacy.load(folder),
        lambda nlp, folder: load_model_from_config(nlp.config).from_bytes(nlp.to_bytes()),
        lambda nlp, folder: pickle.loads(pickle.dumps(nlp)),
    ],
)
def test_reloading_keeps_predictions(overfitted, overfitted_folder, reload):
    again = reload(overfitted, overfitted_folder)
    assert records(again) == records(overfitted)
    assert all(again.get_pipe(name).cfg == overfitted.get_pipe(name).cfg for name in HEADS)
    assert again(TEXTS[0])._.events[0].trigger.label_ == "Sale"


@each_head
def test_exclude_is_honoured(name, overfitted, tiny):
    fresh = untrained(tiny).get_pipe(name)
    assert fresh.from_bytes(overfitted.get_pipe(name).to_bytes(exclude=["cfg"])).labels == ()


def test_a_saved_pipeline_has_no_pickles_and_reports_damage(overfitted, tmp_path):
    overfitted.to_disk(tmp_path)
    weights = tmp_path / "rpee_triggers/model/head/weights.safetensors"
    weights.write_bytes(pickle.dumps({}))
    with pytest.raises(RpeeError, match="damaged"):
        spacy.load(tmp_path)


@each_head
def test_batches_do_not_change_scores(name, overfitted):
    texts = [TEXTS[0], "", "Orvex", " and ".join(TEXTS * 6).replace(".", ""), " ".join(TEXTS)]
    single = numpy.concatenate([raw_scores(overfitted, name, [text]) for text in texts])
    numpy.testing.assert_allclose(raw_scores(overfitted, name, texts), single, atol=1e-4)


@pytest.mark.parametrize("texts", [[""], [" \n\n\t"], ["a"], ["", " ", TEXTS[3]]])
def test_empty_input(overfitted, tiny, texts):
    assert [one["events"] for one in records(overfitted, [text for text in texts if text != "a"])] == [
        [] for text in texts if text != "a"
    ]
    nlp = initialized(tiny)
    losses = fit(nlp, 2, records=[{"text": text, "events": []} for text in texts])
    assert losses["rpee_arguments"] == 0
    assert (losses["rpee_triggers"] > 0) == bool("".join(texts).strip())


@pytest.mark.parametrize("before", ["\n" * 1000, "x" * 20_000 + "\n\n", "fine " * 700 + "\n\n"])
def test_nothing_hides_a_later_event(overfitted, before):
    assert plain(overfitted(before + TEXTS[0]))[-1] == plain(overfitted(TEXTS[0]))[0]


def test_a_hard_wrapped_line_changes_nothing(overfitted):
    (found,) = overfitted("Orvex\nbought the\n   barge.")._.events
    assert [one.span.text for one in found.arguments] == ["Orvex", "the\n   barge"]
    assert found.score == overfitted(TEXTS[0])._.events[0].score


@each_head
def test_missing_annotation_adds_no_gradient(name, tiny):
    nlp = initialized(tiny)
    unknown = [
        {"text": TEXTS[0]},
        {"text": TEXTS[0], "events": [], "annotated": {"types": []}},
        {"text": TEXTS[0], "events": [], "annotated": {"spans": []}},
    ]
    assert gradient_size(nlp, name, examples_for(nlp, unknown)) == 0
    assert gradient_size(nlp, name, examples_for(nlp)) > 0


def test_gradients_lie_exactly_where_labels_are_complete(tiny):
    nlp = initialized(tiny)
    annotated = {"types": ["Die", "Sale"], "roles": ["Buyer"], "spans": [[0, 12]]}
    record = {"text": TEXTS[0], "events": [event("Sale", "bought", Buyer="Orvex")], "annotated": annotated}

    def signs(name, *shape):
        return nlp.get_pipe(name).get_loss([to_example(nlp, record)], torch.zeros(shape))[1].sign()

    # The types are Attack, Die, Quit and Sale. Die is no negative for SESA: some words are unknown.
    assert signs("sesa_classifier", 1, 4).tolist() == [[0, 0, 0, -1]]
    assert signs("rpee_triggers", 5, 4).tolist() == [[0, 1, 0, 1], [0, 1, 0, -1], *[[0] * 4] * 3]
    roles = nlp.get_pipe("rpee_arguments").decided_labels
    ends, spans = signs("rpee_arguments", 5, 2 * len(roles) + SPAN_LENGTHS).split(
        [2 * len(roles), SPAN_LENGTHS], dim=1
    )
    assert ends.reshape(5, -1, 2)[:, roles.index("Buyer")].tolist() == [[-1, -1], *[[1, 1]] * 4]
    assert ends.abs().sum() == 10
    # Any other span may be the Goods.
    assert (spans[0, 0], spans.abs().sum()) == (-1, 1)


def test_a_span_is_taught_by_its_start_and_length_however_long(tiny):
    goods = " ".join(["barge"] * (SPAN_LENGTHS + 9))
    record = {"text": f"Orvex Holt bought {goods}", "events": [event("Sale", "bought")]}
    record["events"][0]["arguments"] = [
        {"role": "Buyer", "text": "Orvex Holt"},
        {"role": "Goods", "text": goods, "start": 18, "end": len(record["text"])},
    ]
    nlp = initialized(tiny)
    pipe = nlp.get_pipe("rpee_arguments")
    logits = torch.zeros(SPAN_LENGTHS + 12, 2 * len(pipe.decided_labels) + SPAN_LENGTHS)
    gradient = pipe.get_loss([to_example(nlp, record)], logits)[1]
    assert (gradient[:, -SPAN_LENGTHS:] < 0).nonzero().tolist() == [[0, 1], [3, SPAN_LENGTHS - 1]]
    assert gradient[:, -SPAN_LENGTHS:].all()
    doc = from_record(nlp, record)
    pipe.set_annotations([doc], (gradient < 0).float().numpy())
    assert [one.span.text for one in doc._.events[0].arguments] == ["Orvex Holt", goods]


def test_other_tokenization_is_aligned_by_characters(tiny):
    nlp = initialized(tiny)
    predicted = Doc(nlp.vocab, words=["Orvex", "bou", "ght the", "barge."], spaces=[True, False, True, False])
    example = Example(predicted, from_record(nlp, RECORDS[0]))
    _, gradient = nlp.get_pipe("rpee_triggers").get_loss([example], torch.zeros(4, 4))
    assert (gradient < 0).nonzero().tolist() == [[1, 3], [2, 3]]


def test_removing_gold_changes_no_prediction(overfitted_folder):
    nlp = spacy.load(overfitted_folder, config={"components.sesa_classifier.event_encoder": True})
    for record in RECORDS:
        with_gold, without = nlp(from_record(nlp, record)), nlp(record["text"])
        assert with_gold._.events == without._.events
        assert with_gold[:]._.event_types == without[:]._.event_types


def test_a_second_run_replaces_the_first_and_leaves_other_types(overfitted):
    doc = overfitted(TEXTS[0])
    first = doc._.events
    doc._.events = [*first, event("Other", "barge", Owner="Orvex")]
    *again, other = overfitted(doc)._.events
    assert again == first
    assert (other.type, other.arguments[0].role) == ("Other", "Owner")


def test_arguments_work_on_a_rule_matchers_triggers(overfitted):
    nlp = spacy.blank("en")
    for name in ("rpee_encoder", "rpee_arguments", "rpee_cleaner"):
        nlp.add_pipe(name, source=overfitted)
    matcher = spacy.matcher.Matcher(nlp.vocab)
    matcher.add("Sale", [[{"LOWER": "bought"}]])
    doc = nlp.make_doc(TEXTS[0])
    doc._.events = [{"type": span.label_, "trigger": span} for span in matcher(doc, as_spans=True)]
    assert plain(nlp(doc)) == [("Sale", "bought", [("Buyer", "Orvex"), ("Goods", "the barge")])]


def test_the_schema_limits_roles(overfitted):
    doc = from_record(overfitted, {"text": TEXTS[0], "events": [event("Quit", "bought")]})
    pipe = overfitted.get_pipe("rpee_arguments")
    pipe.set_annotations([doc], numpy.ones((5, 2 * len(pipe.decided_labels))))
    assert {one.role for one in doc._.events[0].arguments} == {"Person"}


def test_a_threshold_given_at_load_beats_the_tuned_ones(overfitted_folder, tmp_path):
    nlp = spacy.load(overfitted_folder)
    nlp.get_pipe("rpee_triggers").cfg["tuned_thresholds"] = {"Sale": 1.0}
    nlp.to_disk(tmp_path)
    assert plain(spacy.load(tmp_path)(TEXTS[0])) == []
    assert plain(spacy.load(tmp_path, config={"components.rpee_triggers.threshold": 0.5})(TEXTS[0])) != []


@pytest.mark.parametrize("name", ["rpee_encoder", *HEADS])
def test_error_handlers_are_reached(name, tiny):
    nlp, failed = untrained(tiny), []
    nlp.get_pipe(name).set_error_handler(lambda name, *_: failed.append(name))
    assert list(nlp.get_pipe(name).pipe([nlp.make_doc("a")])) == []
    assert failed == [name]


@pytest.mark.parametrize("method", sorted({"spawn", "fork"} & set(multiprocessing.get_all_start_methods())))
def test_a_fresh_interpreter_needs_no_import_and_runs_workers(
    overfitted, overfitted_folder, tmp_path, method
):
    (tmp_path / "run.py").write_text(
        f"{QUICK_START}import json, multiprocessing, sys, spacy, torch\n"
        "@spacy.Language.component('threads')\n"
        "def threads(doc):\n"
        "    doc.cats['threads'] = torch.get_num_threads()\n"
        "    return doc\n"
        "if __name__ == '__main__':\n"
        f"    multiprocessing.set_start_method('{method}')\n"
        "    nlp = spacy.load(sys.argv[1])\n"
        "    torch.set_num_threads(2)\n"
        "    nlp('Wake the threads. ' * 500)\n"
        "    nlp.add_pipe('threads')\n"
        "    docs = list(nlp.pipe(sys.argv[2:], n_process=2, batch_size=1))\n"
        "    assert {doc.cats['threads'] for doc in docs} == {1} and torch.get_num_threads() == 2\n"
        "    print(json.dumps([doc._.events for doc in docs]))\n"
    )
    command = [sys.executable, "run.py", overfitted_folder, *TEXTS]
    output = subprocess.check_output(
        command, cwd=tmp_path, timeout=300, env={**os.environ, "OMP_NUM_THREADS": "2"}
    )
    assert json.loads(output) == [one["events"] for one in records(overfitted)]


def test_long_docs_are_not_all_held_at_once(overfitted):
    taken = []

    def texts():
        for number in range(50):
            taken.append(number)
            yield "fine. " * 1500

    next(overfitted.pipe(texts(), batch_size=50))
    assert len(taken) == 2


def test_further_fillers_of_a_role_can_need_a_higher_score(overfitted_folder):
    nlp = spacy.load(overfitted_folder, config={"components.rpee_arguments.further_threshold": 0.8})
    pipe = nlp.get_pipe("rpee_arguments")
    for ends, expected in [([0.6, 0, 0.7, 0, 0], ["one"]), ([0.6, 0, 0.9, 0, 0.85], ["one", "."])]:
        doc = from_record(nlp, {"text": "Orvex bought one barge.", "events": [event("Quit", "bought")]})
        pipe.set_annotations([doc], numpy.outer(ends, numpy.ones(2 * len(pipe.decided_labels))))
        assert [one.span.text for one in doc._.events[0].arguments] == expected


def test_the_argument_head_that_earlier_releases_stored_keeps_its_weights_and_works(tiny, tmp_path):
    nlp = untrained(tiny, heads=["rpee_triggers"])
    model = {**model_config("spacy_rpee.Arguments.v1"), "hidden_width": 64, "dropout": 0.0}
    nlp.add_pipe("rpee_arguments", config={"model": model}, before="rpee_cleaner")
    nlp.initialize(lambda: examples_for(nlp))
    fit(nlp, 80)
    nlp.to_disk(tmp_path)
    stored = load_file(tmp_path / "rpee_arguments/model/head/weights.safetensors")
    assert {name.rpartition(".")[0] for name in stored} == {
        *(f"representation.{part}" for part in ("token", "sentence", "cut")),
        *("trigger", "event_type", "distance", "output"),
    }
    assert plain(spacy.load(tmp_path)(TEXTS[2])) == plain(from_record(nlp, RECORDS[2]))
