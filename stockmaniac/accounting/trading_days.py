"""The days on which a selection's securities were really priced.

A weekday is not enough: a holiday would count as a day without movement, a coin moves on Sundays,
and a flat that is valued once a quarter has four trading days a year.
"""

import numpy as np

from stockmaniac.accounting.series import Flags
from stockmaniac.accounting.timeline import Timeline


def trading_days(timeline: Timeline) -> Flags:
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
