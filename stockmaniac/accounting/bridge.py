"""From a period's start value to its end value, in lines that add up to the cent as shown."""

from collections.abc import Callable
from datetime import date
from decimal import Decimal
from enum import StrEnum
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from stockmaniac.accounting.contributions import Contributions, fee_of, paid_for_shares, spread_of
from stockmaniac.accounting.entries import CONVERSIONS, TRADES, Kind
from stockmaniac.accounting.flows import Flow
from stockmaniac.accounting.money import UNKNOWN, ZERO, rounded, summed
from stockmaniac.accounting.performance import Performance
from stockmaniac.accounting.records import Posting
from stockmaniac.accounting.valuation import Holdings


class Span(StrEnum):
    """The lines between the two values, in order."""

    INFLOWS = "inflows"
    OUTFLOWS = "outflows"
    PRICE_GAIN = "price_gain"
    CURRENCY_GAIN = "currency_gain"
    INCOME = "income"
    FEES = "fees"
    TAXES = "taxes"


MARKET_SPANS = (Span.PRICE_GAIN, Span.CURRENCY_GAIN)
"""These move with prices and rates. The others are sums of transactions and nothing else."""

_DAY = attrgetter("day")
_PAYING_FOR_SHARES = TRADES | CONVERSIONS | {Kind.CAPITAL_RETURN}
_PAYING_OUT = frozenset(
    {
        Kind.SELL,
        Kind.DIVIDEND,
        Kind.INTEREST,
        Kind.WITHDRAWAL,
        Kind.DELIVER_OUT,
        Kind.CAPITAL_RETURN,
        *CONVERSIONS,
    }
)


class Item(NamedTuple):
    """What one transaction adds to a line."""

    day: date
    amount: Decimal
    posting: Posting


class Bridge:
    """For whole portfolios. Each line is signed as it adds to the value."""

    def __init__(self, performance: Performance) -> None:
        self.performance = performance
        self.contributions = Contributions(performance)
        self._terms = performance.timeline.valuation.terms
        self.start, self.end = _value(performance.start), _value(performance.end)

    @cached_property
    def exact(self) -> dict[Span, Decimal]:
        """Before rounding. A line that needs a missing rate is unknown."""
        contributions = self.contributions
        parts = [*contributions.by_security.values(), contributions.of_no_security]
        of_securities = summed(contributions.by_currency.values()) + summed(
            p.spreads for p in parts
        )
        return {
            Span.INFLOWS: summed(item.amount for item in self.items(Span.INFLOWS)),
            Span.OUTFLOWS: summed(item.amount for item in self.items(Span.OUTFLOWS)),
            Span.PRICE_GAIN: summed(part.market_gain for part in parts) - of_securities,
            Span.CURRENCY_GAIN: of_securities + self.on_cash,
            Span.INCOME: summed(part.income for part in parts),
            Span.FEES: -summed(part.fees for part in parts),
            Span.TAXES: -summed(part.taxes for part in parts),
        }

    @cached_property
    def shown(self) -> dict[Span, Decimal]:
        """Rounded. The cents that rounding loses go to a market line, since nobody booked that."""
        lines = {span: rounded(amount) for span, amount in self.exact.items()}
        lost = rounded(self.end) - rounded(self.start) - sum(lines.values())
        if lost.is_finite():
            moved = [span for span in MARKET_SPANS if lines[span]] or list(Span)
            lines[max(moved, key=lambda span: abs(self.exact[span]))] += lost
        return lines

    def items(self, span: Span) -> list[Item]:
        """The transactions behind a line, oldest first."""
        flows, postings = self.performance.flows, self.performance.postings
        if span in {Span.INFLOWS, Span.OUTFLOWS}:
            outward = span is Span.OUTFLOWS
            items = [
                Item(*flow[:3]) for flow in flows if flow.amount and _goes_out(flow) == outward
            ]
            return sorted(items, key=_DAY)
        amounts: dict[Span, Callable[[Posting], Decimal]] = {
            Span.PRICE_GAIN: self._traded,
            Span.CURRENCY_GAIN: self._exchanged,
            Span.INCOME: lambda posting: posting.income,
            Span.FEES: lambda posting: -fee_of(posting, self._terms),
            Span.TAXES: lambda posting: -posting.tax,
        }
        amount_of = amounts[span]
        items = [Item(p.entry.day, amount, p) for p in postings if (amount := amount_of(p))]
        if span is Span.PRICE_GAIN:
            items += [Item(flow.day, -flow.amount, flow.posting) for flow in flows if flow.in_kind]
        if span is Span.CURRENCY_GAIN:  # any settled amount is off by its rounding to the cent
            items = [item for item in items if rounded(item.amount)]
        return sorted(items, key=_DAY)

    def _traded(self, posting: Posting) -> Decimal:
        if posting.entry.kind not in _PAYING_FOR_SHARES:
            return ZERO
        paid = paid_for_shares(posting, self._terms)
        return -paid - spread_of(posting, self._terms) if posting.entry.settled else -paid

    def _exchanged(self, posting: Posting) -> Decimal:
        entry, terms = posting.entry, self._terms
        if not entry.settled:
            return ZERO
        if entry.kind is Kind.EXCHANGE and terms.portfolios[posting.portfolio].tracks_cash:
            got = terms.rates.on(entry.day, entry.settled_currency, terms.base).value
            given = terms.rates.on(entry.day, entry.currency, terms.base).value
            return entry.settled * got - (entry.amount or ZERO) * given
        return spread_of(posting, terms)

    @cached_property
    def on_cash(self) -> Decimal:
        """The change in the value of cash that no payment explains."""
        performance, portfolios = self.performance, self._terms.portfolios
        gain = summed(account.value for account in performance.end.accounts)
        gain -= summed(account.value for account in performance.start.accounts)
        for posting in performance.postings:
            if portfolios[posting.portfolio].tracks_cash:
                gain -= posting.cash
                if posting.counterpart and performance.is_inner_transfer(posting):
                    gain += posting.capital
        return gain


def _value(holdings: Holdings) -> Decimal:
    return UNKNOWN if holdings.unconverted else holdings.value.amount


def _goes_out(flow: Flow) -> bool:
    if flow.amount.is_nan():  # an unknown amount has no sign
        return flow.posting.entry.kind in _PAYING_OUT
    return flow.amount < 0
