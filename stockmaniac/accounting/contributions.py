"""What each security added to a selection's gain and time-weighted return in a period.

Nothing here depends on cost, so it holds under every cost method, and for gifts whose cost nobody
knows. A security's market gain is its change in value, less what was put into it. The part of that
which exchange rates made is summed day by day: each day's change of the rate, on the previous
day's value. So a flat price never shows a price gain, nor a flat rate a currency gain, and the
parts of two periods add up to those of both.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property

import numpy as np

from stockmaniac.accounting.entries import TRADES, Kind
from stockmaniac.accounting.flows import flows
from stockmaniac.accounting.money import UNKNOWN, ZERO, exact
from stockmaniac.accounting.performance import Performance
from stockmaniac.accounting.records import Position, Posting, Selection, Terms
from stockmaniac.accounting.series import Floats, Series
from stockmaniac.accounting.valuation import Holding


@dataclass(slots=True)
class Contribution:
    """One security, over all of the selection's portfolios."""

    security: int
    start_value: Decimal = ZERO
    end_value: Decimal = ZERO
    invested: Decimal = ZERO
    """Purchases less sales, before fees and taxes, and shares that arrived less those that left."""
    from_rates: Decimal = ZERO
    """What exchange rates did to it while it was held."""
    spreads: Decimal = ZERO
    income: Decimal = ZERO
    fees: Decimal = ZERO
    taxes: Decimal = ZERO

    @property
    def currency_gain(self) -> Decimal:
        """With what its trades gained by being settled at another rate than the day's."""
        return self.from_rates + self.spreads

    @property
    def price_gain(self) -> Decimal:
        """Realised or not."""
        return self.end_value - self.start_value - self.invested - self.currency_gain

    @property
    def charges(self) -> Decimal:
        """Fees and taxes, negative."""
        return -self.fees - self.taxes

    @property
    def gain(self) -> Decimal:
        """All that it added."""
        return self.end_value - self.start_value - self.invested + self.income + self.charges


def fee_of(posting: Posting, terms: Terms) -> Decimal:
    """A posting's fee, also where it is part of a trade's cost or proceeds."""
    entry = posting.entry
    if not entry.fee or entry.kind not in TRADES:
        taken_over = entry.kind is Kind.MERGER and posting.matches
        return posting.matches[0].closing.fee if taken_over else posting.fee
    if entry.settled and (net := _net(posting, terms)):
        return entry.fee * posting.cash / net
    return entry.fee * terms.rates.on(entry.day, entry.currency, terms.base).value


def paid_for_shares(posting: Posting, fee: Decimal) -> Decimal:
    """What it put into (+) or took out of (-) its security, before that fee and its tax."""
    return posting.capital + posting.income - posting.cash - fee - posting.tax


def spread_of(posting: Posting, paid: Decimal, terms: Terms) -> Decimal:
    """What a trade gained by being settled at another rate than the day's."""
    entry = posting.entry
    if not entry.settled or entry.kind not in TRADES:
        return ZERO
    published = _gross(posting, terms) * terms.rates.on(entry.day, entry.currency, terms.base).value
    return ZERO if published.is_nan() else published - paid


def _gross(posting: Posting, terms: Terms) -> Decimal:
    entry = posting.entry
    gross = entry.gross(terms.securities[entry.security or 0].multiplier) or ZERO
    return gross if entry.kind is Kind.BUY else -gross


def _net(posting: Posting, terms: Terms) -> Decimal:
    return -_gross(posting, terms) - posting.entry.fee - posting.entry.tax


