"""Realised gains, lot by lot. Their sum is the realised gain of the same postings."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from stockmaniac.accounting.entries import Kind
from stockmaniac.accounting.lots import Lot, Match
from stockmaniac.accounting.money import ONE, UNKNOWN, ZERO, Total, major_unit
from stockmaniac.accounting.records import Posting, Terms

# A purchase's tax is in its cost, and a transfer's has nothing to do with what it closes.
_TAXED_APART = frozenset({Kind.SELL, Kind.MERGER, Kind.CAPITAL_RETURN, Kind.SPINOFF})


@dataclass(slots=True)
class Disposal:
    """One lot, or a part of one, being closed. Money is in the base currency."""

    posting: Posting
    acquired: date
    quantity: Decimal
    """Negative for a short sale; zero for capital that was returned beyond the cost."""
    proceeds: Decimal
    cost: Decimal
    gain: Decimal
    fees: Decimal
    """Of both trades. They are already in the cost and the proceeds."""
    tax: Decimal
    currency_gain: Decimal
    """The part of the gain that the exchange rate made."""
    is_long_term: bool

    @property
    def days_held(self) -> int:
        """From the purchase to the sale."""
        return (self.posting.entry.day - self.acquired).days


class GainTotals(NamedTuple):
    """Sums over the disposals whose gain is known."""

    proceeds: Decimal
    cost: Decimal
    gain: Decimal
    gains: Decimal
    losses: Decimal
    fees: Decimal
    tax: Decimal
    currency_gain: Decimal
    unknown: int
    """How many were left out, for want of a cost or a rate."""

    @classmethod
    def of(cls, disposals: Sequence[Disposal]) -> "GainTotals":
        """Tax is withheld whether the gain is known or not, so all of it counts."""
        known = [each for each in disposals if not each.gain.is_nan()]
        nothing = UNKNOWN if disposals and not known else ZERO
        gains = sum((each.gain for each in known if each.gain > 0), nothing)
        losses = sum((each.gain for each in known if each.gain < 0), nothing)
        return cls(
            sum((each.proceeds for each in known), nothing),
            sum((each.cost for each in known), nothing),
            gains + losses,
            gains,
            losses,
            sum((each.fees for each in known), nothing),
            Total.of(each.tax for each in disposals).shown,
            sum((each.currency_gain for each in known), nothing),
            len(disposals) - len(known),
        )

    def plus(self, other: "GainTotals") -> "GainTotals":
        """The totals of both."""
        amounts = [Total.of(pair).shown for pair in zip(self[:-1], other[:-1], strict=True)]
        return GainTotals._make([*amounts, self.unknown + other.unknown])


def disposals(
    terms: Terms, postings: Iterable[Posting], long_after: int = 12
) -> Iterator[Disposal]:
    """A lot is long-term if it was held for more than `long_after` months. A short never is."""
    for posting in postings:
        if posting.matches:
            tax = posting.tax if posting.entry.kind in _TAXED_APART else ZERO
            for match in posting.matches:
                yield from _of_match(terms, posting, match, tax / len(posting.matches), long_after)


def _of_match(
    terms: Terms, posting: Posting, match: Match, tax: Decimal, long_after: int
) -> Iterator[Disposal]:
    day, closing = posting.entry.day, match.closing
    latest_long = day.year * 12 + day.month - long_after, day.day
    rate = _closing_rate(terms, posting, closing)
    for lot in match.closed:
        share = -lot.quantity / closing.quantity if len(match.closed) > 1 else ONE
        paid, acquired, is_short = closing.cost * share, lot.acquired, lot.quantity < 0
        yield Disposal(
            posting,
            acquired,
            lot.quantity,
            -lot.cost if is_short else -paid,
            paid if is_short else lot.cost,
            -paid - lot.cost,
            lot.fee + closing.fee * share,
            tax * share,
            ZERO if rate is None else lot.local_cost * rate - lot.cost,
            not is_short and (acquired.year * 12 + acquired.month, acquired.day) < latest_long,
        )


def _closing_rate(terms: Terms, posting: Posting, closing: Lot) -> Decimal | None:
    """The rate that the closing really had; None for a security in the base currency."""
    currency = terms.securities[posting.security or 0].currency
    if major_unit(currency)[0] == terms.base:
        return None
    if closing.local_cost:
        return closing.cost / closing.local_cost
    return terms.rates.on(posting.entry.day, currency, terms.base).value
