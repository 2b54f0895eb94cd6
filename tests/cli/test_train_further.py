"""`rpee train` with attributes, with context, and on a base."""

import pickle

import pytest
import spacy
import srsly
import torch

from spacy_rpee import choose, from_record
from spacy_rpee.models.encoder_model import SentenceEncoder
from spacy_rpee.nn.word_pieces import Sentence
from spacy_rpee.pipeline.loading import judged_by
from tests.support import JUDGED, RECORDS, TEXTS, event, plain

pytestmark = pytest.mark.usefixtures("no_tokenizer_exceptions")

FAST = "training.optimizer.learn_rate=0.005"
NEW = [
    {"text": "Holt sank the barge.", "events": [event("Sink", "sank", Agent="Holt", Goods="the barge")]},
    {
        "text": "Orvex bought and sank a tug.",
        "events": [
            event("Sale", "bought", Buyer="Orvex"),
            event("Sink", "sank", Agent="Orvex", Goods="a tug"),
        ],
    },
    RECORDS[3],
]
CONTEXT = "components.rpee_arguments.model.context_sentences"
ACROSS = [
    {
        "text": "Orvex was fine. They bought the barge. Holt was fine.",
        "events": [event("Sale", "bought", Buyer="Orvex", Goods="the barge")],
    },
    {
        "text": "The weather was fine. Mira was fine. They bought it. The barge was down.",
        "events": [event("Sale", "bought", Buyer="Mira", Goods="The barge")],
    },
]


@pytest.fixture
def train(run_rpee, tiny, tmp_path):
    def run(records, *options, output="model"):
        srsly.write_jsonl(corpus := tmp_path / "gold.jsonl", records)
        fresh = [
            "--preset",
            "fast",
            "--encoder",
            tiny,
            "--set",
            "components.rpee_encoder.model.bfloat16=false",
        ]
        chosen = [] if "--base" in options else fresh
        return run_rpee(
            "train", corpus, "--dev", corpus, "--output", tmp_path / output, "--set", FAST, *chosen, *options
        )

    return run


def test_attributes_are_learnt_and_scored(train, run_rpee, tmp_path):
    status, _, messages = train(JUDGED, "--set", "phases.epochs=10")
    assert status == 0 and "Attributes 100.0" in messages
    arguments = [tmp_path / "gold.jsonl", "--model", tmp_path / "model", "--output", tmp_path / "scores.json"]
    _, output, _ = run_rpee("evaluate", *arguments, "--gold-triggers")
    assert "realis=negated" in output and "is_actual is right for 100.0%" in output
    scores = srsly.read_json(tmp_path / "scores.json")
    assert scores["attr_per_value"]["Hostile=false"] == {"p": 1, "r": 1, "f": 1, "gold": 1}
    # "murdered" has two types.
    assert (scores["trig_c_polysemous_gold"], scores["trig_c_other_gold"]) == (2, 3)


def test_predictions_are_scored_apart_by_polysemy(run_rpee, tmp_path):
    srsly.write_jsonl(gold := tmp_path / "gold.jsonl", RECORDS)
    srsly.write_jsonl(
        found := tmp_path / "found.jsonl", [{**one, "events": one["events"][:1]} for one in RECORDS]
    )
    run_rpee("evaluate", gold, "--predictions", found, "--train", gold, "--output", tmp_path / "scores.json")
    scores = srsly.read_json(tmp_path / "scores.json")
    assert (scores["trig_c_polysemous_r"], scores["trig_c_other_r"]) == pytest.approx((1 / 2, 2 / 3))


def test_each_head_of_its_own_encoder_includes_attributes(train, tmp_path):
    assert train(JUDGED, "--set", "phases.share_encoder=false; training.max_steps=1")[0] == 0
    assert spacy.load(tmp_path / "model").pipe_names[-1] == "rpee_attributes"


def test_an_attribute_with_one_value_is_reported_and_not_given_to_every_event(train, tmp_path):
    marked = [{**RECORDS[0], "events": [{**RECORDS[0]["events"][0], "attributes": {"Negation": True}}]}]
    _, _, messages = train([*marked, *RECORDS[1:]], "--set", "training.max_steps=1")
    assert '"Negation" is not learnt' in messages
    assert "rpee_attributes" not in spacy.load(tmp_path / "model").pipe_names


