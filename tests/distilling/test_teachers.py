"""Any trained pipeline can teach, and its student has its labels."""

from pathlib import Path

import pytest
import spacy
import torch

import spacy_rpee
from spacy_rpee import RpeeError, to_record
from spacy_rpee.distilling.imitation import Imitation
from spacy_rpee.distilling.lessons import GOLD, KNOWN, LOGITS
from spacy_rpee.distilling.student import student_of
from spacy_rpee.distilling.teacher import Teacher
from spacy_rpee.extraction.model_choice import labels_of
from spacy_rpee.nn.sentence_encoder import SentenceEncoder
from spacy_rpee.pipeline.base.head_pipe import HeadPipe
from spacy_rpee.pipeline.loading import components_of, judged_by, precision_of, schema_of
from tests.distilling.school import UNLABELLED, Follower
from tests.support import JUDGED, RECORDS, TEXTS, event, examples_for, initialized, plain, untrained

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
QUICK = {"training.max_steps": 1, "phases.tune_thresholds": False}
ADDED = [
    {"text": TEXTS[2], "events": [event("Die", "murdered", Killer="Rebels") | {"cluster": "a"}]},
    {"text": "Holt sank the barge.", "events": [event("Sink", "sank", Agent="Holt") | {"cluster": "b"}]},
    {
        "text": "Rebels murdered Holt. Rebels murdered Mira. Mira sank.",
        "events": [
            event("Sink", {"text": "murdered", "occurrence": 1}) | {"cluster": "a"},
            event("Sink", {"text": "murdered", "occurrence": 2}) | {"cluster": "a"},
            event("Sink", "sank") | {"cluster": "b"},
        ],
    },
]


def teacher_of(nlp):
    return Teacher(nlp, device="cpu", precision="float32")


def labels(nlp):
    thresholds = [pipe.thresholds.tolist() for pipe in components_of(nlp, HeadPipe)]
    return labels_of(nlp), schema_of(nlp), judged_by(nlp), thresholds


@pytest.fixture(scope="module")
def extended(teacher_folder):
    """With two trigger heads, three argument heads and incidents."""
    nlp = spacy_rpee.train(ADDED, dev=ADDED, base=teacher_folder, settings=QUICK)
    assert {"rpee_triggers_2", "rpee_arguments_3", "rpee_incidents"} <= set(nlp.pipe_names)
    spacy_rpee.choose(nlp, threshold=0.3)
    return nlp


@pytest.fixture(scope="module")
def paper(tiny):
    settings = QUICK | {"method.hidden_width": 16, "phases.sesa_epochs": 0}
    return spacy_rpee.train(RECORDS, dev=RECORDS, preset="paper", encoder=tiny, settings=settings)


@pytest.fixture
def with_context(tiny):
    nlp = untrained(tiny, heads=["rpee_triggers"], adapter_rank=2)
    nlp.add_pipe("rpee_arguments", before="rpee_cleaner", config={"model": {"context_sentences": 1}})
    nlp.rename_pipe("rpee_encoder", "renamed")
    nlp.initialize(lambda: examples_for(nlp))
    return nlp


@pytest.fixture
def german_without_roles(tiny):
    records = [{**one, "events": [{**each, "arguments": []} for each in one["events"]]} for one in RECORDS]
    return initialized(tiny, records=records, lang="de")


@pytest.fixture
def released():
    return spacy.load(Path(__file__).parents[1] / "releases/ce6401f/pipeline", exclude=["tokenizer"])


@pytest.mark.parametrize("kind", ["extended", "paper", "with_context", "german_without_roles", "released"])
def test_a_student_has_its_teachers_labels_and_the_teacher_stays_as_it_was(kind, request, distill, tmp_path):
    teacher = request.getfixturevalue(kind)
    before, config = teacher.to_bytes(), teacher.config.to_str()
    has_sales = "Buyer" in schema_of(teacher).get("Sale", [])
    distill(teacher=teacher, labelled=RECORDS[:1] if has_sales else None)
    student = spacy.load(tmp_path / "small")
    assert (teacher.to_bytes(), teacher.config.to_str()) == (before, config)
    assert labels(student) == labels(teacher)
    doc = student(UNLABELLED[6])
    assert doc.user_data == {} and ("incidents" in to_record(doc)) == (kind == "extended")


