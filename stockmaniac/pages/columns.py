"""The hook for columns of the positions table."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import NamedTuple

from django_stubs_ext import StrOrPromise

from stockmaniac.accounting.valuation import Holding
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
