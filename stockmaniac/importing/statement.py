"""What a format makes of a file: a book's records, named as the file names them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from django.utils.translation import gettext as _

from stockmaniac.accounting.money import ZERO
from stockmaniac.accounting.series import Series
from stockmaniac.importing.cells import Conventions
from stockmaniac.importing.files import File
from stockmaniac.importing.problems import Problem, Remarks, Source
from stockmaniac.registry.hooks import Hook

if TYPE_CHECKING:
    from stockmaniac.importing.columns import Grid, Layout
    from stockmaniac.importing.exports import Export
    from stockmaniac.importing.matching import Names
    from stockmaniac.ledger.writing import Edit

_MOST_LINES_NAMED = 8


class Identity(NamedTuple):
    """How a file names a security."""

    symbol: str = ""
    isin: str = ""
    name: str = ""
    """It identifies only where the other two are missing."""

    def __bool__(self) -> bool:
        return bool(self.key)

    def __str__(self) -> str:
        return self.symbol or self.isin or self.name

    @property
    def key(self) -> str:
        return self.isin or self.symbol or self.name


NO_SECURITY = Identity()


class Quote(NamedTuple):
    day: date
    currency: str
    price: Decimal


class ShareChange(NamedTuple):
    """Marks a delivery that may stand for a split or a merger. See `share_changes`."""

    successor: Identity = NO_SECURITY
    received: Decimal = ZERO
    """Of the successor, for the shares that leave. Zero where the delivery is the extra shares."""
    ratio: Fraction | None = None
    """If the file names it."""
    quote: Quote | None = None
    """The price of the new shares, if the row has one."""
    held_before: frozenset[Decimal] = frozenset()
    """The holding before it, going by each dividend that counts the shares."""
    is_same_company: bool = False


class Parentage(NamedTuple):
    """Marks a purchase for nothing as a spin-off, with what the file tells. See `spin_offs`."""

    parent: Identity = NO_SECURITY
    ratio: Fraction | None = None
    """New shares for one of the parent."""
    worth: Decimal | None = None
    """Of all the new shares, on their first day."""


class PortfolioRow(NamedTuple):
    source: Source
    name: str
    values: dict[str, Any]
    """Portfolio's fields, as far as the file gives them."""


class SecurityRow(NamedTuple):
    source: Source
    identity: Identity
    values: dict[str, Any]
    """Security's fields, as far as the file gives them."""


class TransactionRow(NamedTuple):
    source: Source
    portfolio: str
    to_portfolio: str
    security: Identity
    values: dict[str, Any]
    """Transaction's fields, as far as the file gives them; always `kind` and `day`."""
    reference: str = ""
    """The file's own id for it."""
    to_security: Identity = NO_SECURITY
    change: ShareChange | None = None
    multiplier: Decimal | None = None
    """The one that its price goes with, if the file tells."""
    is_undated: bool = False
    """Its day is only that of the file, so it is known again without it."""
    only_with_cash: bool = False
    """It balances another row, and is left out where cash is not tracked."""
    parentage: Parentage | None = None
    may_go_short: bool = False
    """It is a sale that needs no earlier purchase."""
    as_written: dict[str, Any] | None = None
    """The file's figures where they were corrected. It is known again by these."""


class PriceRows(NamedTuple):
    source: Source
    security: Identity
    series: Series
    restated: date | None = None
    currency: str = ""
    """If the file names it. They are converted to that of the security."""


class Stated(NamedTuple):
    """A position that a file states for the end of a day; without a security, a balance."""

    source: Source
    portfolio: str
    day: date
    security: Identity
    currency: str
    amount: Decimal
    price: Decimal | None = None
    is_binding: bool = False
    """Then a delivery or payment makes up any difference."""
    is_opening: bool = False
    """Then an opening balance makes up what the book lacks, without asking."""
    cost: Decimal | None = None
    """Of one share."""
    is_typed: bool = False
    """Then what the book has too much of leaves it, too."""


