"""The hooks for columns of the positions table, and what other tables share with it."""

from collections.abc import Callable, Sequence
from datetime import date
from decimal import Decimal
from math import inf, isnan, nan
from typing import NamedTuple

from django_stubs_ext import StrOrPromise

from stockmaniac.accounting.prices import Price
from stockmaniac.accounting.valuation import Holding
from stockmaniac.notation import display
from stockmaniac.pages.place import Place
from stockmaniac.registry.hooks import Hook


class Cell(NamedTuple):
    """Plain text, which the table escapes."""

    text: str = ""
    css: str = ""
    detail: str = ""
    """A smaller second line."""
    rank: Decimal | float | None = None
    """What the column sorts by. Cells without it come last."""


class Column(NamedTuple):
    name: str
    title: StrOrPromise
    cells: Callable[[Place, Sequence[Holding]], Sequence[Cell]]
    """One for each holding. It gets them all at once, so one query can serve the column."""
    total: Callable[[Place, Sequence[Holding]], Cell] | None = None
    importance: int = 3
    """1 is always shown; 2 and 3 give way as the table gets narrower."""


POSITION_COLUMNS = Hook[Column]()

OWN_COLUMNS = Hook[Callable[[Place], Sequence[Column]]]()
"""Each gives further columns, which differ from user to user."""


def price_cell(price: Price | None, currency: str, on: date) -> Cell:
    if price is None:
        return Cell(display.NOT_KNOWN)
    value, day = price
    is_old = price.is_old(on)
    age = "" if day == on else display.day(day, "d MMM y" if is_old else "d MMM")
    return Cell(f"{display.price(value)} {currency}", "old" if is_old else "", age, value)


def sorting(sort: str, column: str, first_click: str) -> tuple[str, str]:
    """What a click on the column's heading sorts by, and its aria-sort."""
    order = {column: "ascending", f"-{column}": "descending"}.get(sort, "")
    return {"ascending": f"-{column}", "descending": column}.get(order, first_click), order


def sort_key(rank: Decimal | float | None, *, descending: bool) -> float:
    number = nan if rank is None else float(rank)
    return inf if isnan(number) else -number if descending else number
