"""A table's columns as numbers and days.

The decimal mark and the order of day and month are decided for each whole column, from the cells
that can be read only one way. Where a column leaves it open, the user's word decides, or else the
file's other columns and the habit of its format. Where those do too, the user is asked.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache, partial
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from django.utils.translation import gettext as _

from stockmaniac.accounting.series import Days, Floats
from stockmaniac.importing.currency_signs import sign_in, without_sign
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
_PLAIN = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,30})?")
_NEGATIVE = re.compile(r"\((.+)\)|(.+)-")
_NO_CENTS = re.compile(r"(?<=\d)[.,][-–]{1,2}$")
_ONLY_WITH_A_POINT = re.compile(r"-?[0-9]{1,15}\.([0-9]{1,2}|[0-9]{4,24})")
_GROUPED_BY_POINT = re.compile(r"[1-9]\d{0,2}\.\d{3}")


class Conventions(NamedTuple):
    """How a file writes numbers and days, as the user says or as is usual in its format."""

    numbers: NumberFormat | None = None
    dates: DateOrder | None = None


AMERICAN = Conventions(POINT, DateOrder.MONTH_FIRST)
BRITISH = Conventions(POINT, DateOrder.DAY_FIRST)


def parse_number(text: str, marks: NumberFormat) -> Decimal:
    """A number as files write it: perhaps with a currency sign, or negative in brackets."""
    if isinstance(text, SpreadsheetNumber) or (marks is POINT and _PLAIN.fullmatch(text)):
        return Decimal(text)
    try:
        return marks.parse(text)
    except ValueError:
        text = _NO_CENTS.sub("", without_sign(text).removeprefix("'"))
    if negative := _NEGATIVE.fullmatch(text):
        return -marks.parse(negative[1] or negative[2])
    return marks.parse(text)


class Cells:
    """Reads a table's columns. A cell that cannot be read is None, and marks its row as bad.

    `numbers` and `days` are the columns that may speak for others; `money` those of amounts.
    """

    def __init__(
        self,
        table: Table,
        said: Conventions,
        numbers: Collection[str],
        days: Collection[str],
        *,
        usual: Conventions = Conventions(),  # noqa: B008 - a tuple
        money: Collection[str] = (),
    ) -> None:
        self._said, self._usual = said, usual
        self._number_columns, self._day_columns, self._money = numbers, days, money
        self._marks_of: dict[str, NumberFormat] = {}
        self._order_of: dict[str, DateOrder] = {}
        self.go_on_with(table)

    def go_on_with(self, table: Table) -> None:
        """Take the next piece of a long table. What is decided about a column stays so."""
        self.table, self.headings = table, list(table.columns)
        self.bad_rows: dict[int, Problem] = {}
        self._distinct = cache(lambda name: set(table.columns.get(name, ())) - NOTHING)
        self._number_evidence = cache(self._weigh_numbers)
        self._day_evidence = cache(self._weigh_days)

    def refuse(self, row: int, cause: str) -> None:
        self.bad_rows.setdefault(row, Problem(self.table.source(row), cause))

    def misfit(self, name: str, cell: str, expected: str) -> str:
        cause = _("%(column)s “%(cell)s” is not %(expected)s.")
        return cause % {"column": self.table.title(name), "cell": cell[:60], "expected": expected}

    def read(self, name: str, parse: Callable[[str], T], expected: str) -> list[T | None]:
        """A column through a parser that raises ValueError."""
        if name not in self.table.columns:
            return [None] * len(self.table)
        cells, texts = self.table.column(name), self._distinct(name)
        values = _parsed(texts, parse)
        if unreadable := texts - values.keys():
            for row in (row for row, cell in enumerate(cells) if cell in unreadable):
                self.refuse(row, self.misfit(name, cells[row], expected))
        return list(map(values.get, cells))

    def numbers(self, name: str) -> list[Decimal | None]:
        marks = self.marks(name)
        expected = _("a number like %s") % marks.fixed(Decimal("1234.56"))
        return self.read(name, lambda text: parse_number(text, marks), expected)

    def floats(self, name: str) -> Floats:
        """Many prices or rates, with NaN for None."""
        if (numbers := self._plain_floats(name)) is not None:
            return numbers
        return np.array(
            [np.nan if number is None else float(number) for number in self.numbers(name)]
        )

    def days(self, name: str) -> list[date | None]:
        order = self.date_order(name)
        return self.read(name, lambda text: parse_day(text, order), _("a date like 2024-12-31"))

    def ordinals(self, name: str) -> Days:
        """Many days, with 0 for None."""
        days = self.read(
            name, partial(_ordinal, self.date_order(name)), _("a date like 2024-12-31")
        )
        return np.array(days if all(days) else [day or 0 for day in days], np.int32)

    def marks(self, name: str) -> NumberFormat:
        """The marks of a column of numbers."""
        if name not in self._marks_of:
            evidence = self._number_evidence(name)
            if not evidence.votes and not evidence.open:
                return self._said.numbers or self._lent_marks(name) or POINT
            marks = evidence.verdict(self._said.numbers) or self._lent_marks(name)
            self._marks_of[name] = marks or self._customary_marks(name)
        return self._marks_of[name]

    def marks_in_row(self, name: str, others: Callable[[], set[NumberFormat]]) -> NumberFormat:
        """Files that were stitched together use both marks. Then the row's other cells decide."""
        evidence = self._number_evidence(name)
        if len(evidence.votes) > 1 and not self._said.numbers:
            if len(in_row := others()) == 1:
                return in_row.pop()
            if self._usual == Conventions():
                self._refuse_if_open(name, evidence.open, "numbers")
        return self.marks(name)

    def date_order(self, name: str) -> DateOrder:
        if name not in self._order_of:
            evidence, others = self._day_evidence(name), map(self._day_evidence, self._day_columns)
            order = evidence.verdict(self._said.dates) or _favourite(others)
            if not order and not is_day_first_by_custom(evidence.open):
                if not self._usual.dates:
                    self._refuse_if_open(name, evidence.open, "dates")
                order = self._usual.dates
            if not evidence.votes and not evidence.open:
                return order or DateOrder.DAY_FIRST
            self._order_of[name] = order or DateOrder.DAY_FIRST
        return self._order_of[name]

    def _lent_marks(self, name: str) -> NumberFormat | None:
        """Those of the other columns, unless they disagree, or would make $2,000 two dollars."""
        others = [self._number_evidence(each) for each in self._number_columns]
        marks = _favourite(others)
        if marks is None or (
            self._usual == Conventions() and len({_favourite([e]) for e in others if e.votes}) > 1
        ):
            return None
        is_odd = any(
            marks.decimal in text and (name in self._money or sign_in(text))
            for text in self._number_evidence(name).open
        )
        return None if is_odd else marks

    def _customary_marks(self, name: str) -> NumberFormat:
        texts, usual = self._number_evidence(name).open, self._usual.numbers
        votes = _all_votes(map(self._number_evidence, self._number_columns))
        # With another separator than goes with its marks, a spreadsheet has saved it again.
        is_as_written = (usual is COMMA) == (self.table.separator == ";")
        is_round = any(re.search("[.,]000", text) for text in texts)
        if usual and is_as_written and (votes[usual] or usual is POINT or not is_round):
            return usual
        # Commas between the cells, and none in them: the plain CSV that programs write.
        has_commas = votes[COMMA] or any("," in text for text in texts)
        if self.table.separator != "," or has_commas:
            self._refuse_if_open(name, texts, "numbers")
        return POINT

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
                cause %= {"column": self.table.title(name), "cell": cell, "remedy": remedy}
                raise AmbiguousError(self.table.source(row), cause, about, cell)

    def _plain_floats(self, name: str) -> Floats | None:
        """Through `float` where that reads the column rightly, which is twenty times faster."""
        cells, known = self.table.column(name), self._marks_of.get(name)
        text = "".join(cells)
        marks = known or (COMMA if "," in text else POINT)
        if text.encode(errors="replace").translate(None, f"0123456789{marks.decimal}".encode()):
            return None
        pointed = cells if marks.decimal == "." else [cell.replace(",", ".") for cell in cells]
        if not known and marks.decimal in text:
            if all(map(_GROUPED_BY_POINT.fullmatch, (c for c in pointed if "." in c))):
                return None
            self._marks_of[name] = marks
        with suppress(ValueError):
            filled = pointed if all(pointed) else [cell or "nan" for cell in pointed]
            return np.fromiter(map(float, filled), np.float64, len(cells))
        return None

    def _weigh_numbers(self, name: str) -> "_Evidence[NumberFormat]":
        texts = {cell for cell in self._distinct(name) if type(cell) is str and not cell.isdigit()}
        plain = set(filter(_ONLY_WITH_A_POINT.fullmatch, texts))
        evidence = _weigh(texts - plain, parse_number, (POINT, COMMA))
        return evidence._replace(votes=evidence.votes + Counter({POINT: len(plain)}))

    def _weigh_days(self, name: str) -> "_Evidence[DateOrder]":
        texts = {cell for cell in self._distinct(name) if not cell[:4].isdigit()}
        return _weigh(texts, parse_day, (DateOrder.DAY_FIRST, DateOrder.MONTH_FIRST))


