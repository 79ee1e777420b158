"""From a period's start value to its end value, in lines that add up to the cent as shown."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal
from enum import StrEnum
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from stockmaniac.accounting.contributions import Contributions, fee_of, paid_for_shares, spread_of
from stockmaniac.accounting.entries import CONVERSIONS, Kind
from stockmaniac.accounting.flows import Flow
from stockmaniac.accounting.money import UNKNOWN, ZERO, major_unit, rounded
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
        securities = self.contributions.by_security.values()
        lines = {
            span: sum((amount for _day, amount, _posting in self._items(span)), ZERO)
            for span in Span
            if span not in MARKET_SPANS
        }
        lines[Span.PRICE_GAIN] = sum((each.price_gain for each in securities), ZERO)
        lines[Span.CURRENCY_GAIN] = sum((each.currency_gain for each in securities), self._on_cash)
        return {span: lines[span] for span in Span}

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
        """The transactions behind a line, oldest first. Spreads under half a cent are left out."""
        items = sorted(map(Item._make, self._items(span)), key=lambda item: item.day)
        return [i for i in items if rounded(i.amount)] if span in MARKET_SPANS else items

    @property
    def from_rates(self) -> dict[str, Decimal]:
        """What each foreign currency did to the securities that were held in it."""
        sums: dict[str, Decimal] = defaultdict(Decimal)
        for security, each in self.contributions.by_security.items():
            if each.from_rates:
                sums[major_unit(self._terms.securities[security].currency)[0]] += each.from_rates
        return dict(sorted(sums.items()))

    def _items(self, span: Span) -> Iterator[tuple[date, Decimal, Posting]]:
        flows, postings = self.performance.flows, self.performance.postings
        if span in {Span.INFLOWS, Span.OUTFLOWS}:
            outward = span is Span.OUTFLOWS
            return (f[:3] for f in flows if f.amount and _goes_out(f) == outward)
        amounts: dict[Span, Callable[[Posting], Decimal]] = {
            Span.PRICE_GAIN: self._traded,
            Span.CURRENCY_GAIN: self._exchanged,
            Span.INCOME: lambda posting: posting.income,
            Span.FEES: lambda posting: -fee_of(posting, self._terms),
            Span.TAXES: lambda posting: -posting.tax,
        }
        amount_of = amounts[span]
        found = ((p.entry.day, amount, p) for p in postings if (amount := amount_of(p)))
        if span is Span.PRICE_GAIN:
            return chain(found, ((f.day, -f.amount, f.posting) for f in flows if f.in_kind))
        return found

    def _traded(self, posting: Posting) -> Decimal:
        paid = paid_for_shares(posting, fee_of(posting, self._terms))
        if not posting.entry.security:
            return ZERO
        return -paid - spread_of(posting, paid, self._terms)

    def _exchanged(self, posting: Posting) -> Decimal:
        entry, terms = posting.entry, self._terms
        if not entry.settled:
            return ZERO
        if entry.kind is Kind.EXCHANGE and terms.portfolios[posting.portfolio].tracks_cash:
            got = terms.rates.on(entry.day, entry.settled_currency, terms.base).value
            given = terms.rates.on(entry.day, entry.currency, terms.base).value
            return entry.settled * got - (entry.amount or ZERO) * given
        return spread_of(posting, paid_for_shares(posting, fee_of(posting, terms)), terms)

    @property
    def _on_cash(self) -> Decimal:
        """The change in the value of cash that no payment explains."""
        performance, portfolios = self.performance, self._terms.portfolios
        gain = sum((account.value for account in performance.end.accounts), ZERO)
        gain -= sum((account.value for account in performance.start.accounts), ZERO)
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
