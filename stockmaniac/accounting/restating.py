"""Judge whether trades or prices already allow for later splits.

Some programs rewrite history when a share splits: 100 shares at 553 become 2,800 at 19.75. Split
again, they would be 28 times too many. Each judgement is a day: the figures allow for the splits up
to it. `AS_TRADED` allows for none, and None means that the evidence does not say.
"""

from collections.abc import Sequence
from datetime import date
from math import log

import numpy as np

from stockmaniac.accounting.series import Series
from stockmaniac.accounting.splits import Split, ratio_between, ratios_until

AS_TRADED = date.min
# How far, as a logarithm, a trade or the next day's close may lie from a close.
_USUAL_DEVIATION = 0.2
_SMALLEST_EVIDENCE = 0.08
_NEARBY_DAYS = 7
_SAME_SEASON_DAYS = 120


def judge_trade(day: date, price: float, traded: Series, splits: Sequence[Split]) -> date | None:
    """Compare a trade's price with that day's close as it was traded."""
    index = traded.last_index(day.toordinal())
    if index < 0 or day.toordinal() - traded.days[index] > _NEARBY_DAYS or not traded.values[index]:
        return None
    close = traded.values[index] / ratio_between(splits, date.fromordinal(traded.days[index]), day)
    later = [split.day for split in splits if split.day > day]
    return _best_fit(
        {
            end: abs(log(price * ratio_between(splits, day, end) / close))
            for end in [AS_TRADED, *later]
        }
    )


def judge_closes(
    closes: Series, splits: Sequence[Split], published: Series, trades: Series
) -> date | None:
    """Compare with the source's closes; else look for the splits' jumps; else ask the trades."""
    closes = closes[closes.values > 0]
    later = [split for split in splits if len(closes) and split.day.toordinal() > closes.days[0]]
    if not later:
        return None
    return (
        _compare(closes, later, published)
        or _look_for_jumps(closes, later)
        or _only_if_restated(_compare(closes, later, trades))
    )


def published_as_traded(closes: Series, splits: Sequence[Split]) -> Series:
    """A source's closes, multiplied back for the splits that it allows for and does not report."""
    hidden = [split for split in splits if split.entry and _is_smoothed(closes, split)]
    if not hidden:
        return closes
    return Series(closes.days, closes.values * ratios_until(hidden, closes.days))


def leaves_no_jump(prices: Series, split: Split) -> bool:
    """Whether the prices around a split ignore it. That is a hint, but too weak to act on."""
    before = prices.last_index(split.day.toordinal() - 1)
    around = prices[max(before, 0) : before + 2]
    if (
        len(around) < 2
        or around.days[1] - around.days[0] > _SAME_SEASON_DAYS
        or not around.values.all()
    ):
        return False
    fall = log(around.values[0] / around.values[1])
    return abs(fall) < _USUAL_DEVIATION < abs(fall - log(split.ratio)) / 2


def _is_smoothed(closes: Series, split: Split) -> bool:
    """Whether there are closes on both sides of the split, and none falls nearly as it would."""
    day, ratio = split.day.toordinal(), log(split.ratio)
    first, last = (
        closes.last_index(end) + 1 for end in (day - _NEARBY_DAYS - 1, day + _NEARBY_DAYS)
    )
    near = closes[first:last]
    if abs(ratio) < _SMALLEST_EVIDENCE or not (len(near) and near.days[0] < day <= near.days[-1]):
        return False
    return bool((np.log(near.values[:-1] / near.values[1:]) / ratio).max() < 1 / 3)


def _compare(closes: Series, splits: Sequence[Split], reference: Series) -> date | None:
    shared = closes[reference.has(closes.days) & (closes.days < splits[-1].day.toordinal())]
    if not len(shared):
        return None
    quotients = shared.values / reference.at(shared.days)
    return _best_fit(
        {
            end: float(np.abs(np.log(quotients * ratios_until(splits, shared.days, end))).mean())
            for end in [AS_TRADED, *(split.day for split in splits)]
        }
    )


def _look_for_jumps(closes: Series, splits: Sequence[Split]) -> date | None:
    for split in splits:
        day, ratio = split.day.toordinal(), log(split.ratio)
        # Brokers book a split a few days off, so the jump may lie anywhere near it.
        near = closes[abs(closes.days - day) <= _NEARBY_DAYS]
        if len(near) and near.days[0] < day <= near.days[-1]:
            fall = log(near.values[0] / near.values[-1])
            end = date.fromordinal(closes.days[-1])
            if verdict := _best_fit({AS_TRADED: abs(fall - ratio), end: abs(fall)}):
                return verdict
    return None


def _only_if_restated(verdict: date | None) -> date | None:
    # Closes that match the trades prove nothing: both may be restated.
    return None if verdict == AS_TRADED else verdict


def _best_fit(deviations: dict[date, float]) -> date | None:
    best = min(deviations, key=deviations.__getitem__)
    if deviations[best] > _USUAL_DEVIATION:
        return None
    is_clear = deviations[AS_TRADED] > max(2 * deviations[best], _SMALLEST_EVIDENCE)
    return best if is_clear else AS_TRADED
