"""A Spark session on loopback, for the benchmark and the tests."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from pyspark.sql import SparkSession


@contextmanager
def local_spark(warehouse: Path) -> Iterator[SparkSession]:
    settings: dict = {
        "spark.master": "local[2,2]",  # two cores, and two attempts at each task
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",  # starts faster
        "spark.sql.warehouse.dir": str(warehouse),
    }
    with (
        patch.dict(os.environ, SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable),
        SparkSession.builder.config(map=settings).getOrCreate() as session,
    ):
        yield session
