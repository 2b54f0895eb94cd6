"""Events from a Spark DataFrame."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ..constants import DEFAULT_MODEL
from ..extraction.inputs.date_cells import DateOrder, DateOrders
from ..extraction.model_choice import ModelChoice
from . import needing_extra

with needing_extra("spark"):
    import pyarrow as pa
    from pyspark.sql import Column, DataFrame
    from pyspark.sql.functions import array, arrow_udf, col, inline, lit
    from pyspark.sql.pandas.types import from_arrow_type
    from pyspark.sql.types import (
        CharType,
        DateType,
        NullType,
        NumericType,
        StringType,
        StructField,
        TimestampNTZType,
        TimestampType,
        VarcharType,
    )

    from .arrow_schema import ColumnNames, result_type
    from .batch import extract_batch
    from .dates import RowDate, dates_in, orders_in

_TEXT_TYPES = (StringType, CharType, VarcharType, NullType)
_DATE_TYPES = (*_TEXT_TYPES, DateType, TimestampType, TimestampNTZType, NumericType)


def extract_events(
    df: DataFrame,
    text_column: str = "text",
    *,
    model: str | Path = DEFAULT_MODEL,
    device: str = "auto",
    types: Iterable[str] | None = None,
    threshold: float | None = None,
    precision: str | None = None,
    events_column: str = "events",
    error_column: str = "error",
    date_column: str | None = None,
    date_order: DateOrder | None = None,
) -> DataFrame:
    """The DataFrame with more columns: each text's events and incidents, and why a text has none.

    It is lazy. Only a `date_column` of strings is read at once, if no `date_order` is given.

    Workers load `model`: an installed pipeline, a folder, or an archive that Spark shipped.
    """
    names = ColumnNames(text_column, events_column, error_column, date_column)
    field = df.schema[names.find_text(df.columns)]
    if not isinstance(field.dataType, _TEXT_TYPES):
        raise names.not_text(field.dataType.simpleString())
    choice = ModelChoice.of(model, device, types, threshold, precision)

    columns, orders = [_column(field).cast("string")], DateOrders(date_order)
    at = names.find_date(df.columns, (isinstance(one.dataType, _DATE_TYPES) for one in df.schema))
    date_name = "" if at is None else df.columns[at]
    columns.append(lit(None).cast("string") if at is None else _dates_of(df.schema[at]))
    is_written = at is not None and isinstance(df.schema[at].dataType, _TEXT_TYPES)
    if date_column and is_written and not (date_order or df.isStreaming):
        written = df.select(columns[1]).distinct().toLocalIterator()
        orders = orders_in((value for (value,) in written), date_name)
    has_dates = names.has_dates(df.columns)

    def rpee(texts: pa.Array, cells: pa.Array) -> pa.Array:
        return _run_task(choice, texts, dates_in(cells, date_name, orders) if has_dates else None)

    kind = from_arrow_type(result_type(has_dates=has_dates))
    result = arrow_udf(rpee, kind)(*columns)  # type: ignore[call-overload]
    # Spark would run a plain column a second time for a later filter on it. A generator runs once, and
    # filters on the other columns still move ahead of it.
    return df.select("*", inline(array(result)).alias(*names.added(df.columns)))


def _column(field: StructField) -> Column:
    return col(f"`{field.name.replace('`', '``')}`")


def _dates_of(field: StructField) -> Column:
    """A timestamp has no zone of its own, so Spark takes its day in the session's."""
    is_number = isinstance(field.dataType, NumericType)  # as a string, it may have an exponent
    return _column(field) if is_number else _column(field).cast("string")


def _run_task(choice: ModelChoice, texts: pa.Array, dates: Iterable[RowDate] | None = None) -> pa.Array:
    from pyspark import SparkFiles, TaskContext  # a Spark Connect client lacks these

    shipped = SparkFiles.get(choice.model)
    if Path(shipped, "config.cfg").is_file():
        choice = replace(choice, model=shipped)
    task = TaskContext.get()
    gpus = task.resources().get("gpu") if task else None
    return extract_batch(choice, texts, task.cpus() if task else 1, gpus.addresses if gpus else (), dates)
