"""Time-weighted and money-weighted return, and the risk figures of the time-weighted index."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from stockmaniac.accounting.series import Flags, Floats
from stockmaniac.accounting.timeline import Course

DAYS_A_YEAR = 365
TRADING_DAYS_A_YEAR = 252
# Sums of floats leave crumbs where the true value is zero.
NOISE = 1e-7

# Continuous yearly rates to search, fine near zero and up to the largest that a float can show.
_SEARCHED_RATES = np.concatenate([np.arange(0, 1, 0.01), np.geomspace(1, 700, 120)])


class Drawdown(NamedTuple):
    """The deepest fall of an index, as a positive ratio, and where it began and ended."""

    depth: float
    peak: int
    trough: int


def daily_growth(course: Course, holds_securities: Flags) -> Floats:
    """Each day's (value + outflows) / (previous value + inflows); 1 where that means nothing."""
    values, inflows, outflows = course
    invested, returned = values[:-1] + inflows[1:], values[1:] + outflows[1:]
    only_debt = (np.minimum(values[1:], returned) < -NOISE) & ~holds_securities[1:]
    counts = (invested > NOISE) & ~only_debt
    growth = np.ones(len(invested))
    np.divide(returned.clip(0), invested, out=growth, where=counts)
    return growth


def max_drawdown(index: Floats) -> Drawdown:
    """The deepest fall from an earlier high."""
    falls = 1 - index / np.maximum.accumulate(index)
    trough = int(falls.argmax())
    return Drawdown(float(falls[trough]), trough - int(index[trough::-1].argmax()), trough)


def volatility_and_sharpe(index: Floats) -> tuple[float | None, float | None]:
    """Both yearly, from an index with one point for each trading day. The safe rate is zero."""
    index = index[index > 0]
    returns = index[1:] / index[:-1] - 1
    if len(returns) < 2:
        return None, None
    volatility = float(returns.std(ddof=1) * np.sqrt(TRADING_DAYS_A_YEAR))
    yearly = float(returns.mean()) * TRADING_DAYS_A_YEAR
    return volatility, yearly / volatility if volatility > NOISE else None


def continuous_rate(payments: Floats) -> float | None:
    """log(1 + IRR) of the investor's payments, one for each day, or None if no rate fits.

    Several rates can fit. Searching outward from zero finds the nearest with the gain's sign,
    which a solver that starts from a guess does not promise.
    """
    days = np.flatnonzero(abs(payments) > NOISE)
    if len(days) < 2:
        return None
    amounts, gain = payments[days], payments.sum()
    if abs(gain) <= NOISE:
        return 0.0
    # Measured from the end at which no factor exceeds 1, nothing can overflow.
    sign = 1.0 if gain > 0 else -1.0
    years = abs(days - (days[0] if gain > 0 else days[-1])) / DAYS_A_YEAR

    def is_too_near_zero(rate: float) -> bool:
        return bool(sign * (amounts * np.exp(-rate * years)).sum() > 0)

    bracket = next(
        (pair for pair in pairwise(_SEARCHED_RATES) if not is_too_near_zero(pair[1])), None
    )
    if bracket is None:
        return None
    low, high = bracket
    for _ in range(48):
        middle = (low + high) / 2
        low, high = (middle, high) if is_too_near_zero(middle) else (low, middle)
    return sign * float(low)
