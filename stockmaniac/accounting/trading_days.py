"""The days on which a selection's securities were really priced.

A weekday is not enough: a holiday would count as a day without movement, a coin moves on Sundays,
and a flat that is valued once a quarter has four trading days a year.
"""

import numpy as np

from stockmaniac.accounting import returns
from stockmaniac.accounting.series import Flags, Floats
from stockmaniac.accounting.timeline import Timeline


class TradingDays:
    """Those among some of a timeline's days, of which the first is the close before a period."""

    def __init__(self, timeline: Timeline, days: slice) -> None:
        priced = _priced_days(timeline)
        self.flags: Flags = priced[days]
        # A short period is judged together with the year before it.
        window = slice(max(min(days.start, days.stop - 1 - returns.DAYS_A_YEAR), 0), days.stop)
        nights_held = int(timeline.holds_securities[window][:-1].sum())
        self.a_year = int(priced[window][1:].sum()) / max(nights_held, 1) * returns.DAYS_A_YEAR
        """About 252 for shares, and 365 for coins."""

    def volatility_and_sharpe(
        self, index: Floats | None, safe_rate: float = 0
    ) -> tuple[float | None, float | None]:
        """Both yearly, of an index with a point for each of the days."""
        if index is None:
            return None, None
        traded = np.append(index[0], index[1:][self.flags[1:]])
        return returns.volatility_and_sharpe(traded, self.a_year, safe_rate)


def _priced_days(timeline: Timeline) -> Flags:
    """For each of its days, whether a security that was held overnight got a price."""
    origin, last = timeline.start.toordinal(), timeline.last.toordinal()
    trading = np.zeros(last - origin + 1, bool)
    for position in timeline.valuation.positions(timeline.selection):
        prices = timeline.valuation.prices(position.security).points
        opened = None
        spans = []
        for step in position.steps:
            if step.quantity:
                opened = opened or step.day.toordinal()
            elif opened:
                spans.append((opened, min(step.day.toordinal(), last)))
                opened = None
        for since, until in [*spans, (opened, last)] if opened else spans:
            days = prices.days[prices.last_index(since) + 1 : prices.last_index(until) + 1]
            trading[days - origin] = True
    return trading
