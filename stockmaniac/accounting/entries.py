"""What a book is made of: entries, and the terms of the portfolios and securities they name."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from operator import attrgetter
from typing import NamedTuple

from stockmaniac.accounting.choices import LotChoice
from stockmaniac.accounting.money import ONE, ZERO


class Kind(StrEnum):
    """The types of transaction."""

    BUY = "buy"
    SELL = "sell"
    DIVIDEND = "dividend"
    INTEREST = "interest"
    FEE = "fee"
    TAX = "tax"
    DEPOSIT = "deposit"
    WITHDRAWAL = "withdrawal"
    EXCHANGE = "exchange"
    TRANSFER = "transfer"
    DELIVER_IN = "deliver_in"
    DELIVER_OUT = "deliver_out"
    CAPITAL_RETURN = "capital_return"
    SPLIT = "split"
    SPINOFF = "spinoff"
    MERGER = "merger"


TRADES = frozenset({Kind.BUY, Kind.SELL})
DELIVERIES = frozenset({Kind.DELIVER_IN, Kind.DELIVER_OUT})
TAKING_LOTS = frozenset({*TRADES, Kind.TRANSFER, Kind.DELIVER_OUT})
CONVERSIONS = frozenset({Kind.SPINOFF, Kind.MERGER})


class CostMethod(StrEnum):
    """How a sale chooses the cost that it uses up."""

    FIFO = "fifo"
    AVERAGE = "average"
    LIFO = "lifo"
    HIGHEST = "highest"
    CHOSEN = "chosen"


class PortfolioTerms(NamedTuple):
    """How a portfolio is kept."""

    tracks_cash: bool = False
    cost_method: CostMethod = CostMethod.FIFO


class SecurityTerms(NamedTuple):
    """How a security is quoted: one unit is worth price x multiplier."""

    currency: str
    multiplier: Decimal = ONE


class Entry(NamedTuple):
    """A transaction other than a split. All of its money but `settled` is in `currency`."""

    id: int
    day: date
    kind: Kind
    portfolio: int
    currency: str
    security: int | None = None
    quantity: Decimal = ZERO
    price: Decimal | None = None
    amount: Decimal | None = None
    fee: Decimal = ZERO
    tax: Decimal = ZERO
    settled: Decimal | None = None
    settled_currency: str = ""
    to_portfolio: int | None = None
    acquired: date | None = None
    restated: date | None = None
    """Quantity and price already allow for the splits up to this day."""
    time: str | None = None
    to_security: int | None = None
    ratio: Fraction | None = None
    """Shares of `to_security` for each one held."""
    cost_share: Decimal | None = None
    """The part of the cost that they take over."""
    lots: tuple[LotChoice, ...] = ()

    @property
    def change(self) -> Decimal:
        """The shares that a trade, delivery or transfer adds (+) to its portfolio or takes (-)."""
        return self.quantity if self.kind in {Kind.BUY, Kind.DELIVER_IN} else -self.quantity

    def gross(self, multiplier: Decimal) -> Decimal | None:
        """The money before fee and tax, if the entry names any."""
        if self.amount is not None or self.price is None:
            return self.amount
        return self.quantity * self.price * multiplier


def in_booking_order(entries: Iterable[Entry]) -> list[Entry]:
    """By day and order of entry; those with a time of day swap places among themselves."""
    ordered = sorted(entries, key=attrgetter("day", "id"))
    timed = iter(sorted((e for e in ordered if e.time), key=attrgetter("day", "time")))
    return [next(timed) if entry.time else entry for entry in ordered]
