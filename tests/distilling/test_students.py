"""What a student learns from, what is reported of it, and what it can be used for."""

from itertools import product
from random import Random

import pytest
import spacy
import srsly
import torch

import spacy_rpee
from spacy_rpee import RpeeError, from_record
from spacy_rpee.data.records import parse_record
from spacy_rpee.distilling import agreement, course
from spacy_rpee.distilling import teacher as teaching
from spacy_rpee.distilling.labels import read_for, tune
from spacy_rpee.distilling.lessons import GOLD, KNOWN
from spacy_rpee.distilling.student import student_of
from spacy_rpee.nn.precision import has_int8
from spacy_rpee.pipeline.loading import precision_of
from tests.distilling.school import UNLABELLED, Follower
from tests.support import JUDGED, RECORDS, TEXTS, event, plain

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


NAMES = ["Orvex", "Mira", "Holt", "Rebels", "the Kano mayor", "the barge", "The weather"]
VERBS = ["bought", "murdered", "stepped down and", "was fine and"]


@pytest.fixture(scope="module")
def taught(teacher_folder, other_tiny, tmp_path_factory):
    """Beside it is one that took a single step, and so has little but the first fit of its bridges."""
    folder = tmp_path_factory.mktemp("taught")
    sentences = [" ".join(words) + "." for words in product(NAMES, VERBS, NAMES)]
    (folder / "in.txt").write_text("\n".join(Random(0).sample(sentences, len(sentences))))
    options = {"teacher": teacher_folder, "encoder": other_tiny, "layers": 1, "from_format": "lines"}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("spacy_rpee.distilling.texts._HELD_OUT_SHARE", 0.2)
        patch.setattr("spacy_rpee.distilling.run.without_seen_words", lambda nlp: nlp)
        patch.setattr(course, "_LEARN_RATE", 0.01)
        patch.setattr(course, "_TOKENS_IN_A_CHUNK", 130)  # so that a lesson has sentences of all lengths
        for name, epochs in [("untaught", 0.01), ("small", 8)]:
            spacy_rpee.distill(folder / "in.txt", folder / name, epochs=epochs, **options)
    return folder / "small"


def test_a_student_learns_to_agree_on_text_that_it_has_not_seen(taught):
    after, before = (srsly.read_json(taught.with_name(name) / "meta.json") for name in ("small", "untaught"))
    assert after["agreement"]["events"] > 10 and after["agreement"]["float32"]["trig_c_f"] > 0.85
    assert (
        before["agreement"]["float32"]["arg_c_plus_f"]
        < 0.7
        < 0.8
        < after["agreement"]["float32"]["arg_c_plus_f"]
    )


def test_a_student_is_a_pipeline_like_any_other(taught, run_rpee, tmp_path):
    assert run_rpee("bundle", taught, tmp_path / "bundle")[0] == 0
    host = spacy.blank("en")
    host.add_pipe("rpee", config={"model": str(tmp_path / "bundle")})
    quick = {"training.max_steps": 1, "phases.tune_thresholds": False}
    added = [{"text": "Holt sank the barge.", "events": [event("Sink", "sank", Agent="Holt")]}]
    extended = spacy_rpee.train(added, dev=added, base=taught, settings=quick)
    assert extended.get_pipe("rpee_triggers_2").labels == ("Sink",)
    spacy_rpee.choose(extended, types=["Attack", "Die"])
    further = spacy_rpee.train(JUDGED, dev=JUDGED, init=taught, settings=quick | {"method.hidden_width": 64})
    for nlp in (host, extended, further):
        assert [one[:2] for one in plain(nlp(TEXTS[2]))] == [("Attack", "murdered"), ("Die", "murdered")]


def test_a_corpus_says_nothing_of_the_types_and_roles_that_it_lacks(teacher_folder, other_tiny):
    teacher = teaching.Teacher(teacher_folder, device="cpu", precision=None)
    sale = {"text": f"{TEXTS[0]} {TEXTS[2]}", "events": [event("Sale", "bought", Buyer="Orvex")]}
    docs = [
        from_record(teacher.nlp, one) for one in read_for(teacher.nlp, [sale], "labelled", need_events=False)
    ]
    [lesson] = teacher.lessons(docs, student_of(teacher, encoder=other_tiny, layers=1), labelled=True)
    triggers, arguments = (lesson.answers[name] for name in ("rpee_triggers", "rpee_arguments"))
    types, roles = (teacher.heads[name].decided_labels for name in ("rpee_triggers", "rpee_arguments"))
    assert triggers[KNOWN].any(0).tolist() == [one == "Sale" for one in types] and triggers[GOLD].sum() == 1
    assert arguments[KNOWN].any(0)[: 2 * len(roles) : 2].tolist() == [one == "Buyer" for one in roles]


