import importlib
import json
from collections import Counter
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc

from spacy_rpee import RpeeError
from spacy_rpee.data.coverage import Coverage
from spacy_rpee.data.records import parse_record
from spacy_rpee.data.schema import read_schema
from spacy_rpee.formats import read_corpus, write_corpus

ROOT = Path(__file__).parents[2]
with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(ROOT / "project" / "news_data")
    labels, phrases, framenet_files, from_framenet, from_wikievents, build, denials = map(
        importlib.import_module,
        ["labels", "phrases", "framenet_files", "from_framenet", "from_wikievents", "build", "denials"],
    )

SCHEMA = read_schema(ROOT / "corpora/schemas/news.json")
FRAMENET = json.loads((ROOT / "corpora/mappings/framenet.json").read_text(encoding="utf-8"))
WIKIEVENTS = json.loads((ROOT / "corpora/mappings/wikievents.json").read_text(encoding="utf-8"))
NLP = spacy.blank("en")


def parsed(analysis):
    """A doc from "word/POS/TAG/dep/head" items, so that the tests need no trained parser."""
    words, pos, tags, deps, heads = map(list, zip(*(one.split("/") for one in analysis.split()), strict=True))
    return Doc(NLP.vocab, words=words, pos=pos, tags=tags, deps=deps, heads=list(map(int, heads)))


SHOOTING = parsed(
    "A/DET/DT/det/2 Russian/ADJ/JJ/amod/2 general/NOUN/NN/nsubj/3 fired/VERB/VBD/ROOT/3 at/ADP/IN/prep/3 "
    "two/NUM/CD/nummod/6 guards/NOUN/NNS/pobj/4 and/CCONJ/CC/cc/6 dozens/NOUN/NNS/conj/6 of/ADP/IN/prep/8 "
    "drivers/NOUN/NNS/pobj/9 from/ADP/IN/prep/10 Kano/PROPN/NNP/pobj/11"
)


def test_mappings_keep_to_the_schema():
    for rule in [*FRAMENET["senses"], *WIKIEVENTS["types"].values()]:
        needed = {role for roles in rule.get("needs", {}) for role in roles.split("|")}
        assert {*rule["roles"].values(), *needed} <= set(SCHEMA[rule["type"]]), rule
        assert set(rule.get("needs", {}).values()) <= {"any", *FRAMENET["kinds"]}
    assert len({sense["type"] for sense in FRAMENET["senses"]}) >= 26
    assert sum(rule["reliable"] for rule in WIKIEVENTS["types"].values()) == 11


def test_no_framenet_word_has_two_meanings_in_one_frame():
    units = [(sense["frame"], word) for sense in FRAMENET["senses"] for word in sense["words"]]
    units += [(frame, word) for frame, words in FRAMENET["other_senses"].items() for word in words]
    assert len(units) == len(set(units))


@pytest.mark.parametrize(
    "forms", ["fire Fired firing fires", "stab stabbed stabbing", "marry married marries", "bombing bombings"]
)
def test_inflections_share_a_stem(forms):
    assert len({labels.stem(form) for form in forms.split()}) == 1


@pytest.mark.parametrize(
    ("head", "phrase"),
    [(2, "A Russian general"), (1, "Russian"), (6, "two guards"), (10, "dozens of drivers"), (12, "Kano")],
)
def test_heads_widen_to_the_short_phrase(head, phrase):
    assert phrases.widened(SHOOTING[head : head + 1]).text == phrase


def test_a_head_with_too_many_modifiers_stays_as_it_is():
    doc = parsed("very/ADJ/JJ/amod/7 " * 7 + "tanks/NOUN/NNS/ROOT/7")
    assert phrases.widened(doc[7:]).text == "tanks"


def test_constituents_shrink_to_one_phrase_a_member():
    assert [span.text for span in phrases.shrunk(SHOOTING[4:])] == ["two guards", "dozens of drivers"]
    assert phrases.shrunk(SHOOTING[3:]) == []
    assert [span.text for span in phrases.whole(SHOOTING[4:9])] == ["two guards and dozens"]


