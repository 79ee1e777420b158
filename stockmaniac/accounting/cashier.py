"""What booking any entry needs: its position, its payment, and the rates for that."""

from datetime import date
from decimal import Decimal

from stockmaniac.accounting.entries import Entry
from stockmaniac.accounting.lots import Lots
from stockmaniac.accounting.money import MINOR_UNITS, ONE, ZERO
from stockmaniac.accounting.records import Position, Posting, RateGap, Replay


class Cashier:
    """Moves the money of entries, and converts it."""

    def __init__(self, book: Replay) -> None:
        self.book = book
        self.terms = book.terms

    def position(self, portfolio: int, entry: Entry) -> Position:
        """That portfolio's position in the entry's security, begun if it is new."""
        key = portfolio, entry.security or 0
        position = self.book.positions.get(key)
        if position is None:
            lots = Lots(self.terms.portfolios[portfolio].cost_method)
            position = self.book.positions[key] = Position(*key, lots)
        return position

    def pay_with_charges(self, entry: Entry, amount: Decimal) -> tuple[Posting, Decimal]:
        """Like `pay`, with the entry's fee and tax taken off and shown apart."""
        if not (amount or entry.fee or entry.tax):
            self.book.postings.append(Posting(entry, entry.portfolio))
            return self.book.postings[-1], ZERO
        posting, rate = self.pay(entry, amount - entry.fee - entry.tax)
        if entry.fee:
            posting.fee = entry.fee * rate
        return posting, rate

    def pay(self, entry: Entry, net: Decimal) -> tuple[Posting, Decimal]:
        """Move the entry's money. Gives its posting, and its rate into the base currency."""
        rate = self.settled_rate(entry, net)
        posting = Posting(entry, entry.portfolio, net * rate, entry.tax and entry.tax * rate)
        self.book.postings.append(posting)
        if entry.settled and net:
            settled = entry.settled.copy_sign(net)
            self.move(entry.portfolio, entry.day, entry.settled_currency, settled, posting.cash)
        else:
            self.move(entry.portfolio, entry.day, entry.currency, net, posting.cash)
        return posting, rate

    def move(
        self, portfolio: int, day: date, currency: str, amount: Decimal, booked: Decimal
    ) -> None:
        """Change a cash account, where the portfolio has any."""
        if not self.terms.portfolios[portfolio].tracks_cash:
            return
        if currency in MINOR_UNITS:
            currency, divisor = MINOR_UNITS[currency]
            amount /= divisor
        self.book.movements[portfolio, currency].append((day, amount, booked))

    def settled_rate(self, entry: Entry, net: Decimal) -> Decimal:
        """The rate into the base currency that a payment of `net` really had."""
        if entry.settled and net:
            rate = self.rate(entry.portfolio, entry.day, entry.settled_currency)
            return abs(entry.settled / net) * rate
        return self.rate(entry.portfolio, entry.day, entry.currency)

    def rate(self, portfolio: int, day: date, currency: str) -> Decimal:
        """The published rate into the base currency. A missing one is noted."""
        if currency == self.terms.base:
            return ONE
        rate = self.terms.rates.on(day, currency, self.terms.base).value
        if rate.is_nan():
            self.book.rate_gaps.append(RateGap(portfolio, currency, day))
        return rate

    def local(self, amount: Decimal, entry: Entry, position: Position) -> Decimal:
        """An amount of the entry, in the currency of the position's security."""
        currency = self.terms.securities[position.security].currency
        if currency == entry.currency:
            return amount
        return amount * self.terms.rates.on(entry.day, entry.currency, currency).value
