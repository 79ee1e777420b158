"""Whether shares that came or went in a split tell its ratio.

They do if the book has every share that the broker counted. With earlier purchases missing, the
ratio looks larger than it was: 90 more shares are 10:1 for 10, but 4:1 for 30.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, takewhile
from math import log, sqrt
from typing import NamedTuple

from stockmaniac.accounting.entries import DELIVERIES, TRADES, Entry, Kind
from stockmaniac.accounting.money import ONE, ZERO, rounded
from stockmaniac.accounting.records import Replay
from stockmaniac.accounting.splits import ratio_between, scaled, simplest_ratio
from stockmaniac.importing.outcome import Line
from stockmaniac.importing.reconciling import Claim
from stockmaniac.importing.statement import Quote, ShareChange
from stockmaniac.ledger.models import Transaction

ROUNDING = Decimal("0.000001")
_CUSTOMARY_TERMS = 10
_CUSTOMARY = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50, 100, 200)
# As logarithms: how far a price may move unremarked, and how much further a wild one in a year.
_DRIFT, _WILD_YEAR = 0.15, 1.1


class Proof(Enum):
    NONE = auto()
    LIKELY = auto()
    CERTAIN = auto()


@dataclass(frozen=True)
class Afterwards:
    """What the import has still to say about a position."""

    lines: Sequence[Line]
    claims: Sequence[Claim]


class _Move(NamedTuple):
    """Of the price, from the last trade before the split to the first price after it."""

    fall: float
    years: float


def fitting_ratio(before: Decimal, after: Decimal, named: Fraction | None) -> Fraction | None:
    """The one that the file names, or else one that companies choose."""
    if named and named != 1:
        return named if abs(scaled(before, named) - after) < 1 else None
    exact = simplest_ratio(Fraction(after) / Fraction(before))
    if _is_customary(exact):
        return exact
    # A reverse split pays its fraction in cash, or rounds it up.
    fitting = [Fraction(1, n) for n in _CUSTOMARY if after < before and abs(before / n - after) < 1]
    candidates = fitting or [exact] * (min(exact.as_integer_ratio()) == 1 != exact)
    return candidates[0] if len(candidates) == 1 else None


def _is_customary(ratio: Fraction) -> bool:
    smaller, larger = sorted(ratio.as_integer_ratio())
    return ratio != 1 and (larger <= _CUSTOMARY_TERMS or (smaller == 1 and larger in _CUSTOMARY))


@dataclass
class Evidence:
    book: Replay
    delivery: Transaction
    change: ShareChange
    before: Decimal
    after: Decimal
    later: Afterwards

    def proof_of(self, ratio: Fraction) -> Proof:
        change = self.change
        if change.received or change.ratio == ratio or self.before in change.held_before:
            return Proof.CERTAIN
        if claims := [c for c in self.later.claims if c.stated.day >= self.delivery.day]:
            return Proof.CERTAIN if self._agrees_with(claims[-1]) else Proof.NONE
        if not _is_customary(ratio) or min(self._holdings) < -ROUNDING:
            return Proof.NONE
        # A holding like 0.045566 gives such a ratio by no accident.
        is_exact = simplest_ratio(Fraction(self.after) / Fraction(self.before)) == ratio
        if is_exact and (self.before * 100) % 1:
            return Proof.CERTAIN
        return Proof.LIKELY if self._is_likely(ratio, is_exact=is_exact) else Proof.NONE

    def _is_likely(self, ratio: Fraction, *, is_exact: bool) -> bool:
        move = self._move()
        if not move or abs(log(move.fall / ratio)) > _DRIFT + _WILD_YEAR * sqrt(move.years):
            return False
        if min(self._holdings) <= ROUNDING:  # just these shares are sold later
            return True
        # A year's statement may open with a deposit too, so that alone proves nothing.
        return is_exact and _points_to(move, ratio) and (move.years <= 1 or self._starts_empty())

    def _agrees_with(self, claim: Claim) -> bool:
        lines = (each for each in self.later.lines if each.transaction.day <= claim.stated.day)
        to_come = self.after - self.before + sum(map(_shares_added, lines))
        return abs(claim.lacking(self.book) - to_come) <= ROUNDING

    @cached_property
    def _holdings(self) -> list[Decimal]:
        """From the split on, if the book has all the shares."""
        return list(accumulate(map(_shares_added, self.later.lines), initial=self.after))

    def _move(self) -> _Move | None:
        old = self._quotes(self._entries)
        unchanged = takewhile(lambda line: line.row.change is None, self.later.lines)
        new = self._quotes([line.transaction.as_entry() for line in unchanged])
        first = self.change.quote or next(iter(new), None)
        last = next((q for q in reversed(old) if first and q.currency == first.currency), None)
        if first is None or last is None:
            return None
        splits = self.book.terms.splits.get(self.delivery.security_id or 0, ())
        price = scaled(last.price, 1 / ratio_between(splits, last.day, first.day))
        return _Move(float(price / first.price), (first.day - last.day).days / 365)

    def _quotes(self, entries: Sequence[Entry]) -> list[Quote]:
        return [
            Quote(each.day, each.currency, worth / each.quantity)
            for each in entries
            if each.kind in TRADES and each.security == self.delivery.security_id
            if (worth := each.gross(ONE) or ZERO) > 0
        ]

    def _starts_empty(self) -> bool:
        """The account opens with a deposit, and never uses money or shares from before it."""
        book, entries, portfolio = self.book, self._entries, self.delivery.portfolio_id
        if not any(each.kind is Kind.DEPOSIT for each in entries if each.day == entries[0].day):
            return False
        acquired = set()
        for each in entries:
            if each.kind in {Kind.BUY, Kind.DELIVER_IN, Kind.TRANSFER, Kind.SPINOFF, Kind.MERGER}:
                acquired |= {each.security, each.to_security}
            elif each.security and each.security not in acquired:
                return False
        return not any(
            rounded(step.amount) < 0
            for (owner, _currency), account in book.accounts.items()
            for step in account.steps
            if owner == portfolio
        )

    @cached_property
    def _entries(self) -> list[Entry]:
        """The portfolio's, up to the split."""
        portfolio, day = self.delivery.portfolio_id, self.delivery.day
        return [
            each
            for each in self.book.entries
            if portfolio in {each.portfolio, each.to_portfolio} and each.day < day
        ]


def _points_to(move: _Move, ratio: Fraction) -> bool:
    """Whether the price's move is nearer to it than to what missing purchases could hide."""
    size, moved = abs(log(ratio)), log(move.fall) * (1 if ratio > 1 else -1)
    rival = max(log(each) for each in (1, 1.5, *_CUSTOMARY) if log(each) < size - 1e-9)
    return moved > min((size + rival) / 2, max(size - _DRIFT, size / 2))


def _shares_added(line: Line) -> Decimal:
    row, change = line.transaction, line.row.change
    if row.kind not in {*TRADES, *DELIVERIES}:
        return ZERO
    return row.as_entry().change + (change.received if change else ZERO)
