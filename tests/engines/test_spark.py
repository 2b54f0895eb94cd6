import os
import shutil
from datetime import date

import pytest

pytest.importorskip("pyspark")
pytest.importorskip("pyarrow")

import pyarrow as pa
from pyspark import SparkFiles, TaskContext
from pyspark.resource import ResourceInformation
from pyspark.sql.functions import col, size
from pyspark.sql.pandas.types import from_arrow_type

from project.benchmark.local_spark import local_spark
from spacy_rpee import RpeeError
from spacy_rpee.engines.arrow_schema import result_type
from spacy_rpee.engines.spark import _run_task, extract_events
from spacy_rpee.extraction.model_choice import ModelChoice
from tests.engines.job import (
    N_PARTS,
    PRECISION,
    ROWS,
    check_incidents,
    check_kill,
    check_one_load_a_worker,
    check_precision,
    check_results,
)
from tests.manual.pages import cluster_example

pytestmark = pytest.mark.skipif(
    not (shutil.which("java") or os.environ.get("JAVA_HOME")), reason="Spark needs Java"
)
DAY = date(2020, 2, 29)


@pytest.fixture(scope="module")
def spark(worker_environment, tmp_path_factory):
    with local_spark(tmp_path_factory.mktemp("warehouse")) as session:
        yield session


@pytest.fixture(scope="module")
def job(spark, make_witnessed, tmp_path_factory):
    """The workers know the model only as a shipped archive."""
    model, notes = make_witnessed()
    archive = shutil.make_archive(tmp_path_factory.mktemp("archive") / "model", "zip", model)
    spark.sparkContext.addArchive(f"{archive}#shipped")
    rows = spark.sparkContext.parallelize([(n, text, DAY) for n, text in enumerate(ROWS)], N_PARTS)
    df = spark.createDataFrame(rows, "id long, `the.body` string, day date")
    result = extract_events(df, "the.body", model="shipped", precision=PRECISION, date_column="day")
    return result.schema, [row.asDict(recursive=True) for row in result.collect()], notes


def test_the_events_are_those_of_nlp_pipe(job, reference):
    check_precision(job[2])
    check_results(job[1], ROWS, reference)
    check_incidents(job[1], "2020-02-29")


def test_other_columns_are_kept_and_the_new_ones_typed(job):
    schema, rows, _ = job
    assert schema.names == ["id", "the.body", "day", "events", "error", "incidents", "date_error"]
    assert schema.fields[3:] == from_arrow_type(result_type(has_dates=True)).fields
    assert [(row["id"], row["the.body"], row["day"]) for row in rows] == [
        (n, text, DAY) for n, text in enumerate(ROWS)
    ]


def test_a_worker_was_killed_on_the_way(job):
    check_kill(job[2])


def test_each_worker_loads_the_model_once(job):
    check_one_load_a_worker(job[2], at_most=4)


def test_a_named_column_of_strings_shows_its_order_or_is_refused(spark):
    df = spark.sql(
        "SELECT 'Hi' AS text, * FROM VALUES ('05/08/2019', '5/8/19'), ('25/08/2019', '6/8/19') t(a, b)"
    )
    assert extract_events(df, date_column="a").columns[-1] == "date_error"
    with pytest.raises(RpeeError, match="cannot be told apart in 'b'.*date_order"):
        extract_events(df, date_column="b")


def test_later_filters_cost_no_extraction(spark, capsys):
    df = spark.range(9).selectExpr("id", "string(id) AS text")
    result = extract_events(df, events_column="found.all", error_column="why")
    result.where(size("`found.all`") > 0).where(col("why").isNull()).where(col("id") > 5).explain()
    _, below = capsys.readouterr().out.split("ArrowEvalPython")
    assert "> 5" in below


def test_wrong_columns_fail_before_any_job(spark):
    df = spark.range(1).selectExpr("id", "'a' AS body", "'b' AS Error")
    with pytest.raises(RpeeError, match="no column 'text'"):
        extract_events(df, error_column="why")
    with pytest.raises(RpeeError, match="'id' holds bigint, not text"):
        extract_events(df, "id", error_column="why")
    with pytest.raises(RpeeError, match="already is a column 'error'"):
        extract_events(df, "body")


def test_a_missing_model_fails_the_job(spark):
    df = spark.range(1, numPartitions=1).selectExpr("string(id) AS text")
    with pytest.raises(Exception, match="There is no pipeline 'nowhere'"):
        extract_events(df, model="nowhere").collect()


def test_each_task_uses_only_the_gpu_that_spark_gave_it(overfitted_folder, moves, monkeypatch):
    monkeypatch.setattr(SparkFiles, "get", str)
    monkeypatch.setattr(TaskContext, "_taskContext", None)
    task = TaskContext._getOrCreate()
    task._cpus = 1
    for given in (["3"], ["1"], None):
        task._resources = {"gpu": ResourceInformation("gpu", given)} if given else {}
        _run_task(ModelChoice.of(overfitted_folder), pa.array(["They met."]))
    assert moves == ["cuda:3", "cuda:1", "cpu"]


def test_the_manuals_example(spark, overfitted_folder, tmp_path, capsys):
    spark.sql("SELECT 1 AS id, 'Orvex bought the barge.' AS body").write.parquet(str(tmp_path / "articles"))
    exec(cluster_example("spark", overfitted_folder, tmp_path), {"spark": spark})
    assert "|  1|Sale|" in capsys.readouterr().out
