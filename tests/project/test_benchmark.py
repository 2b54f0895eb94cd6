"""The benchmark in miniature, without the measurements that start other programs."""

import random
import sys
from functools import partial

import pytest
import spacy
import srsly

from project.benchmark import __main__ as benchmark
from project.benchmark import baseline, clock, interfaces, report, texts
from spacy_rpee import RpeeError
from tests.support import TEXTS

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="peak memory is read as on Unix")


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.setattr(texts, "WARM_UP_POSTS", 2)
    contents = {
        "articles": [" ".join(TEXTS), TEXTS[0], TEXTS[0]],
        "posts": ["Hello.", TEXTS[1], TEXTS[0], TEXTS[2], f"Hi. {TEXTS[1]}"],
        "document": [f"So. {TEXTS[0]}", f"So. {TEXTS[1]}"],
    }
    for name, own in contents.items():
        srsly.write_jsonl(tmp_path / f"{name}.jsonl", ({"text": text, "date": "5 May 2020"} for text in own))
    return [tmp_path / f"{name}.jsonl" for name in contents]


@pytest.fixture
def run(files, judging_folder, tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(benchmark, "_apart", lambda measurement: measurement())
    model = str(judging_folder)
    return partial(benchmark.main, *files, tmp_path / "out.json", model, model, str(tiny))


def test_no_text_is_read_twice_and_each_keeps_its_date(files):
    records = [record for part in texts.read_texts(*files) for record in part]
    assert [record["text"] for record in records] == [
        *("Hello.", TEXTS[1]),
        *(TEXTS[2], f"Hi. {TEXTS[1]}"),
        f"{' '.join(TEXTS)}\n\n{TEXTS[0]}",
        f"So. {TEXTS[0]}\n\nSo. {TEXTS[1]}",
    ]
    assert {record["published"] for record in records} == {"2020-05-05"}


def test_an_input_ends_with_the_paragraph_that_fills_it():
    records = [{"text": "a b"}, {"text": "c\nd e\nf"}, {"text": "g"}]
    assert texts.first_words(records, 4) == [{"text": "a b"}, {"text": "c\nd e\n"}]


def test_the_baseline_loses_no_sentence_and_pads_little():
    chance = random.Random(0)
    sentences = [[number] * round(chance.lognormvariate(3.3, 0.5)) for number in range(900)]
    batches = list(baseline.batches_by_length(sentences))
    assert sorted(pieces for batch in batches for pieces in batch) == sentences
    assert sum(len(batch) * max(map(len, batch)) for batch in batches) < 1.07 * sum(map(len, sentences))


def test_measurements_add_to_one_file_and_outlive_a_failure(run, tmp_path, capsys):
    run(only=["baseline,small"])
    with pytest.raises(RpeeError, match="--only geojson"):  # this pipeline has no incidents
        run(only=["geojson,pipe,call,add_pipe,csv"])
    results = srsly.read_json(tmp_path / "out.json")
    small = results["small"]
    assert small["words"] == results["baseline"]["words"]
    assert min(small["components"].values()) > 0 and sum(small["components"].values()) < small["seconds"]
    assert list(small["components"])[1:] == spacy.util.load_meta(f"{small['model']}/meta.json")["pipeline"]
    for kind in report.INPUTS:
        [n_events] = {results[name][kind]["events"] for name in ("pipe", "call", "add_pipe", "csv")}
        assert n_events
    assert "| `rpee extract` to CSV of events |" in capsys.readouterr().out
    with pytest.raises(RpeeError, match="no measurement 'spak'.*spark"):
        run(only=["spak"])


@pytest.mark.parametrize("has_new_workers", [False, True])
def test_start_up_is_left_out_of_a_rate(monkeypatch, has_new_workers):
    now = [0]

    def job(records):
        now[0] += 100 + clock.n_words(records)
        return len(records)

    def open_interface(model, folder):
        return interfaces.nullcontext(lambda records: partial(job, records))

    monkeypatch.setattr(clock, "perf_counter", lambda: now[0])
    monkeypatch.setitem(
        interfaces.INTERFACES, "own", interfaces.Interface("", open_interface, has_new_workers)
    )
    figures = interfaces.measure(
        "own", "", [{"text": "a"}, {"text": "b c"}], {"posts": [{"text": "d e f g"}]}
    )
    assert figures["posts"] == {"words": 4, "seconds": 4, "events": 1}


def test_a_share_is_only_of_the_same_text():
    def figures(seconds, words=(600, 600, 600)):
        inputs = {
            kind: {"words": n, "seconds": seconds} for kind, n in zip(report.INPUTS, words, strict=True)
        }
        return inputs | {"start_seconds": 4}

    table = report.report(
        {"machine": benchmark._machine(), "pipe": figures(3), "ray": figures(4, (601, 7, 600))}
    )
    assert (
        "| `nlp.pipe`, words a second | 200 | 200 | 200 | 4.0 |\n| Ray, one actor | 75% |  | 75% | 4.0 |"
        in table
    )
