"""Booking what a company does to its shares' cost: returns of capital, spin-offs and mergers."""

from decimal import Decimal
from fractions import Fraction

from stockmaniac.accounting.cashier import Cashier
from stockmaniac.accounting.entries import Entry, Kind
from stockmaniac.accounting.lots import Lot, Match
from stockmaniac.accounting.money import ONE, ZERO
from stockmaniac.accounting.records import Position, Posting


class Converter(Cashier):
    """One method for each of these kinds of entry."""

    def capital_return(self, entry: Entry) -> None:
        """Cash that lowers the cost."""
        amount = entry.amount or ZERO
        posting, rate = self.pay_with_charges(entry, amount)
        position = self.position(entry.portfolio, entry)
        local = self.local(amount, entry, position)
        position.realize(posting, position.lots.repay(amount * rate, local, entry.day))

    def spinoff(self, entry: Entry) -> None:
        """New shares beside the old."""
        position = self.position(entry.portfolio, entry)
        new = self._shed(entry, position, ZERO)
        if entry.amount:
            self.capital_return(entry)
        else:
            self.pay_with_charges(entry, ZERO)
            position.note(entry.day)
        self._succeed(self.book.postings[-1], new)

    def merger(self, entry: Entry) -> None:
        """New shares, cash or both in place of the old."""
        position = self.position(entry.portfolio, entry)
        lots, matches = position.lots, []
        new = self._shed(entry, position, ONE)
        # Whoever is short pays the cash.
        amount = (entry.amount or ZERO) * (-1 if lots.quantity < 0 else 1)
        if amount or not entry.to_security:
            posting, rate = self.pay(entry, amount - entry.fee - entry.tax)
            cost = entry.fee - amount
            local, fee = self.local(cost, entry, position), entry.fee * rate
            closing = Lot(entry.day, -lots.quantity, cost * rate, local, fee)
            closed = lots.release(lots.quantity, entry.day) or [Lot(entry.day, ZERO, ZERO, ZERO)]
            matches.append(Match(closing, closed))
        else:
            posting, _ = self.pay_with_charges(entry, ZERO)
            lots.release(lots.quantity, entry.day)
        position.realize(posting, matches)
        self._succeed(posting, new)

    def _shed(self, entry: Entry, position: Position, usual_share: Decimal) -> list[Lot]:
        """The lots of the new security, with the cost that they take from the old."""
        if not position.lots.quantity:
            self.book.idle_conversions.append(entry)
        if not entry.to_security:
            return []
        is_shared = entry.cost_share is not None and (entry.amount or entry.kind is Kind.SPINOFF)
        share = (entry.cost_share or ZERO) if is_shared else usual_share
        lots = position.lots.shed(share, entry.ratio or Fraction(1))
        currency = self.terms.securities[entry.to_security].currency
        if currency != self.terms.securities[position.security].currency:
            for lot in lots:
                rate = self.terms.rates.on(lot.acquired, self.terms.base, currency)
                lot.local_cost = lot.cost and lot.cost * rate.value
        return lots

    def _succeed(self, old: Posting, lots: list[Lot]) -> None:
        if not lots:
            return
        new = Posting(old.entry, old.portfolio, is_successor=True)
        new.shares = sum((lot.quantity for lot in lots), ZERO)
        new.shares_cost = sum((lot.cost for lot in lots), ZERO)
        old.shares, old.shares_cost = -new.shares, -new.shares_cost
        position = self.position(old.portfolio, old.entry._replace(security=new.security))
        position.realize(new, position.lots.receive(lots, were_split=True))
        self.book.postings.append(new)
        if old.shares:
            self.book.successions.append(old)
