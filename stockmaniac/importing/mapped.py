"""Read any table through a layout: as transactions, or without a date as today's positions."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from stockmaniac.accounting.money import ZERO, tidy
from stockmaniac.accounting.series import Series
from stockmaniac.importing.cells import Conventions
from stockmaniac.importing.columns import Grid, Layout, type_key
from stockmaniac.importing.currency_signs import SHARED_SIGNS, clearest
from stockmaniac.importing.events import Action, Event
from stockmaniac.importing.files import File
from stockmaniac.importing.journal import Journal, Origin
from stockmaniac.importing.mapped_money import MoneyReader
from stockmaniac.importing.rows import NothingToBook, Row, RowError, unknown_type
from stockmaniac.importing.statement import NO_SECURITY, Identity, PriceRows, Stated, Statement
from stockmaniac.notation.currencies import is_currency

_ACTIONS = {
    "deliver_in": Action.DELIVERY,
    "deliver_out": Action.DELIVERY,
    **{action.name.lower(): action for action in Action},
}
_MONEY = ("amount", "total", "debit", "credit", "paid", "fee", "tax", "sale_total", "sale_fee")
_PER_SHARE = ("quantity", "price", "cost", "sale_price")
_OF_BOTH_SIDES = ("account", "symbol", "isin", "name", "quantity", "currency", "price_currency")
_CASH = {"cash", "bargeld", "guthaben", "liquiditat", "liquidites", "efectivo", "liquidita", "kas"}
_REINVESTED_WITHIN = timedelta(10)


def read_mapped(
    file: File, grid: Grid, layout: Layout, said: Conventions, statement: Statement
) -> None:
    journal = _Journal(Origin(grid.title, restated=None), file, said, statement)
    numbers, money = layout.headings_of(*_MONEY, *_PER_SHARE), layout.headings_of(*_MONEY)
    rows = [row for table in grid.tables for row in journal.rows(table, numbers, money)]
    if layout.lists_positions:
        reader = _Reader(grid, layout, rows)
        for row in rows:
            with journal.reading(row.source):
                reader.state(row, statement)
        statement.stated += reader.positions.values()
    elif "sale_date" in layout.columns and "type" not in layout.columns:
        journal.read(rows, _Lots(grid, layout, rows).events)
    else:
        journal.read(rows, _Reader(grid, layout, rows).events)
    journal.close()
    statement.layouts.append((grid, layout))
    unread = (name for name in grid.headings if name not in layout.headings and grid.cells(name))
    statement.leave_unread(file.name, list(map(grid.spelling, unread)))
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


class _Lots:
    """A row for each lot: its purchase and, if it is sold, its sale."""

    def __init__(self, grid: Grid, layout: Layout, rows: Sequence[Row]) -> None:
        has = layout.columns
        sale = {role: has[role] for role in (*_OF_BOTH_SIDES, "tax") if role in has} | {
            role.removeprefix("sale_"): has[role] for role in has if role.startswith("sale_")
        }
        untaxed = {role: name for role, name in has.items() if role != "tax"}
        self._of_sale = layout.headings_of("sale_date", "sale_price", "sale_total")
        self._held, self._bought, self._sold = (
            _Reader(grid, Layout(columns), rows, kind)
            for columns, kind in ((has, "buy"), (untaxed, "buy"), (sale, "sell"))
        )

    def events(self, row: Row) -> Iterator[Event]:
        day, *figures = self._of_sale
        if row[day] or any(map(row.number, figures)):
            yield from self._bought.events(row)
            yield from self._sold.events(row)
        else:
            yield from self._held.events(row)


class _Reader:
    """With `only`, every row is of that type."""

    def __init__(self, grid: Grid, layout: Layout, rows: Sequence[Row], only: str = "") -> None:
        self.positions: dict[tuple[str, str], Stated] = {}
        self._layout, self._of, self._only = layout, layout.heading, only
        self._money = MoneyReader(grid, layout, rows)
        self._shares_are_signed = grid.is_signed(self._of("quantity"))
        self._dividend_days: dict[str, list[date]] = {}
        if not layout.lists_positions:
            self._money.learn(self._survey(rows))

    def events(self, row: Row) -> Iterator[Event]:
        kind = self._kind(row)
        if kind != "reinvest":
            yield self._event(row, kind)
            return
        purchase = self._event(row, "buy")
        if not self._is_paid_for(row, purchase):
            cash = purchase.cash or purchase.quantity * (purchase.price or ZERO) + purchase.fee
            paid = abs(cash) - (purchase.tax if purchase.cash else ZERO)
            yield replace(purchase, action=Action.DIVIDEND, cash=paid, fee=ZERO)
            purchase = replace(purchase, cash=-paid, tax=ZERO)
        yield purchase

    def state(self, row: Row, statement: Statement) -> None:
        security, today, of = self._security(row), timezone.localdate(), self._of
        account, price = row[of("account")], row.optional(of("price"))
        if not security:
            raise RowError(_("The %s is missing.") % "symbol")
        value = next((name for name in (of("total"), of("amount")) if row[name]), "")
        of_value, quoted = self._money.currencies(row, value, of("price"))
        stated = Stated(row.source, account, today, security, quoted, ZERO, is_opening=True)
        if cash := self._cash_currency(security, of_value):
            amount = row.needed(f"{value or 'amount'}|{of('quantity')}")
            stated = stated._replace(security=NO_SECURITY, currency=cash, amount=amount)
        else:
            stated = self._with_cost(row, stated._replace(amount=row.needed(of("quantity"))))
            statement.terms.append((security, {"currency": quoted}))
            if price and price > 0:
                closes = Series.from_dates({today: float(price)})
                statement.prices.append(
                    PriceRows(row.source, security, closes, date.min, quoted or stated.currency)
                )
        key = account, stated.security.key or stated.currency
        self.positions[key] = (
            _together(self.positions[key], stated) if key in self.positions else stated
        )

    def _with_cost(self, row: Row, stated: Stated) -> Stated:
        name = self._of("cost" if row[self._of("cost")] else "paid")
        cost = row.optional(name)
        if cost is None:
            return stated
        if name == self._of("paid"):
            cost = tidy(abs(cost / stated.amount)) if stated.amount else None
        currency = clearest(row.sign(name), stated.currency) or stated.currency
        return stated._replace(cost=cost, currency=currency)

    def _event(self, row: Row, kind: str) -> Event:
        money = self._money.read(row, kind)
        quantity, price = money.quantity, money.price
        if kind in {"deliver_in", "deliver_out"}:
            quantity = abs(quantity) if kind == "deliver_in" else -abs(quantity)
        is_delivery = kind in {"deliver_in", "deliver_out", "extra_shares"}
        cash = None if is_delivery else self._money.cash(money)
        if cash is None and price and money.per_quoted not in {0, 1}:
            price, money.price_currency = price * money.per_quoted, money.currency
        event = row.event(
            _ACTIONS[kind],
            self._of("date"),
            money.currency,
            security=self._security(row),
            quantity=quantity,
            price=price,
            price_currency=money.price_currency if money.price_currency != money.currency else "",
            fee=money.fee,
            tax=money.tax,
            cash=cash,
            account=row[self._of("account")],
            note=row[self._of("note")],
        )
        return replace(event, time=row.time(self._of("time")) or event.time)

    def _survey(self, rows: Sequence[Row]) -> Iterator[tuple[Row, str]]:
        """The rows that have a type. What is wrong with the others is said when they are read."""
        for row in rows:
            with suppress(RowError, NothingToBook):
                if (kind := self._kind(row)) == "dividend":
                    days = self._dividend_days.setdefault(self._security(row).key, [])
                    days.append(row.day(self._of("date")))
                yield row, kind

    def _is_paid_for(self, row: Row, purchase: Event) -> bool:
        """Whether a reinvestment is only the purchase: cash leaves, or its dividend has a row."""
        days = self._dividend_days.get(purchase.security.key, ())
        return (self._money.amount(row)[0] or 0) < 0 or any(
            abs(purchase.day - day) <= _REINVESTED_WITHIN for day in days
        )

    def _cash_currency(self, security: Identity, currency: str) -> str:
        """For a row of cash. A code such as ALL is a ticker too, so it must be the row's own."""
        word = str(security)
        if security.isin or not (type_key(word) in _CASH or word == currency):
            return ""
        if not is_currency(currency) and currency not in SHARED_SIGNS:
            raise RowError(_("The %s is missing.") % "currency")
        return currency

    def _security(self, row: Row) -> Identity:
        return row.security(self._of("symbol"), self._of("isin"), self._of("name"))

    def _kind(self, row: Row) -> str:
        word = row[self._of("type")]
        kind = self._layout.types.get(type_key(word)) if self._of("type") else self._only or "trade"
        if not kind:
            raise unknown_type(word)
        if kind == "ignore":
            raise NothingToBook(_("its type is set to be left out"))
        if kind == "reinvest" and not row.number(self._of("quantity")):
            return "dividend"
        if kind == "payment" and row.number(self._of("quantity")) and self._security(row):
            raise RowError(_("It moves shares, so it is no payment."))
        if kind == "trade":
            return "buy" if self._is_purchase(row) else "sell"
        return kind

    def _is_purchase(self, row: Row) -> bool:
        if self._money.is_signed and not self._shares_are_signed:
            return (self._money.amount(row)[0] or 0) < 0
        return row.number(self._of("quantity")) > 0
