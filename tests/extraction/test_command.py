import csv
import errno
import io
import json
import os
import sys
from pathlib import Path

import pyarrow.parquet
import pytest
import spacy
from rich.console import Console

from spacy_rpee import RpeeError, from_record, to_rows
from spacy_rpee.cli import input_options
from spacy_rpee.extraction import parquet, running
from spacy_rpee.extraction.jobs.journal import Journal
from spacy_rpee.extraction.outputs import destination
from spacy_rpee.formats import read_corpus

EXCEL = "\ufeffID;Text;Type\r\n007;Zoë bought hats.;news\r\n008;Nothing.;blog\r\n"
MIXED = [
    {"id": 1, "text": "Ann bought hats", "n": 1, "big": 2**70, "either": 1},
    {"id": 2, "text": "Bo bought", "n": 2.5, "late": {"a": [1]}, "either": "x", "ok": True},
]


def table_in(name, **options):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **options))


def test_standard_output_holds_only_records(extract, pipe_in):
    pipe_in("Ann bought hats.")
    result = extract()
    record = json.loads(result.stdout)
    assert (result.exit_code, record["id"], record["events"][0]["trigger"]["start"]) == (0, "stdin", 4)
    assert result.stderr == "Found 1 event in 1 document.\n"


def test_excel_to_a_table(extract, save):
    result = extract(save("a.csv", EXCEL), "-o", "out/events.CSV")
    (one,) = json.loads(extract("a.csv").stdout.splitlines()[0])["events"]
    assert Path("out/events.CSV").read_bytes().decode() == (
        "\ufeffid,event,type,trigger,trigger_start,trigger_end,score,realis,sentence,Buyer,Goods,"
        "role_Sentence,input_Type,cluster\r\n"
        f"007,1,Sale,bought,4,10,{one['score']},,Zoë bought hats.,Zoë,hats,,news,\r\n"
    )
    assert "1 document had no events" in result.stderr
    extract("a.csv", "-o", "b.csv", "--separator", ";", "--rows", "arguments")
    rows = table_in("b.csv", delimiter=";")
    assert [(row["argument"], row["argument_score"]) for row in rows] == [
        (name, str(each["score"]).replace(".", ","))
        for name, each in zip(["Zoë", "hats"], one["arguments"], strict=True)
    ]


@pytest.mark.parametrize("text", ["=1+1", "+44 20", "-2+3", "@SUM(A1)", " =1", "\t1", "＝1"])
@pytest.mark.parametrize("suffix, separator", [("csv", ","), ("tsv", "\t")])
def test_text_like_a_formula_stays_text(extract, save, text, suffix, separator):
    save("a.jsonl", json.dumps({"id": "=id", "text": "=A1 bought", text: text, "west": "-3.5"}))
    extract("a.jsonl", "-o", f"b.{suffix}")
    (row,) = table_in(f"b.{suffix}", delimiter=separator)
    assert (row["id"], row["sentence"], row[f"'{text}"]) == ("'=id", "'=A1 bought", f"'{text}")
    assert row["west"] == "-3.5"


def test_fields_that_appear_late_in_a_pipe_get_a_column(extract, pipe_in):
    pipe_in("\n".join(map(json.dumps, MIXED)))
    rows = csv.DictReader(io.StringIO(extract("-", "--to", "csv").stdout))
    assert [(row["id"], row["late"]) for row in rows] == [("1", ""), ("2", '{"a": [1]}')]


def test_parquet_keeps_types_and_matches_to_rows(extract, save, models):
    extract(save("a.json", json.dumps(MIXED)), "-o", "b.parquet")
    rows = pyarrow.parquet.read_table("b.parquet").to_pylist()
    nlp = spacy.load(models / "plain")
    expected = to_rows(nlp.pipe(from_record(nlp, raw) for raw in MIXED), schema={"Trial": ["Sentence"]})
    expected[0] |= {"big": str(2**70), "either": "1"}
    expected[1] |= {"late": '{"a": [1]}'}
    assert rows == expected and list(rows[0]) == list(expected[0])


