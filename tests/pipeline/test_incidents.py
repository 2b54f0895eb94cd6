"""What `rpee_incidents` owes its users as a trainable component, and its phase of training."""

import json
import pickle

import pytest
import spacy
import srsly
from spacy.tokens import Doc
from spacy.training.initialize import init_nlp
from spacy.training.loop import train as spacy_train
from spacy.util import load_model_from_config

import spacy_rpee
from spacy_rpee import RpeeError, from_record, to_record
from spacy_rpee.data.records import parse_record
from spacy_rpee.incidents.choices import Choice, Judged, Kind, Option
from spacy_rpee.models.choosing import Asked
from spacy_rpee.pipeline.incidents import gold_of
from spacy_rpee.training.incident_phase import tuned_threshold, with_strangers_joined
from tests.support import (
    JUDGED,
    RECORDS,
    TEXTS,
    event,
    examples_for,
    fit,
    initialized,
    moved,
    untrained,
    weights_of,
)

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
NAME = "rpee_incidents"


def story(parts, clusters, **incidents):
    """Some of the sentences that `judging` knows, as one text with a cluster for each of their events."""
    text, events = "", []
    for part in parts:
        for one in parse_record(JUDGED[part])["events"]:
            for span in [one["trigger"], *one["arguments"]]:
                span["start"], span["end"] = span["start"] + len(text), span["end"] + len(text)
            events.append(one | {"cluster": f"i{clusters[len(events)]}"})
        text += JUDGED[part]["text"] + " "
    types = {one["cluster"]: one["type"] for one in events}
    listed = [{"id": id, "type": kind, **incidents.get(id, {})} for id, kind in types.items()]
    return {"text": text.strip(), "events": events, "incidents": listed}


# The rules would merge both pairs, and would find the sale to be the news.
STORIES = [
    story([2, 3, 2], "1212", i1={"main": True}, i2={"cause": "i1"}),
    story([0, 0, 2], "1234", i3={"main": True}, i4={"cause": "i3"}),
]
CLUSTERED = [{key: one[key] for key in ("text", "events")} for one in STORIES]
STORY_TEXTS = [one["text"] for one in STORIES]


def links(doc):
    return [(one.type, len(one.events), one.is_main, one.get("cause")) for one in doc._.incidents]


def records(nlp, texts=STORY_TEXTS):
    return [to_record(doc) for doc in nlp.pipe(texts)]


@pytest.fixture(scope="module")
def folder(judging_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("linking")
    spacy_rpee.train(STORIES, folder, dev=STORIES, step="incidents", start=judging_folder)
    return folder


@pytest.fixture(scope="module")
def linking(folder):
    return spacy.load(folder)


def test_its_step_learns_the_gold_and_changes_nothing_else(linking, judging):
    assert linking.pipe_names == [*judging.pipe_names[:-1], NAME, "rpee_cleaner"]
    for name in judging.pipe_names[1:-1]:
        assert not moved(weights_of(judging.get_pipe(name)), weights_of(linking.get_pipe(name)))
    for record in STORIES:
        doc = linking(record["text"])
        assert links(doc) == links(from_record(linking, record)) and doc.user_data == {}
        assert parse_record(to_record(doc)) == to_record(doc) == to_record(linking(doc))
        assert links(Doc(linking.vocab).from_bytes(doc.to_bytes())) == links(doc)
    scores = linking.evaluate(examples_for(linking, STORIES))
    assert scores["incident_muc_f"] == scores["incident_b3_f"] == scores["incident_main_acc"] == 1
    assert linking.meta["performance"]["incident_muc_f"] == 1


@pytest.mark.parametrize("own_encoder", [False, True])
def test_updates_overfit_and_reach_the_encoder(tiny, own_encoder):
    nlp = initialized(tiny, heads=[NAME], records=STORIES)
    if own_encoder:
        nlp.replace_listeners("rpee_encoder", NAME, ["model.tok2vec"])
        nlp.remove_pipe("rpee_encoder")
    learner = nlp.get_pipe(NAME if own_encoder else "rpee_encoder")
    before = weights_of(learner)
    assert fit(nlp, 1, records=[*RECORDS, {"text": ""}])[NAME] == 0
    assert fit(nlp, 12, records=STORIES)[NAME] < 0.02
    assert "encoder" in {kind for kind, _ in moved(before, weights_of(learner))}
    for record in STORIES:  # on triggers from elsewhere
        doc = nlp.make_doc(record["text"])
        doc._.events = [one | {"cluster": "theirs"} for one in record["events"]]
        assert links(nlp(doc)) == links(from_record(nlp, record))


@pytest.mark.parametrize(
    "reload",
    [
        lambda nlp: load_model_from_config(nlp.config).from_bytes(nlp.to_bytes()),
        lambda nlp: pickle.loads(pickle.dumps(nlp)),
    ],
)
def test_reloading_keeps_predictions(linking, reload):
    again = reload(linking)
    assert records(again) == records(linking) and again.get_pipe(NAME).cfg == linking.get_pipe(NAME).cfg


def test_batches_and_empty_texts_change_nothing(linking):
    texts = ["", STORY_TEXTS[0], " \n", TEXTS[3], STORY_TEXTS[1]]
    together = list(linking.pipe(texts))
    assert list(map(links, together)) == [links(linking(text)) for text in texts]
    assert [to_record(doc)["incidents"] == [] for doc in together] == [True, False, True, True, False]


@pytest.mark.parametrize("name", ["cfg", "model/head/weights.safetensors", "model/head/spec.json"])
def test_damage_is_reported(linking, tmp_path, name):
    linking.get_pipe(NAME).to_disk(tmp_path)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:20])
    with pytest.raises(RpeeError, match="damaged"):
        spacy.blank("en").add_pipe(NAME).from_disk(tmp_path)


