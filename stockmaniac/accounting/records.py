"""What a replay leaves: each position and cash account over time, and each entry's effect."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, groupby
from operator import attrgetter, itemgetter
from typing import NamedTuple

import numpy as np

from stockmaniac.accounting.entries import Entry, PortfolioTerms, SecurityTerms
from stockmaniac.accounting.lots import Lots, Match
from stockmaniac.accounting.money import ZERO
from stockmaniac.accounting.rates import Rates
from stockmaniac.accounting.series import Series
from stockmaniac.accounting.splits import Doubt, Split, ratio_between, scaled

_DAY = itemgetter(0)
# Skips a named tuple's constructor, which is Python code and would run twice for each entry.
_make = tuple.__new__
_POSTED = attrgetter("entry.day")


@dataclass(frozen=True)
class Terms:
    """Everything but the entries that a replay depends on."""

    base: str
    portfolios: Mapping[int, PortfolioTerms]
    securities: Mapping[int, SecurityTerms]
    rates: Rates
    splits: Mapping[int, Sequence[Split]] = field(default_factory=dict)
    """The splits that take effect, by security."""
    real_deliveries: frozenset[int] = frozenset()
    """Entries that look like a split's new shares, but that the user says are not."""


class Selection(NamedTuple):
    """The part of a book that figures are wanted for. One security comes without cash."""

    portfolios: frozenset[int]
    security: int | None = None

    def covers(self, portfolio: int, security: int | None) -> bool:
        """Whether that position, or with no security that portfolio's cash, is inside."""
        return portfolio in self.portfolios and (self.security is None or self.security == security)


class Step(NamedTuple):
    """A position at the end of a day. Gain and income are summed from its beginning."""

    day: date
    quantity: Decimal
    cost: Decimal
    local_cost: Decimal
    realized: Decimal
    income: Decimal


def most_missing(steps: Iterable[Step], splits: Sequence[Split], counted_on: date) -> Decimal:
    """How far below zero the lowest of them is, in shares as they were on that earlier day."""
    split_days = [split.day for split in splits]
    between_splits = groupby(steps, lambda step: bisect_right(split_days, step.day))
    lowest = (min(part, key=attrgetter("quantity")) for _, part in between_splits)
    return max(scaled(-s.quantity, 1 / ratio_between(splits, counted_on, s.day)) for s in lowest)


def _as_series(steps: "Sequence[Step] | Sequence[Balance]") -> Series:
    """The quantities of a position's steps, or the amounts of an account's."""
    days = np.array([step[0].toordinal() for step in steps], np.int32)
    return Series(days, np.array([float(step[1]) for step in steps]))


@dataclass
class Position:
    """One security in one portfolio."""

    portfolio: int
    security: int
    lots: Lots
    steps: list[Step] = field(default_factory=list)
    realized: Decimal = ZERO
    income: Decimal = ZERO
    closed_on: date | None = None

    def on(self, day: date) -> Step | None:
        """The state at the end of that day, if the position had begun."""
        count = bisect_right(self.steps, day, key=_DAY)
        return self.steps[count - 1] if count else None

    @cached_property
    def quantities(self) -> Series:
        """Once it is booked. They last as long as the position, and so through others' edits."""
        return _as_series(self.steps)

    @cached_property
    def short_steps(self) -> list[Step]:
        """Once it is booked: those below zero."""
        return [step for step in self.steps if step.quantity < ZERO]

    def steps_between(self, first: date, last: date) -> list[Step]:
        """The states that it was in at the ends of those days."""
        start, stop = (bisect_right(self.steps, day, key=_DAY) for day in (first, last))
        return self.steps[max(start - 1, 0) : stop]

    def held(self, day: date) -> Decimal:
        """The quantity at the end of that day."""
        step = self.on(day)
        return step.quantity if step else ZERO

    def goes_short(self, otherwise: "Position | None") -> date | None:
        """The first day on which it is below zero, and lower than it would otherwise be."""
        for step in self.steps:
            if step.quantity < 0 and (not otherwise or step.quantity < otherwise.held(step.day)):
                return step.day
        return None

    def realize(self, posting: "Posting", matches: list[Match]) -> None:
        """Take the gain of these lots, and write down the state."""
        posting.matches = matches
        posting.realized = sum((match.gain() for match in matches), ZERO)
        self.realized += posting.realized
        self.note(posting.entry.day)

    def note(self, day: date) -> None:
        """Write down the present state as that day's."""
        lots, steps = self.lots, self.steps
        if steps:
            if steps[-1].quantity and not lots.quantity:
                self.closed_on = day
            if steps[-1].day == day:
                steps.pop()
        state = day, lots.quantity, lots.cost, lots.local_cost, self.realized, self.income
        steps.append(_make(Step, state))


