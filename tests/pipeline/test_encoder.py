"""Sharing the encoder: gradients, freezing, sourcing and adapters."""

import re
import shutil

import pytest
import spacy
import torch
from safetensors.torch import load_file
from spacy.language import Language
from thinc.compat import has_cupy_gpu

from spacy_rpee import RpeeError
from spacy_rpee.models.optimizer import GroupedAdamW
from spacy_rpee.models.shim import shims_of
from spacy_rpee.pipeline.loading import precision_of, to_device
from spacy_rpee.training.config import ENCODER
from spacy_rpee.training.warm_start import inherit, shape_of
from tests.support import HEADS, TEXTS, examples_for, fit, initialized, moved, plain, untrained, weights_of


def snapshot(nlp):
    return {
        name: weights_of(nlp.get_pipe(name)) for name in ["rpee_encoder", *HEADS] if name in nlp.pipe_names
    }


def learners(nlp, before):
    return {name for name, after in snapshot(nlp).items() if moved(before[name], after)}


@pytest.mark.parametrize("frozen", [[], *([name] for name in HEADS), HEADS[1:]])
def test_the_encoder_learns_whichever_heads_are_frozen(tiny, frozen):
    nlp = initialized(tiny)
    before = snapshot(nlp)
    nlp.update(examples_for(nlp), sgd=False, exclude=frozen)
    for name in before.keys() - frozen:
        nlp.get_pipe(name).finish_update(GroupedAdamW())
    assert learners(nlp, before) == before.keys() - frozen


def test_one_update_with_the_stock_optimizer_moves_everything(tiny):
    nlp = initialized(tiny)
    before = snapshot(nlp)
    nlp.update(examples_for(nlp))
    assert learners(nlp, before) == before.keys()


def test_the_encoders_gradient_is_the_sum_of_its_listeners(tiny):
    def gradient(exclude):
        nlp = initialized(tiny)
        nlp.update(examples_for(nlp), sgd=False, exclude=exclude)
        nlp("a")  # a forward pass sends back what has been gathered
        (shim,) = shims_of(nlp.get_pipe("rpee_encoder").model)
        return shim.module.transformer.encoder.layer[0].output.dense.weight.grad

    alone = [gradient(set(HEADS) - {name}) for name in HEADS]
    torch.testing.assert_close(gradient([]), sum(alone), atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize("optimizer", [GroupedAdamW, lambda: spacy.blank("en").create_optimizer()])
def test_the_encoder_has_a_rate_of_its_own(tiny, optimizer):
    nlp = initialized(tiny, lr_scale=0.1)
    before = snapshot(nlp)
    nlp.update(examples_for(nlp), sgd=optimizer())
    # Adam's first step is the learning rate.
    steps = {
        name: max(float((after[key] - before[name][key]).abs().max()) for key in after)
        for name, after in snapshot(nlp).items()
    }
    rates = {**dict.fromkeys(HEADS, 1e-3), "rpee_encoder": 1e-4, "rpee_arguments": 2e-3}
    assert steps == pytest.approx(rates, rel=0.05)


def test_the_rate_rises_and_falls():
    optimizer, rates = GroupedAdamW(learn_rate=1.0, warmup=0.5, total_steps=4), []
    for _ in range(4):
        rates.append(optimizer.rate)
        optimizer.step_schedules()
    assert rates == [0.5, 1, 1, 0.5]


def test_the_event_encoder_adds_a_loss_and_a_gradient(tiny):
    results = []
    for event_encoder in (False, True):
        nlp = initialized(tiny, heads=HEADS[:1])
        nlp.get_pipe(HEADS[0]).event_encoder = event_encoder
        loss = nlp.update(examples_for(nlp), sgd=False)[HEADS[0]]
        (shim,) = shims_of(nlp.get_pipe("rpee_encoder").model)
        results.append((loss, shim.module.transformer.encoder.layer[0].output.dense.weight.grad))
    assert results[1][0] > 1.5 * results[0][0]
    assert not torch.allclose(results[0][1], results[1][1])


def test_a_frozen_encoder_must_annotate(tiny):
    nlp = initialized(tiny)
    before = snapshot(nlp)
    with pytest.raises(RpeeError, match="annotating_components"):
        fit(nlp, 1, exclude=["rpee_encoder"])
    fit(nlp, 1, exclude=["rpee_encoder"], annotates=["rpee_encoder"])
    assert learners(nlp, before) == set(HEADS)


def test_later_components_see_an_annotating_head(overfitted_folder):
    seen = []

    class Watcher:
        def __call__(self, doc):
            return doc

        def update(self, examples, **_):
            seen.extend(plain(eg.predicted) for eg in examples)

    Language.factory("watcher", func=lambda nlp, name: Watcher())
    nlp = spacy.load(overfitted_folder)
    nlp.add_pipe("watcher")
    nlp.update(examples_for(nlp)[:1], sgd=False, annotates=["rpee_encoder", "rpee_triggers"])
    assert seen == [[("Sale", "bought", [])]]


@pytest.mark.parametrize("name", HEADS)
def test_a_missing_or_foreign_encoder_is_an_error(name, overfitted_folder, tiny):
    source = spacy.load(overfitted_folder)
    alone, beside_another = spacy.blank("en"), initialized(tiny, heads=[])
    alone.add_pipe(name, source=source)
    with pytest.raises(RpeeError, match="no encoder states"):
        alone(TEXTS[0])
    beside_another.add_pipe(name, source=source, before="rpee_cleaner")
    with pytest.raises(RpeeError, match="another encoder"):
        beside_another(TEXTS[0])


def test_retokenizing_after_the_encoder_is_an_error(overfitted_folder):
    nlp = spacy.load(overfitted_folder)
    nlp.add_pipe("entity_ruler", first=True).add_patterns([{"label": "X", "pattern": "the barge"}])
    nlp.add_pipe("merge_entities", after="rpee_encoder")
    with pytest.raises(RpeeError, match="tokens or sentences changed"):
        nlp(TEXTS[0])


def test_sourced_and_renamed_components_predict_train_and_save(overfitted, overfitted_folder, tmp_path):
    source, nlp = spacy.load(overfitted_folder), spacy.blank("en")
    for name in source.pipe_names[1:]:
        nlp.add_pipe(name, name=f"my_{name}", source=source)
    assert nlp.get_pipe("my_rpee_encoder").listening_components == [f"my_{name}" for name in HEADS]
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path)(TEXTS[2])._.events == overfitted(TEXTS[2])._.events
    before = weights_of(nlp.get_pipe("my_rpee_encoder"))
    fit(nlp, 1)
    assert moved(before, weights_of(nlp.get_pipe("my_rpee_encoder")))


