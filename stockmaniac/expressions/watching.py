"""What expressions and alerts look at: one user's book on one day, and one security in it."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from stockmaniac.accounting.indicators import last
from stockmaniac.accounting.records import Position
from stockmaniac.accounting.series import Days, Floats, Series
from stockmaniac.accounting.splits import ratio_between
from stockmaniac.accounting.valuation import Holdings
from stockmaniac.accounts.models import User
from stockmaniac.expressions.models import NamedExpression
from stockmaniac.ledger.models import Security
from stockmaniac.ledger.reading import Ledger
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.securities import find_securities

T = TypeVar("T")

Definitions = frozenset[tuple[str, str]]
"""A user's named expressions, as (name, text)."""


class Watch:
    """It keeps what it has read, so it serves for one page or one check."""

    def __init__(self, ledger: Ledger, day: date, holdings: Holdings | None = None) -> None:
        self.ledger, self.day, self.user = ledger, day, ledger.scope.viewer
        self._holdings = holdings
        self._kept: dict[object, Any] = {}
        self._scenes: dict[tuple[int, int | None], Scene] = {}

    @classmethod
    def of(cls, user: User) -> "Watch":
        """All that the user owns, today."""
        return cls(Ledger(Scope.of(user)), user.today)

    def once(self, load: Callable[..., T], *arguments: object) -> T:
        """What `load(watch, *arguments)` gives, worked out only the first time."""
        key = load, arguments
        if key not in self._kept:
            self._kept[key] = load(self, *arguments)
        result: T = self._kept[key]
        return result

    @cached_property
    def holdings(self) -> Holdings:
        return self._holdings or self.ledger.holdings(self.day)

    @cached_property
    def securities(self) -> Mapping[int, Security]:
        return self.ledger.securities

    @cached_property
    def expressions(self) -> list[NamedExpression]:
        """The viewer's, also in a book that is shared with them."""
        if "expressions" not in self.user.permitted:
            return []
        return list(NamedExpression.objects.filter(owner=self.user))

    @cached_property
    def definitions(self) -> Definitions:
        return frozenset((each.name, each.text) for each in self.expressions)

    @cached_property
    def positions(self) -> Mapping[int, list[Position]]:
        """By security, closed ones too."""
        found = defaultdict(list)
        for position in self.ledger.positions():
            found[position.security].append(position)
        return dict(found)

    @cached_property
    def held(self) -> Collection[int]:
        """The securities with an open position."""
        return {
            security: None
            for security, positions in self.positions.items()
            if any(each.held(self.day) for each in positions)
        }

    def security_named(self, symbol: str) -> int | None:
        return self.once(_security_named, symbol)

    def scene(self, security: int, portfolio: int | None = None) -> "Scene":
        """Without a portfolio, the security's positions count as one."""
        key = security, portfolio
        if key not in self._scenes:
            prices = self.once(_restated, security)
            self._scenes[key] = Scene(self, self.securities[security], portfolio, prices, self.day)
        return self._scenes[key]

    def split_since(self, security: int, day: date) -> Fraction:
        """How many shares one share of that day has become."""
        splits = self.ledger.terms.splits.get(security, ())
        if day > self.day:
            return 1 / ratio_between(splits, self.day, day)
        return ratio_between(splits, day, self.day)

    def in_todays_shares(self, security: Security, day: date, quote: float, currency: str) -> float:
        """A source's quote of that day, after any split and in the security's currency."""
        rate = self.ledger.terms.rates.on(day, currency, security.currency).value
        return quote * float(rate) / float(self.split_since(security.pk, day))

    def counting_day(self, security: int) -> date:
        """The day whose shares a limit that is typed now is meant in.

        That is the day of the price on the screen: a split of this morning may not be known yet.
        """
        history = self.ledger.valuation.prices(security)
        price = history.on(self.day)
        if price is None or price.is_old(self.day):
            return self.day
        return max([price.day, *(split.day for split in history.splits if split.day <= self.day)])


@dataclass(slots=True)
class Scene:
    """A security up to a moment. Its figures are asked for at its last `count` prices."""

    watch: Watch
    security: Security
    portfolio: int | None
    prices: Series
    """For shares as they are counted on the watch's day."""
    day: date
    quotes_so_far: Sequence[float] = ()
    """In a replay of the intraday log, those of its day up to its moment."""
    pending: set[str] = field(default_factory=set)
    """The names that are being worked out, so that a stop that names itself comes to an end."""

    def closes(self, count: int) -> Floats:
        return last(self.prices.values, count)

    def days(self, count: int) -> Days:
        """The days of those prices. The last price serves until the scene's own day."""
        days = np.ones(count, np.int32)
        known = self.prices.days[-count:]
        days[count - len(known) :] = known
        days[-1] = self.day.toordinal()
        return days

    @property
    def positions(self) -> list[Position]:
        everywhere = self.watch.positions.get(self.security.pk, [])
        return [each for each in everywhere if self.portfolio in {None, each.portfolio}]


def _restated(watch: Watch, security: int) -> Series:
    return watch.ledger.valuation.prices(security).restated(watch.day)


def _security_named(watch: Watch, symbol: str) -> int | None:
    found = find_securities(watch.securities.values(), symbol)
    return found[0].pk if len(found) == 1 else None