def wikievents_sentence(text, *events):
    record = parse_record({"text": text, "events": list(events)})
    return from_wikievents.Sentence(text, "d", text, len(text.split()), record["events"])


def event(event_type, trigger, **arguments):
    quoted = [{"role": role, "text": text} for role, text in arguments.items()]
    return {"type": event_type, "trigger": trigger, "arguments": quoted}


@pytest.fixture
def wiki():
    lexicon = labels.Lexicon([])
    lexicon.add("Life:Die", ["kill"])
    lexicon.add("Justice:Convict", ["guilty"])
    return from_wikievents.WikiEvents(WIKIEVENTS, SCHEMA, lexicon, NLP)


def test_wikievents_is_unknown_where_its_conventions_differ(wiki):
    text = "In the war a bomb killed Lind, an act that occurred before Osk was found guilty."
    sentence = wikievents_sentence(
        text,
        event("Life.Die", "killed", Victim="Lind", Killer="bomb"),
        event("Conflict.Attack", "occurred"),
        event("Justice.Convict", "found guilty", Defendant="Osk"),
    )
    [record] = wiki.for_training([sentence], Counter())
    assert [(one["trigger"]["text"], [a["text"] for a in one["arguments"]]) for one in record["events"]] == [
        ("killed", ["Lind"]),
        ("guilty", ["Osk"]),
    ]
    coverage = Coverage(record["annotated"], text)
    words = labels.WORD.finditer(text)
    assert [word[0] for word in words if not coverage.has_span(*word.span())] == ["war", "occurred"]
    assert coverage.has_role("Victim") and not any(map(coverage.has_role, ["Agent", "Time", "Place"]))
    assert coverage.has_type("Conflict:Attack") and not coverage.has_type("Personnel:Start-Position")

    published = wiki.as_published(sentence, Counter())
    assert [one["trigger"]["text"] for one in published["events"]] == ["killed", "occurred", "found guilty"]
    assert "spans" not in published["annotated"]


def test_arguments_in_another_sentence_are_dropped_and_counted(wiki):
    document = {"id": "d", "text": "Lind left. Troops killed him."}
    document["events"] = [event("Life.Die", "killed", Victim="Lind", Killer="Troops")]
    first, second = from_wikievents.sentences_of([parse_record(document)], NLP)
    dropped = Counter()
    [record] = wiki.for_training([second], dropped)
    assert not first.events and record["text"] == "Troops killed him."
    assert record["events"][0]["arguments"] == [{"role": "Agent", "text": "Troops", "start": 0, "end": 6}]
    assert dropped["arguments: in another sentence"] == 1 and "Victim" not in record["annotated"]["roles"]


def test_the_commonest_types_are_thinned_first(wiki):
    deaths = [wikievents_sentence(f"{n} were killed.", event("Life.Die", "killed")) for n in range(9)]
    verdict = wikievents_sentence("Osk is guilty.", event("Justice.Convict", "guilty"))
    assert wiki.choose([*deaths, verdict], 1, 0, Counter()) == [verdict]


def lexical_unit(text, target, corpus="111", **elements):
    def label(name, words):
        start = text.index(words)
        return f'<label name="{name}" start="{start}" end="{start + len(words) - 1}"/>'

    return (
        f'<sentence ID="1" corpID="{corpus}"><text>{text}</text><annotationSet>'
        f'<layer rank="1" name="FE">{"".join(label(*pair) for pair in elements.items())}</layer>'
        f'<layer rank="1" name="Target">{label("Target", target)}</layer></annotationSet></sentence>'
    )


