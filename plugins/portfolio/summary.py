"""The headline figures and the value chart."""

from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from django.utils.html import escape

from stockmaniac.accounting.money import exact
from stockmaniac.ledger.reports import OBSTACLES
from stockmaniac.notation import display
from stockmaniac.pages.periods import PERIODS, named_periods
from stockmaniac.pages.place import Place
from stockmaniac.pages.value_chart import value_chart


class DayChange(NamedTuple):
    day: date
    amount: Decimal
    ratio: float | None


class Summary:
    def __init__(self, place: Place) -> None:
        self.place = place
        self.performance = place.performance

    @property
    def periods(self) -> list[tuple[str, str, str]]:
        """Name, title and link of the usual ones. Leaving a fixed period leaves its last day."""
        back = {"day": None} if self.place.period.last_day else {}
        return [(p.name, str(p.title), self.place.url(period=p.name, **back)) for p in PERIODS]

    @cached_property
    def named_periods(self) -> list[tuple[str, str, str]]:
        return [
            (each.name, str(each.title), self.place.url(period=each.name, day=each.last_day))
            for each in named_periods(self.place.request.user)
        ]

    @property
    def shows_named_period(self) -> bool:
        """No longer once another day is picked."""
        last = self.place.period.last_day
        return bool(last and self.place.day == min(last, self.place.request.user.today))

    @cached_property
    def day_change(self) -> DayChange | None:
        """On a weekend or holiday, that of the last trading day."""
        prices = [each.price for each in self.place.holdings.open if each.day_change is not None]
        if not prices:
            return None
        day = max(price.day for price in prices if price)
        change = self.place.ledger.performance(day, day)
        if change.obstacle:
            return None
        values, inflows, _outflows = (array[change.days] for array in change.timeline.funded)
        gain, invested = change.approximate_gain, float(values[0] + inflows[-1])
        return DayChange(day, exact(gain), gain / invested if invested > 0 else None)

    @property
    def first_day(self) -> date:
        return max(self.performance.first, self.performance.timeline.first)

    @property
    def missing(self) -> list[str]:
        """What the total lacks."""
        holdings, securities = self.place.holdings, self.place.book.records.securities
        return holdings.unconverted + sorted(
            {securities[each.security].name for each in holdings.unpriced}
        )

    @property
    def old_rates(self) -> list[tuple[str, date | None]]:
        rates = sorted(self.place.holdings.rates.items())
        return [(currency, rate.day) for currency, rate in rates if rate.is_old(self.place.day)]

    @property
    def twr_obstacle(self) -> str:
        return str(OBSTACLES[self.performance.obstacle]) if self.performance.obstacle else ""

    @property
    def irr_obstacle(self) -> str:
        return (
            str(OBSTACLES[self.performance.irr_obstacle]) if self.performance.irr_obstacle else ""
        )

    def chart(self) -> str:
        key = value_chart, self.performance, display.notation()
        return self.place.ledger.remember(key, lambda: escape(value_chart(self.performance)))
