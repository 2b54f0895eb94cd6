import json
import shutil

import pytest

from project.real_news.__main__ import CORPORA, SCHEMA
from project.real_news.choosing import choose, unlabelled
from project.real_news.cues import TYPES
from project.real_news.sources import ITEMS, PASSAGES, Text, read_texts
from spacy_rpee import RpeeError
from spacy_rpee.data.schema import read_described, read_schema


def test_the_fifty_types_keep_the_33_and_are_described():
    fifty = read_schema(SCHEMA)
    assert len(fifty) == 50 and set(TYPES) == {*fifty, "Negation"}
    for name, roles in read_schema(CORPORA / "schemas/news.json").items():
        assert fifty[name] == roles
    for entry in read_described(SCHEMA).values():
        assert entry["description"] and all(entry["roles"].values()) and "Time" in entry["roles"]


def test_each_source_is_cleaned(sources):
    texts = {text.name: text for text in read_texts(sources)}
    assert texts["wikinews-tdg/7"].text == (
        "Orvex & Holt merge\n\nSunday, March 27, 2005\n\n"
        "\"We don't know,\" Orvex's founder (61) said. It paid US$4 million, or 5%, in the U.S.\n\n"
        "The firms' staff — all 40 — called it 'fair'."
    )
    assert texts["wikinews-2004-2014/9"].text == (
        "Ferry sinks\n\nSunday, May 2, 2010\n\nA ferry sank off Waco, Texas — The Bugle said."
    )
    market = texts["wikinews-2019-2020/2019-1"]
    assert market.published == "2019-08-05"
    assert [part[:8] for part in market.text.split("\n\n")] == [
        *("Market b", "Monday, ", "A bomb e", "The Nort", "Police a")
    ]
    assert [text for text in texts.values() if text.source == ITEMS] == [
        Text(ITEMS, "2020-02-09-2", "Orvex recalls its kettles after a recall of its toasters.", "2020-02-09")
    ]
    assert [text.id for text in texts.values() if text.source == PASSAGES] == ["1", "4"]


def test_archives_and_windows_line_ends_give_the_same_texts(sources, tmp_path):
    expected = read_texts(sources)
    for path in filter(lambda path: path.is_file(), sources.rglob("*")):
        path.write_bytes(path.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    for number, folder in enumerate(sources.iterdir()):
        shutil.make_archive(tmp_path / "archives" / str(number), "xztar" if number % 2 else "gztar", folder)
    assert read_texts(tmp_path / "archives") == expected


def test_a_missing_or_broken_source_names_its_repository(sources):
    shutil.rmtree(sources / "envi")
    with pytest.raises(RpeeError, match="lacks wikinews-alt.*EnViCorpora"):
        read_texts(sources)
    (sources / "dexter/entity-saliency/saliency-dataset.json").write_text("{")
    with pytest.raises(RpeeError, match="saliency-dataset.json cannot be read.*dexter-datasets"):
        read_texts(sources)


@pytest.mark.parametrize("seed", range(5))
def test_nothing_held_out_has_a_copy_in_training(invent, seed):
    def article(id, text, source="wikinews-tdg"):
        return Text(source, str(id), f"Story {source} {id}\n\n{text}", f"{2000 + id}-06-15")

    articles = [article(id, invent(id)) for id in range(10)]
    copies = [article(id, invent(id, 7), "wikinews-2004-2014") for id in range(10)]
    related = [article(id, f"{invent(id)} {invent(99, 2)}") for id in (10, 11)]
    passages = [Text(PASSAGES, str(1 + 99 * id), invent(id, 2)) for id in range(10)]
    neighbours = [Text(PASSAGES, str(4 + 99 * id), invent(50 + id, 2)) for id in range(10)]
    items = [Text(ITEMS, str(id), invent(70 + id, 1), f"{2000 + id}-06-14") for id in range(10)]
    texts = articles + copies + related + passages + neighbours + items
    splits = choose(texts, seen=[invent(0, 2)], held_out=3, seed=seed)

    held_out = {int(text.id) for text in splits["dev"] + splits["test"]}
    assert len(splits["dev"]) == len(splits["test"]) == 3 and len(held_out) == 6
    assert held_out <= set(range(1, 10))
    kept = [own[id] for own in (articles, neighbours, items) for id in range(10) if id not in held_out]
    assert set(splits["train"]) == {*kept, *related}
    with pytest.raises(RpeeError, match="Only 10 articles can be held out"):
        choose(texts, held_out=6)


def test_unlabelled_text_is_in_no_split_and_not_near_dev_or_test(invent):
    splits = {
        split: Text("wikinews-tdg", str(id), invent(id), f"200{id}-06-15")
        for id, split in enumerate(["train", "dev", "test"])
    }
    near = [
        Text("wikinews-2004-2014", "1", f"{invent(10)} {invent(1, 1)}", "2004-01-01"),  # a sentence of dev
        Text(PASSAGES, "1", invent(2, 2)),  # a copy from test, and its neighbour
        Text(PASSAGES, "4", invent(11, 2)),
        *(Text(ITEMS, str(day), invent(day, 1), f"2002-06-{day}") for day in (13, 14, 15)),
    ]
    wikinews = [Text("wikinews-tdg", "20", invent(20), "2003-01-01"), Text(PASSAGES, "100", invent(21, 2))]
    items = [Text(ITEMS, day, invent(day, 1), day) for day in ("2002-06-12", "2002-06-16", "2000-06-15")]
    texts = [*splits.values(), *near, *wikinews, *items, items[0]._replace(id="again")]
    used = {split: {text.name} for split, text in splits.items()}

    chosen = unlabelled(texts, used, 10_000)
    assert sorted(text.text for text in chosen) == sorted(text.text for text in wikinews + items)
    fewer = unlabelled(texts, used, 11 * 12)  # a sentence has twelve words
    assert len(fewer) == 3 and set(wikinews) < set(fewer)


def test_the_rarest_type_is_filled_first(invent):
    articles = [Text("wikinews-tdg", str(id), f"{id}\n\n{invent(id)}", "2005-01-01") for id in range(2)]
    items = [
        Text(ITEMS, str(id), f"{invent(id, 1)[:-1]} {'divorce' if id < 15 else 'attack'}.")
        for id in range(10, 200)
    ]
    train = choose(articles + items, held_out=1, sentences=12)["train"]
    assert len(train) == 12 and sum("divorce" in text.text for text in train) == 5


def test_the_command_writes_each_text_with_its_checksum(sources, tmp_path, run):
    run("texts", sources, tmp_path / "out", "--held-out", 2)
    texts = {text.name: text for text in read_texts(sources)}
    records = list(map(json.loads, (tmp_path / "out/test.jsonl").read_text("utf-8").splitlines()))
    assert len(records) == 2
    for record in records:
        text = texts[record["id"]]
        assert record["meta"] == {"checksum": text.checksum, "published": text.published}
