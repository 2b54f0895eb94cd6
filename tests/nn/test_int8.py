"""Prediction in 8-bit integers."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import numpy
import pytest
import spacy
import torch
from transformers import AutoConfig, AutoModel

from spacy_rpee import RpeeError, choose
from spacy_rpee.extraction.model_choice import ModelChoice
from spacy_rpee.models.encoder_model import shim_of
from spacy_rpee.models.pretrained import build_empty, choose_trainable
from spacy_rpee.nn.int8 import Int8Linear, Int8Matrix
from spacy_rpee.nn.packed_bert import PackedBert, is_plain_bert
from spacy_rpee.nn.precision import has_int8, prediction_type
from spacy_rpee.nn.sentence_encoder import SentenceEncoder
from spacy_rpee.nn.stored_bert import StoredBert
from spacy_rpee.nn.word_pieces import Sentence
from spacy_rpee.pipeline.loading import allow_int8, precision_of
from tests.support import TEXTS, fit, plain

pytestmark = pytest.mark.skipif(not has_int8(torch.device("cpu")), reason="needs AVX2 and oneDNN")

MODEL = "components.rpee_encoder.model"


def encoder_of(nlp):
    return shim_of(nlp.get_pipe("rpee_encoder").model).module


def small(model_type):
    torch.manual_seed(0)
    sizes = {"hidden_size": 48, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 70}
    config = AutoConfig.for_model(model_type, vocab_size=2000, max_position_embeddings=66, **sizes)
    transformer = AutoModel.from_config(config).eval()
    for weight in transformer.parameters():  # biases and adapters start as zeros, which would hide faults
        weight.data += 0.1 * torch.randn_like(weight)
    return transformer


def error_of(found, expected):
    return float((found - expected).norm() / expected.norm())


@pytest.mark.parametrize("n_rows", [1, 37])
@pytest.mark.parametrize("pair", [(127, 0), (127, -127), (63.5, 63.5), (-63.5, -63.5), (-0.5, -126.5)])
def test_products_are_exact_for_the_largest_weights_and_inputs(pair, n_rows):
    torch.manual_seed(0)
    weight, rows = torch.tensor(pair * 96).float().repeat(70, 1), torch.randint(256, (n_rows, 192))
    rows[0] = 255
    assert torch.equal(Int8Matrix(weight).times(rows).long(), rows @ weight.round().long().T)


def test_two_large_neighbours_are_scaled_so_that_their_sum_fits():
    products = Int8Matrix(torch.ones(4, 64)).times(torch.full((2, 64), 255))
    torch.testing.assert_close(products, torch.full((2, 4), 64 * 255.0), rtol=0.01, atol=0)


def test_channels_that_dwarf_the_rest_are_smoothed_away():
    torch.manual_seed(0)
    weight, bias, inputs = torch.randn(40, 65), torch.randn(40), torch.randn(100, 65)
    inputs[:, 3] += 300
    inputs[:, 8] *= 100
    weight[:, [3, 8]] /= 300
    layer = Int8Linear(lambda: (weight, bias))
    layer(inputs[:50])
    assert error_of(layer(inputs[50:]), inputs[50:] @ weight.T + bias) < 0.02


def test_no_input_wraps_around():
    """The lowest input of each row lies half way between two integers, give or take a bit."""
    torch.manual_seed(0)
    layer = Int8Linear(lambda: (torch.eye(2), None))
    layer(torch.tensor([[1.0, 1], [-1, -1]]))
    lowest = -0.5 - torch.randint(254, (2000, 1))
    inputs = torch.cat([lowest, lowest + 254], 1) * (0.5 + torch.rand(2000, 1)) / 254
    torch.testing.assert_close(layer(inputs), inputs, atol=0.005, rtol=0)


@pytest.mark.parametrize("model_type", ["bert", "roberta", "xlm-roberta"])
@torch.no_grad()
def test_the_packed_transformer_computes_what_transformers_does(model_type, monkeypatch):
    monkeypatch.setattr(Int8Linear, "forward", lambda self, x: torch.nn.functional.linear(x, *self._source()))
    transformer = small(model_type)
    mask = (numpy.arange(64) < numpy.array([[64], [5], [5], [2]])).astype("int64")
    ids = numpy.where(
        mask, numpy.random.default_rng(0).integers(5, 99, mask.shape), transformer.config.pad_token_id
    )
    wanted = numpy.flatnonzero(mask)[::-2].copy()
    expected = transformer(torch.from_numpy(ids), torch.from_numpy(mask)).last_hidden_state.flatten(0, 1)
    torch.testing.assert_close(PackedBert(transformer)(ids, mask, wanted), expected[wanted])
    config = transformer.config.to_dict()
    stored, real = StoredBert(config, build_empty).state_dict(), build_empty(config).state_dict()
    assert {name: one.shape for name, one in stored.items()} == {
        name: one.shape for name, one in real.items()
    }


@pytest.mark.parametrize(
    "change", [{"hidden_act": "relu"}, {"is_decoder": True}, {"position_embedding_type": "x"}]
)
def test_other_kinds_of_bert_are_not_packed(change):
    assert not is_plain_bert(AutoConfig.for_model("bert").to_dict() | change)


@pytest.mark.parametrize("model_type", ["bert", "electra", "mpnet"])
@torch.no_grad()
def test_states_are_near_float32s_and_the_same_in_any_batch(overfitted, model_type):
    transformer = small(model_type)
    choose_trainable(transformer, adapter_rank=2, frozen_layers=1, train_embeddings=False)
    for name, weight in transformer.named_parameters():
        if "lora_B" in name:
            weight.normal_(std=0.2)
    options = {"window": 24, "bfloat16": False, "int8": False, "frozen_layers": 0}
    module = SentenceEncoder(
        transformer, encoder_of(overfitted).tokenizer, precision="int8", **options
    ).eval()
    words = " ".join(TEXTS * 3).split()
    batch = [Sentence(words[start:][:size], [True] * size) for start, size in enumerate([1, 5, 5, 9, 12, 40])]
    together, alone = module(batch), [module([sentence]) for sentence in batch]
    assert torch.equal(together.tokens, torch.cat([one.tokens for one in alone]))
    assert torch.equal(together.sentences, torch.cat([one.sentences for one in alone]))
    assert isinstance(module.for_prediction(), PackedBert) == (model_type == "bert")
    with torch.enable_grad():
        assert 1e-4 < error_of(together.tokens, module(batch).tokens.detach()) < 0.03


def test_a_pipeline_in_int8_is_copied_shared_saved_and_trained(overfitted, overfitted_folder, tmp_path):
    nlp = spacy.load(overfitted_folder, config={f"{MODEL}.int8": True})
    expected = list(map(plain, overfitted.pipe(TEXTS)))
    assert precision_of(nlp) == "int8"
    for copy in (deepcopy(nlp), pickle.loads(pickle.dumps(nlp))):
        with ThreadPoolExecutor(3) as pool:
            assert list(map(plain, pool.map(copy, TEXTS))) == expected
        assert isinstance(encoder_of(copy).transformer, StoredBert)
    nlp.to_disk(tmp_path)
    for file in (overfitted_folder / "rpee_encoder/model/encoder").iterdir():
        assert (tmp_path / file.relative_to(overfitted_folder)).read_bytes() == file.read_bytes()

    choose(copy, precision="float32")
    assert fit(nlp, 2) == fit(copy, 2)
    for one in (nlp, copy):
        choose(one, precision="int8")
    states = [one.get_pipe("rpee_encoder").predict([one.make_doc(TEXTS[0])]).states for one in (nlp, copy)]
    assert torch.equal(states[0].tokens, states[1].tokens)


def test_auto_gives_up_int8_once_a_saved_encoder_learns(overfitted_folder):
    nlp = spacy.load(overfitted_folder, config={f"{MODEL}.int8": True})
    fit(nlp, 1)
    assert precision_of(nlp) != "int8"
    assert precision_of(nlp.from_bytes(nlp.to_bytes())) != "int8"
    allow_int8(nlp)
    assert precision_of(nlp.from_bytes(nlp.to_bytes())) == "int8"


def test_without_the_kernels_auto_falls_back_and_int8_is_refused(overfitted_folder, monkeypatch):
    monkeypatch.setattr("torch.backends.mkldnn.is_available", lambda: False)
    nlp = spacy.load(overfitted_folder, config={f"{MODEL}.int8": True, f"{MODEL}.precision": "int8"})
    with pytest.raises(RpeeError, match="needs an x86 CPU"):
        nlp(TEXTS[0])
    with pytest.raises(RpeeError, match="needs an x86 CPU"):
        ModelChoice.of(nlp, "cpu").load()
    choose(nlp, precision="auto")
    with pytest.raises(RpeeError, match="needs an x86 CPU"):
        choose(nlp, precision="int8")
    assert precision_of(nlp) == "float32" and nlp(TEXTS[0])._.events
    with pytest.raises(RpeeError, match="not cuda:1. Use --device cpu"):
        prediction_type("int8", torch.device("cuda:1"), may_reduce=True)