def test_arguments_in_neighbouring_sentences_are_advised_and_learnt(train, run_rpee, tmp_path):
    status, _, messages = train(ACROSS, "--set", f"{CONTEXT}=1; phases.epochs=15")
    assert status == 0 and "cannot learn" not in messages
    nlp = spacy.load(tmp_path / "model")
    texts = [record["text"] for record in ACROSS]
    assert list(map(plain, nlp.pipe(texts))) == [plain(from_record(nlp, record)) for record in ACROSS]
    # The doc before it in the batch is no neighbour.
    assert [
        doc.text
        for doc in nlp.pipe(["Orvex was fine.", "They bought the barge."])
        if "Orvex" in str(doc._.events)
    ] == []
    assert f"--set {CONTEXT}=1 to reach 3 arguments" in run_rpee("inspect", tmp_path / "gold.jsonl")[1]


def test_a_rare_far_argument_is_no_reason_for_context(run_rpee, tmp_path):
    srsly.write_jsonl(tmp_path / "gold.jsonl", [ACROSS[0], *RECORDS * 10])
    output = run_rpee("inspect", tmp_path / "gold.jsonl")[1]
    assert "1 argument outside the trigger's sentence" in output and CONTEXT not in output


def test_new_types_join_a_base_whose_events_stay_identical(
    train, judging, judging_folder, tmp_path, monkeypatch
):
    status, _, messages = train(NEW, "--base", judging_folder, "--set", "phases.epochs=10")
    assert status == 0 and "Leaving out 1 event of the base's own types" in messages
    nlp, texts = spacy.load(tmp_path / "model"), [*TEXTS, *(record["text"] for record in NEW)]
    passes, forward = [], SentenceEncoder.forward
    with monkeypatch.context() as patch:
        patch.setattr(SentenceEncoder, "forward", lambda *given: passes.append(1) or forward(*given))
        docs = list(nlp.pipe(texts))
    assert len(passes) == 1
    assert [[one for one in doc._.events if one.type != "Sink"] for doc in docs] == [
        doc._.events for doc in judging.pipe(texts)
    ]
    (sank,) = (one for one in docs[4]._.events if one.type == "Sink")
    assert repr(sank) == "Sink('sank', Agent='Holt', Goods='the barge')"
    assert list(sank.attributes) == ["realis"]

    again = [{"text": "Mira rowed.", "events": [event("Row", "rowed", Agent="Mira")]}]
    assert train(again, "--base", tmp_path / "model", "--set", "training.max_steps=1", output="third")[0] == 0
    third = spacy.load(tmp_path / "third")
    assert third.get_pipe("rpee_triggers_3").labels == ("Row",)
    assert [one for one in third(texts[4])._.events if one.type != "Row"] == nlp(texts[4])._.events


def test_a_new_head_starts_from_the_roles_that_the_base_knows(train, judging, judging_folder, tmp_path):
    still = "training.max_steps=1; training.optimizer.learn_rate=1e-9"
    assert train(NEW, "--base", judging_folder, "--set", still)[0] == 0
    old, new = judging.get_pipe("rpee_arguments"), spacy.load(tmp_path / "model").get_pipe("rpee_arguments_2")
    rows = [pipe.head.module.output.weight[2 * pipe.decided_labels.index("Goods")] for pipe in (old, new)]
    assert rows[0].allclose(rows[1], atol=1e-6)


def test_a_new_head_with_another_k_starts_with_the_bases_span_scores(
    train, judging, judging_folder, tmp_path
):
    still = "training.max_steps=1; training.optimizer.learn_rate=1e-9; method.reward_penalty.k=1"
    assert train(NEW, "--base", judging_folder, "--set", still)[0] == 0
    old, new = judging.get_pipe("rpee_arguments"), spacy.load(tmp_path / "model").get_pipe("rpee_arguments_2")
    features, after = torch.ones(3, 64), torch.tensor([99, 99, 99])
    scores = [
        pipe.head.probabilities(pipe.head.module.spans(features, tokens_after=after).detach())
        for pipe in (old, new)
    ]
    assert scores[0] == pytest.approx(scores[1], rel=1e-3)


def test_attributes_join_a_base_that_has_none(train, overfitted, overfitted_folder, tmp_path):
    assert train(JUDGED, "--base", overfitted_folder, "--set", "phases.epochs=10")[0] == 0
    nlp = spacy.load(tmp_path / "model")
    for record in JUDGED:
        events = nlp(record["text"])._.events
        assert [one.pop("attributes") for one in events] == [one["attributes"] for one in record["events"]]
        assert events == overfitted(record["text"])._.events


