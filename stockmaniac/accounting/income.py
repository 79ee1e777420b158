"""Dividends and interest: what was paid, and what the same shares would bring again."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from stockmaniac.accounting.entries import Entry, Kind
from stockmaniac.accounting.money import UNKNOWN, ZERO, Total
from stockmaniac.accounting.records import Position, Posting
from stockmaniac.accounting.splits import Split, ratio_between, scaled

YEAR = timedelta(365)
# Shares that were sold this long before a payment may still have earned it.
_EX_DATE_LEAD = timedelta(35)
_SAME_SEASON_DAYS = 45
_EARNING = frozenset({Kind.DIVIDEND, Kind.INTEREST})
_CHARGES = frozenset({Kind.TAX, Kind.FEE})


@dataclass(slots=True)
class Income:
    """A sum of payments, in the base currency. Each figure is as `Total.shown` gives it."""

    dividends: Decimal = ZERO
    interest: Decimal = ZERO
    tax: Decimal = ZERO
    fees: Decimal = ZERO
    unknown: int = 0
    """How many payments are left out for want of a rate."""

    @classmethod
    def of(cls, postings: Iterable[Posting]) -> "Income":
        """The sum of these `payments`."""
        dividends = interest = tax = fees = ZERO
        left_out = []
        for posting in postings:
            if posting.cash.is_nan():
                left_out.append(cls._without_a_rate(posting.entry))
                continue
            if posting.entry.kind is Kind.DIVIDEND:
                dividends += posting.income
            else:
                interest += posting.income
            tax += posting.tax
            fees += posting.fee
        known = cls(dividends, interest, tax, fees)
        return cls.total([known, *left_out]) if left_out else known

    @classmethod
    def total(cls, parts: Collection["Income"]) -> "Income":
        """The sum of sums."""
        return cls(
            Total.of([part.dividends for part in parts]).shown,
            Total.of([part.interest for part in parts]).shown,
            Total.of([part.tax for part in parts]).shown,
            Total.of([part.fees for part in parts]).shown,
            sum(part.unknown for part in parts),
        )

    @classmethod
    def _without_a_rate(cls, entry: Entry) -> "Income":
        def part(kind: Kind, charge: Decimal = ZERO) -> Decimal:
            return UNKNOWN if entry.kind is kind or charge else ZERO

        charges = part(Kind.TAX, entry.tax), part(Kind.FEE, entry.fee)
        return cls(part(Kind.DIVIDEND), part(Kind.INTEREST), *charges, unknown=1)

    @property
    def gross(self) -> Decimal:
        """Before tax and fees."""
        gross = self.dividends + self.interest
        return Total.of((self.dividends, self.interest)).shown if self.unknown else gross

    @property
    def net(self) -> Decimal:
        """What arrived."""
        parts = self.dividends, self.interest, -self.tax, -self.fees
        return Total.of(parts).shown if self.unknown else sum(parts, ZERO)


class PerShare(NamedTuple):
    """What one share, as it was counted on that day, was paid."""

    day: date
    amount: Decimal
    currency: str


def payments(postings: Sequence[Posting]) -> list[Posting]:
    """Dividends and interest, with any tax or fee that was booked beside one as its own row."""
    earned = [p for p in postings if p.entry.kind in _EARNING]
    charges = [p for p in postings if p.entry.kind in _CHARGES and p.entry.security]
    if not charges:
        return earned
    paid = {(p.portfolio, p.entry.security, p.entry.day) for p in earned}
    return earned + [p for p in charges if (p.portfolio, p.entry.security, p.entry.day) in paid]


def part_withheld(paid: Sequence[Posting]) -> Decimal:
    """What tax took of one day's `payments`. Within one currency, that needs no rate."""
    income = Income.of(paid)
    gross, tax = income.gross, income.tax
    if income.unknown:
        entries = [p.entry for p in paid if p.entry.currency == paid[0].entry.currency]
        gross = sum((each.amount or ZERO for each in entries if each.kind in _EARNING), ZERO)
        tax = sum(((e.amount or ZERO) if e.kind is Kind.TAX else e.tax for e in entries), ZERO)
    return tax / gross if 0 < tax < gross else ZERO


def paid_per_share(
    position: Position, paid: Iterable[Posting], splits: Sequence[Split]
) -> list[PerShare]:
    """Judged from the position's own payments. No ex-date is known, so the most shares count."""
    amounts: dict[tuple[date, str], Decimal] = defaultdict(Decimal)
    for posting in paid:
        if posting.income:
            amounts[posting.entry.day, posting.entry.currency] += posting.entry.amount or ZERO
    return [
        PerShare(day, amount / shares, currency)
        for (day, currency), amount in sorted(amounts.items())
        if amount > 0 and (shares := _most_held_before(position, day, splits)) > 0
    ]


def last_year(history: Sequence[PerShare], day: date, splits: Sequence[Split]) -> list[PerShare]:
    """One round of payments, for a share as it is counted on that day.

    Dates drift, so twelve months may hold five quarterly payments. The oldest is then dropped.
    """
    recent = [each for each in history if day - YEAR < each.day <= day]
    if len(recent) > 1:
        span = (recent[-1].day - recent[0].day).days
        if span + min(span / (len(recent) - 1) / 2, _SAME_SEASON_DAYS) > YEAR.days:
            del recent[0]
    if not splits:
        return recent
    return [
        each._replace(amount=scaled(each.amount, 1 / ratio_between(splits, each.day, day)))
        for each in recent
    ]


def repeated(round_of_payments: Sequence[PerShare], declared: Iterable[date]) -> list[PerShare]:
    """The same a year later, without those that a declared payment takes the place of."""
    coming = [each._replace(day=each.day + YEAR) for each in round_of_payments]
    for day in declared:
        distances = {abs((each.day - day).days): each for each in coming}
        if distances and min(distances) <= _SAME_SEASON_DAYS:
            coming.remove(distances[min(distances)])
    return coming


def _most_held_before(position: Position, day: date, splits: Sequence[Split]) -> Decimal:
    """Or, if there were none, those of that day itself."""
    steps = position.steps_between(day - _EX_DATE_LEAD, day - date.resolution)
    counts = (
        scaled(step.quantity, ratio_between(splits, step.day, day)) if splits else step.quantity
        for step in steps
    )
    return max(counts, default=ZERO) or position.held(day)
