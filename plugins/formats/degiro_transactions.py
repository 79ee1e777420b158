"""DEGIRO's Transactions.csv. Its headings are in any language, so columns are known by place."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import product

from stockmaniac.accounting.money import ONE, ZERO
from stockmaniac.importing.cells import Conventions
from stockmaniac.importing.dates import DateOrder
from stockmaniac.importing.events import BOND, OPTION, Action, Event
from stockmaniac.importing.files import File
from stockmaniac.importing.journal import Journal, Origin
from stockmaniac.importing.rows import (
    Row,
)
from stockmaniac.importing.statement import (
    Statement,
)
from stockmaniac.importing.tables import Table, read_sections
from stockmaniac.notation.numbers import plain

ORIGIN = Origin("DEGIRO", Conventions(dates=DateOrder.DAY_FIRST), newest_first=True)


def money(row: Row, name: str) -> tuple[Decimal | None, str]:
    """An amount and its currency: in two columns, either way round, or with it in the heading."""
    beside = row.beside(name)
    if not beside.startswith("#"):
        return row.optional(name), name[-3:].upper()
    amount, currency = (beside, name) if row[name].isalpha() else (name, beside)
    return row.optional(amount), row.currency(currency)


def trade_reference(order: str, quantity: Decimal) -> str:
    """The same in both of DEGIRO's files, so that importing both books a trade once."""
    return order and f"{order} {plain(quantity)}"


def rows_of(journal: Journal, table: Table) -> list[Row]:
    """A long cell wraps on to a row that is otherwise empty."""
    days, *others = table.columns.values()
    wrapped = {row for row in range(1, len(table)) if not days[row] and days[row - 1]}
    for row, cells in product(wrapped, others):
        cells[row - 1] += cells[row]
    lines = {table.lines[row] for row in wrapped}
    return [row for row in journal.rows(table) if row.source.line not in lines]


def read(file: File, said: Conventions, statement: Statement) -> bool:
    tables = read_sections(file, _is_header)
    if not tables:
        return False
    journal = Journal(ORIGIN, file, said, statement)
    for table in tables:
        journal.read(rows_of(journal, table), _events)
    return journal.close()


def _is_header(headings: Sequence[str]) -> bool:
    if len(headings) < 15 or "isin" not in headings[3] or "" not in headings[7:9]:
        return False
    first = headings.index("")
    return first >= 7 and not headings[first + 2] and sum(map(bool, headings[first:])) >= 6


def _events(row: Row) -> Iterator[Event]:
    day, time, name, isin = row.headings[:4]
    first_unnamed = next(place for place, each in enumerate(row.headings) if each.startswith("#"))
    named = [each for each in row.headings[first_unnamed - 2 :] if not each.startswith("#")]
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


def multiplier_between(by_price: Decimal, worth: Decimal | None) -> Decimal:
    """Nothing but their amounts tells bonds and options from shares."""
    fitting = (
        each for each in (BOND, OPTION) if worth and abs(abs(by_price * each / worth) - 1) < BOND
    )
    return next(fitting, ONE)