def test_misuse_is_refused(tiny, linking, judging_folder):
    for config in ({"threshold": 2.0}, {"model": {"dropout": 1.0}}):
        with pytest.raises(ValueError, match="threshold|dropout"):
            spacy.blank("en").add_pipe(NAME, config=config)
    nlp = untrained(tiny, heads=[NAME])
    assert nlp.analyze_pipes()["problems"][NAME] == ["doc._.events"]
    with pytest.raises(ValueError, match="E109"):
        nlp.get_pipe(NAME)(nlp.make_doc("a"))
    with pytest.raises(TypeError):
        nlp.get_pipe(NAME).initialize(lambda: STORIES)
    with pytest.raises(RpeeError, match="nothing to learn"):
        nlp.initialize(lambda: examples_for(nlp))
    with pytest.raises(RpeeError, match="nothing to learn"):
        spacy_rpee.train(RECORDS, dev=RECORDS, step="incidents", start=judging_folder)
    nlp.replace_pipe(NAME, NAME).from_bytes(linking.get_pipe(NAME).to_bytes())
    with pytest.raises(RpeeError, match="another encoder"):
        nlp("a")


def test_labels_can_be_given(tiny, linking):
    labels, nlp = json.loads(json.dumps(linking.get_pipe(NAME).label_data)), untrained(tiny, heads=[NAME])
    assert labels["causes"] == {"Attack": [], "Die": ["Attack"], "Sale": []}
    nlp.config["initialize"]["components"][NAME] = {"labels": labels}
    nlp.initialize()
    assert nlp.get_pipe(NAME).label_data == labels


def hosting(folder, *choices):
    host = spacy.blank("en")
    for types in choices:
        host.add_pipe("rpee", name=types[0], config={"model": str(folder), "types": types})
    return host


@pytest.mark.parametrize(
    "load",
    [
        hosting,
        lambda folder, types: spacy.load(folder, config={"components.rpee_triggers.types": types}),
    ],
)
def test_choosing_types_changes_no_incident(folder, linking, load):
    nlp, whole = load(folder, ["Die"]), linking(STORY_TEXTS[0])
    doc = nlp.make_doc(whole.text)
    doc._.published = "2019-08-05"
    doc = nlp(doc)
    assert doc._.events == [one for one in whole._.events if one.type == "Die"]
    assert links(doc) == [("Die", 2, False, None)]  # the attack is the news
    assert doc._.published == "2019-08-05" and doc.user_data == {}


def test_components_with_other_types_leave_each_others_events(folder, linking):
    doc, whole = hosting(folder, ["Die"], ["Attack"])(STORY_TEXTS[0]), linking(STORY_TEXTS[0])
    assert doc._.events == whole._.events and links(doc) == links(whole)


def test_new_types_come_before_it_and_get_incidents(folder, linking):
    new = [{"text": TEXTS[3], "events": [event("Weather", "fine") | {"cluster": 1}]}]
    settings = {
        "phases.epochs": 30,
        "phases.min_steps": 0,
        "phases.evaluations": 1,
        "training.optimizer.learn_rate": 0.02,
    }
    nlp = spacy_rpee.train(new, dev=new, base=folder, settings=settings)
    assert {one.type for one in nlp(STORY_TEXTS[0])._.incidents} == {"Attack", "Die", "Weather"}
    assert not moved(weights_of(linking.get_pipe(NAME)), weights_of(nlp.get_pipe(NAME)))


def test_clusters_alone_teach_merging_and_the_saved_config_trains_with_spacy(tiny, tmp_path):
    settings = {"training.max_steps": 2}
    nlp = spacy_rpee.train(CLUSTERED, dev=CLUSTERED, preset="fast", encoder=tiny, settings=settings)
    assert nlp.get_pipe(NAME).label_data["kinds"] == ["merging"]

    srsly.write_jsonl(path := tmp_path / "gold.jsonl", CLUSTERED)
    config = nlp.config.merge({"paths": {"train": str(path), "dev": str(path)}})
    again = init_nlp(config)
    before = weights_of(again.get_pipe(NAME))
    spacy_train(again)
    assert ("head", "merging.weights") in moved(before, weights_of(again.get_pipe(NAME)))


@pytest.mark.parametrize(
    "answers, wanted",
    [
        ([(0.97, True)] * 40 + [(0.62, False)] * 10 + [(0.5, True)] * 5, 0.65),
        ([(0.97, True)] * 40 + [(0.42, False)] * 4, 0.4),
        ([(0.97, True)] * 40 + [(0.97, False)] * 10 + [(0.6, False)] + [(0.42, False)] * 9, 0.45),
        ([(0.97, False)] * 5, 0.7),
    ],
)
def test_a_threshold_is_the_lowest_that_reaches_the_precision(answers, wanted):
    kind, choice = Kind(), Choice(None, [Option(1, [])])
    kind.precision = 0.9
    asked = [Asked(choice, None, None, {1} if is_right else ()) for _, is_right in answers]
    assert tuned_threshold(kind, asked, [Judged(choice, [p]) for p, _ in answers]) == wanted


@pytest.mark.parametrize("n_texts, n_joined", [(40, 0), (200, 50)])
def test_short_texts_are_joined_as_two_occurrences_and_none_is_lost(judging, n_texts, n_joined):
    record = {"text": "Men shot.", "events": [event("Attack", "shot") | {"cluster": "e1"}]}
    docs = [from_record(judging, record) for _ in range(n_texts)]
    golds = with_strangers_joined({doc: gold_of(doc) for doc in docs}).values()
    sizes = [len({one["cluster"] for one in gold.record["events"]}) for gold in golds]
    assert (sizes.count(2), sum(sizes)) == (n_joined, n_texts)
