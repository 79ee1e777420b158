"""What can be lost: down to a stop, and by the measure of past daily returns.

A table of prices or returns has a row for each security and a column for each day. NaN stands
where a security had no price yet.
"""

from decimal import ROUND_DOWN, Decimal
from math import nan, sqrt

import numpy as np

from stockmaniac.accounting.money import ONE, UNKNOWN, ZERO, tidy
from stockmaniac.accounting.series import Floats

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
    """One column fewer than the prices."""
    return _quotient(prices[..., 1:], prices[..., :-1]) - 1


def volatilities(returns: Floats) -> Floats:
    """The sample standard deviation of each row, for a year."""
    deviations, counts = _centred(returns)
    return np.sqrt(_quotient(_dot(deviations, deviations), counts - 1)) * sqrt(TRADING_DAYS_A_YEAR)


def drawdowns(prices: Floats) -> tuple[Floats, Floats]:
    """How far each row is below its peak at the end, and was at the worst; -0.2 is 20% below."""
    below = _quotient(prices, np.fmax.accumulate(prices, axis=1)) - 1
    return below[:, -1], np.fmin.reduce(below, axis=1)


def betas(returns: Floats, market: Floats) -> Floats:
    """The slope of each row against the market's returns, on the days that both have."""
    own, counts = _centred(returns + 0 * market)
    other = _centred(market + 0 * returns)[0]
    return np.where(counts > 0, _quotient(_dot(own, other), _dot(other, other)), nan)


def daily_results(returns: Floats, values: Floats) -> Floats:
    """What positions of these values would have gained together on each of the days."""
    return values @ _zeroed(returns)


def risk_shares(returns: Floats, values: Floats) -> Floats:
    """Each row's part of the variance of the whole. They add up to 1; a hedge's is negative."""
    results = daily_results(returns, values)
    results = results - results.mean()
    return _quotient(values * (_zeroed(returns) @ results), np.array(results @ results))


def value_at_risk(results: Floats, confidence: float) -> float:
    """The loss that this part of the days did not exceed. Unknown if no day would lie beyond."""
    if round(len(results) * (1 - confidence), 9) < 1:
        return nan
    return max(-float(np.quantile(results, 1 - confidence)), 0)


def correlations(returns: Floats) -> Floats:
    """Of each row with each other, on the days that both have."""
    known, values = np.isfinite(returns).astype(float), _zeroed(returns)
    counts, sums = known @ known.T, values @ known.T
    spreads = np.maximum(counts * (values**2 @ known.T) - sums**2, 0)
    found = _quotient(counts * (values @ values.T) - sums * sums.T, np.sqrt(spreads * spreads.T))
    return np.where(counts >= FEWEST_RETURNS, found.clip(-1, 1), nan)


def effective_number(values: Floats) -> float:
    """How many equal positions would be as concentrated: one over the Herfindahl index."""
    return float(np.abs(values).sum() ** 2 / (values @ values)) if values.any() else nan


def _centred(returns: Floats) -> tuple[Floats, Floats]:
    """Each row less its mean, and how many returns it has. With too few, that count is NaN."""
    known = np.isfinite(returns)
    counts = np.where(known.sum(axis=1) >= FEWEST_RETURNS, known.sum(axis=1), nan)
    means = _zeroed(returns).sum(axis=1) / counts
    return np.where(known, returns - means[:, None], 0), counts


def _zeroed(returns: Floats) -> Floats:
    return np.where(np.isfinite(returns), returns, 0)


def _dot(first: Floats, second: Floats) -> Floats:
    products: Floats = np.einsum("ij,ij->i", first, second)
    return products


def _quotient(above: Floats, below: Floats) -> Floats:
    return above / np.where(below > 0, below, nan)
