"""Each row's day of publication, from a column of dates, timestamps, numbers or strings."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple

import pyarrow as pa

from ..errors import RpeeError
from ..extraction.inputs.date_cells import DateOrders, doubt_about, is_empty

_GIVE_ORDER = 'Give date_order="dmy" if the day comes first, or "mdy" if the month does.'


class RowDate(NamedTuple):
    published: str | None = None
    error: str | None = None


def dates_in(cells: pa.Array | pa.ChunkedArray, column: str, orders: DateOrders) -> Iterator[RowDate]:
    for value in values_in(cells):
        days = orders.days_in(value)
        if len(days) == 1:
            yield RowDate(days.pop().isoformat())
        elif days:
            yield RowDate(error=f"{doubt_about(value, column, days)}. {_GIVE_ORDER}")
        else:
            yield RowDate(error=None if is_empty(value) else f"{value!r:.60} in {column!r} is no whole day.")


def values_in(cells: pa.Array | pa.ChunkedArray) -> Iterator[object]:
    for cell in cells:
        try:
            yield cell.as_py()
        except (ValueError, OverflowError):  # a far year, or bytes that are not UTF-8
            yield f"an odd {cell.type}"


def orders_in(values: Iterable[object], column: str) -> DateOrders:
    """From a whole column, since a batch's own cells would give dates that change with the partitions."""
    orders, alone = DateOrders(), DateOrders()
    doubtful: dict[frozenset[date], object] = {}
    for value in values:
        orders.add(value)
        if len(days := alone.days_in(value)) > 1:
            doubtful[frozenset(days)] = value
    for value in doubtful.values():
        if len(days := orders.days_in(value)) > 1:
            raise RpeeError(f"The {doubt_about(value, column, days)}. {_GIVE_ORDER}")
    return orders