@pytest.mark.parametrize(
    ("records", "options", "message"),
    [
        (JUDGED, [], "has every type, role and attribute"),
        ([{"text": "a b", "events": [event("Sale", "a", buyer="b")]}], [], "role 'buyer' differs"),
        ([{**NEW[0], "annotated": {"types": ["Sale"]}}], [], "No record is complete for the type 'Sink'"),
        ([{"text": "a", "events": [event("sale", "a")]}], [], "only in case"),
        (NEW, ["--preset", "fast"], "brings its own encoder"),
        (NEW, ["--set", "components.rpee_encoder.model.window=9"], "only new heads learn"),
    ],
)
def test_what_a_base_cannot_do_is_refused(train, judging_folder, tmp_path, records, options, message):
    assert message in train(records, "--base", judging_folder, *options)[0]
    assert not (tmp_path / "model").exists()


def sinkings(**by_text):
    return [
        {"text": f"{text} sank.", "events": [{**event("Sink", "sank"), "attributes": own}]}
        for text, own in by_text.items()
    ]


def test_new_types_get_their_own_attributes_and_the_bases_realis(train, run_rpee, judging_folder, tmp_path):
    base = spacy.load(judging_folder)
    choose(base, types=["Sale"])
    base.to_disk(tmp_path / "base")
    records = sinkings(Holt={"Hostile": True}, Mira={"Hostile": False})
    assert train(records, "--base", tmp_path / "base", "--set", "training.max_steps=1")[0] == 0
    assert judged_by(spacy.load(tmp_path / "model")) == {
        (label, name) for label in ("Sale", "Sink") for name in ("Hostile", "realis")
    }
    step = ["--step", "thresholds", "--from", tmp_path / "model", "--output", tmp_path / "again"]
    error = run_rpee("train", tmp_path / "gold.jsonl", *step)[0]
    assert "goes on from a folder" in error and "If --base or" in error


def test_actual_only_waits_until_every_type_is_judged(train, run_rpee, overfitted_folder, tmp_path):
    records = sinkings(Holt={"realis": "actual"}, Mira={"realis": "other"})
    assert train(records, "--base", overfitted_folder, "--set", "training.max_steps=1")[0] == 0
    extract = ["extract", tmp_path / "gold.jsonl", "--actual-only", "--model"]
    assert "Attack" in run_rpee(*extract, tmp_path / "model")[0]
    assert run_rpee(*extract, tmp_path / "model", "--types", "Sink")[0] == 0
    assert (
        train(JUDGED, "--base", tmp_path / "model", "--set", "training.max_steps=1", output="whole")[0] == 0
    )
    assert ("Sink", "realis") not in spacy.load(tmp_path / "whole").get_pipe("rpee_attributes_2").judged
    assert run_rpee(*extract, tmp_path / "whole")[0] == 0


def test_dev_data_without_the_new_types_is_refused(run_rpee, judging_folder, tmp_path):
    srsly.write_jsonl(new := tmp_path / "new.jsonl", NEW)
    srsly.write_jsonl(old := tmp_path / "old.jsonl", RECORDS)
    status, _, _ = run_rpee(
        "train", new, "--dev", old, "--base", judging_folder, "--output", tmp_path / "model"
    )
    assert "none of the new types" in status


def test_new_triggers_read_the_encoders_word_embeddings_wherever_they_are_used(
    train, judging_folder, tmp_path
):
    assert train(NEW, "--base", judging_folder, "--set", "phases.epochs=10")[0] == 0
    nlp, text = spacy.load(tmp_path / "model"), NEW[0]["text"]
    expected = nlp(text)._.events
    assert "Sink" in [one.type for one in expected]
    host, sourced = spacy.blank("en"), spacy.blank("en")
    host.add_pipe("rpee", config={"model": str(tmp_path / "model")})
    for name in nlp.pipe_names:
        sourced.add_pipe(name, source=spacy.load(tmp_path / "model") if name == "rpee_triggers_2" else nlp)
    own = spacy.load(tmp_path / "model")
    own.replace_listeners("rpee_encoder", "rpee_triggers_2", ["model.tok2vec"])
    for other in (host, sourced, own, pickle.loads(pickle.dumps(nlp))):
        assert other(text)._.events == expected
    assert [len(doc._.events) for doc in nlp.pipe(["", " ", "\x00"])][:2] == [0, 0]

    with nlp.select_pipes(disable="rpee_cleaner"):
        doc = nlp(text)
    pipe = nlp.get_pipe("rpee_triggers_2")
    before = pipe.predict([doc])
    encoder = nlp.get_pipe("rpee_encoder").model.shims[0].module
    (sank,) = encoder.tokenizer.split(Sentence(["sank"], [True])).ids[:1]
    encoder.transformer.get_input_embeddings().weight.data[sank] *= -1
    assert (pipe.predict([doc]) != before).any(axis=1).tolist() == [False, True, False, False, False]
