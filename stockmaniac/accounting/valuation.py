"""A replayed book joined with prices: what it holds and is worth on any day, exactly."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple, Self

from stockmaniac.accounting.entries import TRADES
from stockmaniac.accounting.money import UNKNOWN, ZERO, Total, major_unit
from stockmaniac.accounting.prices import Closes, Price, PriceHistory
from stockmaniac.accounting.rates import Rate
from stockmaniac.accounting.records import Position, Replay, Selection
from stockmaniac.accounting.subtotals import Span, Subtotal, in_groups, sum_up
from stockmaniac.accounting.successors import with_successor_prices


@dataclass(slots=True)
class Holding:
    """A position on one day. Money is in the base currency unless it is called local."""

    portfolio: int
    security: int
    currency: str
    quantity: Decimal
    price: Price | None
    day_change: float | None
    rate: Rate
    local_value: Decimal
    value: Decimal
    local_cost: Decimal
    cost: Decimal
    realized: Decimal
    income: Decimal

    @property
    def unrealized(self) -> Decimal:
        """What closing the position at its price would gain."""
        return self.value - self.cost

    @property
    def unrealized_ratio(self) -> Decimal:
        """That gain as a part of the cost."""
        return self.unrealized / abs(self.cost) if self.cost else UNKNOWN

    @property
    def price_gain(self) -> Decimal:
        """The part of the unrealised gain that the price made, at this day's rate."""
        return (self.local_value - self.local_cost) * self.rate.value

    @property
    def currency_gain(self) -> Decimal:
        """The part that the exchange rate made."""
        return self.unrealized - self.price_gain


class Cash(NamedTuple):
    """One currency in one portfolio on one day."""

    portfolio: int
    currency: str
    amount: Decimal
    rate: Rate
    value: Decimal
    currency_gain: Decimal


@dataclass(frozen=True)
class Holdings:
    """Everything in a selection on one day, closed positions too."""

    day: date
    positions: list[Holding]
    accounts: list[Cash]

    @cached_property
    def open(self) -> list[Holding]:
        """The positions that have shares."""
        return [holding for holding in self.positions if holding.quantity]

    @cached_property
    def cash(self) -> Total:
        """All cash."""
        return Total.of(account.value for account in self.accounts)

    @cached_property
    def value(self) -> Total:
        """Securities and cash, without what has no price or rate."""
        return Total.of(item.value for item in self._valued())

    @property
    def unpriced(self) -> list[Holding]:
        """Open positions without any price."""
        return [holding for holding in self.open if holding.price is None]

    @cached_property
    def rates(self) -> dict[str, Rate]:
        """The rates that the value needs, by currency."""
        return {major_unit(item.currency)[0]: item.rate for item in self._valued()}

    @property
    def unconverted(self) -> list[str]:
        """Currencies without any rate."""
        return sorted(currency for currency, rate in self.rates.items() if rate.value.is_nan())

    def _valued(self) -> Iterator[Holding | Cash]:
        yield from self.open
        yield from (account for account in self.accounts if account.amount)


class Valuation:
    """Values a replay with the closes of its securities.

    What `earlier` has worked out from the very same strands and closes is taken over.
    """

    def __init__(
        self, book: Replay, closes: Mapping[int, Closes], earlier: Self | None = None
    ) -> None:
        self.book = book
        self.terms = book.terms
        self.closes = closes
        self._prices: dict[int, PriceHistory] = {}
        self._subtotals: dict[frozenset[int], tuple[Span, list[Subtotal]]] = {}
        if earlier:
            self._take_over(earlier)

    def prices(self, security: int) -> PriceHistory:
        """One security's prices."""
        if security not in self._prices:
            self._prices[security] = with_successor_prices(self.book, security, self._own_prices)
        return self._prices[security]

    def positions(self, selection: Selection) -> list[Position]:
        """The positions that a selection has ever had."""
        return [position for key, position in self.book.positions.items() if selection.covers(*key)]

    def holdings(self, selection: Selection, day: date) -> Holdings:
        """The selection at the end of a day."""
        holdings = (self._holding(position, day) for position in self.positions(selection))
        return Holdings(day, [each for each in holdings if each], list(self._cash(selection, day)))

    def subtotals(self, selection: Selection, last: date) -> Iterator[Subtotal]:
        """The selection's securities, from the eve of the book's first entry."""
        first = min(self.book.entries[0].day, last) if self.book.entries else last
        span = first.toordinal() - 1, last.toordinal()
        if selection.security is not None:
            yield from sum_up(self.terms, self.positions(selection), self.prices, span)
            return
        for group in in_groups(self.terms, self.book.positions.values()):
            securities = frozenset(position.security for position in group)
            kept = self._subtotals.get(securities)
            if kept is None or kept[0] != span:
                kept = span, sum_up(self.terms, group, self.prices, span)
                self._subtotals[securities] = kept
            yield from (each for each in kept[1] if each.portfolio in selection.portfolios)

    def market_value(self, security: int, quantity: Decimal, day: date) -> Decimal:
        """What some shares were worth on a day."""
        currency, multiplier = self.terms.securities[security]
        price = self.prices(security).on(day)
        rate = self.terms.rates.on(day, currency, self.terms.base)
        return quantity * price.value * multiplier * rate.value if price else UNKNOWN

    def _take_over(self, earlier: Self) -> None:
        unchanged = {
            security
            for linked, strand in self.book.strands.items()
            if strand is earlier.book.strands.get(linked)
            and all(self.closes.get(pk) is earlier.closes.get(pk) for pk in linked)
            for security in linked
        }
        # Copies, since other threads may still be adding to them.
        prices, subtotals = earlier._prices.copy(), earlier._subtotals.copy()
        self._prices = {pk: each for pk, each in prices.items() if pk in unchanged}
        self._subtotals = {group: each for group, each in subtotals.items() if group <= unchanged}

    def _own_prices(self, security: int) -> PriceHistory:
        entries = self.book.strand_of(security).entries
        trades = [each for each in entries if each.security == security and each.kind in TRADES]
        return PriceHistory.merge(self.terms, security, self.closes.get(security, Closes()), trades)

    def _holding(self, position: Position, day: date) -> Holding | None:
        step = position.on(day)
        if step is None:
            return None
        currency, multiplier = self.terms.securities[position.security]
        price, change = self.prices(position.security).with_change(day)
        rate = self.terms.rates.on(day, currency, self.terms.base)
        local_value = value = ZERO
        if step.quantity:
            local_value = step.quantity * price.value * multiplier if price else UNKNOWN
            value = local_value * rate.value
        return Holding(
            position.portfolio,
            position.security,
            currency,
            step.quantity,
            price,
            change,
            rate,
            local_value,
            value,
            step.local_cost,
            step.cost,
            step.realized,
            step.income,
        )

    def _cash(self, selection: Selection, day: date) -> Iterator[Cash]:
        for (portfolio, currency), account in self.book.accounts.items():
            if selection.covers(portfolio, None) and (balance := account.on(day)):
                rate = self.terms.rates.on(day, currency, self.terms.base)
                value = balance.amount and balance.amount * rate.value
                yield Cash(portfolio, currency, balance.amount, rate, value, value - balance.booked)
