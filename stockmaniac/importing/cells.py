"""A table's columns as numbers and days.

The decimal mark and the order of day and month are decided for a whole column, from the cells that
can be read only one way. Where a column leaves it open, the file's other columns decide; where they
do too, the user must.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from datetime import date
from decimal import Decimal
from functools import cached_property, partial
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from django.utils.translation import gettext as _

from stockmaniac.accounting.series import Floats
from stockmaniac.importing.dates import DateOrder, is_day_first_by_custom, parse_day
from stockmaniac.importing.problems import Problem, UnreadableFileError
from stockmaniac.importing.tables import SpreadsheetNumber, Table
from stockmaniac.notation.numbers import COMMA, POINT, NumberFormat

T = TypeVar("T")
Way = TypeVar("Way")

NOTHING = frozenset({"", "-", "–", "—", "--", "n/a", "N/A", "NA", "null", "NULL", "None"})
_CURRENCY_SIGN = re.compile(r"[A-Z]{0,2}[$€£¥]\s?|\s[$€£¥]|^[A-Z]{3}\s|\s[A-Z]{3}$")
_NEGATIVE = re.compile(r"\((.+)\)|(.+)-")
_ONLY_DIGITS_AND_POINTS = re.compile(r"[0-9.]*")


class Conventions(NamedTuple):
    """What the user says of a file, where it does not speak for itself."""

    numbers: NumberFormat | None = None
    dates: DateOrder | None = None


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
        self, table: Table, said: Conventions, numbers: Collection[str], days: Collection[str]
    ) -> None:
        self.table = table
        self.bad_rows: dict[int, Problem] = {}
        self._said = said
        self._number_columns, self._day_columns = numbers, days

    def refuse(self, row: int, cause: str) -> None:
        self.bad_rows.setdefault(row, Problem(self.table.source(row), cause))

    def read(self, name: str, parse: Callable[[str], T], expected: str) -> list[T | None]:
        """A column through a parser that raises ValueError."""
        cells = self.table.column(name)
        values = _parsed(set(cells) - NOTHING, parse)
        if unreadable := set(cells) - NOTHING - values.keys():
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
        if self._is_plain(cells):
            with suppress(ValueError):
                return np.array(list(map(float, cells)))
        return np.array(
            [np.nan if number is None else float(number) for number in self.numbers(name)]
        )

    def days(self, name: str) -> list[date | None]:
        order = self._said.dates or self._date_order(name)
        return self.read(name, lambda text: parse_day(text, order), _("a date like 2024-12-31"))

    def marks(self, name: str) -> NumberFormat:
        """The marks of a column of numbers."""
        if self._said.numbers:
            return self._said.numbers
        evidence = self._number_evidence[name]
        if decided := _favourite([evidence]) or _favourite(self._number_evidence.values()):
            return decided
        # Commas between the cells, and none in them: the plain CSV that programs write.
        if self.table.separator == "," and not any("," in text for text in evidence.open):
            return POINT
        self._refuse_if_open(
            name, evidence.open, _("Say which with --decimal-mark point or comma.")
        )
        return POINT

    def _date_order(self, name: str) -> DateOrder:
        evidence = self._day_evidence[name]
        if decided := _favourite([evidence]) or _favourite(self._day_evidence.values()):
            return decided
        if not is_day_first_by_custom(evidence.open):
            self._refuse_if_open(name, evidence.open, _("Say which with --date-order dmy or mdy."))
        return DateOrder.DAY_FIRST

    def _refuse_if_open(self, name: str, texts: Collection[str], remedy: str) -> None:
        for row, cell in enumerate(self.table.column(name) if texts else ()):
            if cell in texts:
                cause = _(
                    "%(column)s “%(cell)s” is ambiguous: it can be read in two ways. %(remedy)s"
                )
                cause %= {"column": name, "cell": cell, "remedy": remedy}
                raise UnreadableFileError(self.table.file, cause, self.table.lines[row])

    def _is_plain(self, cells: list[str]) -> bool:
        """Whether `float` reads the column rightly, which is ten times faster."""
        certain = self._said.numbers == POINT or (
            not self._said.numbers and self.table.separator == ","
        )
        return certain and bool(_ONLY_DIGITS_AND_POINTS.fullmatch("".join(cells)))

    @cached_property
    def _number_evidence(self) -> Mapping[str, "_Evidence[NumberFormat]"]:
        return {
            name: _weigh(
                {c for c in self.table.column(name) if type(c) is str and not c.isdigit()},
                parse_number,
                (POINT, COMMA),
            )
            for name in self._number_columns
        }

    @cached_property
    def _day_evidence(self) -> Mapping[str, "_Evidence[DateOrder]"]:
        return {
            name: _weigh(
                {cell for cell in set(self.table.column(name)) if not cell[:4].isdigit()},
                parse_day,
                (DateOrder.DAY_FIRST, DateOrder.MONTH_FIRST),
            )
            for name in self._day_columns
        }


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
        with suppress(ValueError):
            values[text] = parse(text)
    return values
