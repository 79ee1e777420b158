"""Which of the dividends that a source reported are not in the book yet.

A source gives the ex-date, and a broker the day of payment, which may be months later. So each
booked payment is paired with one claim: that of the same amount if there is one, else the latest.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from stockmaniac.accounting.entries import Entry, Kind
from stockmaniac.accounting.income import PerShare
from stockmaniac.accounting.money import ZERO, major_unit, rounded
from stockmaniac.accounting.records import Replay
from stockmaniac.accounting.splits import ratio_between, scaled

EARLIEST_PAYMENT, LATEST_PAYMENT = -3, 120
"""In days from the ex-date."""

_USUAL_DELAY = 45
_SAME_AMOUNT = Decimal("0.02")
# Sources report all of these as dividends.
_PAYING = frozenset({Kind.DIVIDEND, Kind.INTEREST, Kind.CAPITAL_RETURN, Kind.SPINOFF})


class Claim(NamedTuple):
    """A dividend on the shares that a position had when its ex-date, `day`, began."""

    portfolio: int
    security: int
    day: date
    shares: Decimal
    per_share: Decimal
    currency: str

    @property
    def amount(self) -> Decimal:
        """Before tax."""
        return rounded(self.shares * self.per_share)


class _Payment(NamedTuple):
    portfolio: int
    day: date
    amount: Decimal
    currency: str


def claims(book: Replay, reported: Mapping[int, Sequence[PerShare]]) -> Iterator[Claim]:
    """For every position of these securities."""
    for (portfolio, security), position in book.positions.items():
        splits = book.terms.splits.get(security, ())
        for day, amount, quoted_in in reported.get(security, ()):
            eve = day - date.resolution
            if (shares := position.held(eve)) > 0:
                shares = scaled(shares, ratio_between(splits, eve, day)) if splits else shares
                currency, divisor = major_unit(quoted_in)
                claim = Claim(portfolio, security, day, shares, amount / divisor, currency)
                if claim.amount > 0:
                    yield claim


def unpaid(book: Replay, due: Iterable[Claim], settled: Container[int] = ()) -> list[Claim]:
    """Oldest first. The entries in `settled` are known to belong to other claims."""
    by_security: dict[int | None, list[Claim]] = defaultdict(list)
    for claim in sorted(due, key=lambda claim: claim.day):
        by_security[claim.security].append(claim)
    paying: dict[int | None, list[Entry]] = defaultdict(list)
    since = min((each[0].day for each in by_security.values()), default=date.max).toordinal()
    for entry in reversed(book.entries):
        if entry.day.toordinal() < since + EARLIEST_PAYMENT:
            break
        if entry.kind in _PAYING and entry.security in by_security and entry.id not in settled:
            paying[entry.security].append(entry)
    for security, entries in paying.items():
        still_open = by_security[security]
        strays = [p for p in _by_day(entries) if not _settle(book, p, still_open, anywhere=False)]
        # Shares that moved after the ex-date are often paid where they are now.
        for payment in strays:
            _settle(book, payment, still_open, anywhere=True)
    return sorted((c for each in by_security.values() for c in each), key=lambda c: c.day)


def _by_day(newest_first: Sequence[Entry]) -> list[_Payment]:
    """Brokers split one dividend into rows, as for its taxed and its tax-free part."""
    payments: dict[tuple[int, date], _Payment] = {}
    for entry in reversed(newest_first):
        earlier = payments.get(key := (entry.portfolio, entry.day))
        amount = (entry.amount or ZERO) + (earlier.amount if earlier else ZERO)
        payments[key] = _Payment(*key, amount, entry.currency)
    return [payment for payment in payments.values() if payment.amount >= 0]


def _settle(book: Replay, payment: _Payment, still_open: list[Claim], *, anywhere: bool) -> bool:
    def delay(claim: Claim) -> int:
        return (payment.day - claim.day).days

    def fits(group: Sequence[Claim]) -> bool:
        rate = book.terms.rates.on(payment.day, payment.currency, group[0].currency).value
        amount = sum(claim.amount for claim in group)
        return rate.is_finite() and abs(payment.amount * rate - amount) <= amount * _SAME_AMOUNT

    near = [
        claim
        for claim in still_open
        if (anywhere or claim.portfolio == payment.portfolio)
        and EARLIEST_PAYMENT <= delay(claim) <= LATEST_PAYMENT
    ]
    if len(near) > 1:
        near.sort(key=lambda claim: delay(claim) if delay(claim) >= 0 else _USUAL_DELAY)
        # A special dividend may be paid in one sum with the usual one.
        groups = [[claim] for claim in near] + [near[:2]]
        near = next(filter(fits, groups), groups[0])
    for claim in near:
        still_open.remove(claim)
    return bool(near)
