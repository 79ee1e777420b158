"""A security's price on any day, in its own currency and as traded then.

On one day the user's own price beats the source's close, and either beats a trade's price. The last
one on or before a day serves, adjusted for any split since.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from stockmaniac.accounting.entries import Entry
from stockmaniac.accounting.money import exact
from stockmaniac.accounting.records import Terms
from stockmaniac.accounting.restating import published_as_traded
from stockmaniac.accounting.series import NO_POINTS, Floats, Series
from stockmaniac.accounting.splits import Split, ratio_between, ratios_until, scaled

# A long weekend does not make a price old.
FRESH_DAYS = 5


class OwnCloses(NamedTuple):
    """Prices that the user typed or imported."""

    series: Series
    restated: date | None = None
    """They already allow for the splits up to this day."""

    def as_traded(self, splits: Sequence[Split]) -> Series:
        """The prices with any restating undone."""
        if not splits or not self.restated or self.restated < splits[0].day:
            return self.series
        ratios = ratios_until(splits, self.series.days, self.restated)
        return Series(self.series.days, self.series.values * ratios)


class Closes(NamedTuple):
    """What is stored about one security's prices."""

    own: Sequence[OwnCloses] = ()
    published: Series = NO_POINTS
    published_currency: str = ""

    def with_quote(self, day: date, price: float) -> "Closes":
        """With the source's latest quote as the close of its day. Itself, if it has that."""
        published = self.published.with_point(day.toordinal(), price)
        return self if published is self.published else self._replace(published=published)


class Price(NamedTuple):
    """A price, and the day that it is from."""

    value: Decimal
    day: date

    def is_old(self, on: date) -> bool:
        """Whether it is too old to pass without a remark."""
        return (on - self.day).days > FRESH_DAYS


@dataclass(frozen=True, slots=True)
class PriceHistory:
    """All that is known of one security's prices."""

    points: Series
    splits: Sequence[Split]

    @classmethod
    def merge(
        cls, terms: Terms, security: int, closes: Closes, trades: Sequence[Entry] = ()
    ) -> "PriceHistory":
        """Join the user's prices, the source's, and those of the trades."""
        currency, splits = terms.securities[security].currency, terms.splits.get(security, ())
        published = published_as_traded(closes.published, splits)
        points = terms.rates.convert(published, closes.published_currency, currency)
        for own in closes.own:
            points = own.as_traded(splits).over(points)
        has_close = points.has(np.array([trade.day.toordinal() for trade in trades], np.int32))
        if not has_close.all():
            unquoted = (trade for trade, known in zip(trades, has_close, strict=True) if not known)
            prices = {t.day: price for t in unquoted if (price := trade_price(terms, t))}
            points = points.over(Series.from_dates(prices))
        return cls(points, splits)

    @property
    def first_day(self) -> date | None:
        """The day of the oldest price."""
        return date.fromordinal(self.points.days[0]) if len(self.points) else None

    def on(self, day: date) -> Price | None:
        """The price of one share as it was counted on that day."""
        return self._price(self.points.last_index(day.toordinal()), day)

    def with_change(self, day: date) -> tuple[Price | None, float | None]:
        """The price, and while it is fresh, its change from the trading day before."""
        index = self.points.last_index(day.toordinal())
        price = self._price(index, day)
        if price is None or price.is_old(day):
            return price, None
        previous = self._price(index - 1, day)
        if previous is None or previous.is_old(price.day) or not previous.value:
            return price, None
        return price, float(price.value / previous.value) - 1

    def restated(self, through: date) -> Series:
        """The prices up to a day, for one share as it was counted on that day."""
        points = self.points[: self.points.last_index(through.toordinal()) + 1]
        if not self.splits:
            return points
        return Series(points.days, points.values / ratios_until(self.splits, points.days, through))

    def daily(self, first: int, last: int) -> Floats:
        """The price for every day from first to last; 0 before there is any."""
        prices = self.points.daily(first, last, before=0)
        for split in self.splits:
            day = split.day.toordinal()
            following = self.points.last_index(day - 1) + 1
            quoted = self.points.days[following] if following < len(self.points) else last + 1
            prices[max(day - first, 0) : max(quoted - first, 0)] /= float(split.ratio)
        return prices

    def _price(self, index: int, on: date) -> Price | None:
        if index < 0:
            return None
        value, day = (
            exact(self.points.values.item(index)),
            date.fromordinal(self.points.days.item(index)),
        )
        if self.splits and day < self.splits[-1].day:
            value = scaled(value, 1 / ratio_between(self.splits, day, on))
        return Price(value, day)


def trade_price(terms: Terms, trade: Entry) -> float | None:
    """What a buy or sell paid for one unit, in the security's currency, if that is anything."""
    currency, multiplier = terms.securities[trade.security or 0]
    price = trade.price or (trade.amount or 0) / (trade.quantity * multiplier)
    if trade.currency != currency:
        price *= terms.rates.on(trade.day, trade.currency, currency).value
    return float(price) if price and not price.is_nan() else None
