"""Wealthfolio's activities, and its snapshots of holdings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from stockmaniac.accounting.money import ONE, ZERO
from stockmaniac.importing.cells import Conventions
from stockmaniac.importing.events import OPTION, Action, Event
from stockmaniac.importing.files import File
from stockmaniac.importing.journal import Origin, table_format
from stockmaniac.importing.pairing import grouped
from stockmaniac.importing.rows import Row, Vocabulary, having
from stockmaniac.importing.statement import NO_SECURITY, Identity, Statement
from stockmaniac.importing.tables import read_sections
from stockmaniac.notation.numbers import POINT

_TYPES = Vocabulary(
    {
        r"^buy": Action.BUY,
        r"^sell": Action.SELL,
        r"^dividend": Action.DIVIDEND,
        r"^interest|^credit": Action.INTEREST,
        r"^deposit": Action.DEPOSIT,
        r"^withdrawal": Action.WITHDRAWAL,
        r"^transfer|^(add|remove).holding": Action.DELIVERY,
        r"^conversion": Action.CURRENCY_LEG,
        r"^fee": Action.FEE,
        r"^tax": Action.TAX,
        r"^split": Action.SPLIT,
    }
)
_DATE, _TYPE, _SYMBOL = "date|activityDate", "activityType|type", "symbol|assetSymbol|assetId"
_REINVESTED = {"DRIP", "STAKING_REWARD"}
_SNAPSHOT_COLUMNS = {"", "date", "symbol", "quantity", "price", "avg_cost", "currency"}


def _activities(row: Row) -> Iterator[Event]:
    action, security = _TYPES[row[_TYPE]], _security(row)
    quantity, price, fee = (
        abs(row.number("quantity")),
        row.optional("unitPrice"),
        abs(row.number("fee")),
    )
    event = row.event(
        action,
        _DATE,
        row.currency("currency"),
        security=security,
        fee=fee,
        quantity=quantity,
        multiplier=OPTION if row["instrumentType"].upper() == "OPTION" else ONE,
        account=row["accountName|account"],
        note=row["comment|notes"],
    )
    leaves = action in {Action.FEE, Action.TAX, Action.WITHDRAWAL} or re.search(
        "out|remove", row[_TYPE].casefold()
    )
    if action is Action.SPLIT:
        event.ratio = Fraction(row.optional("amount") or row.needed("quantity"))
    elif event.action is Action.TRADE or (action is Action.DELIVERY and security):
        event.price, event.quantity = price, -quantity if leaves else event.quantity
    else:
        amount = abs(row.optional("amount") or (quantity or ONE) * (price or ZERO))
        event.cash, event.quantity = (-amount if leaves else amount) - fee, ZERO
    yield event
    if row["subtype"].upper() in _REINVESTED and security and quantity:
        yield replace(
            event, action=Action.BUY, quantity=quantity, price=price, cash=event.gross, fee=ZERO
        )


def _snapshot(row: Row) -> Iterator[Event]:
    security, quantity = _security(row), row.needed("quantity")
    yield row.event(
        Action.HOLDING if security else Action.BALANCE,
        "date",
        row.currency("currency"),
        security=security,
        quantity=quantity,
        cash=quantity,
        price=row.optional("price|avgCost") if security else None,
    )


def _with_what_has_gone(events: list[Event]) -> list[Event]:
    """What one snapshot has and the next lacks is no longer held."""
    gone: list[Event] = []
    earlier: dict[object, Event] = {}
    for snapshot in grouped(sorted(events, key=lambda e: e.day), lambda e: e.day).values():
        now: dict[object, Event] = {e.security or e.currency: e for e in snapshot}
        gone += [
            replace(event, day=snapshot[0].day, quantity=ZERO, cash=ZERO, price=None)
            for key, event in earlier.items()
            if key not in now
        ]
        earlier = now
    return events + gone


def _security(row: Row) -> Identity:
    is_cash = row[_SYMBOL].upper().startswith(("$CASH", "CASH:"))
    return NO_SECURITY if is_cash else row.security(_SYMBOL, "isin", "assetName")


def _is_snapshots(headings: Sequence[str]) -> bool:
    return having("date", "symbol", "quantity")(headings) and set(headings) <= _SNAPSHOT_COLUMNS


def read_holdings(file: File, said: Conventions, statement: Statement) -> bool:
    # A list of purchases could have the same columns, but it would have no cash and many days.
    for table in read_sections(file, _is_snapshots):
        has_cash = any(symbol.startswith("$CASH") for symbol in table.column("symbol"))
        if has_cash or "avg_cost" in table.columns or len(set(table.column("date"))) == 1:
            origin = Origin("Wealthfolio", Conventions(POINT), is_binding=True)
            return table_format(origin, _is_snapshots, _snapshot, _with_what_has_gone)(
                file, said, statement
            )
    return False


read_activities = table_format(
    Origin("Wealthfolio", Conventions(POINT), restated=None, is_tracker=True),
    having(_DATE, _TYPE, _SYMBOL, "unitPrice"),
    _activities,
)
