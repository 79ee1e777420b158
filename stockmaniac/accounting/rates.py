"""Exchange rates on any day.

A day's rate is the newest on or before it: direct, inverse, or through EUR or USD. A rate through
a third currency is as old as its older half. Where two are equally new, a direct one beats one
through a third currency, and the user's own beats a published one. No rate is ever made up.
"""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from functools import reduce
from typing import NamedTuple

import numpy as np

from stockmaniac.accounting.money import ONE, UNKNOWN, exact, major_unit
from stockmaniac.accounting.series import Days, Floats, Series

Pair = tuple[str, str]
"""(base, quote): one of the base costs `rate` of the quote."""

HUBS = ("EUR", "USD")
FRESH_DAYS = 7


class Rate(NamedTuple):
    """What one unit is worth, and the day that figure is from."""

    value: Decimal
    day: date | None

    def is_old(self, on: date) -> bool:
        """Whether it is too old to pass without a remark."""
        return self.day is not None and (on - self.day).days > FRESH_DAYS


NO_RATE = Rate(UNKNOWN, None)


class _Route(NamedTuple):
    """From each of `days` on, the rate is a * b / (c * d) for that row (a, b, c, d) of `terms`.

    The terms are kept apart so that an inverse or cross rate can be worked out in Decimal.
    """

    days: Days
    dated: Days
    terms: Floats

    @classmethod
    def quoted(cls, series: Series, *, inverse: bool) -> "_Route":
        terms = np.ones((len(series), 4))
        terms[:, 2 if inverse else 0] = series.values
        return cls(series.days, series.days, terms)

    def on(self, days: Days) -> "_Route":
        """The rows in force on other days. Before the first, `dated` is 0."""
        rows = self.days.searchsorted(days, "right") - 1
        return _Route(days, np.where(rows < 0, 0, self.dated[rows]), self.terms[rows])

    def or_newer(self, other: "_Route") -> "_Route":
        days = _union(self.days, other.days)
        mine, theirs = self.on(days), other.on(days)
        newer = theirs.dated > mine.dated
        terms = np.where(newer[:, None], theirs.terms, mine.terms)
        return _Route(days, np.maximum(mine.dated, theirs.dated), terms)

    def then(self, other: "_Route") -> "_Route":
        days = _union(self.days, other.days)
        days = days[days >= max(self.days[0], other.days[0])]
        first, second = self.on(days), other.on(days)
        terms = np.stack([first.terms[:, ::2], second.terms[:, ::2]], axis=2).reshape(-1, 4)
        return _Route(days, np.minimum(first.dated, second.dated), terms)


class Rates:
    """Converts between currencies. The tables come in order of precedence."""

    def __init__(self, *tables: Mapping[Pair, Series]) -> None:
        self._tables = tables
        self._routes: dict[Pair, _Route | None] = {}
        self._looked_up: dict[tuple[str, str, date], Rate] = {}

    def on(self, day: date, currency: str, into: str) -> Rate:
        """What one of `currency` is worth in `into`."""
        key = currency, into, day
        rate = self._looked_up.get(key)
        if rate is None:
            rate = self._looked_up[key] = self._look_up(day, currency, into)
        return rate

    def series(self, currency: str, into: str) -> Series:
        """The same for all days, as floats."""
        (source, divisor), (target, factor) = major_unit(currency), major_unit(into)
        if source == target:
            return Series(np.zeros(1, np.int32), np.array([factor / divisor]))
        route = self._route(source, target)
        if route is None:
            return Series.of([], [])
        a, b, c, d = route.terms.T
        return Series(route.days, a * b * factor / (c * d * divisor))

    def convert(self, prices: Series, currency: str, into: str) -> Series:
        """Prices in another currency, each at its day's rate. Those without one are left out."""
        if currency == into or not len(prices):
            return prices
        values = prices.values * self.series(currency, into).at(prices.days)
        return Series(prices.days, values)[~np.isnan(values)]

    def _look_up(self, day: date, currency: str, into: str) -> Rate:
        (source, divisor), (target, factor) = major_unit(currency), major_unit(into)
        if source == target:
            return Rate(ONE * factor / divisor, None)
        route = self._route(source, target)
        # This runs for most entries, and numpy is slow with single numbers.
        row = bisect_right(route.days.data, day.toordinal()) - 1 if route else -1
        if route is None or row < 0:
            return NO_RATE
        a, b, c, d = route.terms[row].tolist()
        value = _product(a, b, factor) / _product(c, d, divisor)
        return Rate(value, date.fromordinal(route.dated.item(row)))

    def _route(self, source: str, target: str) -> _Route | None:
        if (source, target) not in self._routes:
            routes = [self._direct(source, target)]
            for hub in (hub for hub in HUBS if hub not in {source, target}):
                there, onward = self._direct(source, hub), self._direct(hub, target)
                if there and onward:
                    routes.append(there.then(onward))
            self._routes[source, target] = _newest([route for route in routes if route])
        return self._routes[source, target]

    def _direct(self, source: str, target: str) -> _Route | None:
        return _newest(
            [
                _Route.quoted(series, inverse=pair[0] != source)
                for table in self._tables
                for pair in ((source, target), (target, source))
                if (series := table.get(pair))
            ]
        )


def _product(first: float, second: float, units: int) -> Decimal:
    product = ONE if first == 1 else exact(first)
    return (product if second == 1 else product * exact(second)) * units


def _union(first: Days, second: Days) -> Days:
    # np.union1d would not use that both are sorted, and take ten times as long.
    days = np.sort(np.concatenate((first, second)), kind="stable")
    return days[np.diff(days, prepend=0) > 0]


def _newest(routes: Sequence[_Route]) -> _Route | None:
    return reduce(_Route.or_newer, routes) if routes else None
