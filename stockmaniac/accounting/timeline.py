"""A selection's value and flows for every day, as floats: the input of charts and returns."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from stockmaniac.accounting.entries import TRADES, Kind
from stockmaniac.accounting.flows import Flow, flows, postings_in
from stockmaniac.accounting.records import Position, Posting, Selection
from stockmaniac.accounting.series import Flags, Floats
from stockmaniac.accounting.subtotals import local_values
from stockmaniac.accounting.valuation import Valuation

OVERDRAFT_DAYS = 7
# An outflow this many times what stays behind has all but emptied the selection.
EMPTYING_FACTOR = 10
_EARNINGS = frozenset({Kind.DIVIDEND, Kind.INTEREST, Kind.FEE, Kind.TAX})
# Sums of floats leave crumbs where the true value is zero.
NOISE = 1e-7


class Course(NamedTuple):
    """Each day's closing value, and what came in and went out on it."""

    values: Floats
    inflows: Floats
    outflows: Floats


class Timeline:
    """Runs from the day before the selection's first entry, when it is empty, to `last`."""

    def __init__(self, valuation: Valuation, selection: Selection, last: date) -> None:
        self.valuation = valuation
        self.selection = selection
        self.postings = [p for p in postings_in(valuation, selection) if p.entry.day <= last]
        self.flows = [f for f in flows(valuation, selection, self.postings) if f.day <= last]
        self.first = self.postings[0].entry.day if self.postings else last
        self.start = self.first - timedelta(1)
        self.last = last
        self._span = self.start.toordinal(), last.toordinal()
        self._length = (last - self.start).days + 1
        # Not a method: the dictionaries would tie the timeline into a cycle, and keep it alive.
        self._zeros: Callable[[], Floats] = partial(np.zeros, self._length)

        self.values_by_portfolio: dict[int, Floats] = {
            pk: self._zeros() for pk in selection.portfolios
        }
        self.securities_by_currency: dict[str, Floats] = defaultdict(self._zeros)
        self.holds_securities: Flags = np.zeros(self._length, bool)
        self.lacks_rate: Flags = np.zeros(self._length, bool)
        self._overdrafts: dict[int, Floats] = defaultdict(self._zeros)
        self._add_securities()
        self._add_cash()
        self.values = sum(self.values_by_portfolio.values(), self._zeros())

    def index(self, day: date) -> int:
        """A day's place in the arrays. Days before the start share its place."""
        return max((day - self.start).days, 0)

    @cached_property
    def net_flows(self) -> Floats:
        """Each day's inflows less its outflows; NaN where a rate is missing."""
        return self._by_day((flow.day, flow.amount) for flow in self.flows)

    @cached_property
    def funded(self) -> Course:
        """The days, with each deposit counted from the overdraft that it covers."""
        days = self.course()
        for portfolio, overdraft in self._overdrafts.items():
            owed = overdraft.copy()
            for flow in self.flows:
                if flow.posting.portfolio == portfolio and _is_deposit(flow):
                    _advance(days, owed, self.index(flow.day), float(flow.amount))
        return days

    @cached_property
    def earned(self) -> Course:
        """The funded days, with late income and charges counted when their capital was there.

        A dividend on a closed position counts on the day of closing. So does anything that dwarfs
        what a large withdrawal has left: 5 of fees on the last 5 are no total loss.
        """
        values, inflows, outflows = self.funded
        emptied = np.flatnonzero(outflows > EMPTYING_FACTOR * abs(values) + NOISE)
        moved = outflows.copy()
        for posting in self.postings:
            if not (posting.earned_on or len(emptied)) or posting.entry.kind not in _EARNINGS:
                continue
            earned = paid = self.index(posting.entry.day)
            amount = float(posting.cash + (posting.tax if self.selection.security else 0))
            if posting.earned_on and posting.entry.kind is Kind.DIVIDEND:
                earned = self.index(posting.earned_on)
            elif NOISE < values[paid - 1] + inflows[paid] < EMPTYING_FACTOR * abs(amount):
                earlier = emptied[emptied < paid]
                if len(earlier) and outflows[earlier[-1]] > EMPTYING_FACTOR * abs(amount):
                    earned = earlier[-1]
            moved[paid] -= amount
            moved[earned] += amount
        return Course(values, inflows, moved)

    def course(self) -> Course:
        """The days as they were booked."""
        groups: dict[str, list[tuple[date, Decimal]]] = defaultdict(list)
        for day, amount, posting, in_kind in self.flows:
            if posting.entry.kind in TRADES:
                groups[posting.entry.kind].append((day, amount))
                groups["round trips"].append((day, posting.round_trip))
            elif (in_kind or self._is_capital(posting)) and not amount.is_signed():
                groups["in"].append((day, amount))
            else:
                groups["out"].append((day, amount))
        bought, sold = self._by_day(groups[Kind.BUY]), -self._by_day(groups[Kind.SELL])
        # Sales fund the day's purchases, but no sale can fund the very shares that it sells.
        unfunded = np.nan_to_num(self._by_day(groups["round trips"])) - np.roll(self.values, 1)
        new_money = np.minimum(np.maximum(bought - sold, unfunded).clip(0), bought)
        return Course(
            self.values.copy(),
            self._by_day(groups["in"]) + new_money,
            sold - (bought - new_money) - self._by_day(groups["out"]),
        )

    def _is_capital(self, posting: Posting) -> bool:
        tracks_cash = self.valuation.terms.portfolios[posting.portfolio].tracks_cash
        return tracks_cash and bool(posting.capital)

    def local_values(
        self, positions: Iterable[Position]
    ) -> Iterator[tuple[Position, Floats, Floats]]:
        """Each position's daily quantity and value in its own currency. Nothing keeps them."""
        return local_values(self.valuation.terms, positions, self.valuation.prices, self._span)

    def rates(self, currency: str) -> Floats:
        """Each day's rate into the base currency; 0 before there is any."""
        terms = self.valuation.terms
        return terms.rates.series(currency, terms.base).daily(*self._span, before=0)

    def _add_securities(self) -> None:
        by_currency: dict[tuple[int, str], Floats] = defaultdict(self._zeros)
        days = slice(-self._length, None)
        for part in self.valuation.subtotals(self.selection, self.last):
            self.holds_securities |= part.is_held[days]
            by_currency[part.portfolio, part.currency] += part.values[days]
        for (portfolio, currency), amounts in by_currency.items():
            self.values_by_portfolio[portfolio] += self._in_base(amounts, currency)
            self.securities_by_currency[currency] += amounts

    def _add_cash(self) -> None:
        for (portfolio, currency), account in self.valuation.book.accounts.items():
            if self.selection.covers(portfolio, None):
                cash = self._in_base(account.amounts.daily(*self._span, before=0), currency)
                self.values_by_portfolio[portfolio] += cash
                if cash.min() < 0:
                    self._overdrafts[portfolio] -= cash.clip(max=0)

    def _in_base(self, amounts: Floats, currency: str) -> Floats:
        rates = self.rates(currency)
        self.lacks_rate |= (rates == 0) & (amounts != 0)
        return amounts * rates

    def _by_day(self, amounts: Iterable[tuple[date, Decimal]]) -> Floats:
        sums = self._zeros()
        for day, amount in amounts:
            sums[day.toordinal() - self._span[0]] += float(amount)
        return sums


def _is_deposit(flow: Flow) -> bool:
    return not flow.in_kind and flow.amount.is_finite() and flow.amount > 0


def _advance(days: Course, owed: Floats, arrival: int, deposit: float) -> None:
    """Move a deposit back to the days on which the overdraft that it covers built up."""
    if owed[arrival - 1] <= 0:
        return
    since = max(arrival - OVERDRAFT_DAYS - 1, 0)
    still_owed = np.minimum.accumulate(owed[since:arrival][::-1])[::-1]
    advance = (still_owed - still_owed[0]).clip(max=deposit)
    owed[since:arrival] -= advance
    days.values[since:arrival] += advance
    days.inflows[since : arrival + 1] += np.diff(advance, prepend=0, append=0)
