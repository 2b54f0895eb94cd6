"""Events from a Ray Dataset."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..constants import DEFAULT_MODEL
from ..extraction.inputs.date_cells import DateOrder, DateOrders
from ..extraction.model_choice import ModelChoice
from ..extraction.running import BATCH_DOCUMENTS
from . import needing_extra

with needing_extra("ray"):
    import pyarrow as pa
    import ray
    from ray.data import Dataset
    from ray.data.extensions import ArrowPythonObjectType

    from .arrow_schema import ColumnNames
    from .batch import extract_batch
    from .dates import dates_in, orders_in, values_in

# Ray gives a column of mixed values the type of Python objects, and its texts can still be read.
_TEXT_TYPES = (pa.string(), pa.large_string(), pa.string_view(), pa.null(), ArrowPythonObjectType())


def extract_events(
    ds: Dataset,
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
    **options: Any,
) -> Dataset:
    """The Dataset with more columns: each text's events and incidents, and why a text has none.

    It is lazy. Only a `date_column` of strings is read at once, if no `date_order` is given.

    Workers load `model`: an installed pipeline or a folder. `options` such as `num_cpus`, `num_gpus`,
    `memory` and `compute` go to `Dataset.map_batches`.
    """
    names = ColumnNames(text_column, events_column, error_column, date_column)
    is_mixed = False
    try:
        _check_schema(ds, names)
    except pa.ArrowTypeError:
        # Its blocks differ in type, as when `from_items` met a stray number. Ray cannot join them in a batch.
        is_mixed, options = True, {"batch_size": None, **options}
    options = {"batch_size": BATCH_DOCUMENTS, "num_cpus": 1, "udf_modifying_row_count": False, **options}
    orders = _orders_in(ds, names) if date_column and not date_order else DateOrders(date_order)
    choice = ModelChoice.of(model, device, types, threshold, precision)
    return ds.map_batches(
        ExtractEvents,
        fn_constructor_args=(choice, names, options["num_cpus"] or 1, is_mixed, orders),
        batch_format="pyarrow",
        **options,
    )


@dataclass
class ExtractEvents:
    """A class, so that Ray runs it in actors that last as long as the job."""

    choice: ModelChoice
    names: ColumnNames
    cores: float
    is_mixed: bool = False
    orders: DateOrders = field(default_factory=DateOrders)

    def __call__(self, table: pa.Table) -> pa.Table:
        texts = table.column(self.names.find_text(table.column_names))
        if not self.is_mixed and texts.null_count < len(texts):
            _check_type(texts.type, self.names)
        gpus = ray.get_gpu_ids() if ray.is_initialized() else []  # asking would otherwise start Ray
        names, at = table.column_names, _find_date(table.schema, self.names)
        cells, date_name = (pa.nulls(len(table)), "") if at is None else (table.column(at), names[at])
        dates = dates_in(cells, date_name, self.orders) if self.names.has_dates(names) else None
        columns = extract_batch(self.choice, texts, self.cores, gpus, dates).flatten()
        for name, column in zip(self.names.added(names), columns, strict=True):
            table = table.append_column(name, column)
        return table


def _check_schema(ds: Dataset, names: ColumnNames) -> None:
    # Fetching a schema would run the earlier steps twice. Where it is unknown, the first batch is checked.
    if (schema := ds.schema(fetch_if_missing=False)) is not None:
        position = names.find_text(schema.names)
        if isinstance(schema.base_schema, pa.Schema):
            _check_type(schema.types[position], names)
            _find_date(schema.base_schema, names)


def _find_date(schema: pa.Schema, names: ColumnNames) -> int | None:
    is_other = (pa.types.is_boolean(kind) or pa.types.is_nested(kind) for kind in schema.types)
    return names.find_date(schema.names, (not other for other in is_other))


def _orders_in(ds: Dataset, names: ColumnNames) -> DateOrders:
    try:
        schema = ds.schema()
    except pa.ArrowTypeError:  # its blocks differ in type
        schema = ds.limit(1).schema()
    at = names.find_date(schema.names, [True] * len(schema.names)) if schema else None
    if at is None or (isinstance(schema.types[at], pa.DataType) and pa.types.is_temporal(schema.types[at])):
        return DateOrders()
    blocks: Iterable[pa.Table] = ds.select_columns([schema.names[at]]).iter_batches(
        batch_size=None, batch_format="pyarrow"
    )
    return orders_in((value for block in blocks for value in values_in(block.column(0))), schema.names[at])


def _check_type(kind: pa.DataType, names: ColumnNames) -> None:
    if (kind.value_type if pa.types.is_dictionary(kind) else kind) not in _TEXT_TYPES:
        raise names.not_text(kind)
