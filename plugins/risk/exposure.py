"""The chosen portfolios' securities as one table of daily returns, in the base currency."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from datetime import timedelta
from decimal import Decimal
from functools import cached_property
from typing import TypeVar

import numpy as np

from stockmaniac.accounting import risk
from stockmaniac.accounting.money import major_unit
from stockmaniac.accounting.series import Days, Floats, Series
from stockmaniac.accounting.valuation import Cash, Holding
from stockmaniac.analysis.focus import Focus
from stockmaniac.expressions.watching import Watch

T = TypeVar("T")

_WORKING_DAYS = 5


class Exposure:
    """Today's positions, held against the period's prices. Rows are securities, largest first."""

    def __init__(self, focus: Focus) -> None:
        self.focus, self.watch = focus, Watch(focus.ledger, focus.last)
        self.holdings = self.watch.holdings
        self.total = self.holdings.value.amount
        values: dict[int, Decimal] = defaultdict(Decimal)
        for holding in self.holdings.open:
            if holding.value.is_finite():
                values[holding.security] += holding.value
        self.securities = sorted(values, key=lambda pk: -abs(values[pk]))
        self.values = np.array([values[pk] for pk in self.securities], float)
        self._eve = (focus.first - timedelta(1)).toordinal()

    def remember(self, key: Hashable, make: Callable[[], T]) -> T:
        """For what follows from the table, which is itself too large to keep."""
        return self.focus.ledger.remember((Exposure, self.focus.first, self.focus.last, key), make)

    @cached_property
    def days(self) -> Days:
        return self.remember("days", self._find_days)

    def _find_days(self) -> Days:
        """The close before the period, and each working day in it on which anything had a price.

        So a weekend's moves count on the Monday.
        """
        is_traded = np.zeros(self.focus.last.toordinal() - self._eve + 1, bool)
        for security in self.securities:
            is_traded[self._in_period(security).days - self._eve] = True
        days = np.flatnonzero(is_traded).astype(np.int32) + self._eve
        return np.insert(days[(days - 1) % 7 < _WORKING_DAYS], 0, self._eve)

    @cached_property
    def returns(self) -> risk.Returns:
        rows = (risk.daily_returns(self.prices_of(security)) for security in self.securities)
        return risk.Returns(rows, (len(self.securities), len(self.days) - 1))

    @cached_property
    def results(self) -> Floats:
        """What the positions would have gained on each day on which any of them had a return."""
        return self.remember(
            "results", lambda: self.returns.results(self.values)[self.returns.measured_days]
        )

    @cached_property
    def _counts(self) -> dict[int, int]:
        """Of each security's returns."""
        return self.remember(
            "counts", lambda: dict(zip(self.securities, self.returns.counts.tolist(), strict=True))
        )

    @cached_property
    def left_out(self) -> list[str]:
        """The names of those with too few prices, or with no value."""
        return self._names([pk for pk in self.watch.held if not self._counts.get(pk)])

    @cached_property
    def latecomers(self) -> list[str]:
        """The names of those whose prices begin well after the others'."""
        enough = len(self.results) - _WORKING_DAYS
        return self._names([pk for pk, count in self._counts.items() if 0 < count < enough])

    def prices_of(self, security: int) -> Floats:
        """On each of the days; all unknown if the period has too few."""
        if len(self._in_period(security)) < risk.FEWEST_RETURNS:
            return np.full(len(self.days), np.nan)
        scene = self.watch.scene(security)
        daily = scene.prices.daily(self._eve, self.focus.last.toordinal())
        return daily[self.days - self._eve] * self.watch.once(self._rates, scene.security.currency)

    def by_currency(self) -> dict[str, Decimal]:
        """Positions and cash, by the currency that they are quoted in. Largest first."""
        values: dict[str, Decimal] = defaultdict(Decimal)
        everything: list[Holding | Cash] = [*self.holdings.open, *self.holdings.accounts]
        for held in everything:
            if held.value and held.value.is_finite():
                values[major_unit(held.currency)[0]] += held.value
        return dict(sorted(values.items(), key=lambda item: -abs(item[1])))

    def share(self, amount: Decimal | float) -> float:
        """Of the whole value. A share of nothing, or of a debt, is unknown."""
        return float(amount) / float(self.total) if self.total > 0 else np.nan

    def _in_period(self, security: int) -> Series:
        prices = self.watch.scene(security).prices
        return prices[prices.last_index(self._eve) + 1 :]

    def _rates(self, watch: Watch, currency: str) -> Floats:
        return watch.ledger.terms.rates.series(currency, watch.ledger.currency).at(self.days)

    def _names(self, securities: list[int]) -> list[str]:
        return sorted(self.watch.securities[pk].name for pk in securities)
