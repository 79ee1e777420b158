"""A fund to measure a selection against, with its dividends reinvested."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np

from stockmaniac.accounting import returns
from stockmaniac.accounting.performance import Performance
from stockmaniac.accounting.prices import PriceHistory
from stockmaniac.accounting.series import Floats, Series
from stockmaniac.accounting.splits import ratios_until
from stockmaniac.accounting.timeline import NOISE


def total_return(prices: PriceHistory, dividends: Series, through: date) -> Series:
    """The worth of a share whose dividends buy more at the first close from their ex-day on.

    Dividends are for one share as it was counted on the ex-day, in the prices' currency.
    """
    closes = prices.restated(through)
    closes = closes[closes.values > 0]
    paid = dividends.values / ratios_until(prices.splits, dividends.days, through)
    places = closes.days.searchsorted(dividends.days)
    # Those before the first close and after the last have no price to be reinvested at.
    reinvested = np.bincount(places, paid, len(closes) + 1)[: len(closes)]
    reinvested[:1] = 0
    return Series(closes.days, closes.values * (1 + reinvested / closes.values).cumprod())


@dataclass(frozen=True)
class Comparison:
    """A period, had the money been in the fund. Arrays have the places of `performance.index`."""

    performance: Performance
    worth: Series
    """From `total_return`."""
    rates: Series
    """From its currency into the base currency."""

    @cached_property
    def known_from(self) -> date | None:
        """The first day for which the fund has both a price and a rate."""
        if not len(self.worth) or not len(self.rates):
            return None
        return date.fromordinal(max(self.worth.days[0], self.rates.days[0]))

    @cached_property
    def index(self) -> Floats | None:
        """Counted from the close at which the selection first had money in it."""
        first = self.performance.day_at(0).toordinal()
        span = first, first + len(self._payments) - 1
        worth = self.worth.daily(*span) * self.rates.daily(*span)
        began = int((abs(self._payments) > NOISE).argmax())
        if np.isnan(worth[began]):
            return None
        worth[:began] = worth[began]
        return worth / float(worth[began])

    @property
    def twr(self) -> float | None:
        """Cumulative."""
        return None if self.index is None else float(self.index[-1]) - 1

    @property
    def yearly_twr(self) -> float | None:
        """Over the same years as the selection's."""
        return returns.yearly(self.twr, self.performance.years)

    @property
    def max_drawdown(self) -> float | None:
        """The index's deepest fall."""
        return None if self.index is None else returns.max_drawdown(self.index).depth

    @cached_property
    def values(self) -> Floats | None:
        """Had the start value and every flow bought or sold the fund at that day's close."""
        if self.index is None or self.performance.lacks_rate.any():
            return None
        units: Floats = (self._payments / self.index).cumsum()
        return units * self.index

    @property
    def emptied_on(self) -> date | None:
        """The first day on which more would have been taken out than was there."""
        if self.values is None or not (overdrawn := self.values < -0.005).any():
            return None
        return self.performance.day_at(int(overdrawn.argmax()))

    @cached_property
    def _payments(self) -> Floats:
        timeline, days = self.performance.timeline, self.performance.days
        return np.append(timeline.values[days.start], timeline.net_flows[days][1:])