def test_parquet_holds_few_wide_rows_at_a_time(extract, save, monkeypatch):
    monkeypatch.setattr(parquet, "_CHARACTERS_WRITTEN_AT_ONCE", 2500)
    extract(save("a.csv", "text,page\n" + f"Ann bought,{'x' * 1000}\n" * 5), "-o", "b.parquet")
    written = pyarrow.parquet.read_metadata("b.parquet")
    assert (written.num_rows, written.num_row_groups) == (5, 3)


def test_a_table_without_events_has_its_columns(extract, save):
    extract(save("a.txt", " \n"), "-o", "b.parquet")
    table = pyarrow.parquet.read_table("b.parquet")
    assert table.num_rows == 0 and "Buyer" in table.column_names


def test_docbin_holds_the_same_records(extract, save):
    records = [json.loads(line) for line in extract(save("a.csv", EXCEL)).stdout.splitlines()]
    extract("a.csv", "-o", "b.spacy")
    assert [record for _, record in read_corpus("b.spacy")] == records
    assert records[1] == {"id": "008", "text": "Nothing.", "events": [], "meta": {"Type": "blog"}}


def test_brat_files_stay_in_their_folder_and_apart(extract, save):
    save("a.csv", "id,text\n../up,Ann bought hats\nx,Bo bought\nX,Cy bought\nx,Di bought\n")
    extract("a.csv", "--to", "brat", "-o", "out/brat")
    assert os.listdir("out") == ["brat"]
    assert len(list(Path("out/brat").glob("*.ann"))) == 4


def test_a_bad_document_is_reported_once_and_sets_the_status(extract, save):
    save("a.csv", "id,text\n1,Ann bought\n2,a,b\n3,CRASH\n4,Bo bought\n")
    result = extract("a.csv", "-o", "b.csv")
    assert result.exit_code == 3
    assert result.stderr.count("a.csv, line 3") == result.stderr.count("a.csv, line 4") == 1
    assert [row["id"] for row in table_in("b.csv")] == ["1", "4"]


def test_options_reach_the_model(extract, save):
    def found(*options):
        return json.loads(extract("a.txt", *options).stdout)["events"]

    save("a.txt", "Ann bought hats. He got life.")
    sale, trial = found("--precision", "float32", "--device", "cpu")
    assert found("--types", "Trial,") == [trial]
    assert found("--types", "Trial, Sale,", "--types", "Sale") == [sale, trial]
    assert found("--threshold", "1") == []
    with pytest.raises(RpeeError, match="no 'tpu' device"):
        found("--device", "tpu")


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("missing.txt", "does not exist"),
        ("in/a.csv --text-column nothing", "no column 'nothing'"),
        ("in/a.csv --from cvs", "Did you mean 'csv'"),
        ("in/a.csv --from jsonl", "No document could be read"),
        ("in/a.csv --types ,", "--types is empty"),
        ("in/a.csv -o in/a.csv", "would replace the input"),
        ("in -o in/a.csv", "would replace the input"),
        ("in/a.csv -o in/a.csv/b.csv", "not a folder"),
        ("in/a.csv -o in --to csv", "is a folder"),
        ("in/a.csv -o in --to brat", "did not write"),
        ("in/a.csv -o b.xlsx", "format is not clear"),
        ("in/a.csv --to phee", "not an output format"),
        ("in/a.csv --to parquet", "standard output"),
        ("in/a.csv --rows arguments", "--rows is for tables"),
        ("in/a.csv --resume", "Standard output.* cannot be resumed"),
    ],
)
def test_faults_show_before_the_model_loads(extract, save, seen, arguments, message):
    save("in/a.csv", EXCEL)
    with pytest.raises(RpeeError, match=message):
        extract(*arguments.split())
    assert not seen.n_loads and os.listdir() == ["in"]


