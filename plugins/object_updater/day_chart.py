"""The intraday log of one day, as a line."""

from decimal import Decimal
from typing import NamedTuple

import numpy as np
from django.utils import timezone

from stockmaniac.accounting.money import exact
from stockmaniac.market.intraday import latest_day
from stockmaniac.market.models import Listing


class DayChart(NamedTuple):
    points: str
    """For an SVG polyline in a square of 100."""
    first: str
    last: str
    low: Decimal
    high: Decimal


def day_chart(listing: Listing) -> DayChart | None:
    ticks = list(latest_day(listing))
    if len(ticks) < 2:
        return None
    times, prices = np.array([(tick.time.timestamp(), tick.price) for tick in ticks]).T
    across = 100 * (times - times[0]) / np.ptp(times)
    down = 50 - 92 * (prices - (prices.min() + prices.max()) / 2) / (np.ptp(prices) or 1)
    first, last = (f"{timezone.localtime(tick.time):%H:%M}" for tick in (ticks[0], ticks[-1]))
    points = " ".join(f"{x:.2f},{y:.2f}" for x, y in zip(across, down, strict=True))
    return DayChart(points, first, last, exact(prices.min()), exact(prices.max()))
