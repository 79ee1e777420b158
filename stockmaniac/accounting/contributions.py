"""What each security added to a selection's gain and time-weighted return in a period.

Nothing here depends on cost, so it holds under every cost method, and for gifts whose cost nobody
knows. A security's market gain is its change in value, less what was put into it. The part of that
which exchange rates made is summed day by day: each day's change of the rate, on the previous
day's value. So a flat price never shows a price gain, nor a flat rate a currency gain, and the
parts of two periods add up to those of both.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from stockmaniac.accounting.entries import TRADES, Kind
from stockmaniac.accounting.flows import flows
from stockmaniac.accounting.money import UNKNOWN, ZERO, exact, major_unit
from stockmaniac.accounting.performance import Performance
from stockmaniac.accounting.records import Posting, Selection, Terms
from stockmaniac.accounting.series import Floats
from stockmaniac.accounting.valuation import Holding


@dataclass(slots=True)
class Contribution:
    """One security over all of the selection's portfolios, or the postings that name none."""

    start_value: Decimal = ZERO
    end_value: Decimal = ZERO
    invested: Decimal = ZERO
    """Purchases less sales, before fees and taxes, and shares that arrived less those that left."""
    spreads: Decimal = ZERO
    """What its trades gained by being settled at another rate than the day's."""
    income: Decimal = ZERO
    fees: Decimal = ZERO
    taxes: Decimal = ZERO

    @property
    def market_gain(self) -> Decimal:
        """Price gain and currency gain, realised or not."""
        return self.end_value - self.start_value - self.invested

    @property
    def charges(self) -> Decimal:
        """Fees and taxes, negative."""
        return -self.fees - self.taxes

    @property
    def gain(self) -> Decimal:
        """All that it added."""
        return self.market_gain + self.income + self.charges


class Attribution(NamedTuple):
    """What only a security's daily values can tell."""

    price_gain: Decimal
    currency_gain: Decimal
    to_return: float | None
    """Its part of the time-weighted return."""


def fee_of(posting: Posting, terms: Terms) -> Decimal:
    """A posting's fee, also where it is part of a trade's cost or proceeds."""
    entry = posting.entry
    if not entry.fee or entry.kind not in TRADES:
        taken_over = entry.kind is Kind.MERGER and posting.matches
        return posting.matches[0].closing.fee if taken_over else posting.fee
    if entry.settled and (net := _net(posting, terms)):
        return entry.fee * posting.cash / net
    return entry.fee * terms.rates.on(entry.day, entry.currency, terms.base).value


def paid_for_shares(posting: Posting, terms: Terms) -> Decimal:
    """What it put into (+) or took out of (-) its security, before its fee and tax."""
    return posting.capital + posting.income - posting.cash - fee_of(posting, terms) - posting.tax


