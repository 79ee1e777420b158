"""A book as the native tables that `import` reads."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, time
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

from stockmaniac.accounting.restating import AS_TRADED
from stockmaniac.accounting.series import Series
from stockmaniac.importing.formulas import escaped, unescaped
from stockmaniac.importing.native import TRANSACTION_COLUMNS
from stockmaniac.ledger.scope import Scope
from stockmaniac.notation.numbers import plain, ratio_text

Cell = str | bool | int | Decimal | Fraction | date | time | None

_PORTFOLIOS = ("name", "tracks_cash", "cost_method", "tax_sheltered", "archived")
_SECURITIES = ("symbol", "name", "currency", "isin", "multiplier")
_FIELDS = {
    "date": "day",
    "type": "kind",
    "portfolio": "portfolio__name",
    "to_portfolio": "to_portfolio__name",
    "symbol": "security__symbol",
    "isin": "security__isin",
    "to_symbol": "to_security__symbol",
}
_BYTE_ORDER_MARK = "\N{BYTE ORDER MARK}"  # without it Excel does not read UTF-8
_ROWS_AT_A_TIME = 500
_SPREADSHEET_DIGITS = 15
_FIRST_SPREADSHEET_DAY = date(1900, 3, 1)  # Excel takes 1900 for a leap year


class Table(NamedTuple):
    header: Sequence[str]
    rows: Iterable[Sequence[Cell]]
    """They may be read only once."""


class Labelled(NamedTuple):
    """A series, with the cells that come before its values."""

    cells: Sequence[Cell]
    series: Series


def portfolios(scope: Scope) -> Table:
    return Table(_PORTFOLIOS, list(scope.portfolios().order_by("pk").values_list(*_PORTFOLIOS)))


def securities(scope: Scope) -> Table:
    return Table(_SECURITIES, list(scope.securities().order_by("pk").values_list(*_SECURITIES)))


def transactions(scope: Scope) -> Table:
    """In the order of entry within each day, which decides the lots."""
    fields = [_FIELDS.get(name, name) for name in TRANSACTION_COLUMNS]

    def cells(row: dict[str, Any]) -> list[Cell]:
        row["quantity"] = row["ratio"] or row["quantity"]
        row["restated"] = restated_cell(row["restated"])
        return [row[name] for name in fields]

    rows = scope.transactions().order_by("day", "pk").values(*fields, "ratio")
    return Table(TRANSACTION_COLUMNS, map(cells, rows.iterator(_ROWS_AT_A_TIME)))


def restated_cell(restated: date | None) -> Cell:
    return False if restated == AS_TRADED else restated


def as_csv(table: Table) -> bytes:
    return (_BYTE_ORDER_MARK + _lines(chain([table.header], table.rows))).encode()


def series_as_csv(header: Sequence[str], all_series: Iterable[Labelled]) -> Iterator[bytes]:
    """One piece for each series. The header begins with the date and ends with the value."""
    yield as_csv(Table(header, []))
    written = cache(lambda ordinal: date.fromordinal(ordinal).isoformat())
    for cells, series in all_series:
        middle = _lines([[None, *cells, None]]).removesuffix("\r\n")
        points = zip(map(written, series.days.tolist()), series.values.tolist(), strict=True)
        yield "".join([f"{day}{middle}{value!r}\r\n" for day, value in points]).encode()


def as_spreadsheet(table: Table) -> bytes:
    import xlsxwriter

    with xlsxwriter.Workbook(file := io.BytesIO(), {"constant_memory": True}) as workbook:
        sheet, as_day = workbook.add_worksheet(), workbook.add_format({"num_format": "yyyy-mm-dd"})
        sheet.write_row(0, 0, table.header, workbook.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(table.header) - 1, 13)
        for line, row in enumerate(table.rows, 1):
            for column, cell in enumerate(row):
                if isinstance(cell, date) and cell >= _FIRST_SPREADSHEET_DAY:
                    sheet.write_datetime(line, column, cell, as_day)
                elif isinstance(cell, Decimal) and _fits_a_spreadsheet(cell):
                    sheet.write_number(line, column, float(cell))
                elif isinstance(cell, str) and cell and cell == unescaped(cell.lstrip()):
                    sheet.write_string(line, column, cell)  # typed as text, so it is never run
                elif text := _text(cell):
                    sheet.write_string(line, column, text)
    return file.getvalue()


def _fits_a_spreadsheet(number: Decimal) -> bool:
    return Decimal(f"{float(number):.{_SPREADSHEET_DIGITS}g}") == number


def _lines(rows: Iterable[Sequence[Cell]]) -> str:
    csv.writer(text := io.StringIO()).writerows(map(_text, row) for row in rows)
    return text.getvalue()


def _text(cell: Cell) -> str:
    if cell is None or isinstance(cell, str):
        return escaped(cell or "")
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, Fraction):
        return str(cell) if cell.denominator == 1 else ratio_text(cell)
    return plain(cell) if isinstance(cell, Decimal) else str(cell)