class RateRows(NamedTuple):
    source: Source
    base: str
    quote: str
    series: Series


class Addition(NamedTuple):
    """Something other than a book's record, such as feeds to follow or categories."""

    source: Source
    book: Callable[["Edit", "Names"], str]
    """Runs last, in the import's transaction, and says what it added, or nothing.

    It must add nothing the second time. A ValidationError is a problem of its source.
    """


@dataclass
class Statement:
    """Transactions are in the order in which they happened, as far as the files tell."""

    portfolios: list[PortfolioRow] = field(default_factory=list)
    securities: list[SecurityRow] = field(default_factory=list)
    transactions: list[TransactionRow] = field(default_factory=list)
    prices: list[PriceRows] = field(default_factory=list)
    rates: list[RateRows] = field(default_factory=list)
    stated: list[Stated] = field(default_factory=list)
    terms: list[tuple[Identity, dict[str, Any]]] = field(default_factory=list)
    """Fields for securities that turn out to be new. The first mention of a field holds."""
    with_cash: set[str] = field(default_factory=set)
    """The portfolios that track cash if they are new, with or without deposits."""
    cash_of: dict[str, str] = field(default_factory=dict)
    """For an account that is only the cash beside another, that other."""
    formats: dict[str, str] = field(default_factory=dict)
    """The name of each file's format."""
    additions: list[Addition] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    remarks: Remarks = field(default_factory=Remarks)
    layouts: list[tuple["Grid", "Layout"]] = field(default_factory=list)
    """The tables of no known format, and how they were read."""
    exports: list["Export"] = field(default_factory=list)
    originals: list[File] = field(default_factory=list)
    """The files that are worth keeping as documents."""

    def format_of(self, file: str) -> str:
        """Also of a sheet or an export's table, which is named like a file within a folder."""
        while file and file not in self.formats:
            file = file.rpartition("/")[0]
        return self.formats.get(file, "")

    def has_records_of(self, file: str) -> bool:
        """Whether transactions or positions come from it, or from anything inside it."""
        files = {row.source.file for rows in (self.transactions, self.stated) for row in rows}
        return any(each == file or each.startswith(f"{file}/") for each in files)

    def leave_unread(self, file: str, columns: Sequence[str]) -> None:
        if columns:
            remark = _("%(file)s: these columns were not read: %(names)s.")
            self.remarks.doubts.append(remark % {"file": file, "names": ", ".join(columns)})

    def pass_over(self, file: str, lines: Sequence[int], reason: str) -> None:
        """Say which lines rightly book nothing, so that none is dropped in silence."""
        if lines:
            named = ", ".join(map(str, sorted(lines)[:_MOST_LINES_NAMED]))
            if len(lines) > _MOST_LINES_NAMED:
                named += " " + _("and %d more") % (len(lines) - _MOST_LINES_NAMED)
            remark = _("%(file)s: nothing to book in line %(lines)s: %(reason)s.")
            self.remarks.passed_over.append(
                remark % {"file": file, "lines": named, "reason": reason}
            )


def cash_beside(portfolio: str) -> str:
    """A name that is the same in every language, since later imports look for it."""
    return f"{portfolio[:90]} (cash)"


def oldest_first(rows: list[TransactionRow]) -> list[TransactionRow]:
    """Turn a newest-first file around, since the order within a day matters."""
    days = [row.values["day"] for row in rows]
    return rows[::-1] if days != sorted(days) and days == sorted(days, reverse=True) else rows


def is_newest_first(days: Sequence[date], *, usually: bool) -> bool:
    """For brokers' files, in which late bookings and further accounts break the order."""
    falls = sum((second < first) - (second > first) for first, second in pairwise(days))
    return falls > 0 if falls else usually


Format = Callable[[File, Conventions, Statement], bool]
"""Adds a file's records to the statement, or says False if the file is not of its format."""

FORMATS = Hook[Format]()
