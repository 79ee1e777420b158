"""Nine years of a made-up household's saving, entered as any other book is."""

from collections import Counter
from datetime import date
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from typing import Any

import numpy as np

from stockmaniac.accounting.entries import Kind
from stockmaniac.accounting.money import exact, rounded
from stockmaniac.accounting.series import Series
from stockmaniac.accounts.models import User
from stockmaniac.ledger.loading import load_rates
from stockmaniac.ledger.models import Portfolio, Security, Transaction
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.writing import Edit, editing
from stockmaniac.plugins.demo import market

SPLIT_SYMBOL, SPLIT_MONTH, SPLIT_RATIO = "NVLM", 74, 4
FEE = Decimal("4.90")
WITHHELD = {
    "EUR": Decimal("0.26375"),
    "USD": Decimal("0.15"),
    "CHF": Decimal("0.35"),
    "GBP": Decimal(0),
}
# By month: a symbol, and the euros to invest or, if negative, the percentage to sell.
TRADES = {
    1: ("RHWK", 4000),
    2: ("HRBF", 3500),
    5: ("NVLM", 2500),
    9: ("TRNP", 4200),
    13: ("SLVE", 3000),
    17: ("QLSW", 3500),
    22: ("WYCW", 3000),
    27: ("NVLM", 2000),
    28: ("RHWK", 2500),
    35: ("PDLX", 2500),
    41: ("HRBF", 3000),
    47: ("QLSW", 3000),
    56: ("PDLX", -100),
    60: ("TRNP", 3500),
    66: ("SLVE", 2000),
    79: ("NVLM", -30),
    82: ("WYCW", 2500),
    88: ("RHWK", 4000),
    95: ("QLSW", -25),
    101: ("HRBF", 4500),
}


def fill_household(user: User) -> None:
    with editing(Scope.of(user), "demo") as edit:
        _Household(edit, user).live()


class _Household:
    def __init__(self, edit: Edit, user: User) -> None:
        self.edit = edit
        self.days = market.trading_days(user.today)
        self.months = [day for before, day in pairwise(self.days) if day.month != before.month]
        self.closes = market.closes(self.days)
        self.rates = load_rates(user.pk)
        self.held: Counter[str] = Counter()
        self.transactions: list[Transaction] = []
        self.shares = self._portfolio("Shares", tracks_cash=True)
        self.retirement = self._portfolio("Retirement plan", cost_method="average")
        self.children = self._portfolio("Children's savings")
        self.securities = {each.symbol: self._security(each) for each in market.COMPANIES}

    def live(self) -> None:
        self._continue_rates()
        for month, day in enumerate(self.months):
            self._save(month, day)
            if month in TRADES:
                self._trade(day, *TRADES[month])
            if month == SPLIT_MONTH:
                self._add(
                    Kind.SPLIT, day, None, SPLIT_SYMBOL, ratio=Fraction(SPLIT_RATIO), currency=""
                )
                self.held[SPLIT_SYMBOL] *= SPLIT_RATIO
            self._pay_dividends(day)
        self.edit.add_transactions(self.transactions)

    def _save(self, month: int, day: date) -> None:
        plans = [(self.retirement, "ALDW", 300 + month // 24 * 50), (self.retirement, "ALDE", 75)]
        plans += [(self.retirement, "KSTB", 300)] if month % 3 == 0 else []
        plans += [(self.children, "ALDW", 100)] if month >= 30 else []
        for portfolio, symbol, euros in plans:
            price = self._close(symbol, day)
            quantity = rounded(euros / price, 4)
            self._add(
                Kind.BUY,
                day,
                portfolio,
                symbol,
                quantity=quantity,
                price=price,
                amount=Decimal(euros),
            )
            self.held[symbol] += int(quantity)
        if month % 6 == 0:
            self._add(Kind.DEPOSIT, day, self.shares, amount=Decimal(3000 if month else 14000))
        if month == 84:
            self._add(Kind.WITHDRAWAL, day, self.shares, amount=Decimal(6500), note="New kitchen")
        if day.month == 1:
            self._add(Kind.FEE, day, self.shares, amount=Decimal(24), note="Custody fee")

    def _trade(self, day: date, symbol: str, size: int) -> None:
        price, rate = (
            self._close(symbol, day),
            self.rates.on(day, self.securities[symbol].currency, "EUR").value,
        )
        quantity = int(size / rate / price) if size > 0 else self.held[symbol] * size // 100
        self.held[symbol] += quantity
        trade: dict[str, Any] = {"quantity": Decimal(abs(quantity)), "price": price, "fee": FEE}
        if rate != 1:
            trade |= {
                "settled": rounded(abs(quantity * price + FEE) * rate),
                "settled_currency": "EUR",
            }
        self._add(Kind.BUY if size > 0 else Kind.SELL, day, self.shares, symbol, **trade)

    def _pay_dividends(self, day: date) -> None:
        for number, company in enumerate(market.COMPANIES):
            every = 3 if company.currency == "USD" else 12
            if (
                company.dividend_yield
                and self.held[company.symbol]
                and (day.month - 4 - number % 3) % every == 0
            ):
                value = self.held[company.symbol] * self._close(company.symbol, day)
                gross = rounded(value * exact(company.dividend_yield) * every / 12)
                portfolio = self.retirement if company.symbol == "KSTB" else self.shares
                tax = rounded(gross * WITHHELD[company.currency]) or None
                self._add(Kind.DIVIDEND, day, portfolio, company.symbol, amount=gross, tax=tax)

    def _continue_rates(self) -> None:
        """The bundled rates end before today, and the demo fetches none."""
        for currency in WITHHELD.keys() - {"EUR"}:
            rate, last = self.rates.on(self.days[-1], "EUR", currency)
            days = np.array([day.toordinal() for day in self.days if last and day > last])
            drift = 0.006 * np.sin(np.arange(len(days)) / 5)
            self.edit.set_rates(
                "EUR", currency, Series.of(days, (float(rate) * (1 + drift)).round(4))
            )

    def _add(
        self, kind: Kind, day: date, portfolio: Portfolio | None, symbol: str = "", **values: Any
    ) -> None:
        security = self.securities.get(symbol)
        values.setdefault("currency", security.currency if security else "EUR")
        self.transactions.append(
            Transaction(kind=kind, day=day, portfolio=portfolio, security=security, **values)
        )

    def _close(self, symbol: str, day: date) -> Decimal:
        closes = self.closes[symbol]
        return exact(closes.values[closes.last_index(day.toordinal())])

    def _portfolio(self, name: str, **terms: Any) -> Portfolio:
        portfolio = Portfolio(name=name, **terms)
        self.edit.save(portfolio)
        return portfolio

    def _security(self, company: market.Company) -> Security:
        security = Security(symbol=company.symbol, name=company.name, currency=company.currency)
        self.edit.save(security)
        days, values = self.closes[company.symbol].days, self.closes[company.symbol].values
        if company.symbol == SPLIT_SYMBOL:
            values = np.where(
                days < self.months[SPLIT_MONTH].toordinal(), values, values / SPLIT_RATIO
            )
        self.closes[company.symbol] = Series(days, values.round(2))
        self.edit.set_prices(security, self.closes[company.symbol])
        return security
