import json
import re

import pytest

from project.real_news.__main__ import CORPORA, SCHEMA, SPLITS
from project.real_news.agreement import agreement
from project.real_news.incident_fields import with_incidents
from project.real_news.offsets import text_record
from project.real_news.sources import read_texts
from spacy_rpee import RpeeError
from spacy_rpee.formats import read_corpus, write_corpus
from spacy_rpee.labelling import label

RULES = CORPORA / "labelling.md"
EXAMPLE = re.search(r"(?s)```text\n.*?\n\n(.*?)END\n```", RULES.read_text("utf-8"))[1]
# The second text has three sentences and no events.
ANSWER = EXAMPLE + "7 -\n8 -\n9 -\nMAIN T2 none\nEND"
OTHER = (
    ANSWER.replace("4 | Life:Injure | hurt | negated | e3 | Victim=no children\n", "")
    .replace("Instrument=Market bomb", "Instrument=bomb")
    .replace("tried | other", "tried | actual")
    .replace("count=22", "count=20")
    .replace("e2", "e9")
)


def read(path):
    return [record for _, record in read_corpus(path)]


def answer(requests, text):
    (request,) = map(json.loads, requests.read_text("utf-8").splitlines())
    response = {"body": {"choices": [{"message": {"content": text}}]}}
    done = requests.with_name(requests.name.replace("requests", "done"))
    done.write_text(json.dumps({"custom_id": request["custom_id"], "response": response}) + "\n")
    return request["body"]["messages"][1]["content"]


@pytest.fixture
def labelled(sources, tmp_path, run):
    """Takes two articles through `rpee label` with the given answer and correction."""
    texts = {text.name: text for text in read_texts(sources)}
    chosen = (texts[name] for name in ("wikinews-2019-2020/2019-1", "wikinews-2004-2014/9"))
    write_corpus(map(text_record, chosen), path := tmp_path / "texts.jsonl")

    def labelled(name, *answers):
        folder, options = tmp_path / name, {"schema": SCHEMA, "guidelines": RULES, "llm": "mock"}
        for number, text in enumerate(answers):
            label(path, requests=folder / f"requests{number}.jsonl", **options)
            answer(folder / f"requests{number}.jsonl", text)
            label(path, responses=folder.glob("done*"), output=folder / "labelled.jsonl", **options)
        run("incidents", folder)
        return folder / "records.jsonl"

    return labelled


def faults(records):
    return records.with_name("faults.txt").read_text("utf-8").splitlines()


def words(value):
    if isinstance(value, dict):
        return value.get("text") or {key: words(one) for key, one in value.items()}
    return list(map(words, value)) if isinstance(value, list) else value


def test_the_example_in_the_rules_is_read_whole(labelled):
    market, ferry = read(path := labelled("a", ANSWER))
    assert not faults(path) and "spans" not in market["annotated"]
    kano = {"date": "2019-08-03", "place": "Kano", "country": "NG", "roles": ["The Northern Front"]}
    assert words(market["meta"]["incidents"]) == [
        {"id": "e1", "count": 22, "cause": "e2", **kano},
        {"id": "e2", **kano},
        {"id": "e4", "date": "2019-08-04", "count": 1},
        {"id": "e5", "date": "2020"},
    ]
    assert words(market["meta"]["names"]) == [{"name": "Omar Dale", "mentions": ["him", "Dale"]}]
    assert (market["meta"]["main"], ferry["meta"]["main"]) == ("e2", None)


def test_the_lines_become_the_records_own_fields(labelled):
    market, ferry = map(with_incidents, read(labelled("a", ANSWER)))
    assert market["published"] == "2019-08-05" and market["meta"].keys() == {"checksum", "model_labelled"}
    assert ferry["incidents"] == []
    death, attack, injury, arrest, trial = market["incidents"]
    assert [one["main"] for one in market["incidents"]] == [False, True, False, False, False]
    assert (death["cause"], death["count"], injury["realis"]) == (attack["id"], 22, "negated")
    assert attack["location"] == {"name": "Kano", "country": "NG"}
    assert words(death["roles"]["Victim"]) == ["22", "at least 20 people"]
    assert words(attack["roles"]["Attacker"]) == ["The Northern Front"]
    assert words(arrest["roles"]) == {"Agent": ["Police"], "Person": ["Omar Dale"], "Crime": ["the attack"]}
    assert words(trial["roles"]) == {"Defendant": ["Omar Dale"]}
    assert market["events"][-1]["arguments"][0]["value"]["name"] == "Omar Dale"


