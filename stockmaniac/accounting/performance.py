"""How a selection did over a period.

A period includes both its days, and starts from the close of the day before the first. Before
rounding, the gain (end value - start value - net flows) equals the sum of its `Sources`.
"""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from enum import StrEnum
from functools import cached_property
from math import expm1, inf
from typing import NamedTuple

import numpy as np

from stockmaniac.accounting import returns
from stockmaniac.accounting.entries import Kind
from stockmaniac.accounting.flows import Flow
from stockmaniac.accounting.money import UNKNOWN, Total, summed
from stockmaniac.accounting.records import Posting
from stockmaniac.accounting.series import Flags, Floats
from stockmaniac.accounting.timeline import NOISE, Course, Timeline
from stockmaniac.accounting.trading_days import TradingDays
from stockmaniac.accounting.valuation import Holdings


class Obstacle(StrEnum):
    """Why a ratio cannot be given."""

    NOTHING_INVESTED = "nothing_invested"
    MISSING_RATE = "missing_rate"
    NEGATIVE_VALUE = "negative_value"
    NO_RATE_FITS = "no_rate_fits"


class DrawdownDays(NamedTuple):
    """The high before a fall, its low, and the day on which the high was regained."""

    peak: date
    trough: date
    recovery: date | None


class Sources(NamedTuple):
    """Where a gain came from. Each is signed as it adds to the gain."""

    realized: Decimal
    unrealized: Decimal
    dividends: Decimal
    interest: Decimal
    fees: Decimal
    taxes: Decimal
    cash_currency_gain: Decimal
    carried: Decimal
    """Gains that shares took with them when they left, less those they arrived with."""