def test_gold_labels_move_the_student_and_dev_data_tunes_it(distill):
    def odds(nlp):
        pipe = nlp.get_pipe("rpee_triggers")
        return pipe.predict([nlp.get_pipe("rpee_encoder")(nlp.make_doc(TEXTS[3]))])[
            1, pipe.labels.index("Quit")
        ]

    sunny = event("Quit", "weather") | {"attributes": {"Sunny": True}}
    follower = Follower()
    agreeing = distill(labelled=[RECORDS[3]], epochs=2)
    differing = distill(
        labelled=[{"text": TEXTS[3], "events": [sunny]}], dev=RECORDS, epochs=2, observer=follower
    )
    assert odds(differing) > odds(agreeing)
    assert follower.notes == [
        "The teacher lacks the attributes Sunny=true, so the student does not learn them."
    ]
    assert (
        not agreeing.get_pipe("rpee_triggers").cfg["tuned_thresholds"]
        and "trig_c_f" in differing.meta["performance"]
    )
    assert differing.get_pipe("rpee_triggers").cfg["tuned_thresholds"].keys() == {
        "Attack",
        "Die",
        "Quit",
        "Sale",
    }


def test_dev_data_tunes_only_the_heads_that_it_has_labels_for(teacher_folder):
    nlp = spacy.load(teacher_folder)
    dev = [{"text": f"{TEXTS[0]} {TEXTS[2]}", "events": [event("Sale", "bought")]}]
    tune(nlp, read_for(nlp, dev, "dev", need_events=True))
    tuned = [name for name, pipe in nlp.pipeline if getattr(pipe, "cfg", {}).get("tuned_thresholds")]
    assert tuned == ["sesa_classifier", "rpee_triggers"]
    assert nlp.meta["performance"]["trig_c_f"] == 1  # the attack is not counted as false


@pytest.mark.parametrize(
    "wrong, cause",
    [
        (event("Sales", "bought"), "the teacher has no type 'Sales'. Did you mean 'Sale'"),
        (event("Sale", "bought", Seller="Orvex"), "the teacher gives Sale no role 'Seller'"),
    ],
)
def test_labels_that_the_teacher_lacks_are_refused(judging, wrong, cause, tmp_path):
    srsly.write_jsonl(tmp_path / "gold.jsonl", [RECORDS[1], {"text": TEXTS[0], "events": [wrong]}])
    with pytest.raises(RpeeError, match=f"gold.jsonl, line 2: {cause}"):
        read_for(judging, tmp_path / "gold.jsonl", "labelled", need_events=False)


def test_held_out_and_dev_text_is_never_taught(distill, monkeypatch, tmp_path):
    texts = [f"Firm{number} bought the barge." for number in range(60)]
    srsly.write_jsonl(
        tmp_path / "in.jsonl", [{"text": one} for one in [*texts[2:], *(f" {x}\n" for x in texts[2:])]]
    )
    read, held_out, lessons = [], [], teaching.Teacher.lessons

    def spy(self, docs, student, *, labelled):
        read.extend((doc.text, labelled) for doc in docs)
        return lessons(self, docs, student, labelled=labelled)

    monkeypatch.setattr(teaching.Teacher, "lessons", spy)
    monkeypatch.setattr(
        "spacy_rpee.distilling.run.measure_agreement",
        lambda student, teacher, records: held_out.extend(one["text"] for one in records),
    )
    labelled = [{"text": texts[0]}, {"text": texts[1], "events": []}, {"text": texts[2], "events": []}]
    dev = [{"text": texts[3], "events": [event("Sale", "bought")]}]
    distill(inputs=tmp_path / "in.jsonl", labelled=labelled, dev=dev, observer=(follower := Follower()))
    assert len(held_out) == 3 and follower.notes == [
        "Leaving out 60 texts that the inputs or corpora repeat."
    ]
    assert sorted(read) == sorted((one, one in texts[1:3]) for one in set(texts) - {texts[3], *held_out})


def test_a_pipeline_agrees_with_itself_on_all_that_it_reports(teacher_folder, monkeypatch):
    monkeypatch.setattr(agreement, "_FEWEST_EVENTS", 10)
    student, teacher = spacy.load(teacher_folder), spacy.load(teacher_folder)
    agreement.measure_agreement(student, teacher, [parse_record({"text": TEXTS[3]})])
    assert student.meta["agreement"]["events"] == 0 and student.meta["agreement"]["float32"] == {"events": 0}
    for nlp in (student, teacher):
        nlp.remove_pipe("rpee_arguments")
    agreement.measure_agreement(student, teacher, [parse_record({"text": text}) for text in TEXTS])
    assert student.meta["agreement"]["float32"] == {"trig_c_f": 1, "attr_macro_f": 1, "events": 5}
    assert precision_of(student) != "int8"  # five events cannot show what it costs
    agreement.measure_agreement(student, teacher, [parse_record({"text": text}) for text in UNLABELLED[:6]])
    assert (precision_of(student) == "int8") == has_int8(torch.device("cpu"))


@pytest.mark.parametrize(
    "events, triggers, arguments, is_cheap",
    [(100, 0.896, 0.81, True), (100, 0.894, 0.8, False), (100, 0.9, 0.794, False), (99, 0.9, 0.8, False)],
)
def test_int8_must_cost_under_half_a_point(events, triggers, arguments, is_cheap):
    found = {"events": events, "float32": {"trig_c_f": 0.9, "arg_c_plus_f": 0.8}}
    assert not agreement.is_int8_cheap(found)
    found["int8"] = {"trig_c_f": triggers, "arg_c_plus_f": arguments}
    assert agreement.is_int8_cheap(found) == is_cheap
