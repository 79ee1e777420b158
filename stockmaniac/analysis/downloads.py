"""A table as a CSV file that a spreadsheet opens as it is, and never runs."""

import csv
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from itertools import chain

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from stockmaniac.accounting.money import exact, rounded
from stockmaniac.notation.display import number_format

Cell = str | int | Decimal | float | date | None
"""A Decimal is written as it is, so round money first. A float is a ratio: 0.05 is 5%."""

_FORMULA_SIGNS = tuple("=+-@＝＋－＠")  # noqa: RUF001 - some spreadsheets take the wide ones too
_RATIO_PLACES = 6


def csv_download(name: str, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> HttpResponse:
    """With semicolons for those who write a decimal comma. What is unknown is left empty."""
    response = HttpResponse(
        "\N{BYTE ORDER MARK}",  # without it Excel does not read UTF-8
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, f"{name}.csv")},  # noqa: FBT003
    )
    mark = number_format().decimal
    # Every cell is quoted, so that a program that expects the other separator starts none inside.
    writer = csv.writer(response, delimiter=";" if mark == "," else ",", quoting=csv.QUOTE_ALL)
    writer.writerows([_text(cell, mark) for cell in row] for row in chain([header], rows))
    return response


def cents(amount: Decimal | float | None) -> Decimal | None:
    """Money for a cell."""
    number = exact(amount) if isinstance(amount, float) else amount
    return None if number is None or not number.is_finite() else rounded(number)


def _text(cell: Cell, decimal_mark: str) -> str:
    if isinstance(cell, float):
        cell = exact(round(cell, _RATIO_PLACES) + 0.0)
    if isinstance(cell, Decimal):
        return format(cell, "f").replace(".", decimal_mark) if cell.is_finite() else ""
    if cell is None or isinstance(cell, int | date):
        return "" if cell is None else str(cell)
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_SIGNS) else str(cell)