class Contributions:
    """For whole portfolios, not for one security."""

    def __init__(self, performance: Performance) -> None:
        self.performance = performance
        self._valuation = performance.timeline.valuation
        self._terms = self._valuation.terms
        self._first = performance.day_at(0).toordinal()
        self._last = self._first + performance.days.stop - performance.days.start - 1
        self._daily_rates: dict[str, Floats] = {}

    @cached_property
    def by_security(self) -> dict[int, Contribution]:
        """Of every security that was held or booked in the period."""
        performance, terms = self.performance, self._terms
        found: dict[int, Contribution] = {}

        def of(security: int) -> Contribution:
            return found.get(security) or found.setdefault(security, Contribution(security))

        for holding in performance.start.open:
            of(holding.security).start_value += _value(holding)
        for holding in performance.end.open:
            of(holding.security).end_value += _value(holding)
        for posting in performance.postings:
            if security := posting.security:
                each, fee = of(security), fee_of(posting, terms)
                paid = paid_for_shares(posting, fee)
                each.invested += paid
                each.income += posting.income
                each.fees += fee
                each.taxes += posting.tax
                if posting.entry.settled:
                    each.spreads += spread_of(posting, paid, terms)
        for _day, security, amount in self._shares_moved:
            of(security).invested += amount
        for security, positions in self._positions(found).items():
            found[security].from_rates = self._made_by_rates(security, positions)
        return found

    @cached_property
    def to_return(self) -> dict[int, float] | None:
        """Each security's part of the time-weighted return; cash and charges make up the rest.

        A day's return is its gain over the money at work, and adds that times the index so far.
        """
        performance, index = self.performance, self.performance.index
        if index is None:
            return None
        timeline, at_work = performance.timeline, performance.money_at_work
        weights = np.zeros(len(index))
        np.divide(index[:-1], at_work, out=weights[1:], where=at_work > 0)

        parts = dict.fromkeys(self.by_security, 0.0)
        of_values = weights - np.append(weights[1:], 0)
        for security, positions in self._positions(parts).items():
            rates = self._rates(self._terms.securities[security].currency)
            parts[security] = _dot(self._local_values(security, positions) * rates, of_values)
        weight_on = dict(enumerate(weights.tolist(), self._first))
        for posting in timeline.postings:
            if posting.cash and (paid_by := posting.security) and paid_by in parts:
                earned_on = posting.earned_on if posting.entry.kind is Kind.DIVIDEND else None
                day = earned_on or posting.entry.day
                if weight := weight_on.get(day.toordinal()):
                    parts[paid_by] += weight * float(posting.cash)
        for day, security, amount in self._shares_moved:
            parts[security] -= weight_on[day.toordinal()] * float(amount)
        return parts

    @cached_property
    def _shares_moved(self) -> list[tuple[date, int, Decimal]]:
        """At market value: across the selection's edge, and from one security to its successor."""
        performance = self.performance
        moved = [(f.day, f.posting.security or 0, f.amount) for f in performance.flows if f.in_kind]
        for posting in performance.postings:
            if posting.is_successor:
                entry, alone = (
                    posting.entry,
                    Selection(frozenset({posting.portfolio}), posting.security),
                )
                value = sum(
                    (flow.amount for flow in flows(self._valuation, alone, [posting])), ZERO
                )
                moved.append((entry.day, entry.to_security or 0, value))
                moved.append((entry.day, entry.security or 0, -value))
        return moved

    def _positions(self, securities: Iterable[int]) -> dict[int, list[Position]]:
        wanted, positions = set(securities), defaultdict(list)
        for position in self._valuation.positions(self.performance.timeline.selection):
            if position.security in wanted:
                positions[position.security].append(position)
        return positions

    def _made_by_rates(self, security: int, positions: list[Position]) -> Decimal:
        currency = self._terms.securities[security].currency
        if currency == self._terms.base:
            return ZERO
        rates, held = self._rates(currency), self._local_values(security, positions)[:-1]
        if not rates[0] and held[rates[:-1] == 0].any():
            return UNKNOWN
        return exact(round(_dot(held, np.diff(rates)), 8))

    def _local_values(self, security: int, positions: list[Position]) -> Floats:
        values = self._valuation.prices(security).daily(self._first, self._last)
        values *= sum(self._quantities(position) for position in positions)
        return values * float(self._terms.securities[security].multiplier)

    def _quantities(self, position: Position) -> Floats:
        days = np.array([step.day.toordinal() for step in position.steps], np.int32)
        quantities = np.array([float(step.quantity) for step in position.steps])
        return Series(days, quantities).daily(self._first, self._last, before=0)

    def _rates(self, currency: str) -> Floats:
        if currency not in self._daily_rates:
            series = self._terms.rates.series(currency, self._terms.base)
            self._daily_rates[currency] = series.daily(self._first, self._last, before=0)
        return self._daily_rates[currency]


def _value(holding: Holding) -> Decimal:
    """Shares without any price are outside the total."""
    return holding.value if holding.price else ZERO


def _dot(left: Floats, right: Floats) -> float:
    # `@` would wake the threads of BLAS, which takes longer than the sum.
    return float((left * right).sum())
