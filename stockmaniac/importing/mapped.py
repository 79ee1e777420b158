"""Read any table through a layout: as transactions, or without a date as today's positions."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from decimal import Decimal

from django.utils import timezone
from django.utils.translation import gettext as _

from stockmaniac.accounting.money import ZERO, tidy
from stockmaniac.accounting.series import Series
from stockmaniac.importing.cells import Conventions
from stockmaniac.importing.columns import Grid, Layout, currency_in, type_key
from stockmaniac.importing.events import Action, Event
from stockmaniac.importing.files import File
from stockmaniac.importing.journal import Journal, Origin
from stockmaniac.importing.rows import NothingToBook, Row, RowError, unknown_type
from stockmaniac.importing.statement import NO_SECURITY, Identity, PriceRows, Stated, Statement
from stockmaniac.notation.currencies import is_currency

_ACTIONS = {
    "deliver_in": Action.DELIVERY,
    "deliver_out": Action.DELIVERY,
    **{action.name.lower(): action for action in Action},
}
_MONEY, _PER_SHARE = ("amount", "total", "fee", "tax"), ("quantity", "price", "cost")
_OUTGOING = {"buy", "fee", "tax", "withdrawal"}
_CASH = {"cash", "bargeld", "guthaben", "liquiditat", "liquidites", "efectivo", "liquidita", "kas"}


def read_mapped(
    file: File, grid: Grid, layout: Layout, said: Conventions, statement: Statement
) -> None:
    journal = _Journal(Origin(grid.title, restated=None), file, said, statement)
    reader = _Reader(grid, layout)
    for table in grid.tables:
        rows = journal.rows(
            table, layout.headings_of(*_MONEY, *_PER_SHARE), layout.headings_of(*_MONEY)
        )
        if not layout.lists_positions:
            journal.read(rows, reader.events)
            continue
        for row in rows:
            with journal.reading(row.source):
                reader.state(row, statement)
    journal.close()
    statement.stated += reader.positions.values()
    statement.layouts.append((grid, layout))
    used = set(layout.columns.values())
    statement.leave_unread(
        file.name,
        [grid.spelling(name) for name in grid.headings if name not in used and grid.cells(name)],
    )
    read = {table.file for table in grid.tables}
    for sheet in (each for each in file.sheets if each.name not in read and each.head):
        statement.remarks.doubts.append(_("%s has other headings, and was not read.") % sheet.name)


def _together(one: Stated, other: Stated) -> Stated:
    """A list may have a row for each lot."""
    amount, cost = one.amount + other.amount, None
    if amount and one.cost is not None and other.cost is not None:
        cost = tidy((one.amount * one.cost + other.amount * other.cost) / amount)
    return one._replace(amount=amount, cost=cost)


class _Journal(Journal):
    def portfolio(self, account: str) -> str:
        return account[:100]


class _Reader:
    def __init__(self, grid: Grid, layout: Layout) -> None:
        self.positions: dict[tuple[str, str], Stated] = {}
        self._types = layout.types
        self._has = layout.columns
        self._money = "total" if "total" in self._has else "amount"
        self._is_signed = grid.is_signed(self._of(self._money))
        self._shares_are_signed = grid.is_signed(self._of("quantity"))

    def events(self, row: Row) -> Iterator[Event]:
        kind = self._kind(row)
        quantity = row.number(self._of("quantity"))
        price = row.optional(self._of("price" if "price" in self._has else "cost"))
        fee, tax = (abs(row.number(self._of(name))) for name in ("fee", "tax"))
        if kind == "trade":
            kind = "buy" if self._is_purchase(row, quantity) else "sell"
        is_delivery = kind in {"deliver_in", "deliver_out", "extra_shares"}
        if kind in {"deliver_in", "deliver_out"}:
            quantity = abs(quantity) if kind == "deliver_in" else -abs(quantity)
        event = row.event(
            _ACTIONS[kind],
            self._of("date"),
            self._currency(row),
            security=self._security(row),
            quantity=quantity,
            price=price,
            price_currency=row.currency(self._of("price_currency"))
            or currency_in(self._of("price")),
            fee=fee,
            tax=tax,
            cash=None if is_delivery else self._cash(row, kind, quantity * (price or 0), fee + tax),
            account=row[self._of("account")],
            note=row[self._of("note")],
        )
        event.currency = event.currency or event.price_currency
        yield replace(event, time=row.time(self._of("time")) or event.time)

    def state(self, row: Row, statement: Statement) -> None:
        security, currency, today = self._security(row), self._currency(row), timezone.localdate()
        account, price = row[self._of("account")], row.optional(self._of("price"))
        if not security:
            raise RowError(_("The %s is missing.") % "symbol")
        stated = Stated(row.source, account, today, security, currency, ZERO, is_opening=True)
        if cash := self._cash_currency(security, currency):
            amount = row.needed(f"{self._of(self._money) or 'amount'}|{self._of('quantity')}")
            stated = stated._replace(security=NO_SECURITY, currency=cash, amount=amount)
        else:
            amount, cost = row.needed(self._of("quantity")), row.optional(self._of("cost"))
            stated = stated._replace(amount=amount, cost=cost)
            if price and price > 0:
                closes = Series.from_dates({today: float(price)})
                statement.prices.append(PriceRows(row.source, security, closes, date.min, currency))
        key = account, stated.security.key or stated.currency
        self.positions[key] = (
            _together(self.positions[key], stated) if key in self.positions else stated
        )

    def _cash_currency(self, security: Identity, currency: str) -> str:
        """For a row of cash. A code such as ALL is a ticker too, so it must be the row's own."""
        word = str(security)
        if security.isin or not (type_key(word) in _CASH or word == currency):
            return ""
        if not is_currency(currency):
            raise RowError(_("The %s is missing.") % "currency")
        return currency

    def _of(self, role: str) -> str:
        return self._has.get(role, "")

    def _security(self, row: Row) -> Identity:
        return row.security(self._of("symbol"), self._of("isin"), self._of("name"))

    def _currency(self, row: Row) -> str:
        named = (currency_in(self._of(role)) for role in ("total", "amount", "price", "cost"))
        return row.currency(self._of("currency")) or next(filter(None, named), "")

    def _kind(self, row: Row) -> str:
        if "type" not in self._has:
            return "trade"
        kind = self._types.get(type_key(row[self._of("type")]))
        if not kind:
            raise unknown_type(row[self._of("type")])
        if kind == "ignore":
            raise NothingToBook(_("its type is set to be left out"))
        return kind

    def _is_purchase(self, row: Row, quantity: Decimal) -> bool:
        if self._is_signed and not self._shares_are_signed:
            return row.number(self._of(self._money)) < 0
        return quantity > 0

    def _cash(self, row: Row, kind: str, worth: Decimal, charges: Decimal) -> Decimal | None:
        """Net and signed, as an event has it."""
        total, gross = row.optional(self._of("total")), row.optional(self._of("amount"))
        amount, is_net = (gross, False) if total is None else (total, True)
        if amount is None and kind == "dividend" and worth:
            amount = abs(worth)
        if amount is None:
            return None
        is_fixed = kind in {"buy", "sell", "deposit", "withdrawal"}
        if is_fixed or not (self._is_signed or kind == "payment"):
            amount = -abs(amount) if kind in _OUTGOING else abs(amount)
        if kind in {"buy", "sell"} and worth and charges:
            # Headings say little about this, and a trade's own figures say it all.
            gaps = [abs(abs(each) - abs(worth)) for each in (amount + charges, amount)]
            is_net = gaps[0] < gaps[1] if min(gaps) < charges / 2 else is_net
        is_repeated = kind in {"fee", "tax"} and abs(amount) == charges
        return amount if is_net or is_repeated else amount - charges