@pytest.mark.parametrize(
    ("right", "wrong", "fault"),
    [
        ("date=2019-08-04", "date=2019-02-30", "cannot have date"),
        ("count=1", "count=dozens", "cannot have count"),
        ("count=1", "place=[3] Lagos", "not in the sentence"),
        ("count=1", "place=[9] Waco", "one of the text's sentences"),
        ("count=1", "country=Nigeria", "cannot have country"),
        ("cause=e2", "cause=e4", "cannot have cause"),
        ("INCIDENT T1 e5", "INCIDENT T1 e8", "no event has the cluster"),
        ("INCIDENT T1 e5", "INCIDENT T3 e5", "a line of no text"),
        ("[6] him", "[5] its leader", "is no argument"),
        ("MAIN T2 none", "", "no MAIN line"),
        ("Person=him", "Person=him | Place=[3] Kano", "outside its sentence"),
        ("death | actual", "death | other", "divided by realis"),
    ],
)
def test_a_fault_is_listed_and_costs_nothing_else(labelled, right, wrong, fault):
    market, _ = read(path := labelled("a", ANSWER.replace(right, wrong)))
    (listed,) = faults(path)
    assert fault in listed
    assert market["meta"]["incidents"][0]["count"] == 22 and len(market["events"]) == 8


def test_incident_lines_reach_an_event_that_only_the_correction_has(labelled):
    first = ANSWER.replace("| tried |", "| trial |").replace("e5", "e7")
    correction = "\n".join(line for line in ANSWER.replace("e5", "e7").splitlines() if line.startswith("6 "))
    market, _ = read(path := labelled("a", first, correction + "\nEND"))
    assert not faults(path)
    assert market["meta"]["incidents"][-1] == {"id": market["events"][-1]["cluster"], "date": "2020"}


def test_packed_labels_hold_no_text_and_join_to_the_same_records(labelled, sources, tmp_path, run):
    path = labelled("a", ANSWER.replace("8 -\n", "").replace("count=22", "count=at least 22"))
    for split in SPLITS:
        run("pack", path, tmp_path / "labels" / f"{split}.jsonl")
    assert not re.search("Kano|bomb|Dale|Front", (tmp_path / "labels/test.jsonl").read_text())
    run("join", sources, tmp_path / "out", "--labels", tmp_path / "labels")
    assert read(tmp_path / "out/test.jsonl") == list(map(with_incidents, read(path)))
    assert len(read(path)[1]["annotated"]["spans"]) == 2

    table = sources / "wikinews/data/wikinews_2019.csv"
    table.write_bytes(table.read_bytes().replace(b"rose to 22", b"rose to 23"))
    with pytest.raises(RpeeError, match="line 1: wikinews-2019-2020/2019-1 is not the text that was"):
        run("join", sources, tmp_path / "refused", "--labels", tmp_path / "labels")
    assert not (tmp_path / "refused").exists()


def test_agreement(labelled, run):
    first, second = (
        labelled("a", ANSWER),
        labelled("b", OTHER.replace("attack | actual | e9", "attack | actual | e8")),
    )
    assert agreement(zip(read(first), read(second), strict=True)) == pytest.approx(
        {
            "TC, strict": 100 * 14 / 15,
            "TC, overlap": 100 * 14 / 15,
            "AC+, strict": 100 * 38 / 41,
            "AC+, overlap": 100 * 40 / 41,
            "Realis": 100 * 6 / 7,
            "Clusters, MUC": 80,
            "Clusters, B³": 100 * 12 / 13,
            "Main incident": 100,
            "Date": 100,
            "Count": 50,
            "Country": 100,
            "Cause": 100,
        }
    )
    assert "| TC, strict | 93.3 | 93.3 |  |" in run("agree", first, second)


def test_a_third_answer_settles_only_what_differs(labelled, tmp_path, run):
    first, second, batch = labelled("a", ANSWER), labelled("b", OTHER), tmp_path / "third"
    assert "1 of 2 texts differ" in run("dispute", first, second, batch, "--llm", "mock")
    with pytest.raises(RpeeError, match="has no answer"):
        run("settle", first, batch, "--llm", "mock")

    final = [
        line for line in OTHER.replace("e9", "e2").splitlines() if re.match(r"[146] |[A-Z]+ (T1|\[)", line)
    ]
    message = answer(batch / "requests.jsonl", "\n".join([*final, "END"]))
    assert "To settle: 1, 4, 6." in message and "Ferry" not in message
    assert "\nA: 4 | Life:Injure | hurt | negated" in message and "\nA and B: MAIN T1 e2" in message
    run("settle", first, batch, "--llm", "mock")
    assert not faults(batch / "records.jsonl")
    assert read(batch / "records.jsonl") == read(second)
