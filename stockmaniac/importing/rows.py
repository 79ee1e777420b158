"""One row of somebody else's table, read cell by cell.

Columns are asked for as `"date|datum"`: the first of them that is filled. Case, accents, spaces
and underscores in their names do not matter.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from datetime import date, time
from decimal import Decimal
from functools import lru_cache
from typing import Any, Generic, TypeVar

from django.utils.translation import gettext as _

from stockmaniac.accounting.money import ZERO
from stockmaniac.importing.cells import DASHES, NOTHING, Cells, parse_number
from stockmaniac.importing.currency_signs import (
    can_be,
    clearest,
    contradiction,
    sign_in,
    sign_in_heading,
)
from stockmaniac.importing.dates import parse_day, parse_time
from stockmaniac.importing.events import Action, Event
from stockmaniac.importing.statement import Identity
from stockmaniac.importing.tables import IsHeader
from stockmaniac.ledger.rules import FIRST_DAY, LARGEST, LAST_DAY
from stockmaniac.notation.currencies import currency_code
from stockmaniac.notation.numbers import COMMA, POINT, NumberFormat

T = TypeVar("T")

ISIN = re.compile(r"[A-Z]{2}[A-Z0-9]{9}[0-9]")


class RowError(ValueError):
    """The row cannot be understood, for this cause."""


class NothingToBook(Exception):  # noqa: N818 - it is no error
    """The row is understood and rightly books nothing, for this reason."""


def folded(text: str) -> str:
    """In lower case and without accents."""
    if not text.isascii():
        text = "".join(
            c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c)
        )
    return text.casefold()


@lru_cache(maxsize=4096)
def _keys(names: str) -> tuple[str, ...]:
    return tuple(re.sub(r"[^\w|#]|_", "", folded(names)).split("|"))


def having(*needed: str) -> IsHeader:
    """The test for a header that has all of these columns."""

    def is_header(headings: Sequence[str]) -> bool:
        present = {_keys(each)[0] for each in headings}
        return all(not present.isdisjoint(_keys(names)) for names in needed)

    return is_header


class Vocabulary(Generic[T]):
    """What a format's words mean: the first pattern that is found in the folded text."""

    def __init__(self, meanings: Mapping[str, T]) -> None:
        self._meanings = meanings

    def get(self, text: str) -> T | None:
        words = " ".join(folded(text[:300]).split())
        return next(
            (each for pattern, each in self._meanings.items() if re.search(pattern, words)), None
        )

    def __getitem__(self, text: str) -> T:
        if (meaning := self.get(text)) is None:
            raise unknown_type(text)
        return meaning


def unknown_type(text: str) -> RowError:
    return RowError(_("The type “%s” is not known.") % text[:80])


class Row:
    def __init__(self, cells: Cells, index: int, columns: Mapping[str, str]) -> None:
        self._cells, self._index, self._columns = cells, index, columns
        self.source = cells.table.source(index)
        self.headings = cells.headings

    @classmethod
    def all_of(cls, cells: Cells) -> list["Row"]:
        columns = {_keys(name)[0]: name for name in reversed(cells.headings)}
        return [cls(cells, index, columns) for index in range(len(cells.table))]

    def __getitem__(self, names: str) -> str:
        return self._cell(names)[1]

    def __contains__(self, names: str) -> bool:
        """Whether the table has such a column, filled or not."""
        return any(key in self._columns for key in _keys(names))

    def beside(self, names: str, step: int = 1) -> str:
        """The name of a neighbouring column, for those that have no heading."""
        name = next((self._columns[key] for key in _keys(names) if key in self._columns), None)
        place = self.headings.index(name) + step if name else -1
        return self.headings[place] if 0 <= place < len(self.headings) else ""

    def title(self, name: str) -> str:
        return self._cells.table.title(name)

    def currency(self, names: str) -> str:
        return currency_code(self[names])

    def sign(self, name: str) -> str:
        """The currency that a figure names, in its cell or its heading."""
        own, headed = sign_in(self[name]), sign_in_heading(self.title(name))
        if own and headed and not can_be(own, headed):
            raise RowError(contradiction(self.title(name), own, headed))
        return clearest(own, headed) or headed

    def security(self, symbol: str = "", isin: str = "", name: str = "") -> Identity:
        """From these columns. Some files have an ISIN or a ticker in one and the same."""
        codes = self[symbol], self[isin]
        found = next((code.upper() for code in codes[::-1] if ISIN.fullmatch(code.upper())), "")
        return Identity(next((c for c in codes if c and c.upper() != found), ""), found, self[name])

    def number(self, names: str) -> Decimal:
        """Zero where the cell is empty."""
        return self.optional(names) or ZERO

    def needed(self, names: str) -> Decimal:
        if (number := self.optional(names)) is None:
            raise _missing(names)
        return number

    def optional(self, names: str) -> Decimal | None:
        name, text = self._cell(names)
        if text in NOTHING:
            return None
        readings = _readings(text)
        if not readings:
            raise self._unreadable(name, text, _("a number"))
        if any(abs(number) >= LARGEST for number in readings.values()):
            cause = _("%(column)s “%(cell)s” is too large.")
            raise RowError(cause % {"column": self.title(name), "cell": text[:60]})
        if len(set(readings.values())) == 1:
            return readings.popitem()[1]
        marks = self._cells.marks_in_row(name, self._marks_of_others)
        return readings[POINT if marks.decimal == "." else COMMA]

    def day(self, names: str) -> date:
        name, text = self._cell(names)
        if not text:
            raise _missing(names)
        try:
            day = parse_day(text, self._cells.date_order(name))
        except ValueError:
            raise self._unreadable(name, text, _("a date")) from None
        if not FIRST_DAY <= day <= LAST_DAY:
            raise RowError(_("The year must be between 1900 and 2199."))
        return day

    def time(self, names: str) -> time | None:
        """Midnight is how files say that they do not know."""
        name, text = self._cell(names)
        try:
            found = parse_time(text)
        except ValueError:
            raise self._unreadable(name, text, _("a time like 15:30")) from None
        return None if found == time.min else found

    def event(self, action: Action, day: str, currency: str, **fields: Any) -> Event:
        """`day` names the column, which may have the time too."""
        fields.setdefault("time", self.time(day))
        return Event(self.source, action, self.day(day), currency, **fields)

    def _cell(self, names: str) -> tuple[str, str]:
        for key in _keys(names):
            if key and (name := self._columns.get(key)):
                text = self._cells.table.columns[name][self._index]
                if text and text not in DASHES:
                    return name, text
        return "", ""

    def _marks_of_others(self) -> set[NumberFormat]:
        readings = (_readings(self[other]) for other in self.headings)
        return {marks for each in readings if len(each) == 1 for marks in each}

    def _unreadable(self, name: str, text: str, expected: str) -> RowError:
        return RowError(self._cells.misfit(name, text, expected))


def _readings(text: str) -> dict[NumberFormat, Decimal]:
    readings = {}
    for marks in (POINT, COMMA):
        try:
            readings[marks] = parse_number(text, marks)
        except ValueError:
            continue
    return readings


def _missing(names: str) -> RowError:
    return RowError(_("The %s is missing.") % names.partition("|")[0])
