"""The income of a period, by month, year and position."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from stockmaniac.accounting.income import YEAR, Income, last_year, paid_per_share, payments
from stockmaniac.accounting.money import UNKNOWN, ZERO, Total
from stockmaniac.accounting.records import Posting
from stockmaniac.analysis.months import months_between
from stockmaniac.ledger.models import Portfolio, Security
from stockmaniac.ledger.reading import Ledger

PositionKey = tuple[int, int | None]


class PositionIncome(NamedTuple):
    portfolio: Portfolio
    security: Security | None
    """None for interest on cash."""
    income: Income
    yield_on_cost: Decimal


class Received:
    def __init__(self, ledger: Ledger, first: date, last: date) -> None:
        self.ledger, self.first, self.last = ledger, first, last
        self._payments = payments_between(ledger, first, last)

    @cached_property
    def by_month(self) -> dict[date, Income]:
        """Every month of the period."""
        groups = defaultdict(list)
        for posting in self._payments:
            day = posting.entry.day
            groups[day.year, day.month].append(posting)
        months = months_between(self.first, self.last)
        return {month: Income.of(groups[month.year, month.month]) for month in months}

    @cached_property
    def by_year(self) -> dict[int, Income]:
        groups = defaultdict(list)
        for month, income in self.by_month.items():
            groups[month.year].append(income)
        return {year: Income.total(months) for year, months in groups.items()}

    @cached_property
    def total(self) -> Income:
        return Income.total(self.by_year.values())

    @cached_property
    def by_position(self) -> list[PositionIncome]:
        """The largest first."""
        records = self.ledger.records
        found = [
            PositionIncome(
                records.portfolios[key[0]],
                records.securities.get(key[1] or 0),
                Income.of(postings),
                _ratio(*self._yearly_and_cost.get(key, (ZERO, self._cost(key)))),
            )
            for key, postings in by_position(self._payments).items()
        ]
        return sorted(found, key=lambda row: -Total.of([row.income.gross]).amount)

    @property
    def yield_on_cost(self) -> Decimal:
        """Of all open positions, also those that pay nothing."""
        keys = [(each.portfolio, each.security) for each in self.ledger.positions()]
        yearly = sum((amount for amount, _cost in self._yearly_and_cost.values()), ZERO)
        return _ratio(yearly, sum(map(self._cost, keys), ZERO))

    @cached_property
    def _yearly_and_cost(self) -> dict[PositionKey, tuple[Decimal, Decimal]]:
        """For the open positions that paid in the last year: the same for today's shares."""
        terms, last, found = self.ledger.terms, self.last, {}
        for key, paid in by_position(payments_between(self.ledger, last - YEAR, last)).items():
            position = self.ledger.records.replay.positions.get((key[0], key[1] or 0))
            if position and (shares := position.held(last)) > 0:
                splits = terms.splits.get(position.security, ())
                amounts = (
                    each.amount * terms.rates.on(each.day, each.currency, terms.base).value
                    for each in last_year(paid_per_share(position, paid, splits), last, splits)
                )
                found[key] = shares * sum(amounts, ZERO), self._cost(key)
        return found

    def _cost(self, key: PositionKey) -> Decimal:
        position = self.ledger.records.replay.positions.get((key[0], key[1] or 0))
        step = position.on(self.last) if position else None
        return step.cost if step and step.quantity > 0 else ZERO


def payments_between(ledger: Ledger, first: date, last: date) -> list[Posting]:
    inside = ledger.portfolios.keys()
    found = payments(ledger.records.replay.postings_between(first, last))
    return [posting for posting in found if posting.portfolio in inside]


def by_position(postings: Iterable[Posting]) -> dict[PositionKey, list[Posting]]:
    groups = defaultdict(list)
    for posting in postings:
        groups[posting.portfolio, posting.entry.security].append(posting)
    return groups


def _ratio(amount: Decimal, cost: Decimal) -> Decimal:
    return amount / cost if cost else UNKNOWN
