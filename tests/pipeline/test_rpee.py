"""`nlp.add_pipe("rpee")`, and choosing what it reports."""

import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest
import spacy
from spacy.training import Example
from spacy.util import load_model_from_config
from thinc.api import use_ops

import spacy_rpee
from spacy_rpee import RpeeError, to_record
from tests.support import TEXTS, event, examples_for, fit, initialized, plain

TEXT = " ".join(TEXTS)


def hosting(folder, host=None, config=(), **place):
    host = host or spacy.blank("en")
    host.add_pipe("rpee", config={"model": str(folder), **dict(config)}, **place)
    return host


def test_it_predicts_and_scores_as_the_pipeline_does(overfitted, overfitted_folder):
    host = hosting(overfitted_folder)
    assert [doc._.events for doc in host.pipe(TEXTS)] == [doc._.events for doc in overfitted.pipe(TEXTS)]
    assert host(TEXT).user_data == {}
    assert len(list(host(TEXT).sents)) == 4
    assert host.evaluate(examples_for(host))["arg_c_plus_f"] == 1


def test_it_keeps_the_hosts_tokens_and_sentences(overfitted_folder):
    host = spacy.blank("en")
    host.add_pipe("sentencizer", config={"punct_chars": ["and"]})
    host.add_pipe("entity_ruler").add_patterns([{"label": "SHIP", "pattern": "the barge"}])
    host.add_pipe("merge_entities")
    expected = host(TEXT).to_json()
    found = hosting(overfitted_folder, host)(TEXT).to_json()
    assert {key: found[key] for key in expected} == expected


@pytest.mark.parametrize("place", [{"first": True}, {"after": "transformer"}, {"last": True}])
def test_it_leaves_a_second_transformer_and_its_parser_alone(
    overfitted, overfitted_folder, other_tiny, place
):
    host = spacy.blank("en")
    host.add_pipe("transformer", config={"model": {"name": str(other_tiny)}})
    listener = {
        "@architectures": "spacy-transformers.TransformerListener.v1",
        "pooling": {"@layers": "reduce_mean.v1"},
    }
    host.add_pipe("senter", config={"model": {"tok2vec": listener}})
    host.initialize(lambda: [Example.from_dict(host.make_doc("a b"), {"sent_starts": [1, 0]})])
    before = host(TEXT)
    after = hosting(overfitted_folder, host, **place)(TEXT)
    assert [sent.text for sent in after.sents] == [sent.text for sent in before.sents]
    numpy.testing.assert_array_equal(after._.trf_data.tensors[0], before._.trf_data.tensors[0])
    assert spacy_rpee.has_events(after)
    if "last" not in place:
        assert plain(after) == plain(overfitted(TEXT))


def test_it_leaves_en_core_web_sm_alone(overfitted_folder, en_core_web_sm):
    host = en_core_web_sm
    expected = host(TEXT).to_json()
    doc = hosting(overfitted_folder, host)(TEXT)
    assert {key: doc.to_json()[key] for key in expected} == expected
    assert plain(doc)[0][:2] == ("Sale", "bought")


def test_a_saved_host_needs_neither_the_model_nor_its_base(tiny, tmp_path):
    nlp = initialized(shutil.copytree(tiny, tmp_path / "base"), adapter_rank=4, save_base=False)
    fit(nlp, 40)
    nlp.to_disk(tmp_path / "model")
    host = hosting(tmp_path / "model", config={"types": ["Sale"]})
    expected = host(TEXT)._.events
    assert {one.type for one in expected} == {"Sale"}
    host.to_disk(tmp_path / "host")
    data, pickled = host.to_bytes(), pickle.dumps(host)
    shutil.rmtree(tmp_path / "model")
    shutil.rmtree(tmp_path / "base")
    for again in (
        spacy.load(tmp_path / "host"),
        load_model_from_config(host.config).from_bytes(data),
        pickle.loads(pickled),
    ):
        assert again(TEXT)._.events == expected


def test_two_pipelines_share_a_doc(overfitted_folder, other_tiny, tmp_path):
    weather = [{"text": TEXTS[3], "events": [event("Shine", "fine")]}, {"text": TEXTS[0], "events": []}]
    second = spacy.blank("en")
    second.add_pipe("rpee_encoder", config={"model": {"name": str(other_tiny)}})
    for name in ("rpee_triggers", "rpee_arguments", "rpee_cleaner"):
        second.add_pipe(name)
    second.initialize(lambda: examples_for(second, weather))
    fit(second, 30, records=weather)
    second.to_disk(tmp_path)
    doc = hosting(tmp_path, hosting(overfitted_folder), name="weather")(f"{TEXTS[0]} {TEXTS[3]}")
    assert [(one.type, len(one.arguments)) for one in doc._.events] == [("Sale", 2), ("Shine", 0)]


def test_choosing_types_says_so_in_the_record(overfitted_folder, tmp_path):
    for nlp in (spacy.load(overfitted_folder), hosting(overfitted_folder)):
        assert "annotated" not in to_record(nlp(TEXT))
        spacy_rpee.choose(nlp, types=["die"])
        record = to_record(nlp(TEXT))
        assert [one["type"] for one in record["events"]] == ["Die"]
        assert record["annotated"] == {"types": ["Die"]}
        nlp.to_disk(tmp_path)
        assert to_record(spacy.load(tmp_path)(TEXT)) == record
        given = spacy_rpee.from_record(
            nlp, {"text": TEXTS[0], "events": [event("Sale", "bought", By="Orvex")]}
        )
        assert plain(nlp(given)) == [("Sale", "bought", [("By", "Orvex")])]
        with pytest.raises(RpeeError, match="Did you mean 'Attack'"):
            spacy_rpee.choose(nlp, types=["Atack"])


def test_a_threshold_is_stricter_or_looser(overfitted_folder):
    counts = [
        len(hosting(overfitted_folder, config={"threshold": value})(TEXT)._.events)
        for value in (1e-9, 0.5, 1.0)
    ]
    assert counts[0] > counts[1] == 5 > counts[2]


def test_an_absent_model_is_explained(tmp_path):
    with pytest.raises(RpeeError, match="There is no pipeline"):
        hosting(tmp_path)("a")


@pytest.mark.parametrize("name", ["en_rpee", "en_rpee_sm"])
def test_a_ready_model_that_is_not_installed_says_how_to_install_it(name, monkeypatch):
    monkeypatch.setattr("spacy_rpee.pipeline.loading.get_installed_models", list)
    with pytest.raises(RpeeError, match=f"`pip install ./project/{name}`"):
        hosting(name)("a")


def test_its_labels_are_the_types_that_it_reports(overfitted_folder):
    assert sorted(hosting(overfitted_folder).get_pipe("rpee").labels) == ["Attack", "Die", "Quit", "Sale"]
    host = hosting(overfitted_folder, config={"types": ["die"]})
    assert host.get_pipe("rpee").labels == ("Die",)
    assert host.pipe_labels["rpee"] == ["Die"]


def test_a_preferred_gpu_holds_when_another_thread_calls_first(overfitted_folder, monkeypatch):
    moves = []
    monkeypatch.setattr("spacy_rpee.pipeline.rpee.to_device", lambda nlp, device: moves.append(device))
    with use_ops("mps"):  # what `prefer_gpu` does on a Mac; unlike CuPy's, these need no GPU to exist
        host = hosting(overfitted_folder)
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(host, TEXT).result()._.events
    assert moves == ["mps"]
