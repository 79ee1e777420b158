"""Revolut's account statement for shares and funds."""

from collections.abc import Iterator
from decimal import Decimal

from stockmaniac.accounting.money import rounded
from stockmaniac.importing.cells import Conventions
from stockmaniac.importing.events import Action, Event
from stockmaniac.importing.journal import Origin, table_format
from stockmaniac.importing.rows import Row, Vocabulary, having
from stockmaniac.notation.numbers import POINT

_TYPES = Vocabulary(
    {
        r"^transfer from revolut": Action.INTERNAL,
        r"^buy": Action.BUY,
        r"^sell": Action.SELL,
        r"tax": Action.TAX,
        r"fee": Action.FEE,
        r"^dividend": Action.DIVIDEND,
        r"coupon|interest|reward": Action.INTEREST,
        r"return of capital": Action.CAPITAL_RETURN,
        r"^cash|^transfer": Action.DELIVERY,
        r"split": Action.EXTRA_SHARES,
        r"spin": Action.SPIN_OFF,
        r"merger|closure|redemption|change": Action.SHARE_LEG,
    }
)
_HALF_A_CENT = Decimal("0.005")


def _events(row: Row) -> Iterator[Event]:
    action = _TYPES[row["type"]]
    event = row.event(
        action,
        "date",
        row.currency("currency"),
        security=row.security("ticker"),
        quantity=row.number("quantity"),
        price=row.optional("price per share"),
        cash=row.optional("total amount"),
    )
    if action is Action.SHARE_LEG and not event.quantity:
        event.action = Action.PROCEEDS
    elif action is Action.SHARE_LEG and event.cash and event.cash > 0:
        event.quantity = -abs(event.quantity)
    elif event.action is Action.TRADE and event.price and event.cash:
        # There is no column for the fee: it is what the rounding of the price cannot explain.
        fee = -event.cash - event.quantity * event.price
        if (abs(event.quantity) + 1) * _HALF_A_CENT < fee < abs(event.cash) / 2:
            event.fee = rounded(fee)
    yield event


read = table_format(
    Origin("Revolut", Conventions(POINT)),
    having("date", "ticker", "type", "price per share", "total amount"),
    _events,
)
