"""DEGIRO's Transactions.csv, which has trades alone."""

import re
from collections.abc import Iterator, Sequence

from stockmaniac.accounting.money import ONE, ZERO
from stockmaniac.importing.events import Action, Event
from stockmaniac.importing.journal import table_format
from stockmaniac.importing.rows import Row
from stockmaniac.plugins.formats.degiro import (
    ORIGIN,
    money,
    multiplier_between,
    rows_of,
    trade_reference,
)

_ORDER_ID = re.compile(r"^id_|_id$")


def _is_header(headings: Sequence[str]) -> bool:
    if len(headings) < 15 or "isin" not in headings[3] or "" not in headings[7:9]:
        return False
    first = headings.index("")
    return first >= 7 and not headings[first + 2] and sum(map(bool, headings[first:])) >= 6


def _events(row: Row) -> Iterator[Event]:
    day, time, name, isin = row.headings[:4]
    first_unnamed = next(place for place, each in enumerate(row.headings) if each.startswith("#"))
    named = [each for each in row.headings[first_unnamed - 2 :] if not each.startswith("#")]
    # The user may have added columns after the order's id.
    while len(named) > 7 and any(map(_ORDER_ID.search, named[:-1])):
        named.pop()
    shares, price_column, local, _value, _rate, *charges, total_column, order_column = named
    quantity, (price, price_currency) = row.needed(shares), money(row, price_column)
    (worth, worth_currency), (cash, currency) = money(row, local), money(row, total_column)
    order = row[f"{order_column}|{row.beside(order_column)}"]
    fee = -sum((money(row, each)[0] or ZERO for each in charges), ZERO)
    yield row.event(
        # Splits and changes of ISIN look like trades, but have no order.
        Action.TRADE if order or fee else Action.SHARE_LEG,
        day,
        currency,
        time=row.time(time),
        security=row.security(isin=isin, name=name),
        quantity=quantity,
        price=price,
        cash=cash,
        fee=fee,
        price_currency=price_currency,
        worth=worth if worth_currency == price_currency else None,
        multiplier=multiplier_between(quantity * (price or ZERO), worth)
        if worth_currency == price_currency
        else ONE,
        reference=trade_reference(order, quantity),
    )


read = table_format(ORIGIN, _is_header, _events, rows_of=rows_of)