def test_each_of_the_papers_encoders_reads_a_lesson_once(paper, other_tiny, monkeypatch):
    teacher, readers, forward = teacher_of(paper), [], SentenceEncoder.forward
    monkeypatch.setattr(
        SentenceEncoder, "forward", lambda *given: readers.append(given[0]) or forward(*given)
    )
    docs = list(map(paper.make_doc, TEXTS))
    [lesson] = teacher.lessons(docs, student_of(teacher, encoder=other_tiny, layers=1), labelled=False)
    assert len(readers) == len(set(readers)) == len(lesson.states) == 3


@pytest.mark.parametrize("kind", ["extended", "paper"])
def test_the_students_heads_give_the_logits_that_training_gave(kind, request, other_tiny):
    teacher = teacher_of(request.getfixturevalue(kind))
    student = student_of(teacher, encoder=other_tiny, layers=1)
    records = [*JUDGED, *ADDED] if kind == "extended" else RECORDS
    docs = [spacy_rpee.from_record(teacher.nlp, record) for record in records]
    [lesson] = teacher.lessons(docs, student, labelled=True)
    assert lesson.answers.keys() == teacher.heads.keys()
    imitation, trained = Imitation(student, teacher, [lesson]), {}
    imitation.encoder.module.allows_bfloat16 = False
    for name, head in imitation._heads.items():
        head.register_forward_hook(lambda _, __, logits, name=name: trained.update({name: logits}))
    imitation.loss(lesson)
    imitation.hand_over([lesson])
    states = imitation.encoder.module(lesson.sentences)
    for name, answer in lesson.answers.items():
        inputs = {part: one for part, one in answer.items() if part not in (LOGITS, KNOWN, GOLD)}
        logits = student.get_pipe(name).head.module(states, **inputs)
        torch.testing.assert_close(logits, trained[name], atol=1e-4, rtol=1e-4)


def test_a_choice_of_types_is_kept_though_all_are_taught(teacher_folder, other_tiny, distill):
    host, follower = spacy.blank("en"), Follower()
    host.add_pipe("sentencizer")
    host.add_pipe("rpee", config={"model": str(teacher_folder), "types": ["Quit"]})
    teacher = teacher_of(host)
    docs = [teacher.nlp.make_doc(TEXTS[0])]
    [lesson] = teacher.lessons(docs, student_of(teacher, encoder=other_tiny, layers=1), labelled=False)
    assert lesson.answers["rpee_arguments"]["types"].tolist() == [
        teacher.heads["rpee_arguments"].labels.index("Sale")
    ]
    student = distill(teacher=host, observer=follower)
    assert follower.notes == ["The student has only the rpee components, and not sentencizer."]
    assert student.get_pipe("rpee_triggers").reported_labels == ["Quit"]
    assert student.meta["agreement"]["events"] == 2  # the held-out text also has a sale
    with pytest.raises(RpeeError, match="would replace the input"):
        distill(teacher=host, output=teacher_folder)


def test_what_cannot_teach_is_refused(teacher_folder, distill):
    several = spacy.load(teacher_folder)
    several.add_pipe("rpee", config={"model": str(teacher_folder)})
    for teacher, cause in [(several, "several event extractors"), (spacy.blank("en"), "no rpee_triggers")]:
        with pytest.raises(RpeeError, match=cause):
            distill(teacher=teacher)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
def test_distilling_on_a_gpu(extended, distill):
    student = distill(teacher=extended, labelled=JUDGED, dev=JUDGED, device="cuda", epochs=80)
    assert precision_of(student) in ("bfloat16", "float16")
    assert plain(student(TEXTS[0])) == plain(extended(TEXTS[0]))
