"""The native tables of prices and rates. They can have millions of rows, so numpy does the work."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from stockmaniac.accounting.series import Series
from stockmaniac.importing.cells import Cells
from stockmaniac.importing.formulas import unescaped
from stockmaniac.importing.native_records import (
    currencies,
    may_have_signs,
    named_currencies,
    restated_days,
)
from stockmaniac.importing.problems import Problem, Source
from stockmaniac.importing.statement import Identity, PriceRows, RateRows, Statement

_POINT = np.dtype([("day", np.int32), ("value", np.float64), ("line", np.uint32)])

Key = tuple[Any, ...]
"""What a series is of: a row's cells in the key columns, with None for a column that is lacking."""
KeyColumns = Sequence[Sequence[Any]]


def read_prices(pieces: Iterable[Cells], statement: Statement) -> None:
    def keys(cells: Cells) -> KeyColumns:
        has = cells.table.columns
        restated = restated_days(cells) if "restated" in has else ()
        is_named = "currency" in has or may_have_signs(cells.table, "close")
        named = named_currencies(cells, "currency", "close") if is_named else ()
        return has.get("symbol", ()), has.get("isin", ()), restated, named

    for source, key, series in _series(pieces, "close", keys, statement):
        symbol, isin, restated, currency = key
        identity = Identity(unescaped(symbol or ""), (isin or "").upper())
        statement.prices.append(PriceRows(source, identity, series, restated, currency or ""))


def read_rates(pieces: Iterable[Cells], statement: Statement) -> None:
    def keys(cells: Cells) -> KeyColumns:
        return currencies(cells, "base"), currencies(cells, "quote")

    for source, (base, quote), series in _series(pieces, "rate", keys, statement):
        statement.rates.append(RateRows(source, base, quote, series))


def _series(
    pieces: Iterable[Cells], name: str, keys: Callable[[Cells], KeyColumns], statement: Statement
) -> Iterator[tuple[Source, Key, Series]]:
    """The dated values, grouped by the key columns. An empty value is a day without one."""
    found: dict[Key, list[NDArray[Any]]] = defaultdict(list)
    file, empty = "", []
    for cells in pieces:
        file, columns, points = cells.table.file, keys(cells), _points(cells, name)
        is_good = np.ones(len(points), bool)
        is_good[list(cells.bad_rows)] = False
        is_empty = np.isnan(points["value"])
        empty += points["line"][is_good & is_empty].tolist()
        for rows in _groups(columns, is_good & ~is_empty):
            found[tuple(each[rows[0]] if each else None for each in columns)].append(points[rows])
    statement.pass_over(file, empty, _("no value"))
    for key in list(found):
        points = np.concatenate(found.pop(key))
        series = Series.of(points["day"], points["value"])
        for line in points["line"][series.at(points["day"]) != points["value"]].tolist():
            cause = _("A later line gives another %s for the same day.") % name
            statement.problems.append(Problem(Source(file, line), cause))
        yield Source(file, int(points["line"][0])), key, series


def _points(cells: Cells, name: str) -> NDArray[Any]:
    points = np.empty(len(cells.table), _POINT)
    points["day"], points["value"] = cells.ordinals("date"), cells.floats(name)
    points["line"] = cells.table.lines
    for row in np.flatnonzero(points["day"] == 0).tolist():
        cells.refuse(row, _("The %s is missing.") % "date")
    for row in np.flatnonzero(points["value"] < 0).tolist():
        cells.refuse(row, _("%s cannot be negative.") % name)
    return points


def _groups(columns: KeyColumns, wanted: NDArray[np.bool_]) -> list[NDArray[np.intp]]:
    """The wanted rows that agree in these columns, each group in the file's order."""
    groups = np.zeros(len(wanted), np.int64)
    for column in columns:
        numbers = {cell: number for number, cell in enumerate(dict.fromkeys(column))}
        if len(numbers) > 1:
            groups = groups * len(numbers) + np.fromiter(map(numbers.__getitem__, column), np.int64)
    order = np.flatnonzero(wanted)[groups[wanted].argsort(kind="stable")]
    return np.split(order, np.flatnonzero(np.diff(groups[order])) + 1) if len(order) else []
