"""A price for the new shares of a merger or spin-off, until they have one of their own.

Without it they would drop out of the total, which looks like a loss. As with a purchase, what was
given for them serves: the value that the old shares lost, less any cash.
"""

from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal
from fractions import Fraction

from stockmaniac.accounting.entries import Kind
from stockmaniac.accounting.money import ZERO
from stockmaniac.accounting.prices import PriceHistory
from stockmaniac.accounting.records import Posting, Replay
from stockmaniac.accounting.splits import ratio_between, scaled

# Between two prices that lie further apart, a fall tells nothing of a spin-off.
_LONGEST_FALL_DAYS = 35


def with_successor_prices(
    book: Replay, security: int, own_prices: Callable[[int], PriceHistory]
) -> PriceHistory:
    """The security's prices, with one for each merger or spin-off that finds no fresh one."""
    if all(posting.entry.to_security != security for posting in book.successions):
        return own_prices(security)
    strand = book.strand_of(security)
    entries = [posting.entry for posting in strand.successions]
    involved = {pk for entry in entries for pk in (entry.security, entry.to_security) if pk}
    known = {pk: own_prices(pk) for pk in involved}
    # In order, so that shares from a chain of them hand their price on.
    for posting in strand.successions:
        _Succession(strand, posting, known).set_price()
    return known[security]


class _Succession:
    """Worth is that of one old share on the entry's day, in the new security's currency."""

    def __init__(self, book: Replay, posting: Posting, known: dict[int, PriceHistory]) -> None:
        self.book, self.entry, self.known = book, posting.entry, known
        self.old, self.new = self.entry.security or 0, self.entry.to_security or 0
        self.ratio = self.entry.ratio or Fraction(1)
        self.old_shares = scaled(abs(posting.shares), 1 / self.ratio)
        self.currency, self.multiplier = book.terms.securities[self.new]

    def set_price(self) -> None:
        is_merger = self.entry.kind is Kind.MERGER
        day = self.entry.day if is_merger else self._day_of_fall()
        if day is None or self._has_price(day):
            return
        given = self._given_up() if is_merger else self._spun_off(day)
        prices = self.known[self.new]
        shares = self.ratio * ratio_between(prices.splits, self.entry.day, day)
        price = scaled(given, 1 / shares) / self.multiplier
        if price.is_finite() and price > 0:
            points = prices.points.with_point(day.toordinal(), float(price))
            self.known[self.new] = PriceHistory(points, prices.splits)

    def _has_price(self, day: date) -> bool:
        price = self.known[self.new].on(day)
        return price is not None and (price.day >= self.entry.day or not price.is_old(day))

    def _given_up(self) -> Decimal:
        return self._worth(self.old, self.entry.day) - self._cash()

    def _spun_off(self, day: date) -> Decimal:
        """The old shares' fall. Where that came on another day, the stated part of the cost."""
        share, after = self.entry.cost_share or ZERO, self._worth(self.old, day)
        stated = after * share / (1 - share) if share < 1 else ZERO
        earlier = self.known[self.old].on(self.entry.day - date.resolution)
        if earlier is None or (day - earlier.day).days > _LONGEST_FALL_DAYS:
            return stated
        before = self._worth(self.old, earlier.day)
        fall = before - after - self._cash() - sum(self._others_spun_off(day))
        return fall if fall.is_nan() or 2 * fall >= stated else stated

    def _others_spun_off(self, day: date) -> Iterator[Decimal]:
        alike = {
            entry.to_security: entry
            for entry in (posting.entry for posting in self.book.successions)
            if (entry.security, entry.day) == (self.old, self.entry.day)
        }
        for other, entry in alike.items():
            if other and other != self.new:
                yield scaled(self._worth(other, day), entry.ratio or Fraction(1))

    def _day_of_fall(self) -> date | None:
        """Until the old shares are priced anew, their price still has the new ones in it."""
        points = self.known[self.old].points
        index = points.last_index(self.entry.day.toordinal() - 1) + 1
        return date.fromordinal(points.days[index]) if index < len(points) else None

    def _worth(self, security: int, day: date) -> Decimal:
        """Of one share as it was counted on the entry's day, at its price on that day."""
        prices, then = self.known[security], self.entry.day
        price = prices.on(day)
        if price is None:
            return ZERO
        currency, multiplier = self.book.terms.securities[security]
        shares = ratio_between(prices.splits, then, day) / ratio_between(prices.splits, day, then)
        return scaled(price.value, shares) * multiplier * self._rate(currency)

    def _cash(self) -> Decimal:
        amount = self.entry.amount
        return amount * self._rate(self.entry.currency) / self.old_shares if amount else ZERO

    def _rate(self, currency: str) -> Decimal:
        return self.book.terms.rates.on(self.entry.day, currency, self.currency).value
