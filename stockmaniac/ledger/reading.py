"""The one way to a book's figures: `Ledger(scope)`."""

from collections.abc import Callable, Hashable, Mapping
from copy import copy
from datetime import date
from decimal import Decimal
from typing import TypeVar

from django.http import Http404

from stockmaniac.accounting.entries import Entry, Kind
from stockmaniac.accounting.lots import Lot
from stockmaniac.accounting.money import exact
from stockmaniac.accounting.performance import Performance
from stockmaniac.accounting.prices import PriceHistory
from stockmaniac.accounting.records import Position, Selection
from stockmaniac.accounting.replay import replay_security
from stockmaniac.accounting.timeline import Timeline
from stockmaniac.accounting.valuation import Holdings
from stockmaniac.ledger.cache import calculated
from stockmaniac.ledger.models import Portfolio, Security
from stockmaniac.ledger.scope import Scope

T = TypeVar("T")


class Ledger:
    """One state of a book, as far as a scope reaches.

    Threads share its portfolios and securities: to change one, fetch it from the scope.
    """

    def __init__(self, scope: Scope, *, is_trial: bool = False) -> None:
        self.scope = scope
        self._calculated = calculated(scope.owner, is_trial=is_trial)
        self.stamps = self._calculated.stamps
        self.records = self._calculated.records
        self.valuation = self._calculated.valuation
        self.terms = self.valuation.terms
        self.currency = self.terms.base

    def only(self, *portfolio_ids: int) -> "Ledger":
        """The same state, for fewer portfolios."""
        narrower = copy(self)
        narrower.scope = self.scope.only(portfolio_ids)
        return narrower

    @property
    def portfolios(self) -> dict[int, Portfolio]:
        return {pk: each for pk, each in self.records.portfolios.items() if self.scope.includes(pk)}

    @property
    def securities(self) -> Mapping[int, Security]:
        """All of the owner's; for a guest, only those in the portfolios."""
        if not self.scope.is_guest:
            return self.records.securities
        return {each.security: self.records.securities[each.security] for each in self.positions()}

    def positions(self, security: int | None = None) -> list[Position]:
        """Every position that there has ever been."""
        return self.valuation.positions(self._selection(security))

    def holdings(self, day: date, security: int | None = None) -> Holdings:
        return self.valuation.holdings(self._selection(security), day)

    def timeline(self, through: date, security: int | None = None) -> Timeline:
        """The daily values, through that day at least."""
        selection, last = self._selection(security), max(through, self.scope.viewer.today)
        return self.remember(
            (Timeline, security, last), lambda: Timeline(self.valuation, selection, last)
        )

    def values_by_portfolio(self, day: date) -> dict[int, Decimal]:
        """From the daily floats, so as not to value each position exactly."""
        timeline = self.timeline(day)
        place = timeline.index(day)
        values = {pk: exact(daily[place]) for pk, daily in timeline.values_by_portfolio.items()}
        if timeline.lacks_rate[place]:
            return {pk: x or self.only(pk).holdings(day).value.shown for pk, x in values.items()}
        return values

    def performance(
        self, first: date | None, last: date, security: int | None = None
    ) -> Performance:
        """From `first`, or without it from the first transaction."""
        timeline = self.timeline(last, security)
        period = timeline, first or min(timeline.first, last), last
        return self.remember(period, lambda: Performance(*period))

    def remember(self, key: Hashable, make: Callable[[], T]) -> T:
        """Keep what follows from these portfolios and the key alone, until the book changes.

        Threads share the result, so it must not be changed.
        """
        return self._calculated.remember((self._selection(None), key), make)

    def revise(self, key: Hashable, make: Callable[[T | None], T]) -> T:
        """The same for a large result, of which `make` can reuse parts after a change.

        Only a few are kept, and they must not hold on to the ledger.
        """
        return self._calculated.revise((self._selection(None), key), make)

    def prices(self, security: int) -> PriceHistory:
        if security not in self.securities:
            raise Http404
        return self.valuation.prices(security)

    def open_lots(self, portfolio: int, security: int, day: date) -> list[Lot]:
        book = replay_security(self.records.replay, security, until=day)
        position = book.positions.get((portfolio, security))
        return list(position.lots.open) if position and self.scope.includes(portfolio) else []

    def would_go_short(self, entry: Entry) -> bool:
        """Whether adding or changing this entry takes its position below zero, or further below."""
        key = entry.portfolio, entry.security or 0
        now = self.records.replay.positions.get(key)
        if key[1] not in self.terms.securities:
            return entry.kind not in {Kind.BUY, Kind.DELIVER_IN}
        then = replay_security(self.records.replay, key[1], changed=entry).positions[key]
        return then.goes_short(now) is not None

    def _selection(self, security: int | None) -> Selection:
        return Selection(frozenset(self.portfolios), security)
