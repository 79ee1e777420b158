"""A period cut into days, months or years, each with its value, payments, gain and return."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum
from functools import cached_property
from math import isnan
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stockmaniac.accounting.money import Total, exact
from stockmaniac.accounting.performance import Performance
from stockmaniac.accounting.series import Floats


class Unit(StrEnum):
    """How long a stretch is."""

    DAY = "day"
    MONTH = "month"
    YEAR = "year"


class Stretch(NamedTuple):
    """One of them. The first and the last of a period may be cut short."""

    first: date
    last: date
    value: Decimal
    is_complete: bool
    """Whether the value has every currency in it."""
    net_flows: Decimal
    paid_in: Decimal
    gain: Decimal
    twr: float | None


def paid_in(performance: Performance) -> Floats:
    """For each of the period's days, the start value and the net flows since; NaN once unknown."""
    timeline, days = performance.timeline, performance.days
    start = np.nan if timeline.lacks_rate[days.start] else timeline.values[days.start]
    return np.append(start, timeline.net_flows[days][1:]).cumsum()


@dataclass(frozen=True)
class Stretches:
    """Worked out as arrays, so that only those which are looked at become objects."""

    performance: Performance
    unit: Unit

    def __len__(self) -> int:
        return len(self._edges) - 1

    def __getitem__(self, number: int) -> Stretch:
        """Oldest first."""
        performance, timeline = self.performance, self.performance.timeline
        before, end = self._edges.item(number), self._edges.item(number + 1)
        twr, place = self.returns.item(number), performance.days.start + end
        value = Total(exact(timeline.values.item(place)), not timeline.lacks_rate[place])
        return Stretch(
            performance.day_at(before + 1),
            performance.day_at(end),
            value.shown,
            value.complete,
            exact(self._net_flows.item(number)),
            exact(self._paid_in.item(end)),
            exact(self.gains.item(number)),
            None if isnan(twr) else twr,
        )

    @cached_property
    def last_days(self) -> list[date]:
        """The day on which each ends."""
        return [self.performance.day_at(end) for end in self._edges[1:].tolist()]

    @cached_property
    def gains(self) -> Floats:
        """NaN where a rate is missing."""
        timeline, days = self.performance.timeline, self.performance.days
        values = np.where(timeline.lacks_rate[days], np.nan, timeline.values[days])
        return np.diff(values[self._edges]) - self._net_flows

    @cached_property
    def returns(self) -> Floats:
        """Time-weighted; NaN where `Performance` would name an obstacle, or nothing was at work."""
        performance, starts = self.performance, self._edges[:-1]
        blocked = performance.lacks_rate | performance.is_negative
        growth = np.where(blocked[1:] | blocked[:-1], np.nan, performance.growth)
        at_work = np.add.reduceat(performance.money_at_work, starts) > 0
        return np.where(at_work, np.multiply.reduceat(growth, starts) - 1, np.nan)

    @cached_property
    def _net_flows(self) -> Floats:
        flows = self.performance.timeline.net_flows[self.performance.days]
        return np.add.reduceat(flows[1:], self._edges[:-1])

    @cached_property
    def _paid_in(self) -> Floats:
        return paid_in(self.performance)

    @cached_property
    def _edges(self) -> NDArray[np.intp]:
        """The places among the period's days of the close before it, and of each stretch's end."""
        count = self.performance.days.stop - self.performance.days.start - 1
        days = np.datetime64(self.performance.day_at(1)) + np.arange(count)
        units = days.astype(f"datetime64[{self.unit[0].upper()}]")
        return np.append(np.unique(units, return_index=True)[1], count)
