"""What an import did, or in a dry run would do."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from hashlib import blake2b
from typing import NamedTuple

from stockmaniac.importing.problems import Problem, Remarks, Source
from stockmaniac.importing.reconciling import Claim, Difference
from stockmaniac.importing.statement import Identity, TransactionRow
from stockmaniac.ledger.attention import Concern
from stockmaniac.ledger.models import Portfolio, Security, Transaction

Progress = Callable[[float], None]
"""Is told how much of the work is done, from 0 to 1."""


class Status(StrEnum):
    NEW = "new"
    DUPLICATE = "duplicate"
    """Held back, because another source has probably brought it."""
    SKIPPED = "skipped"
    KNOWN = "known"
    DELETED = "deleted"
    """Imported before, and deleted since."""


@dataclass(slots=True)
class Line:
    """A row of the statement, and what becomes of it."""

    row: TransactionRow
    number: int
    """Among the rows from the same line of the file."""
    transaction: Transaction
    status: Status = Status.NEW
    twin: Transaction | None = None
    """The one in the book that it seems to repeat."""
    booked_as: int | None = None
    """The id of the transaction that was there already."""
    instead: Transaction | None = None
    """What is booked for it, where that is a corporate action or a transfer."""

    @property
    def place(self) -> str:
        return str(self.row.source)

    @property
    def position(self) -> tuple[int, int]:
        return self.transaction.portfolio_id or 0, self.transaction.security_id or 0

    @property
    def key(self) -> str:
        return row_key(self.row.source, self.number)


def row_key(source: Source, number: int) -> str:
    """The same whenever these files are read."""
    return blake2b(ascii((*source, number)).encode(), digest_size=8).hexdigest()


def having_status(lines: Iterable[Line], status: Status) -> list[Line]:
    return [line for line in lines if line.status is status]


class Transfer(NamedTuple):
    """Two deliveries that look like one move between portfolios."""

    key: str
    leaving: Transaction
    arriving: Transaction
    is_joined: bool


class Opening(NamedTuple):
    """Shares or cash that must have been there before the history begins."""

    key: str
    transaction: Transaction
    is_booked: bool
    is_certain: bool
    """It follows from holdings that the user has given for this purpose."""


class ProposedSplit(NamedTuple):
    """Shares that came or went, and the ratio that they give if no purchase is missing."""

    key: str
    security: Security
    day: date
    before: Decimal
    after: Decimal
    ratio: Fraction
    is_likely: bool
    is_booked: bool


class SpinOff(NamedTuple):
    """Shares that came for nothing, and what is known of where from."""

    day: date
    portfolio: Portfolio
    security: Security
    quantity: Decimal
    held: list[Security]
    """What they may have come from."""
    parent: Security | None
    cost_share: Decimal | None


class Position(NamedTuple):
    """Shares, or without a security, cash."""

    portfolio: Portfolio
    security: Security | None
    currency: str
    amount: Decimal
    value: Decimal


@dataclass
class Outcome:
    added: int = 0
    prices: int = 0
    rates: int = 0
    changeset: int | None = None
    lines: list[Line] = field(default_factory=list)
    portfolios: list[Portfolio] = field(default_factory=list)
    securities: list[Security] = field(default_factory=list)
    """These two are the new ones."""
    accounts: dict[str, Portfolio] = field(default_factory=dict)
    matches: dict[Identity, Security] = field(default_factory=dict)
    corrected: set[str] = field(default_factory=set)
    """The keys of the identities that the user has matched."""
    transfers: list[Transfer] = field(default_factory=list)
    openings: list[Opening] = field(default_factory=list)
    closings: list[Transaction] = field(default_factory=list)
    """What leaves, because the user has typed less than the book has."""
    splits: list[ProposedSplit] = field(default_factory=list)
    spin_offs: list[SpinOff] = field(default_factory=list)
    skipped: list[Problem] = field(default_factory=list)
    remarks: Remarks = field(default_factory=Remarks)
    unstored: list[str] = field(default_factory=list)
    """Why documents could not be kept, after all else was booked."""
    concerns: list[Concern] = field(default_factory=list)
    formats: dict[str, str] = field(default_factory=dict)
    mapped: set[str] = field(default_factory=set)
    """The files that were read by their columns."""
    claims: list[Claim] = field(default_factory=list)
    """The positions and balances that the files state."""
    differences: list[Difference] = field(default_factory=list)
    positions: list[Position] = field(default_factory=list)
    """Afterwards, in the portfolios that the files go to."""
    currency: str = ""
    """That of their values."""

    @property
    def counts(self) -> Counter[Status]:
        return Counter(line.status for line in self.lines)

    @property
    def already_there(self) -> int:
        return self.counts[Status.KNOWN]

    @property
    def deleted_earlier(self) -> int:
        return self.counts[Status.DELETED]