def test_replacing_listeners_leaves_self_contained_components(overfitted, overfitted_folder, tmp_path):
    nlp = spacy.load(overfitted_folder)
    for name in HEADS:
        nlp.replace_listeners("rpee_encoder", name, ["model.tok2vec"])
    nlp.remove_pipe("rpee_encoder")
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path)(TEXTS[2])._.events == overfitted(TEXTS[2])._.events


def test_adapters_save_without_their_base_and_bundle_with_it(tiny, other_tiny, tmp_path, run_rpee):
    base = shutil.copytree(tiny, tmp_path / "base")
    nlp = initialized(base, adapter_rank=4, save_base=False)
    fit(nlp, 40)
    expected = nlp(TEXTS[0])._.events
    assert expected
    nlp.to_disk(tmp_path / "small")
    assert spacy.load(tmp_path / "small")(TEXTS[0])._.events == expected
    assert run_rpee("bundle", tmp_path / "small", tmp_path / "bundle")[0] == 0
    weights = "rpee_encoder/model/encoder/weights.safetensors"
    assert (tmp_path / "small" / weights).stat().st_size < (tmp_path / "bundle" / weights).stat().st_size / 4

    shutil.rmtree(base)
    with pytest.raises(RpeeError, match="rpee bundle"):
        spacy.load(tmp_path / "small")
    assert spacy.load((tmp_path / "bundle").rename(tmp_path / "moved"))(TEXTS[0])._.events == expected
    shutil.copytree(other_tiny, base)
    with pytest.raises(RpeeError, match="not the one"):
        spacy.load(tmp_path / "small")


@pytest.mark.parametrize("options", [{}, {"adapter_rank": 2, "save_base": False}])
def test_the_first_layers_alone_are_saved_in_half_and_passed_on(tiny, tmp_path, options):
    nlp = initialized(tiny, heads=HEADS[:1], layers=1, save_half=True, int8=True, **options)
    nlp.to_disk(tmp_path)
    stored = load_file(tmp_path / "rpee_encoder/model/encoder/weights.safetensors")
    assert {one.dtype for one in stored.values()} == {torch.float16}
    assert {name.split(".")[3] for name in stored if ".layer." in name} == {"0"}
    loaded = spacy.load(tmp_path)
    (shim,) = shims_of(loaded.get_pipe("rpee_encoder").model)
    weights = shim.module.state_dict()
    torch.testing.assert_close(
        {name: weights[name] for name in stored}, {k: v.float() for k, v in stored.items()}
    )
    assert [shape_of(loaded)[f"{ENCODER}.{key}"] for key in ("layers", "int8")] == [1, False]
    with pytest.raises(RpeeError, match="Leave out their --set"):
        inherit(initialized(tiny, heads=[], **options), loaded)


def test_more_layers_than_there_are_is_an_error(tiny):
    with pytest.raises(RpeeError, match="layers = 3 is more than the encoder's 2"):
        initialized(tiny, layers=3)


def test_an_absent_encoder_is_explained(tmp_path):
    with pytest.raises(RpeeError, match="could not be loaded.*BERT-like"):
        untrained(tmp_path).initialize()


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
def test_training_and_prediction_on_a_gpu_in_mixed_precision(tiny, overfitted, tmp_path):
    nlp = initialized(tiny, bfloat16=True)
    to_device(nlp, "cuda")
    fit(nlp, 100)
    nlp.to_disk(tmp_path)
    assert precision_of(nlp) in ("bfloat16", "float16")
    assert plain(nlp(TEXTS[2])) == plain(spacy.load(tmp_path)(TEXTS[2])) == plain(overfitted(TEXTS[2]))


@pytest.mark.skipif(not has_cupy_gpu, reason="needs a CUDA GPU and CuPy")
def test_prefer_gpu_puts_a_loaded_pipeline_there(overfitted, overfitted_folder):
    try:
        assert spacy.prefer_gpu()
        nlp = spacy.load(overfitted_folder)
        assert {shim.device.type for name in HEADS for shim in shims_of(nlp.get_pipe(name).model)} == {"cuda"}
        found = plain(nlp(TEXTS[2]))
    finally:
        spacy.require_cpu()
    assert found == plain(overfitted(TEXTS[2]))


def test_a_config_from_before_precision_and_context_loads(overfitted, overfitted_folder, tmp_path):
    config = shutil.copytree(overfitted_folder, tmp_path / "old") / "config.cfg"
    older, n_gone = re.subn(r"^(precision|context_sentences) = .*\n", "", config.read_text(), flags=re.M)
    config.write_text(older)
    assert n_gone == 2
    assert spacy.load(config.parent)(TEXTS[2])._.events == overfitted(TEXTS[2])._.events
