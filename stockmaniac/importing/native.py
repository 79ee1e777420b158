"""StockManiac's own five tables. Each is known by its headings, whatever the file is called."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from datetime import date, time
from decimal import Decimal
from difflib import get_close_matches
from typing import Any, NamedTuple

import numpy as np
from django.utils import timezone
from django.utils.translation import gettext as _

from stockmaniac.accounting.entries import CONVERSIONS, Kind
from stockmaniac.accounting.restating import AS_TRADED
from stockmaniac.accounting.series import Series
from stockmaniac.importing.cells import DASHES, NOTHING, Cells, Conventions, parse_number
from stockmaniac.importing.dates import parse_time
from stockmaniac.importing.files import File
from stockmaniac.importing.formulas import unescaped
from stockmaniac.importing.problems import Source, UnreadableFileError
from stockmaniac.importing.sheets import SpreadsheetNumber, heading
from stockmaniac.importing.statement import (
    Identity,
    PortfolioRow,
    PriceRows,
    RateRows,
    SecurityRow,
    Statement,
    TransactionRow,
    oldest_first,
)
from stockmaniac.importing.tables import Table, read_tables
from stockmaniac.notation.currencies import currency_code
from stockmaniac.notation.numbers import POINT

NATIVE = "StockManiac"
_AMOUNTS = ("price", "amount", "fee", "tax", "settled")
_NUMBERS = ("quantity", *_AMOUNTS, "multiplier", "close", "rate")
TRANSACTION_COLUMNS = (
    *("date", "type", "portfolio", "symbol", "isin", "quantity", *_AMOUNTS, "currency"),
    *("settled_currency", "to_portfolio", "to_symbol", "cost_share", "acquired", "time", "lots"),
    *("restated", "note", "id"),
)
_DATED = frozenset({"date", "type", "quantity", "close", "price", "amount"})
_COST_METHODS = {
    **dict.fromkeys(("hifo", "highest_cost"), "highest"),
    **dict.fromkeys(("specific", "chosen_lots"), "chosen"),
    "average_cost": "average",
}
_YES = dict.fromkeys(("yes", "y", "true", "1", "x", "on", "wahr", "ja", "vrai", "oui"), True)
_NO = dict.fromkeys(("no", "n", "false", "0", "off", "falsch", "nein", "faux", "non"), False)


def read_native(file: File, said: Conventions, statement: Statement) -> bool:
    tables = read_tables(file, lambda headings: _layout(headings) is not None)
    for table in tables:
        read_native_table(table, said, statement)
        statement.formats[file.name] = NATIVE
    return bool(tables)


def native_headings(file: File) -> set[str]:
    """Those of its first native table; none if it has none."""
    heads = (names for sheet in file.sheets for _line, names in sheet.head)
    return set(filter(None, next(filter(_layout, heads), ())))


def read_native_table(table: Table, said: Conventions, statement: Statement) -> None:
    layout = _layout([name for name in table.columns if not name.startswith("#")])
    if layout is None:
        raise UnreadableFileError(table.file, _("Its headings are not those of a native table."))
    _note_unknown_columns(table, layout, statement)
    cells = Cells(table, said, _NUMBERS, ("date", "acquired"))
    layout.read(cells, statement)
    statement.problems += [*table.problems, *cells.bad_rows.values()]
    statement.pass_over(table.file, table.asides, _("totals or comments"))


def _read_portfolios(cells: Cells, statement: Statement) -> None:
    columns: dict[str, Sequence[Any]] = {
        "tracks_cash": cells.read("tracks_cash", _flag, _("yes or no")),
        "archived": cells.read("archived", _flag, _("yes or no")),
        "cost_method": [
            _COST_METHODS.get(name, name)
            for name in map(heading, cells.table.column("cost_method"))
        ],
        "tax_sheltered": cells.read("tax_sheltered", _flag, _("yes or no")),
    }
    names = _texts(cells.table, "name")
    for row, values in _good_rows(cells, columns):
        statement.portfolios.append(PortfolioRow(cells.table.source(row), names[row], values))


def _read_securities(cells: Cells, statement: Statement) -> None:
    columns: dict[str, Sequence[Any]] = {
        "name": _texts(cells.table, "name"),
        "currency": _currencies(cells, "currency"),
        "multiplier": cells.numbers("multiplier"),
    }
    identities = _identities(cells.table)
    for row, values in _good_rows(cells, columns):
        statement.securities.append(SecurityRow(cells.table.source(row), identities[row], values))


def _read_prices(cells: Cells, statement: Statement) -> None:
    keys = [cells.table.columns.get(name, ()) for name in ("symbol", "isin", "restated")]
    restated = dict(zip(keys[2], _restated(cells), strict=True)) if any(keys[2]) else {}
    for source, (symbol, isin, counted), series in _series(cells, "close", keys, statement):
        identity = Identity(unescaped(symbol), isin.upper())
        statement.prices.append(PriceRows(source, identity, series, restated.get(counted)))


def _read_rates(cells: Cells, statement: Statement) -> None:
    keys = [_currencies(cells, "base"), _currencies(cells, "quote")]
    for source, (base, quote), series in _series(cells, "rate", keys, statement):
        statement.rates.append(RateRows(source, base, quote, series))


def _read_transactions(cells: Cells, statement: Statement) -> None:
    table = cells.table
    kinds = cells.read("type", lambda text: Kind(heading(text)), _("one of: %s") % ", ".join(Kind))
    columns: dict[str, Sequence[Any]] = {
        "kind": kinds,
        "day": _needed(cells, "date", cells.days("date")),
        "time": _times(cells),
        **_quantities_and_ratios(cells, _needed(cells, "type", kinds)),
        **{name: cells.numbers(name) for name in _AMOUNTS},
        "currency": _currencies(cells, "currency"),
        "settled_currency": _currencies(cells, "settled_currency"),
        "acquired": cells.days("acquired"),
        "restated": _restated(cells),
        "note": _texts(table, "note"),
        "cost_share": _shares(cells, "cost_share"),
        "lots": ["" if text in NOTHING else text for text in table.column("lots")],
    }
    successors = [Identity(_symbol(text)) for text in table.column("to_symbol")]
    portfolios, receivers, references = (
        _texts(table, name) for name in ("portfolio", "to_portfolio", "id")
    )
    identities = _identities(table)
    statement.transactions += oldest_first(
        [
            TransactionRow(
                table.source(row),
                portfolios[row],
                receivers[row],
                identities[row],
                values,
                references[row],
                successors[row],
            )
            for row, values in _good_rows(cells, columns)
        ]
    )


def _quantities_and_ratios(cells: Cells, kinds: Sequence[Kind | None]) -> dict[str, list[Any]]:
    """One column holds both. It is a ratio for splits, spin-offs and mergers."""
    texts, marks = cells.table.column("quantity"), cells.marks("quantity")
    columns: dict[str, list[Any]] = {"quantity": [None] * len(texts), "ratio": [None] * len(texts)}
    for row, (kind, text) in enumerate(zip(kinds, texts, strict=True)):
        try:
            if text not in NOTHING and (kind is Kind.SPLIT or kind in CONVERSIONS):
                columns["ratio"][row] = (
                    POINT if isinstance(text, SpreadsheetNumber) else marks
                ).parse_ratio(text)
            elif text not in NOTHING:
                columns["quantity"][row] = parse_number(text, marks)
        except ValueError:
            cells.refuse(row, _("quantity “%s” is not a number, or a ratio like 1:10.") % text[:60])
    return columns


def _shares(cells: Cells, name: str) -> list[Decimal | None]:
    def share(text: str) -> Decimal:
        # Below one or in per cent, a comma can only be the decimal mark.
        number = parse_number(text.removesuffix("%").replace(",", "."), POINT)
        return number / 100 if text.endswith("%") else number

    return cells.read(name, share, _("a share like 0.2 or 20 per cent"))


def _times(cells: Cells) -> list[time | None]:
    def time_alone(text: str) -> time:
        if (found := parse_time(text)) is None:
            raise ValueError(text)
        return found

    # Spreadsheets add midnight to a plain date, so in the date's cell that is no time.
    within = cells.read("date", parse_time, _("a date like 2024-12-31"))
    apart = cells.read("time", time_alone, _("a time like 15:30"))
    return [
        own or (None if other == time.min else other)
        for own, other in zip(apart, within, strict=True)
    ]


def _restated(cells: Cells) -> list[date | None]:
    def restated_through(text: str) -> date:
        if len(text) >= len("2024-12-31"):
            return date.fromisoformat(text[:10])
        return timezone.localdate() if _flag(text) else AS_TRADED

    return cells.read("restated", restated_through, _("yes, no or a date like 2024-12-31"))


def _series(
    cells: Cells, name: str, keys: Sequence[Sequence[str]], statement: Statement
) -> Iterator[tuple[Source, tuple[str, ...], Series]]:
    """The dated values, grouped by the key columns. An empty value is a day without one."""
    days, values = cells.ordinals("date"), cells.floats(name)
    for row in np.flatnonzero(days == 0).tolist():
        cells.refuse(row, _("The %s is missing.") % "date")
    for row in np.flatnonzero(values < 0).tolist():
        cells.refuse(row, _("%s cannot be negative.") % name)
    usable = ~np.isnan(values)
    empty = [row for row in np.flatnonzero(~usable).tolist() if row not in cells.bad_rows]
    statement.pass_over(cells.table.file, [cells.table.lines[r] for r in empty], _("no value"))
    usable[list(cells.bad_rows)] = False

    groups = np.zeros(len(days), np.int64)
    for column in keys:
        numbers = {text: number for number, text in enumerate(dict.fromkeys(column))}
        if len(numbers) > 1:
            groups = groups * len(numbers) + np.fromiter(map(numbers.__getitem__, column), np.int64)
    order = np.flatnonzero(usable)[groups[usable].argsort(kind="stable")]
    for rows in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1) if len(order) else ():
        series = Series.of(days[rows], values[rows])
        for row in rows[series.at(days[rows]) != values[rows]].tolist():
            cells.refuse(row, _("A later line gives another %s for the same day.") % name)
        yield (
            cells.table.source(rows[0]),
            tuple(key[rows[0]] if key else "" for key in keys),
            series,
        )


def _good_rows(
    cells: Cells, columns: Mapping[str, Sequence[Any]]
) -> Iterator[tuple[int, dict[str, Any]]]:
    for row, values in enumerate(zip(*columns.values(), strict=True)):
        if row not in cells.bad_rows:
            pairs = zip(columns, values, strict=True)
            yield row, {name: value for name, value in pairs if value is not None and value != ""}


def _needed(cells: Cells, name: str, values: list[Any]) -> list[Any]:
    if None in values:
        for row in (row for row, value in enumerate(values) if value is None):
            cells.refuse(row, _("The %s is missing.") % name)
    return values


def _texts(table: Table, name: str) -> list[str]:
    return list(map(unescaped, table.column(name)))


def _symbol(text: str) -> str:
    return "" if text in DASHES else unescaped(text)


def _identities(table: Table) -> list[Identity]:
    return [
        Identity(_symbol(symbol), "" if isin in NOTHING else isin.upper())
        for symbol, isin in zip(table.column("symbol"), table.column("isin"), strict=True)
    ]


def _currencies(cells: Cells, name: str) -> list[str]:
    return ["" if text in NOTHING else currency_code(text) for text in cells.table.column(name)]


def _flag(text: str) -> bool:
    flag = (_YES | _NO).get(text.casefold())
    if flag is None:
        raise ValueError(text)
    return flag


class _Layout(NamedTuple):
    needed: set[str]
    known: Collection[str]
    read: Callable[[Cells, Statement], None]


_LAYOUTS = (
    _Layout({"date", "type"}, TRANSACTION_COLUMNS, _read_transactions),
    _Layout({"date", "base", "quote", "rate"}, (), _read_rates),
    _Layout({"date", "symbol", "close"}, ("isin", "restated"), _read_prices),
    _Layout({"date", "isin", "close"}, ("restated",), _read_prices),
    _Layout({"symbol"}, ("name", "currency", "isin", "multiplier"), _read_securities),
    _Layout({"isin"}, ("name", "currency", "multiplier"), _read_securities),
    _Layout(
        {"name"}, ("tracks_cash", "cost_method", "archived", "tax_sheltered"), _read_portfolios
    ),
)


def _layout(headings: Sequence[str]) -> _Layout | None:
    """The table that these headings are of. Most of them must be its own."""
    names = set(filter(None, headings))
    for layout in _LAYOUTS:
        known = names & {*layout.needed, *layout.known}
        # Prices come with opens, highs and volumes, and their three columns are proof enough.
        mostly_known = len(known) > len(names - known) or len(layout.needed) > 2
        if layout.needed <= names and mostly_known and ("date" in known or not names & _DATED):
            return layout
    return None


def _note_unknown_columns(table: Table, layout: _Layout, statement: Statement) -> None:
    known = {*layout.needed, *layout.known}
    unknown = [name for name, cells in table.columns.items() if name not in known and any(cells)]
    for name in unknown:
        # A misspelt "fee" must not make the fees vanish.
        for meant in get_close_matches(name, known - table.columns.keys(), 1, 0.8):
            cause = _(
                "There is a column “%(name)s”. If it is “%(meant)s”, rename it; if not, remove it."
            )
            raise UnreadableFileError(table.file, cause % {"name": name, "meant": meant})
    statement.leave_unread(table.file, unknown)