def spread_of(posting: Posting, terms: Terms) -> Decimal:
    """What a trade gained by being settled at another rate than the day's."""
    entry = posting.entry
    if not entry.settled or entry.kind not in TRADES:
        return ZERO
    published = _gross(posting, terms) * terms.rates.on(entry.day, entry.currency, terms.base).value
    return ZERO if published.is_nan() else published - paid_for_shares(posting, terms)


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
        self._timeline = performance.timeline
        self._terms = performance.timeline.valuation.terms
        self._attributions: dict[int, Attribution] = {}

    @cached_property
    def by_security(self) -> dict[int, Contribution]:
        """Of every security that was held or booked in the period."""
        found = defaultdict(Contribution, {pk: self._booked(pk) for pk in self._postings if pk})
        for holding in self.performance.start.open:
            found[holding.security].start_value += _value(holding)
        for holding in self.performance.end.open:
            found[holding.security].end_value += _value(holding)
        for _day, security, amount in self._shares_moved:
            found[security].invested += amount
        return dict(found)

    @cached_property
    def of_no_security(self) -> Contribution:
        """Interest, and the charges on cash and on the portfolio as a whole."""
        return replace(self._booked(None), invested=ZERO)

    @cached_property
    def by_currency(self) -> dict[str, Decimal]:
        """What each exchange rate did to the securities that were held in its currency."""
        sums: dict[str, Decimal] = defaultdict(Decimal)
        for currency, values in self._timeline.securities_by_currency.items():
            sums[major_unit(currency)[0]] += self._made_by_rate(currency, values)
        return {currency: amount for currency, amount in sorted(sums.items()) if amount}

    def attributions(self, securities: Collection[int]) -> dict[int, Attribution]:
        """Each takes a pass over its days the first time, so ask only for those that are needed."""
        if new := [pk for pk in securities if pk not in self._attributions]:
            self._attributions.update(self._attributed(new))
        return {pk: self._attributions[pk] for pk in securities}

    def _attributed(self, securities: Collection[int]) -> dict[int, Attribution]:
        timeline, days, weights = self._timeline, self.performance.days, self._weights
        of_values = weights - np.append(weights[1:], 0)
        of_local_values = {code: rates * of_values for code, rates in self._rates.items()}
        currency_gains = {pk: self.by_security[pk].spreads for pk in securities}
        parts = self._weighted_payments(securities)
        held = (p for p in timeline.valuation.positions(timeline.selection) if p.security in parts)
        for position, _quantities, values in timeline.local_values(held):
            currency = self._terms.securities[position.security].currency
            currency_gains[position.security] += self._made_by_rate(currency, values)
            parts[position.security] += _dot(values[days], of_local_values[currency])
        has_return = self.performance.index is not None
        return {
            pk: Attribution(
                self.by_security[pk].market_gain - gain, gain, parts[pk] if has_return else None
            )
            for pk, gain in currency_gains.items()
        }

    def _booked(self, security: int | None) -> Contribution:
        postings, terms = self._postings.get(security, []), self._terms
        cash, capital, income, taxes = (
            sum(map(attrgetter(name), postings), ZERO)
            for name in ("cash", "capital", "income", "tax")
        )
        fees = sum((fee_of(posting, terms) for posting in postings), ZERO)
        return Contribution(
            invested=capital + income - cash - fees - taxes,
            spreads=sum((spread_of(each, terms) for each in postings if each.entry.settled), ZERO),
            income=income,
            fees=fees,
            taxes=taxes,
        )

    @cached_property
    def _postings(self) -> dict[int | None, list[Posting]]:
        grouped = defaultdict(list)
        for posting in self.performance.postings:
            grouped[posting.security].append(posting)
        return grouped

    @cached_property
    def _shares_moved(self) -> list[tuple[date, int, Decimal]]:
        """At market value: across the selection's edge, and from one security to its successor."""
        performance, valuation = self.performance, self._timeline.valuation
        moved = [(f.day, f.posting.security or 0, f.amount) for f in performance.flows if f.in_kind]
        for posting in performance.postings:
            if posting.is_successor:
                alone = Selection(frozenset({posting.portfolio}), posting.security)
                value = sum((flow.amount for flow in flows(valuation, alone, [posting])), ZERO)
                moved.append((posting.entry.day, posting.entry.to_security or 0, value))
                moved.append((posting.entry.day, posting.entry.security or 0, -value))
        return moved

    @cached_property
    def _weights(self) -> Floats:
        """What a gain of 1 on each day adds to the return: the index so far / the money at work."""
        index, at_work = self.performance.index, self.performance.money_at_work
        weights = np.zeros(len(at_work) + 1)
        if index is not None:
            np.divide(index[:-1], at_work, out=weights[1:], where=at_work > 0)
        return weights

    def _weighted_payments(self, securities: Collection[int]) -> dict[int, float]:
        """A dividend on a closed position counts on the day of closing, as in the return."""
        weights, origin = self._weights.tolist(), self.performance.day_at(0).toordinal()
        sums = dict.fromkeys(securities, 0.0)
        for posting in self._timeline.postings:
            entry = posting.entry
            if entry.security in sums:
                earned_on = posting.earned_on if entry.kind is Kind.DIVIDEND else None
                place = (earned_on or entry.day).toordinal() - origin
                if 0 < place < len(weights):
                    sums[entry.security] += weights[place] * float(posting.cash)
        for day, security, amount in self._shares_moved:
            if security in sums:
                sums[security] -= weights[day.toordinal() - origin] * float(amount)
        return sums

    def _made_by_rate(self, currency: str, local_values: Floats) -> Decimal:
        if currency == self._terms.base:
            return ZERO
        rates, held = self._rates[currency], local_values[self.performance.days][:-1]
        if not rates[0] and held[rates[:-1] == 0].any():
            return UNKNOWN
        return exact(round(_dot(held, self._rate_changes[currency]), 8))

    @cached_property
    def _rates(self) -> dict[str, Floats]:
        timeline, days = self._timeline, self.performance.days
        return {code: timeline.rates(code)[days] for code in timeline.securities_by_currency}

    @cached_property
    def _rate_changes(self) -> dict[str, Floats]:
        return {currency: np.diff(rates) for currency, rates in self._rates.items()}


def _value(holding: Holding) -> Decimal:
    """Shares without any price are outside the total."""
    return holding.value if holding.price else ZERO


def _dot(left: Floats, right: Floats) -> float:
    # `@` would wake the threads of BLAS, which takes longer than the sum.
    return float(np.einsum("i,i", left, right))
