"""Splits: reading a ratio, and deciding which of the reported ones take effect.

The same split often arrives several times: from each broker, from the user and from the quote
source. Reports within a week of each other are therefore one event, and never stack.
"""

from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from stockmaniac.accounting.money import tidy
from stockmaniac.accounting.series import Days, Floats

SAME_EVENT_DAYS = 7
SAME_RATIO = Fraction(1, 1000)
# 3:2 and 1:20 are plain; 523:500 is how a source writes a spin-off.
PLAIN_SMALLER_TERM = 5
_FOUR_DIGITS = Fraction(1, 5000)


class Split(NamedTuple):
    """`ratio` new shares for one old, from the start of `day`."""

    day: date
    ratio: Fraction
    entry: int | None = None
    """The user's transaction; None where the quote source reported it."""

    @property
    def is_plain(self) -> bool:
        """Whether the ratio is one that companies choose for real splits."""
        return min(self.ratio.as_integer_ratio()) <= PLAIN_SMALLER_TERM

    def is_near(self, day: date) -> bool:
        """Whether something on that day may be this same event."""
        return abs((day - self.day).days) <= SAME_EVENT_DAYS

    def agrees_with(self, other: "Split") -> bool:
        """Whether the two ratios differ by rounding alone."""
        return abs(self.ratio / other.ratio - 1) <= SAME_RATIO


class Reason(StrEnum):
    """Why a reported split or delivery waits for the user."""

    ODD_RATIO = "odd"
    CONFLICT = "conflict"
    DELIVERED = "delivered"


class Doubt(NamedTuple):
    """Something about a split that only the user can settle."""

    reason: Reason
    security: int
    split: Split
    entry: int | None = None
    """The user's transaction that is in question."""


def simplest_ratio(number: Fraction) -> Fraction:
    """The ratio behind a rounded one: 0.3333 is 1:3, but 1.046 is just that."""
    if number < 1:
        return 1 / simplest_ratio(1 / number)
    for limit in (1, PLAIN_SMALLER_TERM):
        candidate = number.limit_denominator(limit)
        if abs(candidate / number - 1) < _FOUR_DIGITS:
            return candidate
    return number.limit_denominator(1_000_000)


def reconcile(security: int, reports: Iterable[Split]) -> tuple[list[Split], list[Doubt]]:
    """The splits that take effect, oldest first, and the doubts about the others."""
    events: list[list[Split]] = []
    for report in sorted(reports, key=attrgetter("day")):
        if events and events[-1][-1].is_near(report.day):
            events[-1].append(report)
        else:
            events.append([report])

    splits, doubts = [], []
    for event in events:
        own = sorted((split for split in event if split.entry), key=attrgetter("entry"))
        published = [split for split in event if not split.entry]
        leader = own[0] if own else next((s for s in published if s.is_plain), None)
        if leader is None:
            doubts.append(Doubt(Reason.ODD_RATIO, security, published[0]))
            continue
        splits.append(next((split for split in published if split.agrees_with(leader)), leader))
        doubts += [
            Doubt(Reason.CONFLICT, security, split, split.entry or leader.entry)
            for split in event
            if not split.agrees_with(leader)
        ]
    return splits, doubts


def ratio_between(splits: Sequence[Split], after: date, through: date) -> Fraction:
    """How many shares on `through` one share on the earlier day `after` has become."""
    ratio = Fraction(1)
    for split in splits:
        if after < split.day <= through:
            ratio *= split.ratio
    return ratio


def ratios_until(splits: Sequence[Split], days: Days, through: date = date.max) -> Floats:
    """`ratio_between` for many earlier days at once."""
    ratios = np.ones(len(days))
    for split in splits:
        if split.day <= through:
            ratios[days < split.day.toordinal()] *= float(split.ratio)
    return ratios


def scaled(number: Decimal, ratio: Fraction) -> Decimal:
    """The product, exact wherever a decimal can hold it."""
    return tidy(number * ratio.numerator / ratio.denominator)
