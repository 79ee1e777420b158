"""Which of a source's prices to believe.

Sources mix up pence and pounds, and forget splits or count them twice. Such faults multiply a
price by a known factor, which real markets hardly ever do from one day to the next.
"""

from collections.abc import Sequence
from math import inf, log

import numpy as np
from numpy.typing import NDArray

from stockmaniac.accounting.prices import FRESH_DAYS
from stockmaniac.accounting.series import NO_POINTS, Days, Flags, Floats, Series
from stockmaniac.accounting.splits import Split, ratios_until

# A level that has held for so many closes is no lone jump.
LASTING_CLOSES = 20
_HUNDRED = log(100)
# How far, as a logarithm, a day's real move may take a fault from its factor.
_LEEWAY = 0.3
_SMALLEST_SPLIT = log(1.08)
_ROUNDING = 0.01
_DAYS_BEFORE_A_SPLIT = 30


def is_price(values: Floats) -> Flags:
    return (values > 0) & (values < inf)


def is_covered(days: Days, closes: Series) -> Flags:
    """For each of the days, whether there is a close on it or just before."""
    return days - Series(closes.days, closes.days.astype(float)).at(days) <= FRESH_DAYS


def is_split_sized(price: float, before: float) -> bool:
    return abs(log(price / before)) > _SMALLEST_SPLIT


def is_hundredfold(price: float, before: float) -> bool:
    return abs(abs(log(price / before)) - _HUNDRED) < _LEEWAY


def lone_jumps(
    closes: Series, splits: Sequence[Split], stored: Series = NO_POINTS, latest: float = 0
) -> Flags:
    """The closes that are a hundred times off, or that a split's restating has missed."""
    if not len(closes):
        return np.zeros(0, bool)
    anchor = stored[stored.days < closes.days[0]][-1:] or stored[stored.days == closes.days[0]]
    logs = np.concatenate([_logs(anchor, splits), _logs(closes, splits)])
    levels = _levels(np.append(logs, log(latest)) if 0 < latest < inf else logs, _HUNDRED)
    of_closes = levels[len(anchor) : len(logs)]
    starts = np.flatnonzero(np.diff(of_closes, prepend=inf))
    lasting = starts[np.diff(starts, append=len(closes)) >= LASTING_CLOSES]
    # Trust what is stored; else the last level that lasted; else the latest price.
    trusted = levels[0] if len(anchor) else of_closes[lasting[-1]] if len(lasting) else levels[-1]
    faulty: Flags = of_closes != trusted
    if starts[-1] in lasting:
        faulty[starts[-1] :] = False
    for split in splits:
        faulty |= _missed_by(split, closes)
    return faulty


def is_rewriting(closes: Series, settled: Series, splits: Sequence[Split]) -> bool:
    """Whether the closes would change all the settled ones that they repeat, by one factor."""
    repeated = closes[settled.has(closes.days)]
    if not len(repeated):
        return False
    changes = np.log(repeated.values / settled.at(repeated.days))
    change = float(changes[0])
    is_like_a_split = any(abs(abs(change) - abs(log(split.ratio))) < _ROUNDING for split in splits)
    is_uniform = np.ptp(changes) < _ROUNDING and (len(repeated) > 1 or is_like_a_split)
    return bool(is_uniform and abs(change) > 2 * _ROUNDING)


def _logs(closes: Series, splits: Sequence[Split]) -> Floats:
    return np.log(closes.values / ratios_until(splits, closes.days))


def _levels(logs: Floats, step: float) -> NDArray[np.int64]:
    """For each price, how many steps of this size have led to it, up or down."""
    moves = np.diff(logs, prepend=logs[0])
    is_step = abs(abs(moves) - step) < min(_LEEWAY, step / 5)
    return np.cumsum(np.sign(moves) * is_step).astype(np.int64)


def _missed_by(split: Split, closes: Series) -> Flags:
    missed, step = np.zeros(len(closes), bool), abs(log(split.ratio))
    age = split.day.toordinal() - closes.days
    near = (age > 0) & (age <= _DAYS_BEFORE_A_SPLIT)
    if near.any() and step > _LEEWAY:
        levels = _levels(np.log(closes.values[near]), step)
        missed[near] = (levels != 0) & (levels[-1] == 0)
    return missed
