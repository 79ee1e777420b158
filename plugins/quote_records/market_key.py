"""Livermore's Market Key: each close goes into one of six columns, or into none.

The two sides mirror each other, so everything is written for a `side`, which is 1 for up and -1 for
down. A day's column and signal depend on no later price. Only a pivotal point is marked afterwards,
on the day that the price turns.
"""

from collections.abc import Iterable
from copy import copy
from enum import Enum, IntEnum, auto
from typing import NamedTuple

UP, DOWN = 1, -1
_NOISE = 1e-9


class Column(IntEnum):
    """Its sign is its side."""

    SECONDARY_RALLY = 3
    NATURAL_RALLY = 2
    UPWARD_TREND = 1
    DOWNWARD_TREND = -1
    NATURAL_REACTION = -2
    SECONDARY_REACTION = -3


TREND, NATURAL, SECONDARY = 1, 2, 3
"""Times a side, each is a column."""


class Cause(Enum):
    """Why a signal fires, said of a buy."""

    TREND_RESUMES = auto()  # an entry in the upward trend, clearly above its pivot
    TREND_FLIPS = auto()  # to upward, through the natural rally's pivot
    FALSE_BREAK = auto()  # just under the downward trend's pivot, then clearly above it
    PIVOT_HOLDS = auto()  # a reaction ends near that pivot, and the price rises


class Signal(NamedTuple):
    side: int
    cause: Cause


class Swing(NamedTuple):
    size: float
    in_percent: bool

    def at(self, price: float) -> float:
        """In points, for a move from that price."""
        return price * self.size / 100 if self.in_percent else self.size

    def confirmation(self, price: float) -> float:
        """How far past that price a move must go to count."""
        return self.at(price) / 2


class MarketKey:
    """The records of some prices. Days are named by their place among those."""

    def __init__(self, swing: Swing, start: Column | None = None) -> None:
        """With `start`, the first price goes into that column."""
        self.swing = swing
        self.count = 0
        self._columns = bytearray()  # small, since records are kept for many securities
        self.pivotal: list[int] = []
        self.signals: dict[int, Signal] = {}
        self.pivots: dict[int, float] = {}
        """Those in force, by column."""
        self.column = self.trend = int(start or 0)
        self._last: dict[int, float] = {}
        self._last_place = 0
        self._used: set[tuple[int, Cause]] = set()

    def column_of(self, place: int) -> Column | None:
        number = self._columns[place] - SECONDARY
        return Column(number) if number else None

    def after(self, prices: Iterable[float]) -> "MarketKey":
        """New records, with these prices added."""
        key = copy(self)
        vars(key).update({name: copy(value) for name, value in vars(self).items()})
        for price in prices:
            key._columns.append(key._record(price) + SECONDARY)  # noqa: SLF001
            key.count += 1
        return key

    def _record(self, price: float) -> int:
        """Gives the price's column, or 0."""
        before, last = self.column, self._last.get(self.column)
        if last is None or not before:
            return self._begin(price)
        side, column = (UP if before > 0 else DOWN), 0
        move = side * (price - last)
        if move > _NOISE * price:
            column = self._column_for(price, side)
        elif -move >= self.swing.at(last) - _NOISE * price:
            self._turn(last)
            column = self._column_for(price, -side)
        if move < 0 and (signal := self._recovery(price, -side, last)):
            self.signals[self.count] = signal
        if column:
            self._enter(price, column)
        return column

    def _begin(self, price: float) -> int:
        first = self._last.setdefault(0, price)
        if not self.column and abs(price - first) >= self.swing.at(first) - _NOISE * price:
            self.column = self.trend = UP if price > first else DOWN
        if self.column:
            self._last[self.column], self._last_place = price, self.count
        return self.column

    def _turn(self, last: float) -> None:
        if abs(self.column) != SECONDARY:
            self.pivots[self.column] = last
            self.pivotal.append(self._last_place)
            self._used = {each for each in self._used if each[0] != self.column}

    def _column_for(self, price: float, side: int) -> int:
        trend, natural = side * TREND, side * NATURAL
        if (
            self.column == trend
            or self._is_beyond_last(price, side, trend)
            or self._is_past_pivot(price, side, natural)
        ):
            return trend
        if (
            self.column == natural
            or natural not in self._last
            or self._is_beyond_last(price, side, natural)
        ):
            return natural
        return side * SECONDARY

    def _enter(self, price: float, column: int) -> None:
        self.column, self._last[column], self._last_place = column, price, self.count
        if abs(column) != TREND:
            return
        side, flips = column, column != self.trend
        resumes = self._is_past_pivot(price, side, column)
        if flips and self._is_past_pivot(price, side, side * NATURAL):
            self.signals[self.count] = Signal(side, Cause.TREND_FLIPS)
        elif resumes:
            self.signals[self.count] = Signal(side, Cause.TREND_RESUMES)
        if flips or resumes:
            self.trend = side
            self.pivots.pop(column, None)
            for forgotten in (NATURAL, -NATURAL, SECONDARY, -SECONDARY):
                self._last.pop(forgotten, None)
                self.pivots.pop(forgotten, None)

    def _recovery(self, price: float, side: int, last: float) -> Signal | None:
        """The signal of a price that comes back toward `side` from the last entry."""
        trend = -side * TREND
        pivot = self.pivots.get(trend)
        if pivot is None:
            return None
        short_of_pivot, margin = side * (last - pivot), self.swing.confirmation(pivot)
        if self.column == -side * NATURAL:
            cause = Cause.PIVOT_HOLDS
            fires = short_of_pivot <= margin + _NOISE * price and self._is_past(price, side, last)
        else:
            # A turn makes the last entry the pivot, which leaves no break to take back.
            cause = Cause.FALSE_BREAK
            has_broken = self.column == trend and -margin + _NOISE * price < short_of_pivot < 0
            fires = has_broken and self._is_past(price, side, pivot)
        if not fires or (trend, cause) in self._used:
            return None
        self._used.add((trend, cause))
        return Signal(side, cause)

    def _is_beyond_last(self, price: float, side: int, column: int) -> bool:
        return column in self._last and side * (price - self._last[column]) > _NOISE * price

    def _is_past_pivot(self, price: float, side: int, column: int) -> bool:
        return column in self.pivots and self._is_past(price, side, self.pivots[column])

    def _is_past(self, price: float, side: int, mark: float) -> bool:
        return side * (price - mark) >= self.swing.confirmation(mark) - _NOISE * price