@dataclass(frozen=True)
class Performance:
    """The figures from `first` to `last`, each worked out when it is first asked for."""

    timeline: Timeline
    first: date
    last: date

    @cached_property
    def start(self) -> Holdings:
        """The holdings at the close before the period."""
        return self._holdings(self.first - timedelta(1))

    @cached_property
    def end(self) -> Holdings:
        """The holdings at its last close."""
        return self._holdings(self.last)

    @cached_property
    def net_flows(self) -> Total:
        """What came in, less what went out."""
        return Total.of(flow.amount for flow in self.flows)

    @property
    def gain(self) -> Decimal:
        """The change in value that flows do not explain."""
        if self.start.unconverted or self.end.unconverted or not self.net_flows.complete:
            return UNKNOWN
        return self.end.value.amount - self.start.value.amount - self.net_flows.amount

    @property
    def approximate_gain(self) -> float:
        """The gain from the daily floats, which spares valuing each position exactly."""
        values, flows = self.timeline.values[self.days], self.timeline.net_flows[self.days]
        return float(values[-1] - values[0] - flows[1:].sum())

    @cached_property
    def sources(self) -> Sources:
        """The gain, taken apart."""
        postings = self.postings
        if self.timeline.selection.security is None:
            taxes = -summed(p.tax for p in postings if p.entry.kind is not Kind.BUY)
        else:  # taxes do not count for one security, so those inside its cost are given back
            taxes = summed(p.tax for p in postings if p.entry.kind is Kind.BUY)
        exchanged = summed(p.capital for p in postings if self.is_inner_transfer(p))
        return Sources(
            realized=summed(p.realized for p in postings),
            unrealized=_unrealized(self.end) - _unrealized(self.start),
            dividends=summed(p.income for p in postings if p.entry.kind is Kind.DIVIDEND),
            interest=summed(p.income for p in postings if p.entry.kind is Kind.INTEREST),
            fees=-summed(p.fee for p in postings),
            taxes=taxes,
            cash_currency_gain=_currency_gain(self.end) - _currency_gain(self.start) + exchanged,
            carried=summed(f.posting.shares_cost - f.amount for f in self.flows if f.in_kind),
        )

    @cached_property
    def obstacle(self) -> Obstacle | None:
        """Why there are no ratios, if there are none."""
        if self.lacks_rate.any():
            return Obstacle.MISSING_RATE
        return Obstacle.NEGATIVE_VALUE if self.is_negative.any() else None

    @cached_property
    def earned(self) -> Course:
        """The days that the time-weighted return is taken from, with the close before them."""
        return self._cut(self.timeline.earned)

    @cached_property
    def lacks_rate(self) -> Flags:
        """Those of them whose value or flows need a rate that is missing."""
        values, inflows, outflows = self.earned
        flags: Flags = self.timeline.lacks_rate[self.days] | np.isnan(inflows + outflows + values)
        return flags

    @cached_property
    def is_negative(self) -> Flags:
        """Those that end below zero with securities held."""
        return (self.earned.values < -NOISE) & self.timeline.holds_securities[self.days]

    @cached_property
    def money_at_work(self) -> Floats:
        """What each day's return is measured against."""
        return returns.money_at_work(self.earned, self.timeline.holds_securities[self.days])

    @cached_property
    def growth(self) -> Floats:
        """Each day's factor."""
        return returns.daily_growth(self.earned, self.money_at_work)

    @cached_property
    def index(self) -> Floats | None:
        """What 1 at the start has grown to at each close, flows apart."""
        return None if self.obstacle else np.append(1.0, self.growth.cumprod())

    @property
    def twr(self) -> float | None:
        """The time-weighted return, cumulative."""
        return None if self.index is None else float(self.index[-1]) - 1

    @property
    def yearly_twr(self) -> float | None:
        """The same as a rate a year, where the first payment is that long ago."""
        return returns.yearly(self.twr, self.years)

    @property
    def max_drawdown(self) -> float | None:
        """The index's deepest fall."""
        return None if self.index is None else returns.max_drawdown(self.index).depth

    @cached_property
    def drawdown_days(self) -> DrawdownDays | None:
        """When that fall happened, if there was any."""
        if self.index is None:
            return None
        _depth, peak, trough, recovery = returns.max_drawdown(self.index)
        if peak == trough:
            return None
        # The index keeps a Friday's high through the weekend.
        traded = np.flatnonzero(self.trading_days.flags[: peak + 1])
        if len(traded) and np.allclose(self.index[traded[-1] : peak], self.index[peak], rtol=1e-12):
            peak = int(traded[-1])
        recovered = None if recovery is None else self.day_at(recovery)
        return DrawdownDays(self.day_at(peak), self.day_at(trough), recovered)

    @property
    def volatility_and_sharpe(self) -> tuple[float | None, float | None]:
        """Both yearly, with a safe rate of zero."""
        return self.trading_days.volatility_and_sharpe(self.index)

    @cached_property
    def trading_days(self) -> TradingDays:
        """Those of the period."""
        return TradingDays(self.timeline, self.days)

    def day_at(self, place: int) -> date:
        """The day of a point of `index`."""
        return self.timeline.start + timedelta(self.days.start + place)

    @property
    def irr(self) -> float | None:
        """The money-weighted return, yearly."""
        return None if self._continuous_rate is None else expm1(self._continuous_rate)

    @property
    def irr_obstacle(self) -> Obstacle | None:
        """Why there is no IRR, if there is none."""
        if self.obstacle or self.irr is not None:
            return self.obstacle
        return Obstacle.NO_RATE_FITS if self.was_invested else Obstacle.NOTHING_INVESTED

    @property
    def was_invested(self) -> bool:
        """Whether anything was held or paid in the period."""
        values, inflows, outflows = self._cut(self.timeline.funded)
        return bool((abs(values) > NOISE).any() or inflows[1:].any() or outflows[1:].any())

    @property
    def years(self) -> float:
        """From the period's first payment to its end."""
        paid = np.flatnonzero(self._payments)
        return float(len(self._payments) - 1 - paid[0]) / returns.DAYS_A_YEAR if len(paid) else 0.0

    @property
    def years_invested(self) -> float:
        """How long money was at work, which leaves out the nights on which nothing was held."""
        nights = abs(self._cut(self.timeline.funded).values[:-1]) > NOISE
        return int(nights.sum()) / returns.DAYS_A_YEAR or self.years

    @property
    def money_weighted(self) -> float | None:
        """The IRR, but for money at work less than a year the return of just that time."""
        if (rate := self._continuous_rate) is None:
            return None
        return expm1(rate * min(self.years_invested, 1) if rate > -inf else rate)

    @cached_property
    def _continuous_rate(self) -> float | None:
        if self.obstacle:
            return None
        values, inflows, outflows = self._cut(self.timeline.funded)
        nothing_back = abs(values[-1]) <= NOISE and outflows[1:].max(initial=0) <= NOISE
        if nothing_back and values[0] + inflows[1:].sum() > NOISE:
            return -inf
        return returns.continuous_rate(self._payments)

    @cached_property
    def _payments(self) -> Floats:
        values, inflows, outflows = self._cut(self.timeline.funded)
        payments = outflows - inflows
        payments[0] = -values[0]
        payments[-1] += values[-1]
        return payments

    @cached_property
    def flows(self) -> list[Flow]:
        """Those of the period."""
        return [flow for flow in self.timeline.flows if self.first <= flow.day <= self.last]

    @cached_property
    def postings(self) -> list[Posting]:
        """Those of the period."""
        return [p for p in self.timeline.postings if self.first <= p.entry.day <= self.last]

    @cached_property
    def days(self) -> slice:
        """The period's part of the timeline's arrays, with the close before it."""
        index = self.timeline.index
        return slice(index(self.first - timedelta(1)), index(self.last) + 1)

    def _cut(self, course: Course) -> Course:
        return Course(*(array[self.days] for array in course))

    def _holdings(self, day: date) -> Holdings:
        return self.timeline.valuation.holdings(self.timeline.selection, day)

    def is_inner_transfer(self, posting: Posting) -> bool:
        """Between two accounts inside. Its two sides differ if it changes currency on the way."""
        portfolios = self.timeline.valuation.terms.portfolios
        return posting.counterpart in self.timeline.selection.portfolios and all(
            portfolios[side].tracks_cash for side in (posting.portfolio, posting.counterpart)
        )


def _unrealized(holdings: Holdings) -> Decimal:
    return summed(holding.unrealized for holding in holdings.open)


def _currency_gain(holdings: Holdings) -> Decimal:
    return summed(account.currency_gain for account in holdings.accounts)
