"""Time-weighted and money-weighted return, and the risk figures of the time-weighted index."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from stockmaniac.accounting.series import Flags, Floats
from stockmaniac.accounting.timeline import NOISE, Course

DAYS_A_YEAR = 365
_SAME_RATIO = 1e-12

# Continuous yearly rates to search, fine near zero and up to the largest that a float can show.
_SEARCHED_RATES = np.concatenate([np.arange(0, 1, 0.01), np.geomspace(1, 700, 120)])


class Drawdown(NamedTuple):
    """The deepest fall of an index, as a positive ratio, and its places in the index."""

    depth: float
    peak: int
    trough: int
    recovery: int | None
    """Where the peak was reached again."""


def money_at_work(course: Course, holds_securities: Flags) -> Floats:
    """Each day's previous value + inflows; 0 where a return on that would mean nothing."""
    values, inflows, outflows = course
    invested, returned = values[:-1] + inflows[1:], values[1:] + outflows[1:]
    only_debt = (np.minimum(values[1:], returned) < -NOISE) & ~holds_securities[1:]
    return np.where((invested > NOISE) & ~only_debt, invested, 0)


def daily_growth(course: Course, invested: Floats) -> Floats:
    """Each day's value + outflows, over the money at work; 1 where there was none."""
    returned = (course.values + course.outflows)[1:]
    growth = np.ones(len(invested))
    np.divide(returned.clip(0), invested, out=growth, where=invested > 0)
    return growth


def yearly(cumulative: float | None, years: float) -> float | None:
    """A return as a rate a year. Less than a year is never annualised."""
    return None if cumulative is None or years < 1 else float((1 + cumulative) ** (1 / years)) - 1


def falls(index: Floats) -> Floats:
    """How far each point lies below the highest before it, as a positive ratio."""
    return 1 - index / np.maximum.accumulate(index)


def max_drawdown(index: Floats) -> Drawdown:
    """The deepest fall from an earlier high."""
    depths = falls(index)
    trough = int((depths >= depths.max() - _SAME_RATIO).argmax())
    at_high = np.flatnonzero(depths <= _SAME_RATIO)
    later = int(at_high.searchsorted(trough, "right"))
    recovery = int(at_high[later]) if later < len(at_high) else None
    return Drawdown(float(depths[trough]), int(at_high[later - 1]), trough, recovery)


def volatility_and_sharpe(
    index: Floats, days_a_year: float, safe_rate: float = 0
) -> tuple[float | None, float | None]:
    """Both yearly, from an index with one point for each trading day."""
    index = index[index > 0]
    returns = index[1:] / index[:-1] - 1
    if len(returns) < 2:
        return None, None
    volatility = float(returns.std(ddof=1) * np.sqrt(days_a_year))
    excess = float(returns.mean()) * days_a_year - safe_rate
    return volatility, excess / volatility if volatility > NOISE else None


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
