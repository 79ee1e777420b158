"""Book the entries in order. Everything but market prices follows from this."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import takewhile

from stockmaniac.accounting.conversions import Converter
from stockmaniac.accounting.entries import DELIVERIES, Entry, Kind, in_booking_order
from stockmaniac.accounting.lots import Lot
from stockmaniac.accounting.money import UNKNOWN, ZERO
from stockmaniac.accounting.records import Position, Posting, Replay, Terms
from stockmaniac.accounting.splits import Doubt, Reason, ratio_between, scaled


def traded_in_order(terms: Terms, entries: Iterable[Entry]) -> list[Entry]:
    """The entries as they are booked: in order, with any restating undone."""
    return [
        _as_traded(entry, terms) if entry.restated and entry.restated > entry.day else entry
        for entry in in_booking_order(entries)
    ]


def book_in_order(terms: Terms, entries: Sequence[Entry], until: date = date.max) -> Replay:
    """Book what `traded_in_order` gave, up to the end of `until`."""
    return _Bookkeeper(Replay(terms, entries)).run(until)


def replay_security(
    book: Replay,
    security: int,
    *,
    until: date = date.max,
    changed: Entry | None = None,
    before: int | None = None,
) -> Replay:
    """Book one security again: up to a day, short of one entry, or with one added or changed.

    The securities that its lots come from are booked with it.
    """
    entries = book.entries
    if changed:
        changed = _as_traded(changed, book.terms)
        entries = in_booking_order([changed, *(e for e in entries if e.id != changed.id)])
    if before:
        entries = list(takewhile(lambda entry: entry.id != before, entries))
    conversions = [entry for entry in entries if entry.to_security]
    needed = {security}
    while more := {e.security or 0 for e in conversions if e.to_security in needed} - needed:
        needed |= more
    terms = replace(book.terms, splits={pk: book.terms.splits.get(pk, ()) for pk in needed})
    return book_in_order(terms, [e for e in entries if e.security in needed], until)


def _as_traded(entry: Entry, terms: Terms) -> Entry:
    splits = terms.splits.get(entry.security or 0, ())
    ratio = ratio_between(splits, entry.day, entry.restated or entry.day)
    if ratio == 1 or entry.security is None:
        return entry
    return entry._replace(
        quantity=scaled(entry.quantity, 1 / ratio),
        price=entry.price and scaled(entry.price, ratio),
        amount=entry.gross(terms.securities[entry.security].multiplier),
        restated=None,
        lots=tuple(
            c._replace(quantity=c.quantity and scaled(c.quantity, 1 / ratio)) for c in entry.lots
        ),
    )


class _Bookkeeper(Converter):
    """One method for each kind of entry."""

    def __init__(self, book: Replay) -> None:
        super().__init__(book)
        self.booked_as_split: set[int] = set()

    def run(self, until: date) -> Replay:
        splits = deque(
            sorted(
                (split.day, security, split.ratio)
                for security, splits in self.terms.splits.items()
                for split in splits
            )
        )

        def split_through(day: date) -> None:
            while splits and splits[0][0] <= day:
                split_day, security, ratio = splits.popleft()
                for portfolio in self.terms.portfolios:
                    position = self.book.positions.get((portfolio, security))
                    if position and position.lots.quantity:
                        position.lots.split(ratio)
                        position.note(split_day)

        for entry in self.book.entries:
            if entry.day > until:
                break
            if splits and splits[0][0] <= entry.day:
                split_through(entry.day)
            _BOOKING[entry.kind](self, entry)
        split_through(until)
        return self.book

    def trade(self, entry: Entry) -> None:
        position = self.position(entry.portfolio, entry)
        gross = entry.gross(self.terms.securities[position.security].multiplier) or ZERO
        if entry.kind is Kind.BUY:
            quantity, cost = entry.quantity, gross + entry.fee + entry.tax
            posting, rate = self.pay(entry, -cost)
        else:
            quantity, cost = -entry.quantity, entry.fee - gross
            posting, rate = self.pay(entry, -cost - entry.tax)
        fee = entry.fee and entry.fee * rate
        lot = Lot(entry.day, quantity, cost * rate, self.local(cost, entry, position), fee)
        if entry.lots and not position.lots.offers(entry.lots):
            self.book.unmet_choices.append(entry)
        if match := position.lots.book(lot, entry.lots):
            posting.matches, closed = (match,), match.closed
            posting.realized = match.gain()
            position.realized += posting.realized
            if closed and closed[-1].acquired == entry.day and entry.kind is Kind.SELL:
                posting.round_trip = sum((p.cost for p in closed if p.acquired == entry.day), ZERO)
        position.note(entry.day)

    def income(self, entry: Entry) -> None:
        amount = entry.amount or ZERO
        posting, rate = self.pay_with_charges(entry, amount)
        posting.income = amount * rate
        if entry.security:
            position = self.position(entry.portfolio, entry)
            position.income += posting.income
            position.note(entry.day)
            if not position.lots.quantity:
                posting.earned_on = position.closed_on

    def expense(self, entry: Entry) -> None:
        amount = entry.amount or ZERO
        posting, rate = self.pay_with_charges(entry, -amount)
        if entry.kind is Kind.FEE:
            posting.fee += amount * rate
        else:
            posting.tax += amount * rate

    def capital(self, entry: Entry) -> None:
        amount = (entry.amount or ZERO) * (1 if entry.kind is Kind.DEPOSIT else -1)
        posting, rate = self.pay_with_charges(entry, amount)
        posting.capital = amount * rate

    def exchange(self, entry: Entry) -> None:
        # Neither leg is a gain or a flow, so what the two differ by shows as currency gain.
        self.pay_with_charges(entry._replace(settled=None), ZERO)
        self.move(entry.portfolio, entry.day, entry.currency, -(entry.amount or ZERO), ZERO)
        self.move(entry.portfolio, entry.day, entry.settled_currency, entry.settled or ZERO, ZERO)

    def transfer(self, entry: Entry) -> None:
        receiver = entry.to_portfolio or entry.portfolio
        if entry.security:
            sent, received = self._transfer_shares(entry, receiver)
        else:
            sent, received = self._transfer_cash(entry, receiver)
        sent.counterpart, received.counterpart = receiver, entry.portfolio
        self.book.postings.append(received)

    def deliver(self, entry: Entry) -> None:
        position = self.position(entry.portfolio, entry)
        if self._books_a_split(entry, position):
            self.pay_with_charges(entry, ZERO)
        elif entry.kind is Kind.DELIVER_OUT:
            self._release(entry, position)
        else:
            self._deliver_in(entry, position)

    def _deliver_in(self, entry: Entry, position: Position) -> None:
        posting, _ = self.pay_with_charges(entry._replace(settled=None), ZERO)
        # The cost is converted as of the purchase that it stands for.
        purchase = entry._replace(day=entry.acquired or entry.day)
        gross = entry.gross(self.terms.securities[position.security].multiplier)
        lot = Lot(purchase.day, entry.quantity, UNKNOWN, UNKNOWN)
        if gross is not None:
            lot.cost = gross and gross * self.settled_rate(purchase, gross)
            lot.local_cost = self.local(gross, purchase, position)
        posting.shares, posting.shares_cost = entry.quantity, lot.cost
        # A delivery realises nothing, even where it closes a short.
        if match := position.lots.book(lot):
            posting.shares_cost += match.gain()
        position.note(entry.day)

    def _release(self, entry: Entry, position: Position) -> tuple[Posting, list[Lot]]:
        posting, _ = self.pay_with_charges(entry, ZERO)
        if not position.lots.offers(entry.lots):
            self.book.unmet_choices.append(entry)
        lots = position.lots.release(entry.quantity, entry.day, entry.lots)
        position.note(entry.day)
        posting.shares = -sum((lot.quantity for lot in lots), ZERO)
        posting.shares_cost = -sum((lot.cost for lot in lots), ZERO)
        return posting, lots

    def _transfer_shares(self, entry: Entry, receiver: int) -> tuple[Posting, Posting]:
        sender = self.position(entry.portfolio, entry)
        sent, lots = self._release(entry, sender)
        received = Posting(entry, receiver, shares=-sent.shares, shares_cost=-sent.shares_cost)
        position = self.position(receiver, entry)
        position.realize(received, position.lots.receive(lots, were_split=sender.lots.was_split))
        return sent, received

    def _transfer_cash(self, entry: Entry, receiver: int) -> tuple[Posting, Posting]:
        amount, currency = entry.amount or ZERO, entry.currency
        sent, rate = self.pay_with_charges(entry._replace(settled=None), -amount)
        sent.capital = -amount * rate
        if entry.settled is not None:
            amount, currency = entry.settled, entry.settled_currency
        arrived = amount * self.rate(receiver, entry.day, currency)
        self.move(receiver, entry.day, currency, amount, arrived)
        return sent, Posting(entry, receiver, arrived, capital=arrived)

    def _books_a_split(self, entry: Entry, position: Position) -> bool:
        """Brokers often deliver a split's new shares. Then the split counts, and they do not."""
        for split in self.terms.splits.get(position.security, ()):
            if entry.id in self.booked_as_split or not split.is_near(entry.day):
                continue
            deliveries = [
                other
                for other in self._deliveries[position.portfolio, position.security]
                if split.is_near(other.day) and (other.day, other.id) >= (entry.day, entry.id)
            ]
            before = position.on(min(split.day - timedelta(1), entry.day))
            held = before.quantity if before else ZERO
            new_shares = scaled(held, split.ratio - 1)
            arrived = sum(
                e.quantity if e.kind is Kind.DELIVER_IN else -e.quantity for e in deliveries
            )
            fits = new_shares and abs(arrived / new_shares - 1) <= Decimal("0.001")
            if fits and self.terms.real_deliveries.isdisjoint(e.id for e in deliveries):
                self.booked_as_split.update(other.id for other in deliveries)
                self.book.doubts.append(Doubt(Reason.DELIVERED, position.security, split, entry.id))
        return entry.id in self.booked_as_split

    @cached_property
    def _deliveries(self) -> dict[tuple[int, int | None], list[Entry]]:
        by_position: dict[tuple[int, int | None], list[Entry]] = {}
        for entry in self.book.entries:
            if entry.kind in DELIVERIES:
                by_position.setdefault((entry.portfolio, entry.security), []).append(entry)
        return by_position


_BOOKING: dict[Kind, Callable[[_Bookkeeper, Entry], None]] = {
    Kind.BUY: _Bookkeeper.trade,
    Kind.SELL: _Bookkeeper.trade,
    Kind.DIVIDEND: _Bookkeeper.income,
    Kind.INTEREST: _Bookkeeper.income,
    Kind.FEE: _Bookkeeper.expense,
    Kind.TAX: _Bookkeeper.expense,
    Kind.DEPOSIT: _Bookkeeper.capital,
    Kind.WITHDRAWAL: _Bookkeeper.capital,
    Kind.EXCHANGE: _Bookkeeper.exchange,
    Kind.TRANSFER: _Bookkeeper.transfer,
    Kind.DELIVER_IN: _Bookkeeper.deliver,
    Kind.DELIVER_OUT: _Bookkeeper.deliver,
    Kind.CAPITAL_RETURN: _Bookkeeper.capital_return,
    Kind.SPINOFF: _Bookkeeper.spinoff,
    Kind.MERGER: _Bookkeeper.merger,
}
