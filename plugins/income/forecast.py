"""The payments of the next twelve months, with the declared apart from the estimated."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from stockmaniac.accounting.income import YEAR, last_year, paid_per_share, repeated
from stockmaniac.accounting.money import Total
from stockmaniac.analysis.months import months_between
from stockmaniac.ledger.models import Security
from stockmaniac.ledger.reading import Ledger
from stockmaniac.plugins.income.dividends import Dividends
from stockmaniac.plugins.income.received import payments_between

# A dividend that is still unbooked after that has been paid, and is no longer expected.
AWAITED = timedelta(45)


class Expected(NamedTuple):
    """In the base currency, at today's rate."""

    day: date
    security: Security
    is_declared: bool
    gross: Decimal
    net: Decimal


@dataclass(frozen=True)
class Payments:
    items: list[Expected]

    @cached_property
    def declared(self) -> Decimal:
        return Total.of(each.gross for each in self.items if each.is_declared).shown

    @cached_property
    def estimated(self) -> Decimal:
        return Total.of(each.gross for each in self.items if not each.is_declared).shown

    @property
    def gross(self) -> Decimal:
        return Total.of((self.declared, self.estimated)).shown

    @cached_property
    def net(self) -> Total:
        return Total.of(each.net for each in self.items)


class Forecast:
    def __init__(self, ledger: Ledger, today: date) -> None:
        self.ledger, self.today, self.last = ledger, today, today + YEAR
        self._dividends = Dividends(ledger, today - YEAR)
        self._declared_days: dict[tuple[int, int], list[date]] = defaultdict(list)
        self.all = Payments(_merged([*self._declared(), *self._estimated()]))

    @cached_property
    def by_month(self) -> dict[date, Payments]:
        months = {month: Payments([]) for month in months_between(self.today, self.last)}
        for each in self.all.items:
            months[each.day.replace(day=1)].items.append(each)
        # A year from mid-month touches a thirteenth.
        return {m: paid for n, (m, paid) in enumerate(months.items()) if n < 12 or paid.items}

    def _declared(self) -> Iterator[Expected]:
        for claim in self._dividends.unbooked:
            if self.today - AWAITED <= claim.day <= self.last:
                key = claim.portfolio, claim.security
                self._declared_days[key] += [claim.day] if claim.day > self.today else []
                day = max(claim.day, self.today)
                yield self._expected(key, day, claim.amount, claim.currency, is_declared=True)
        for posting in payments_between(self.ledger, self.today + date.resolution, self.last):
            if pk := posting.entry.security:
                day, security = posting.entry.day, self.ledger.records.securities[pk]
                self._declared_days[posting.portfolio, pk] += [day] if posting.income else []
                yield Expected(
                    day, security, is_declared=True, gross=posting.income, net=posting.cash
                )

    def _estimated(self) -> Iterator[Expected]:
        """From the source's dividends, or where it has none, from the position's own."""
        for position in self.ledger.positions():
            if (shares := position.held(self.today)) > 0:
                key = position.portfolio, position.security
                splits = self.ledger.terms.splits.get(position.security, ())
                history = self._dividends.reported.get(position.security) or paid_per_share(
                    position, self._dividends.recent_payments.get(key, ()), splits
                )
                paid = last_year(history, self.today, splits)
                for day, amount, currency in repeated(paid, self._declared_days[key]):
                    yield self._expected(key, day, shares * amount, currency, is_declared=False)

    def _expected(
        self, key: tuple[int, int], day: date, amount: Decimal, currency: str, *, is_declared: bool
    ) -> Expected:
        gross = (
            amount * self.ledger.terms.rates.on(self.today, currency, self.ledger.currency).value
        )
        net = gross * (1 - self._dividends.withheld(*key))
        return Expected(day, self.ledger.records.securities[key[1]], is_declared, gross, net)


def _merged(expected: Iterable[Expected]) -> list[Expected]:
    """By day, and once for all portfolios."""
    merged: dict[tuple[date, str, int, bool], Expected] = {}
    for each in expected:
        key = each.day, each.security.name, each.security.pk, each.is_declared
        same = merged.get(key)
        merged[key] = (
            each._replace(gross=each.gross + same.gross, net=each.net + same.net) if same else each
        )
    return [merged[key] for key in sorted(merged)]
