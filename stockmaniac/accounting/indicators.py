"""Indicators over closes, which are oldest first and adjusted for splits.

Each gives its last `count` values, so that today's costs no more than its window. A value that
has too little history behind it is NaN.
"""

from collections.abc import Callable
from itertools import accumulate

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from stockmaniac.accounting.series import Floats

# After this many times 1 / weight steps, a value's part in an average is below a float's precision.
_MEMORY = 40
_NOISE = 1e-12


def last(values: Floats, count: int) -> Floats:
    """The last so many, with NaN in front if there are fewer."""
    if len(values) >= count:
        return values[len(values) - count :]
    return np.concatenate((np.full(count - len(values), np.nan), values))


def difference(first: Floats, second: Floats) -> Floats:
    """First minus second, without the noise of floats: 0.1 + 0.2 is no more than 0.3."""
    gap = first - second
    gap[np.abs(gap) <= _NOISE * np.abs(first)] = 0
    return gap


def sma(closes: Floats, window: int, count: int) -> Floats:
    """The simple moving average."""
    return _rolling(np.add.reduce, closes, window, count) / window


def highest(closes: Floats, window: int, count: int) -> Floats:
    """The highest close of the window, which includes the day itself."""
    return _rolling(np.maximum.reduce, closes, window, count)


def lowest(closes: Floats, window: int, count: int) -> Floats:
    """The lowest close of the window, which includes the day itself."""
    return _rolling(np.minimum.reduce, closes, window, count)


def ema(closes: Floats, window: int, count: int) -> Floats:
    """The exponential moving average. It starts as the simple one of the first window."""
    return _smoothed(closes, window, 2 / (window + 1), count)


def rsi(closes: Floats, window: int, count: int) -> Floats:
    """Wilder's relative strength index, from 0 to 100. Without any move it is 50."""
    closes = closes[-(_MEMORY + 1) * window - count :]
    moves = closes[1:] - closes[:-1]
    rises = _smoothed(np.maximum(moves, 0), window, 1 / window, count)
    everything = _smoothed(np.abs(moves), window, 1 / window, count)
    strength: Floats = np.divide(rises, everything, out=np.full(count, 0.5), where=everything != 0)
    return 100 * strength


def change(closes: Floats, window: int, count: int) -> Floats:
    """The change from so many closes before, where 0.05 is 5%."""
    recent = last(closes, count + window)
    before = recent[:count]
    return recent[window:] / np.where(before > 0, before, np.nan) - 1


def trailing_stop(closes: Floats, distance: float, *, short: bool) -> Floats:
    """For each close, that part below the best one so far; for a short, above it."""
    if short:
        return np.minimum.accumulate(closes) * (1 + distance)
    return np.maximum.accumulate(closes) * (1 - distance)


def _rolling(reduce: Callable[..., Floats], closes: Floats, window: int, count: int) -> Floats:
    recent = last(closes, count + window - 1)
    return reduce(recent[None] if count == 1 else sliding_window_view(recent, window), axis=1)


def _smoothed(values: Floats, window: int, weight: float, count: int) -> Floats:
    """Each value moves the average by `weight` of the way to it."""
    values = values[-int(_MEMORY / weight) - window - count :]
    if len(values) < window:
        return np.full(count, np.nan)
    # The steps before those that are asked for collapse into one weighted sum.
    start = max(len(values) - count + 1, window)
    fading = (1 - weight) ** np.arange(start - window, -1, -1)
    first = values[:window].sum() / window * fading[0] + weight * (
        values[window:start] @ fading[1:]
    )
    steps = accumulate(
        values[start:].tolist(), lambda mean, value: mean + weight * (value - mean), initial=first
    )
    return last(np.array(list(steps)), count)
