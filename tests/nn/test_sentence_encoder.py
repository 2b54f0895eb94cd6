import numpy
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer, models
from transformers import AutoModel, AutoTokenizer

from spacy_rpee.models.encoder_model import build_encoder, shim_of
from spacy_rpee.nn.word_pieces import Pieces, PieceTokenizer, Sentence, plan_windows


def sentence(text):
    return Sentence(text.split(), [True] * len(text.split()))


def module_of(folder, **options):
    return shim_of(build_encoder(name=str(folder), **{"bfloat16": False, **options}).initialize()).module


def plain_states(folder, text, mask=None):
    inputs = AutoTokenizer.from_pretrained(folder)(text, return_tensors="pt")
    if mask:
        inputs["attention_mask"] = torch.tensor([mask])
    return AutoModel.from_pretrained(folder)(**inputs).last_hidden_state[0]


def test_states_are_the_first_pieces_of_plain_transformers(tiny):
    found = module_of(tiny)([sentence("fine"), sentence("orvex zq barge")])
    expected = plain_states(tiny, "orvex zq barge")  # [CLS] orvex z ##q barge [SEP]
    torch.testing.assert_close(found.tokens[1:], expected[[1, 2, 4]])
    torch.testing.assert_close(found.sentences[1], expected[0])
    assert found.sentence_of.tolist() == [0, 1, 1, 1]


def test_the_event_encoder_attends_to_the_visible_words_alone(tiny):
    found = module_of(tiny)([sentence("orvex zq barge")], visible=[numpy.array([False, True, False])])
    torch.testing.assert_close(
        found.sentences[0], plain_states(tiny, "orvex zq barge", [1, 0, 1, 1, 0, 0])[0]
    )


def test_a_long_sentence_is_windowed_and_its_state_is_the_mean(tiny):
    words = ["orvex", "bought", "the", "barge", "and", "mira", "stepped", "down", "fine", "weather"]
    found = module_of(tiny, window=10)([sentence(" ".join(words))])
    first, second = (plain_states(tiny, " ".join(part)) for part in (words[:8], words[2:]))
    torch.testing.assert_close(found.tokens, torch.cat([first[1:6], second[4:9]]))
    torch.testing.assert_close(found.sentences[0], (first[0] + second[0]) / 2)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.lists(st.integers(1, 30), min_size=1, max_size=40), st.integers(6, 40))
def test_every_word_is_in_exactly_one_window(lengths, size):
    first = numpy.cumsum(lengths) - lengths
    windows = plan_windows(0, Pieces(numpy.zeros(sum(lengths)), first, first, first), size=size)
    assert [word for one in windows for word in range(one.first_word, one.end_word)] == list(
        range(len(lengths))
    )
    for one in windows:
        assert one.end - one.start <= size
        assert all(one.start <= piece < one.end for piece in first[one.first_word : one.end_word])


def test_special_tokens_in_text_are_text(tiny):
    tokenizer = module_of(tiny).tokenizer
    assert tokenizer.suffix[0] not in tokenizer.split(sentence("a [SEP] b")).ids


def test_words_that_share_a_piece_are_marked_and_capitals_are_folded():
    pieces = [(piece, -1.0) for piece in ["?", " ", "a", "收购", "了", "war", "ends"]]
    tokenizer = PieceTokenizer(Tokenizer(models.Unigram(pieces, unk_id=0)).to_str())
    found = tokenizer.split(Sentence(list("收购了"), [False] * 3))
    assert (found.first.tolist(), found.cuts.tolist()) == ([1, 1, 2], [2, 1, 0])
    assert tokenizer.split(sentence("WAR ENDS")).ids.tolist() == [1, 5, 1, 6]


def test_remembered_frozen_layers_give_the_same_states_without_running(tiny):
    module, batch = module_of(tiny, frozen_layers=1).train(), [sentence("orvex bought it"), sentence("fine")]
    calls = []
    module.transformer.encoder.layer[0].register_forward_hook(lambda *_: calls.append(1))
    first, again = module(batch), module(batch)
    torch.testing.assert_close(first.tokens, again.tokens)
    assert len(calls) == 1
    again.tokens.square().sum().backward()
    learners = {name.split(".")[3] for name, weight in module.named_parameters() if weight.grad is not None}
    assert learners == {"1"}


@pytest.mark.parametrize("room", [0, 1 << 20])
def test_only_new_sentences_go_through_the_frozen_layers(tiny, monkeypatch, room):
    monkeypatch.setattr("spacy_rpee.nn.frozen_cache._MAX_BYTES", room)
    module, old, new = module_of(tiny, frozen_layers=1), sentence("fine"), sentence("orvex bought it")
    expected = module.eval()([old, new]).tokens
    module.train().transformer.eval()  # without dropout
    module([old])
    rows = []
    module.transformer.encoder.layer[0].register_forward_hook(
        lambda _, inputs, __: rows.append(len(inputs[0]))
    )
    torch.testing.assert_close(module([old, new]).tokens, expected)
    assert rows == [1 if room else 2]


def test_adapters_learn_above_remembered_layers_in_bfloat16(tiny, monkeypatch):
    monkeypatch.setattr("spacy_rpee.nn.sentence_encoder.has_bfloat16", lambda _: True)
    module = module_of(tiny, frozen_layers=1, adapter_rank=2, bfloat16=True).train()
    for _ in ("new", "remembered"):
        module.zero_grad()
        module([sentence("orvex bought it")]).tokens[:, 0].sum().backward()
        moved = [name for name, one in module.named_parameters() if one.grad is not None and one.grad.any()]
        assert moved and all("layer.1." in name and "lora" in name for name in moved)


def test_training_uses_bfloat16_only_where_the_device_has_it(tiny, monkeypatch):
    module, batch = module_of(tiny, bfloat16=True), [sentence("orvex bought the barge")]
    seen = []
    layer = module.transformer.encoder.layer[0].intermediate.dense
    layer.register_forward_hook(lambda _, __, output: seen.append((output.dtype, output.shape[1])))
    results = []
    for available in (False, True):
        monkeypatch.setattr(
            "spacy_rpee.nn.sentence_encoder.has_bfloat16", lambda _, available=available: available
        )
        results.append(module(batch).tokens)
    assert seen == [(torch.float32, 6), (torch.bfloat16, 8)]
    torch.testing.assert_close(*results, atol=0.1, rtol=0)
    results[1].square().sum().backward()
    assert layer.weight.grad.dtype == torch.float32


@pytest.mark.parametrize("text", ["\u200b", "\x07 a \u200b"])
def test_words_without_pieces_still_get_states(tiny, text):
    assert len(module_of(tiny)([sentence(text)]).tokens) == len(text.split())


def test_sentences_are_split_together_as_they_are_alone():
    tokenizer = PieceTokenizer(Tokenizer(models.BPE({"a": 0, "b": 1, "ab": 2}, [("a", "b")])).to_str())
    texts = ["x y", "a b", "b", "a x b a b", "x", "x ab x", "a b"]  # it deletes "x" and "y"
    batch = [Sentence(text.split(), [False] * len(text.split())) for text in texts]
    together = [[part.tolist() for part in pieces] for pieces in tokenizer.split_all(batch)]
    assert together == [[part.tolist() for part in tokenizer.split(one)] for one in batch]
    assert together[:2] == [[[], [0, 0], [0, 0], [0, 0]], [[2], [0, 0], [0, 0], [2, 1]]]