class _Evidence(NamedTuple, Generic[Way]):
    votes: Counter[Way]
    """How many cells can be read in only that way."""
    open: set[str]
    """The cells that can be read both ways, with different results."""

    def verdict(self, said: Way | None) -> Way | None:
        """The user's word holds for all files, so it counts only where a column is in doubt."""
        return said if said and len(self.votes) != 1 else _favourite([self])


def _weigh(
    texts: set[str], parse: Callable[[str, Way], object], ways: tuple[Way, Way]
) -> _Evidence[Way]:
    first, second = (_parsed(texts, partial(_parse_as, parse, way)) for way in ways)
    votes = Counter({ways[0]: len(first.keys() - second), ways[1]: len(second.keys() - first)})
    return _Evidence(
        +votes, {text for text in first.keys() & second if first[text] != second[text]}
    )


@lru_cache(maxsize=2**15)
def _ordinal(order: DateOrder, text: str) -> int:
    return parse_day(text, order).toordinal()


def _parse_as(parse: Callable[[str, Way], object], way: Way, text: str) -> object:
    return parse(text, way)


def _all_votes(evidence: Iterable[_Evidence[Way]]) -> Counter[Way]:
    return sum((each.votes for each in evidence), Counter[Way]())


def _favourite(evidence: Iterable[_Evidence[Way]]) -> Way | None:
    votes = _all_votes(evidence)
    return votes.most_common(1)[0][0] if votes else None


def _parsed(texts: Iterable[str], parse: Callable[[str], T]) -> dict[str, T]:
    values = {}
    for text in texts:
        try:
            values[text] = parse(text)
        except ValueError:
            continue
    return values
