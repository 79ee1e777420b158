"""Interactive Brokers' futures and CFDs. Nothing is paid for one, and so it is no holding.

Its commissions are booked as fees, and what it earned or lost as interest when it closes.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import time
from decimal import Decimal

from django.utils.translation import gettext as _

from stockmaniac.accounting.money import ZERO, rounded
from stockmaniac.importing.events import Action, Event
from stockmaniac.importing.rows import NothingToBook, Row, RowError, folded

_CATEGORY = re.compile(r"fut|.*cfd|contrats? a terme|terminkontrakt")


@dataclass
class _Trade(Event):
    """Its `cash` is the notional value, and its `fee` is booked apart."""

    realised: Decimal | None = None
    """The broker's result, which is after the commissions for opening and closing."""


@dataclass
class _Lot:
    """With the cash and fee of one contract."""

    quantity: Decimal
    cash: Decimal
    fee: Decimal


def is_about_one(row: Row) -> bool:
    return bool(_CATEGORY.match(folded(row["assetCategory|assetClass"])))


def pass_over(row: Row) -> None:
    if is_about_one(row):
        raise NothingToBook(_("a future or CFD, whose result is booked when it closes"))


def opens(row: Row) -> bool | None:
    """Of any trade. One that turns a position around both closes and opens."""
    codes = row["openCloseIndicator|code"].split(";")
    return True if "O" in codes else False if "C" in codes else None


def traded(row: Row, trade: Event, commission: Decimal, charged_in: str) -> Iterator[Event]:
    if not trade.quantity:
        raise RowError(_("The %s is missing.") % "quantity")
    realised = row.optional("fifoPnlRealized|realized p/l")
    if realised and trade.opens is None:
        trade.opens = False
    trade.fee = commission if charged_in == trade.currency else ZERO
    yield _Trade(**vars(trade), realised=realised)
    if commission:
        yield replace(_cash(trade, Action.FEE, -commission), currency=charged_in)
    if trade.tax:
        yield _cash(trade, Action.TAX, -trade.tax)


def as_results(events: list[Event]) -> list[Event]:
    """The same events, with each trade of a contract turned into what it earned."""
    lots: dict[tuple[str, str], deque[_Lot]] = defaultdict(deque)
    trades = [each for each in events if isinstance(each, _Trade)]
    results = {}
    for trade in sorted(trades, key=lambda each: (each.day, each.time or time.min)):
        result = _cash(trade, Action.INTEREST, _result(trade, lots[trade.position]))
        # A file without the opening may give other cents, and the row must still be known again.
        result.reference = trade.reference or f"{trade.security} {trade.quantity} {trade.price}"
        results[id(trade)] = [] if result.cash == 0 and trade.fee else [result]
    return [new for each in events for new in results.get(id(each), [each])]


def _result(trade: _Trade, lots: deque[_Lot]) -> Decimal | None:
    """Before commissions. None where the file has neither the opening nor the broker's result."""
    size = abs(trade.quantity)
    rest = _Lot(trade.quantity, (trade.cash or ZERO) / size, trade.fee / size)
    earned = fees = ZERO
    while lots and lots[0].quantity * rest.quantity < 0:
        lot = lots[0]
        closed = min(abs(lot.quantity), abs(rest.quantity))
        earned += closed * (lot.cash + rest.cash)
        fees += closed * (lot.fee + rest.fee)
        lot.quantity -= closed.copy_sign(lot.quantity)
        rest.quantity -= closed.copy_sign(rest.quantity)
        if not lot.quantity:
            lots.popleft()
    if rest.quantity and trade.opens is False:
        # It was opened before the file begins, presumably for the same commission.
        fees += 2 * abs(rest.quantity) * rest.fee
        return None if trade.realised is None else rounded(trade.realised + fees, 4)
    if rest.quantity:
        lots.append(rest)
    return rounded(trade.realised + fees if trade.realised else earned, 4)


def _cash(trade: Event, action: Action, cash: Decimal | None) -> Event:
    return Event(
        trade.source,
        action,
        trade.day,
        trade.currency,
        cash=cash,
        account=trade.account,
        time=trade.time,
        note=str(trade.security),
        reference=trade.reference,
    )