def test_parquet_without_pyarrow(extract, save, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(RpeeError, match=r'pip install "\.\[parquet\]"'):
        extract(save("a.txt", "Hi"), "-o", "b.parquet")


@pytest.mark.parametrize("name", ["b.jsonl", "b.csv", "b.parquet", "b.spacy"])
def test_ctrl_c_leaves_the_former_file_and_says_how_to_go_on(extract, save, name):
    save("a.txt", "Ann bought\n" * 130 + "CTRL_C")
    result = extract("a.txt", "--from", "lines", "-o", save(name, "former"))
    assert result.exit_code == 130
    assert (
        result.stderr == "The work on 128 documents is kept. To go on, give the same command with --resume.\n"
    )
    assert sorted(os.listdir()) == [f".{name}.journal", "a.txt", name] and Path(name).read_text() == "former"


@pytest.mark.parametrize(
    "name, late", [("b.csv", {"new": 1}), ("b.csv", {"doc_id": 1}), ("b.parquet", {"n": 0.5})]
)
def test_an_input_that_grows_during_the_run(extract, save, small_batches, monkeypatch, name, late):
    line = json.dumps({"text": "Ann bought hats", "n": 1}) + "\n"
    save("a.jsonl", line * 10)
    outcomes_of, added = running.outcomes_of, [json.dumps({"text": "Bo bought", **late}) + "\n" + line]

    def growing(nlp, batch):
        with open("a.jsonl", "a") as file:
            file.write(added.pop() if added else "")
        return outcomes_of(nlp, batch)

    monkeypatch.setattr(running, "outcomes_of", growing)
    result = extract("a.jsonl", "-o", name)
    assert result.exit_code == 3 and "line 11: it was added or changed during the run" in result.stderr
    assert "Wrote 11 rows" in result.stderr


@pytest.mark.parametrize("in_journal", [True, False])
@pytest.mark.parametrize("name", destination.OUTPUT_FORMATS)
def test_a_full_disk_names_the_output(extract, save, monkeypatch, name, in_journal):
    if not in_journal:
        monkeypatch.setattr(Journal, "add", lambda *arguments: None)
    resource = pytest.importorskip("resource")
    save("a.txt", "Ann bought hats. " * 100)
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    extract("a.txt", "--to", name, "-o", "out", model="counting")
    former = {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}
    resource.setrlimit(resource.RLIMIT_FSIZE, (500, before[1]))
    try:
        with pytest.raises(RpeeError, match="out: there is no room"):
            extract("a.txt", "--to", name, "-o", "out", model="counting")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")} == former


def denied(*arguments):
    raise PermissionError(errno.EACCES, "Access is denied")


def test_an_output_that_is_open_elsewhere_shows_before_the_model_loads(extract, save, seen, monkeypatch):
    names = save("a.txt", "Hi"), "-o", save("b.csv", "former")
    monkeypatch.setattr(Path, "open", denied)
    with pytest.raises(RpeeError, match="b.csv is open in another program"):
        extract(*names)
    assert not seen.n_loads


def test_an_output_that_is_opened_during_the_run_does_not_lose_it(extract, save, monkeypatch):
    monkeypatch.setattr(os, "replace", denied)
    with pytest.raises(RpeeError, match="b.csv could not be replaced") as caught:
        extract(save("a.txt", "Ann bought hats"), "-o", save("b.csv", "former"))
    (kept,) = Path().glob("b.*.csv")
    assert kept.name in str(caught.value) and table_in(kept)[0]["Buyer"] == "Ann"
    assert Path("b.csv").read_text() == "former"


def test_a_closed_pipe_is_quiet(extract, save, monkeypatch):
    def closed(*arguments):
        raise BrokenPipeError(errno.EPIPE, "Broken pipe")

    monkeypatch.setattr(destination, "write_csv", closed)
    assert extract(save("a.txt", "Hi"), "--to", "csv").stderr == ""


def test_a_terminal_shows_progress(extract, save, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    screen = io.StringIO()
    monkeypatch.setattr(input_options, "messages", Console(file=screen, force_terminal=True))
    result = extract(save("a.csv", EXCEL))
    assert "2 documents" in screen.getvalue() and "100%" in screen.getvalue()
    assert len([json.loads(line) for line in result.stdout.splitlines()]) == 2
