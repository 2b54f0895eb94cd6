"""The quick paths of prediction give the answers of the plain ones."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest
import spacy
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_rpee import RpeeError, choose, to_record
from spacy_rpee.doc.text.sentences import sentence_starts
from spacy_rpee.models.encoder_model import sentences_in, shim_of
from spacy_rpee.models.token_rows import TokenRows
from spacy_rpee.nn.passes import Budget, plan_passes
from spacy_rpee.pipeline.loading import load_pipeline, precision_of
from tests.support import ALL_HEADS, JUDGED, TEXTS, fit, initialized, plain

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)
SPLITTER = spacy.blank("en")
SPLITTER.add_pipe("rpee_sentencizer")


def encoder_of(nlp):
    return shim_of(nlp.get_pipe("rpee_encoder").model).module


@pytest.mark.parametrize("rank", [0, 4])
def test_prediction_follows_the_weights_as_they_learn(tiny, rank):
    nlp = initialized(tiny, adapter_rank=rank)
    module, docs = encoder_of(nlp), [nlp.make_doc(text) for text in TEXTS]
    seen = []
    for _ in range(2):
        fit(nlp, 2)
        seen.append(nlp.get_pipe("rpee_encoder").predict(docs).states.tokens)
        torch.testing.assert_close(seen[-1], module(sentences_in(TokenRows(docs))).tokens, atol=1e-4, rtol=0)
    assert not torch.allclose(*seen, atol=1e-2)
    assert not any("lora" in name for name, _ in module.for_prediction().named_parameters())


@pytest.mark.parametrize("precision", ["bfloat16", "float16"])
def test_sixteen_bits_keep_the_events_and_the_stored_weights(judging, judging_folder, tmp_path, precision):
    nlp = load_pipeline(judging_folder, precision=precision)
    kinds = {weight.dtype for weight in encoder_of(nlp).for_prediction().encoder.layer[0].parameters()}
    assert kinds == {torch.float32, getattr(torch, precision)}
    assert list(map(plain, nlp.pipe(TEXTS))) == list(map(plain, judging.pipe(TEXTS)))
    nlp.to_disk(tmp_path)
    weights = "rpee_encoder/model/encoder/weights.safetensors"
    assert (tmp_path / weights).read_bytes() == (judging_folder / weights).read_bytes()
    assert precision_of(spacy.load(tmp_path)) == precision_of(pickle.loads(pickle.dumps(nlp))) == precision


@pytest.mark.parametrize(
    ("native", "allowed", "expected"),
    [(True, True, "bfloat16"), (False, True, "float32"), (True, False, "float32")],
)
def test_auto_takes_bfloat16_only_where_it_is_real(judging_folder, monkeypatch, native, allowed, expected):
    monkeypatch.setattr("spacy_rpee.nn.precision.has_bfloat16", lambda _: native)
    nlp = spacy.load(judging_folder, config={"components.rpee_encoder.model.bfloat16": allowed})
    assert precision_of(nlp) == expected
    choose(nlp, precision="float32")
    assert precision_of(nlp) == "float32"


def test_the_one_line_component_takes_a_precision(judging_folder):
    host = spacy.blank("en")
    host.add_pipe("rpee", config={"model": str(judging_folder), "precision": "bfloat16"})
    assert precision_of(host) == "bfloat16"
    with pytest.raises(RpeeError, match="no precision 'int4'"):
        choose(host, precision="int4")


@pytest.mark.parametrize("order", [[0, 1, 2], [0, 2, 1], [2, 1, 0], [0, 1], [0, 1, 1]])
def test_heads_take_the_encoders_docs_in_any_order(judging, order):
    docs = list(judging.pipe(TEXTS[:3], disable=["rpee_cleaner"]))
    pipe, chosen = judging.get_pipe("rpee_triggers"), [docs[index] for index in order]
    alone = numpy.concatenate([pipe.predict([doc]) for doc in chosen])
    numpy.testing.assert_allclose(pipe.predict(chosen), alone, atol=1e-5)


def test_heads_give_the_same_in_parts(judging, monkeypatch):
    whole = to_record(judging(" ".join(TEXTS * 3)))
    for module in ("nn.heads", "nn.argument_head", "models.head_models"):
        monkeypatch.setattr(f"spacy_rpee.{module}.ROWS_AT_ONCE", 3)
    assert to_record(judging(" ".join(TEXTS * 3))) == whole and len(whole["events"]) == 15


@pytest.mark.parametrize("wrapped", [False, True])
def test_threads_share_one_pipeline(judging, judging_folder, wrapped):
    nlp = spacy.blank("en") if wrapped else spacy.load(judging_folder)
    if wrapped:  # it loads at first use, which the threads reach together
        nlp.add_pipe("rpee", config={"model": str(judging_folder)})
    texts = [" ".join(TEXTS[number % 4 :] * (1 + number % 3)) + f" w{number}." for number in range(48)]
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda text: to_record(nlp(text)), texts))
    assert found == [to_record(judging(text)) for text in texts]


@seeded
@given(st.lists(st.integers(2, 60), max_size=200), st.booleans())
def test_passes_hold_every_window_once_within_the_budget(lengths, few_shapes):
    passes = list(plan_passes(lengths, Budget(pieces=256, padding=24, few_shapes=few_shapes), limit=60))
    assert sorted(index for indices, _ in passes for index in indices) == list(range(len(lengths)))
    for indices, length in passes:
        assert max(lengths[index] for index in indices) <= length <= 60
        assert len(indices) * length <= 256
        if few_shapes:
            assert len(indices).bit_count() == 1 and (length % 8 == 0 or length == 60)
        else:
            assert sum(length - lengths[index] for index in indices) <= 24


@seeded
@given(
    st.lists(
        st.tuples(
            st.lists(st.sampled_from(["a", "B", ". ", " ", "\n"]), max_size=14).map("".join), st.booleans()
        ),
        max_size=5,
    )
)
def test_a_batchs_layout_is_that_of_its_docs(texts):
    docs = [SPLITTER(text) if is_split else SPLITTER.make_doc(text) for text, is_split in texts]
    words = [
        (index, numpy.searchsorted(sentence_starts(doc), token.i, side="right"), token)
        for index, doc in enumerate(docs)
        for token in doc
        if not token.is_space
    ]
    sentences = list(dict.fromkeys(word[:2] for word in words))
    rows = TokenRows(docs)
    assert rows.words == [token.text for *_, token in words]
    assert rows.starts.tolist() == [token.idx for *_, token in words]
    assert rows.sentence_of.tolist() == [sentences.index(word[:2]) for word in words]
    for index in range(len(docs)):
        assert list(rows.sentences_of_doc(index)) == [i for i, one in enumerate(sentences) if one[0] == index]
        assert list(rows.of_doc(index)) == [i for i, one in enumerate(words) if one[0] == index]


def test_rows_are_built_once_a_batch_in_prediction_and_in_training(judging, tiny, monkeypatch):
    nlp, builds, build = initialized(tiny, heads=ALL_HEADS, records=JUDGED), [], TokenRows.__init__
    monkeypatch.setattr(
        TokenRows, "__init__", lambda rows, docs: builds.append(len(docs)) or build(rows, docs)
    )
    assert len(list(judging.pipe(TEXTS * 25, batch_size=3))) == 100
    assert builds == [3] * 33 + [1]
    builds.clear()
    fit(nlp, 1, records=JUDGED)
    assert builds == [len(JUDGED)]


@pytest.mark.parametrize("change", ["tokens", "sentences"])
def test_a_change_to_any_doc_of_a_batch_after_the_encoder_is_noticed(judging, change):
    docs = list(judging.pipe(TEXTS, disable=judging.pipe_names[2:]))
    if change == "tokens":
        with docs[2].retokenize() as retokenizer:
            retokenizer.merge(docs[2][2:4])
    else:
        docs[2][2].is_sent_start = True
    with pytest.raises(ValueError, match="changed after rpee_encoder"):
        list(judging.get_pipe("rpee_triggers").pipe(docs))
