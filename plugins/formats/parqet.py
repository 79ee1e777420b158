"""Parqet's activities. Its cash accounts are holdings, which are kept as such at a price of 1."""

import re
from collections.abc import Iterator
from decimal import Decimal

from stockmaniac.accounting.money import ZERO
from stockmaniac.importing.cells import Conventions
from stockmaniac.importing.events import Action, Event
from stockmaniac.importing.journal import Origin, table_format
from stockmaniac.importing.rows import Row, Vocabulary, having
from stockmaniac.notation.numbers import COMMA

_TYPES = Vocabulary(
    {
        r"^buy": Action.BUY,
        r"^sell": Action.SELL,
        r"^transfer ?_?(in|out)|^deposit|^withdrawal": Action.DELIVERY,
        r"^dividend": Action.DIVIDEND,
        r"^interest": Action.INTEREST,
        r"^(fee|cost|tax)": Action.FEE,
    }
)


def _events(row: Row) -> Iterator[Event]:
    action, quantity, price = _TYPES[row["type"]], abs(row.number("shares")), row.optional("price")
    fee, tax = row.number("fee"), row.number("tax")
    worth = abs(row.optional("amount") or quantity * (price or ZERO))
    cash: Decimal | None = (-worth if action in {Action.BUY, Action.FEE} else worth) - fee - tax
    if action is Action.DELIVERY:
        cash = None
        quantity *= -1 if re.search("out|withdrawal", row["type"], re.IGNORECASE) else 1
    yield row.event(
        # `datetime` is in UTC, and may be another day than `date`.
        action,
        "date|datetime",
        row.currency("currency"),
        time=row.time("time"),
        security=row.security(isin="identifier|isin", name="holdingname|holdingnickname|holding"),
        quantity=quantity,
        price=price if action in {Action.BUY, Action.SELL, Action.DELIVERY} else None,
        cash=cash,
        fee=fee,
        tax=tax,
        note=row["description"],
    )


read = table_format(
    Origin("Parqet", Conventions(COMMA), newest_first=True, restated=None),
    having("date|datetime", "shares", "type", "assettype", "identifier"),
    _events,
)
