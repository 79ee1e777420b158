"""What can be lost: down to a stop, and by the measure of past daily returns."""

from collections.abc import Iterable
from decimal import ROUND_DOWN, Decimal
from math import nan

import numpy as np

from stockmaniac.accounting.money import ONE, UNKNOWN, ZERO, tidy
from stockmaniac.accounting.series import Flags, Floats

TRADING_DAYS_A_YEAR = 252
FEWEST_RETURNS = 20
_FRACTION_OF_A_SHARE = Decimal("0.0001")


def money_at_risk(value: Decimal, price: Decimal, stop: Decimal) -> Decimal:
    """What a position loses from here to its stop; nothing once it is past it.

    A short has a negative value, and its stop above the price.
    """
    loss = value * (price - stop) / price if price else UNKNOWN
    return loss if loss.is_nan() else max(loss, ZERO)


def reward_to_risk(price: Decimal, stop: Decimal, target: Decimal, *, short: bool) -> Decimal:
    """The way left to the target, over that to the stop. Unknown once the stop is hit."""
    side = -1 if short else 1
    reward, risk = side * (target - price), side * (price - stop)
    if reward.is_nan() or risk.is_nan() or risk <= 0:
        return UNKNOWN
    return max(reward, ZERO) / risk


def position_size(budget: Decimal, loss_a_share: Decimal) -> Decimal:
    """The most shares that lose no more than the budget: whole ones, unless one is too many."""
    shares = tidy(budget / loss_a_share)
    if shares >= ONE:
        return shares.to_integral_value(ROUND_DOWN)
    return shares.quantize(_FRACTION_OF_A_SHARE, ROUND_DOWN)


def daily_returns(prices: Floats) -> Floats:
    """One fewer than the prices. NaN stands where there was no price yet."""
    return _quotient(prices[1:], prices[:-1]) - 1


def drawdowns(prices: Floats) -> tuple[float, float]:
    """How far the price is below its peak at the end, and was at the worst; -0.2 is 20% below."""
    of_peak = _quotient(prices, np.fmax.accumulate(prices))
    return of_peak.item(-1) - 1, float(np.fmin.reduce(of_peak)) - 1


class Returns:
    """A row of daily returns for each security.

    Twenty years of a thousand securities are 40 MB, so every measure is made of sums over the one
    table, and none copies it.
    """

    def __init__(self, rows: Iterable[Floats], shape: tuple[int, int]) -> None:
        self.known: Flags = np.empty(shape, bool)
        self._returns = np.zeros(shape)
        for row, known, zeroed in zip(rows, self.known, self._returns, strict=True):
            np.copyto(zeroed, row, where=np.isfinite(row, out=known))
        self.counts = np.count_nonzero(self.known, axis=1)
        self.measured_days: Flags = np.logical_or.reduce(self.known)

    def volatilities(self) -> Floats:
        """The sample standard deviation of each row, for a year."""
        counts, sums = _if_enough(self.counts), self._returns.sum(axis=1)
        spreads = np.einsum("ij,ij->i", self._returns, self._returns) - sums**2 / counts
        variances: Floats = spreads.clip(0) / (counts - 1)
        return np.sqrt(variances * TRADING_DAYS_A_YEAR)

    def betas(self, market: Floats) -> Floats:
        """The slope of each row against the market's returns, on the days that both have."""
        has_market, market = np.isfinite(market), np.nan_to_num(market)
        counts, sums, squares = (
            np.einsum("ij,j->i", self.known, each) for each in (has_market * 1.0, market, market**2)
        )
        means = sums / _if_enough(counts)
        together = self._returns @ market - self._returns @ has_market * means
        return _quotient(together, squares - sums * means)

    def results(self, values: Floats) -> Floats:
        """What positions of these values would have gained together; NaN on unmeasured days."""
        return np.where(self.measured_days, values @ self._returns, nan)

    def risk_shares(self, values: Floats) -> Floats:
        """Each row's part of the variance of the whole. They add up to 1; a hedge's is negative."""
        results = self.results(values)
        results = np.nan_to_num(results - np.nanmean(results))
        return _quotient(values * (self._returns @ results), np.array(results @ results))

    def correlations(self, count: int) -> Floats:
        """Of the first so many rows with each other, on the days that both have."""
        known, values = self.known[:count].astype(float), self._returns[:count]
        counts, sums = known @ known.T, values @ known.T
        spreads = np.maximum(counts * (values**2 @ known.T) - sums**2, 0)
        together = counts * (values @ values.T) - sums * sums.T
        found = _quotient(together, np.sqrt(spreads * spreads.T))
        return np.where(counts >= FEWEST_RETURNS, found.clip(-1, 1), nan)


def value_at_risk(results: Floats, confidence: float) -> float:
    """The loss that this part of the days did not exceed. Unknown if no day would lie beyond."""
    if round(len(results) * (1 - confidence), 9) < 1:
        return nan
    return max(-float(np.quantile(results, 1 - confidence)), 0)


def effective_number(values: Floats) -> float:
    """How many equal positions would be as concentrated: one over the Herfindahl index."""
    return float(np.abs(values).sum() ** 2 / (values @ values)) if values.any() else nan


def _if_enough(counts: Floats) -> Floats:
    return np.where(counts >= FEWEST_RETURNS, counts, nan)


def _quotient(above: Floats, below: Floats) -> Floats:
    return above / np.where(below > 0, below, nan)
