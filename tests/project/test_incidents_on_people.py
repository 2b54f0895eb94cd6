"""The three measures on people's labels, on invented files in the corpora's layouts."""

from pathlib import Path

import pytest
import srsly

from spacy_rpee import RpeeError
from spacy_rpee.data.records import span_at

with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(Path(__file__).parents[2] / "project" / "experiments")
    import incidents_on_people as people


def span(text, quote):
    return span_at(text, text.index(quote), text.index(quote) + len(quote))


def with_values(text, role, values):
    arguments = [{"role": role, **span(text, quote), "value": value} for quote, value in values.items()]
    return {"text": text, "events": [{"arguments": arguments}] * 2}


def test_merging_is_scored_on_the_reliable_sentences_of_the_test_topics(tmp_path):
    (tmp_path / "ECBplus_coreference_sentences.csv").write_text(
        "Topic,File,Sentence Number\n1,1ecb,0\n36,1ecb,1\n"
    )
    words = ["http", "raid", "strike", "war", "riot"]
    tokens = "".join(
        f'<token t_id="{n}" sentence="{min(n, 1)}">{word}</token>' for n, word in enumerate(words)
    )
    actions = "".join(f'<ACTION_STATE m_id="{n}"><token_anchor t_id="{n}"/></ACTION_STATE>' for n in range(4))
    chain = '<INTRA_DOC_COREF r_id="3"><source m_id="1"/><source m_id="2"/></INTRA_DOC_COREF>'
    (folder := tmp_path / "ECB+" / "36").mkdir(parents=True)
    (folder / "36_1ecb.xml").write_text(
        f"<Document>{tokens}<Markables>{actions}</Markables><Relations>{chain}</Relations></Document>"
    )
    [gold] = people.read_ecb(tmp_path)
    assert (text := gold.record["text"]) == "raid strike war riot"
    clusters = zip(words[1:], "aaba", strict=True)
    events = [
        {"type": "Attack", "trigger": span(text, word), "cluster": cluster} for word, cluster in clusters
    ]
    scores = people.score_merging([({"events": events}, gold)])
    assert scores["actions"] == scores["actions_found"] == 3
    assert [scores[name]["muc_f"] for name in ("model", "all_apart", "all_of_a_type")] == [1, 0, 2 / 3]


def test_dates_are_scored_on_the_opening(tmp_path, monkeypatch):
    monkeypatch.setattr(people, "WIKIWARS_WORDS", 3)
    (tmp_path / "1.key.xml").write_text(
        '<DOC><DATETIME><TIMEX2 val="2009-12-19T17:00">x</TIMEX2></DATETIME><TEXT>\n'
        'In <TIMEX2 val="1901-SU">summer 1901</TIMEX2>, on <TIMEX2 val="1901-07-02TNI">2 July</TIMEX2>, for '
        '<TIMEX2 val="P1Y">a year</TIMEX2>, at once.\nIn <TIMEX2 val="1902">1902</TIMEX2>.</TEXT></DOC>'
    )
    [gold] = people.read_wikiwars(tmp_path)
    dates = {"summer 1901": "1901", "2 July": "1901-07", "a year": "1902", "at once": "1901"}
    found = with_values(gold.record["text"], "Time", {quote: {"date": date} for quote, date in dates.items()})
    scores = people.score_dates([(found, gold)])
    assert scores["verdicts"] == {"right": 1, "coarser": 1, "not_in_gold": 1, "unpaired": 1}
    assert [scores[key] for key in ("dates_in_the_text", "right_when_given", "given_rightly")] == [
        2,
        0.25,
        0.5,
    ]


def test_a_name_must_be_in_the_chain(tmp_path):
    tokens = ["Then", "Lind", "told", "Dale", "that", "she", "and", "our", "mayor", "saw", "him"]
    mentions = [{"id": tokens[n], "start": n, "end": n + 1} for n in (1, 3, 5, 8, 10)]
    places = [[token, 0, 0] for token in tokens]
    line = {"doc_id": "d", "tokens": tokens, "sentences": [[places, text := " ".join(tokens)]]}
    srsly.write_jsonl(tmp_path / "test.jsonl", [line | {"entity_mentions": mentions, "event_mentions": []}])
    srsly.write_jsonl(
        tmp_path / "test.jsonlines", [{"clusters": [["Lind", "she"], ["Dale", "mayor", "him"]]}]
    )
    [gold] = people.read_wikievents(tmp_path)
    lind = span(text, "Lind") | {"name": "Lind"}
    found = with_values(text, "Entity", {"she": lind, "our mayor": lind, "him": {}, "Dale": lind})
    scores = people.score_names([(found, gold)])
    assert [scores[key] for key in ("right_when_given", "given_rightly")] == [1 / 2, 1 / 3]


def test_a_folder_without_the_corpus_is_refused(tmp_path):
    with pytest.raises(RpeeError, match="holds no .*key.xml"):
        people.main("model", tmp_path / "results.json", wikiwars=tmp_path)