@pytest.fixture
def framenet_folder(tmp_path):
    (tmp_path / "lu").mkdir()
    index = '<lu frameName="Use_firearm" name="fire.v" ID="1"/><lu frameName="Type" name="form.n" ID="2"/>'
    (tmp_path / "luIndex.xml").write_text(f'<luIndex xmlns="urn:fn">{index}</luIndex>')
    shooting = SHOOTING.text.strip()
    units = [
        lexical_unit(shooting, "fired", Agent="A Russian general", Goal=shooting[shooting.index("at ") :]),
        lexical_unit("`` Lind 's form is n't fired , '' he said .", "form")
        + lexical_unit("This form is from a newswire .", "form", corpus="115"),
    ]
    for number, unit in enumerate(units, 1):
        (tmp_path / "lu" / f"lu{number}.xml").write_text(f'<lexUnit xmlns="urn:fn">{unit}</lexUnit>')
    return tmp_path


def test_framenet_gives_one_event_or_one_negative_a_sentence(framenet_folder):
    def parser(text):
        return SHOOTING if text == SHOOTING.text.strip() else NLP(text)

    sense = {"frame": "Use_firearm", "type": "Conflict:Attack", "words": ["fire.v"]}
    sense |= {"roles": {"Agent": "Attacker", "Goal": "Target"}, "needs": {"Target": "any"}}
    mapping = {**FRAMENET, "senses": [sense], "other_senses": {"Type": ["form.n"]}}
    dropped, lexicon = Counter(), labels.Lexicon([])
    source = from_framenet.FrameNet(framenet_folder, mapping, SCHEMA, parser, dropped)
    source.add_triggers_to(lexicon)
    records = [one for split in ("train", "dev", "test") for one in source.sample(split, lexicon, n_other=5)]
    other, attack = sorted(records, key=lambda record: len(record["events"]))

    assert [(one["role"], one["text"]) for one in attack["events"][0]["arguments"]] == [
        ("Attacker", "A Russian general"),
        ("Target", "two guards"),
        ("Target", "dozens of drivers"),
    ]
    assert "Instrument" not in attack["annotated"]["roles"]
    assert other["text"] == "\"Lind's form isn't fired,\" he said."
    assert other["text"][slice(*other["meta"]["target"])] == "form"
    coverage = Coverage(other["annotated"], other["text"])
    words = labels.WORD.finditer(other["text"])
    assert [word[0] for word in words if not coverage.has_span(*word.span())] == ["fired"]
    assert dropped["sentences: from text that the LDC distributes"] == 1


def test_a_folder_without_framenet_is_refused(tmp_path):
    with pytest.raises(RpeeError, match="luIndex.xml"):
        framenet_files.FrameNetFiles(tmp_path, FRAMENET["left_out"])


def test_training_text_leaves_out_held_out_text_examples_and_repeats():
    texts = ["Osk won.", "OSK WON", "Lind lost.", "Today the board fired its chief executive again."]
    kept = build.unseen([{"text": text} for text in texts], [{"text": "Lind  lost"}], Counter())
    assert kept == [{"text": "Osk won."}]


def test_denials_come_in_pairs_and_teach_only_realis(tmp_path, monkeypatch):
    monkeypatch.setattr("realis.WRITTEN", [])
    arrest = {
        "type": "Justice:Arrest-Jail",
        "trigger": "arrested",
        "arguments": [{"role": "Person", "text": "Mara Lind"}],
        "attributes": {"realis": "actual"},
        "cluster": 0,
    }
    incident = {"id": 0, "type": arrest["type"]}
    article = {"text": "Mara Lind was arrested in Oslo.", "events": [arrest], "incidents": [incident]}
    write_corpus([parse_record(article)], tmp_path / "train.jsonl")
    denials.main(tmp_path, tmp_path / "small/denials.jsonl")

    records = [record for _, record in read_corpus(tmp_path / "small/denials.jsonl")]
    assert [one["events"][0]["attributes"]["realis"] for one in records] == ["negated", "actual"] * 2
    for record in records:
        [made] = record["events"]
        denies = record["text"].startswith(("No ", "No-one", "Nobody", "None", "Neither"))
        assert denies == (made["attributes"]["realis"] == "negated")
        assert record["text"].endswith(" was arrested in Oslo.") and made["trigger"]["text"] == "arrested"
        assert record["annotated"] == {"types": [], "roles": []}
