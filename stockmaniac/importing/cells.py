"""A table's columns as numbers and days.

The decimal mark and the order of day and month are decided for a whole column, from the cells that
can be read only one way. Where a column leaves it open, the file's other columns decide; where they
do too, the user must.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from datetime import date
from decimal import Decimal
from functools import cache, partial
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from django.utils.translation import gettext as _

from stockmaniac.accounting.series import Days, Floats
from stockmaniac.importing.dates import DateOrder, is_day_first_by_custom, parse_day
from stockmaniac.importing.problems import AmbiguousError, Problem
from stockmaniac.importing.sheets import SpreadsheetNumber
from stockmaniac.importing.tables import Table
from stockmaniac.notation.numbers import COMMA, POINT, NumberFormat

T = TypeVar("T")
Way = TypeVar("Way")

DASHES = frozenset({"-", "–", "—", "--"})
# For numbers and days only: "NA" and "NULL" can be symbols.
NOTHING = DASHES | {"", "n/a", "N/A", "NA", "null", "NULL", "None", "Not available"}
_CURRENCY_SIGN = re.compile(
    r"[A-Z]{0,2}[$€£¥]\s?|\s[$€£¥]|^[A-Z]{3}\s|(?<=^-)[A-Z]{3}\s|\s[A-Z]{3}$"
)
_NEGATIVE = re.compile(r"\((.+)\)|(.+)-")
_GROUPED_BY_POINT = re.compile(r"[1-9]\d{0,2}\.\d{3}")


class Conventions(NamedTuple):
    """How a file writes numbers and days, as the user says or as is usual in its format."""

    numbers: NumberFormat | None = None
    dates: DateOrder | None = None


AMERICAN = Conventions(POINT, DateOrder.MONTH_FIRST)
BRITISH = Conventions(POINT, DateOrder.DAY_FIRST)


def parse_number(text: str, marks: NumberFormat) -> Decimal:
    """A number as files write it: perhaps with a currency sign, or negative in brackets."""
    if isinstance(text, SpreadsheetNumber):
        return Decimal(text)
    try:
        return marks.parse(text)
    except ValueError:
        text = _CURRENCY_SIGN.sub("", text).removeprefix("'")
    if negative := _NEGATIVE.fullmatch(text):
        return -marks.parse(negative[1] or negative[2])
    return marks.parse(text)


class Cells:
    """Reads a table's columns. A cell that cannot be read is None, and marks its row as bad."""

    def __init__(
        self,
        table: Table,
        said: Conventions,
        numbers: Collection[str],
        days: Collection[str],
        usual: Conventions = Conventions(),  # noqa: B008 - a tuple
    ) -> None:
        self.headings = list(table.columns)
        self.table = table
        self.bad_rows: dict[int, Problem] = {}
        self._said, self._usual = said, usual
        self._distinct = cache(lambda name: set(table.columns.get(name, ())) - NOTHING)
        self._number_evidence = cache(self._weigh_numbers)
        self._day_evidence = cache(self._weigh_days)
        self.marks = cache(self._marks)
        self.date_order = cache(self._date_order)
        self._number_columns, self._day_columns = numbers, days

    def refuse(self, row: int, cause: str) -> None:
        self.bad_rows.setdefault(row, Problem(self.table.source(row), cause))

    def read(self, name: str, parse: Callable[[str], T], expected: str) -> list[T | None]:
        """A column through a parser that raises ValueError."""
        if name not in self.table.columns:
            return [None] * len(self.table)
        cells, texts = self.table.column(name), self._distinct(name)
        values = _parsed(texts, parse)
        if unreadable := texts - values.keys():
            for row in (row for row, cell in enumerate(cells) if cell in unreadable):
                cause = _("%(column)s “%(cell)s” is not %(expected)s.")
                self.refuse(
                    row, cause % {"column": name, "cell": cells[row][:60], "expected": expected}
                )
        return list(map(values.get, cells))

    def numbers(self, name: str) -> list[Decimal | None]:
        marks = self.marks(name)
        expected = _("a number like %s") % marks.fixed(Decimal("1234.56"))
        return self.read(name, lambda text: parse_number(text, marks), expected)

    def floats(self, name: str) -> Floats:
        """Many prices or rates, with NaN for None."""
        cells = self.table.column(name)
        if (numbers := self._plain_floats(cells)) is not None:
            return numbers
        return np.array(
            [np.nan if number is None else float(number) for number in self.numbers(name)]
        )

    def days(self, name: str) -> list[date | None]:
        order = self.date_order(name)
        return self.read(name, lambda text: parse_day(text, order), _("a date like 2024-12-31"))

    def ordinals(self, name: str) -> Days:
        """Many days, with 0 for None."""
        order = self.date_order(name)
        days = self.read(
            name, lambda text: parse_day(text, order).toordinal(), _("a date like 2024-12-31")
        )
        return np.array([day or 0 for day in days], np.int32)

    def is_mixed(self, name: str) -> bool:
        """Whether a column has both decimal marks."""
        return not self._said.numbers and len(self._number_evidence(name).votes) > 1

    def _marks(self, name: str) -> NumberFormat:
        """The marks of a column of numbers."""
        if self._said.numbers:
            return self._said.numbers
        evidence, others = (
            self._number_evidence(name),
            map(self._number_evidence, self._number_columns),
        )
        if decided := _favourite([evidence]) or _favourite(others):
            return decided
        # With another separator than goes with its marks, a spreadsheet has saved it again.
        if self._usual.numbers and (self._usual.numbers is COMMA) == (self.table.separator == ";"):
            return self._usual.numbers
        # Commas between the cells, and none in them: the plain CSV that programs write.
        if self.table.separator == "," and not any("," in text for text in evidence.open):
            return POINT
        self._refuse_if_open(name, evidence.open, "numbers")
        return POINT

    def _date_order(self, name: str) -> DateOrder:
        evidence, others = self._day_evidence(name), map(self._day_evidence, self._day_columns)
        if decided := self._said.dates or _favourite([evidence]) or _favourite(others):
            return decided
        if not is_day_first_by_custom(evidence.open):
            if self._usual.dates:
                return self._usual.dates
            self._refuse_if_open(name, evidence.open, "dates")
        return DateOrder.DAY_FIRST

    def _refuse_if_open(self, name: str, texts: Collection[str], about: str) -> None:
        for row, cell in enumerate(self.table.column(name) if texts else ()):
            if cell in texts:
                cause = _(
                    "%(column)s “%(cell)s” is ambiguous: it can be read in two ways. %(remedy)s"
                )
                remedy = (
                    _("Say which with --decimal-mark point or comma.")
                    if about == "numbers"
                    else _("Say which with --date-order dmy or mdy.")
                )
                cause %= {"column": name, "cell": cell, "remedy": remedy}
                raise AmbiguousError(self.table.source(row), cause, about, cell)

    def _plain_floats(self, cells: list[str]) -> Floats | None:
        """Through `float` where that reads the column rightly, which is twenty times faster."""
        text = "".join(cells)
        marks = self._said.numbers or (COMMA if "," in text else POINT)
        if text.encode(errors="replace").translate(None, f"0123456789{marks.decimal}".encode()):
            return None
        pointed = cells if marks.decimal == "." else [cell.replace(",", ".") for cell in cells]
        is_certain = self._said.numbers or (marks is POINT and self.table.separator == ",")
        if not is_certain and all(
            map(_GROUPED_BY_POINT.fullmatch, (c for c in pointed if "." in c))
        ):
            return None
        with suppress(ValueError):
            filled = [cell or "nan" for cell in pointed] if "" in pointed else pointed
            return np.fromiter(map(float, filled), np.float64, len(cells))
        return None

    def _weigh_numbers(self, name: str) -> "_Evidence[NumberFormat]":
        texts = {cell for cell in self._distinct(name) if type(cell) is str and not cell.isdigit()}
        return _weigh(texts, parse_number, (POINT, COMMA))

    def _weigh_days(self, name: str) -> "_Evidence[DateOrder]":
        texts = {cell for cell in self._distinct(name) if not cell[:4].isdigit()}
        return _weigh(texts, parse_day, (DateOrder.DAY_FIRST, DateOrder.MONTH_FIRST))


class _Evidence(NamedTuple, Generic[Way]):
    votes: Counter[Way]
    """How many cells can be read in only that way."""
    open: set[str]
    """The cells that can be read both ways, with different results."""


def _weigh(
    texts: set[str], parse: Callable[[str, Way], object], ways: tuple[Way, Way]
) -> _Evidence[Way]:
    first, second = (_parsed(texts, partial(_parse_as, parse, way)) for way in ways)
    votes = Counter({ways[0]: len(first.keys() - second), ways[1]: len(second.keys() - first)})
    return _Evidence(
        +votes, {text for text in first.keys() & second if first[text] != second[text]}
    )


def _parse_as(parse: Callable[[str, Way], object], way: Way, text: str) -> object:
    return parse(text, way)


def _favourite(evidence: Iterable[_Evidence[Way]]) -> Way | None:
    votes = sum((each.votes for each in evidence), Counter[Way]())
    return votes.most_common(1)[0][0] if votes else None


def _parsed(texts: Iterable[str], parse: Callable[[str], T]) -> dict[str, T]:
    values = {}
    for text in texts:
        try:
            values[text] = parse(text)
        except ValueError:
            continue
    return values