Movement = tuple[date, Decimal, Decimal]
"""A day, the cash that came (+) or went (-), and that in the base currency."""


class Balance(NamedTuple):
    """Cash at the end of a day. `booked` sums its movements in the base currency of their days."""

    day: date
    amount: Decimal
    booked: Decimal


@dataclass
class Account:
    """One currency in one portfolio that tracks cash."""

    movements: list[Movement]

    @cached_property
    def steps(self) -> list[Balance]:
        """The balances that the movements add up to."""
        days, amounts, booked = zip(*sorted(self.movements, key=_DAY), strict=True)
        balances = zip(days, accumulate(amounts), accumulate(booked), strict=True)
        last_of_each_day = dict(zip(days, balances, strict=True))
        return [_make(Balance, each) for each in last_of_each_day.values()]

    def on(self, day: date) -> Balance | None:
        """The balance at the end of that day, if the account had begun."""
        count = bisect_right(self.steps, day, key=_DAY)
        return self.steps[count - 1] if count else None

    @cached_property
    def amounts(self) -> Series:
        """The balances, as floats."""
        return _as_series(self.steps)


@dataclass(slots=True)
class Posting:
    """What one entry did to one portfolio, in the base currency."""

    entry: Entry
    portfolio: int
    cash: Decimal = ZERO
    """All the money that arrived (+) or left (-)."""
    tax: Decimal = ZERO
    fee: Decimal = ZERO
    """A trade's fee is in its cost or proceeds instead."""
    income: Decimal = ZERO
    realized: Decimal = ZERO
    capital: Decimal = ZERO
    """The part of `cash` that was deposited, withdrawn or transferred."""
    shares: Decimal = ZERO
    """Shares that came (+) or left (-) unpaid; in a spin-off or merger, the new security's."""
    shares_cost: Decimal = ZERO
    counterpart: int | None = None
    """The other portfolio of a transfer."""
    round_trip: Decimal = ZERO
    """The cost of the sold shares that were bought on the same day."""
    earned_on: date | None = None
    """For a dividend on a closed position, the day of closing."""
    matches: Sequence[Match] = ()
    """The lots behind `realized`."""
    is_successor: bool = False
    """Whether this is the side of a spin-off or merger that gets the new shares."""

    @property
    def security(self) -> int | None:
        """The security whose position it changed."""
        return self.entry.to_security if self.is_successor else self.entry.security


class RateGap(NamedTuple):
    """A rate that an entry needed and that is not known."""

    portfolio: int
    currency: str
    day: date


@dataclass
class Replay:
    """A book, booked. It is not changed afterwards, so threads may share it."""

    terms: Terms
    entries: Sequence[Entry]
    """In booking order, with quantities and prices as traded."""
    positions: dict[tuple[int, int], Position] = field(default_factory=dict)
    movements: dict[tuple[int, str], list[Movement]] = field(
        default_factory=lambda: defaultdict(list)
    )
    postings: list[Posting] = field(default_factory=list)
    rate_gaps: list[RateGap] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    unmet_choices: list[Entry] = field(default_factory=list)
    """Entries that chose lots which were not there."""
    idle_conversions: list[Entry] = field(default_factory=list)
    """Spin-offs and mergers of positions that had no shares."""
    successions: list[Posting] = field(default_factory=list)
    """The old side of each merger and spin-off that brought new shares."""
    strands: "dict[frozenset[int], Replay]" = field(default_factory=dict)
    """The parts that it was joined from, by their securities."""
    accounts: dict[tuple[int, str], Account] = field(default_factory=dict)
    """The cash of those parts together, by portfolio and currency."""

    def strand_of(self, security: int) -> "Replay":
        """The part with all of the security's entries."""
        return self._strands_by_security.get(security) or Replay(self.terms, ())

    @cached_property
    def _strands_by_security(self) -> "dict[int, Replay]":
        return {pk: strand for linked, strand in self.strands.items() for pk in linked}

    def postings_between(self, first: date, last: date) -> list[Posting]:
        """Those of these days, in order."""
        start = bisect_left(self.postings, first, key=_POSTED)
        return self.postings[start : bisect_right(self.postings, last, key=_POSTED)]
