"""Put together what brokers spread over several rows. Events come and go oldest first."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

from stockmaniac.accounting.money import ZERO
from stockmaniac.importing.events import Action, Event
from stockmaniac.importing.statement import Quote, ShareChange

_PAID_WITHIN = timedelta(45)
_MOVING_SHARES = {Action.TRADE, Action.DELIVERY, Action.SHARE_LEG, Action.EXTRA_SHARES}


def paired(events: list[Event]) -> list[Event]:
    """The same events without legs. Only a currency leg that has no partner remains one."""
    pairing = _Pairing(events)
    pairing.join_taxes()
    pairing.join_currency_legs()
    pairing.join_share_legs()
    return [new for event in events for new in pairing.instead.get(id(event), [event])]


def grouped(
    events: Iterable[Event], key: Callable[[Event], Hashable]
) -> dict[Hashable, list[Event]]:
    groups = defaultdict(list)
    for event in events:
        groups[key(event)].append(event)
    return groups


def total(events: Iterable[Event]) -> Decimal:
    return sum((event.cash or ZERO for event in events), ZERO)


class _Pairing:
    def __init__(self, events: list[Event]) -> None:
        self.events = events
        self.instead: dict[int, list[Event]] = {}
        self.by_position = grouped(events, lambda event: event.position)

    def join_taxes(self) -> None:
        """A dividend takes the tax that was withheld from it that day."""
        income = (e for e in self._of(Action.DIVIDEND, Action.TAX) if e.security)
        for group in grouped(income, lambda e: (e.position, e.day, e.currency)).values():
            dividends = [each for each in group if each.action is Action.DIVIDEND]
            taxes = [each for each in group if each.action is Action.TAX]
            if len(dividends) == 1 and 0 < -total(taxes) <= total(dividends):
                self._join(
                    group,
                    replace(dividends[0], cash=total(group), tax=dividends[0].tax - total(taxes)),
                )

    def join_currency_legs(self) -> None:
        legs = self._of(Action.CURRENCY_LEG)
        for group in grouped(legs, lambda e: (e.account, e.day, e.group)).values():
            arriving = [leg for leg in group if leg.gross > 0]
            for paid in (leg for leg in group if leg.gross < 0):
                got = next((leg for leg in arriving if leg.currency != paid.currency), None)
                if got:
                    arriving.remove(got)
                    exchange = replace(
                        paid, action=Action.EXCHANGE, worth=got.cash, price_currency=got.currency
                    )
                    self._join([paid, got], exchange)

    def join_share_legs(self) -> None:
        legs = [leg for leg in self._of(Action.SHARE_LEG, Action.EXTRA_SHARES) if leg.quantity]
        for group in grouped(legs, lambda e: (e.account, e.day, e.group)).values():
            for old, new in _partners(group):
                self._join([old, new], *_swap(old, new))
            for leg in (leg for leg in group if id(leg) not in self.instead):
                if leg.action is Action.EXTRA_SHARES:
                    self._join([leg], *self._extra_shares(leg))
                else:
                    self._lone_leg(leg)

    def _lone_leg(self, leg: Event) -> None:
        payments = [
            each
            for each in self.by_position[leg.position]
            if _pays_for(each, leg) and id(each) not in self.instead
        ]
        if leg.cash and (leg.cash > 0) == (leg.quantity < 0):
            self._join([leg], replace(leg, action=Action.TRADE))
        elif payments and leg.quantity < 0:
            paid = min(payments, key=lambda each: abs(each.day - leg.day))
            sale = replace(leg, action=Action.TRADE, cash=paid.cash, currency=paid.currency)
            self._join([leg, paid], replace(sale, fee=paid.fee, tax=paid.tax))
        else:
            self._join(
                [leg], replace(leg, action=Action.DELIVERY, price=None, cash=None), *_paid(leg)
            )

    def _extra_shares(self, split: Event) -> list[Event]:
        quote = None
        if split.price and split.price > 0:
            quote = Quote(split.day, split.price_currency or split.currency, split.price)
        counts = frozenset(_held_before(split, self.by_position[split.position]))
        change = ShareChange(ratio=split.ratio, quote=quote, held_before=counts)
        delivery = replace(split, action=Action.DELIVERY, price=ZERO, cash=None, change=change)
        return [delivery, *_paid(split)]

    def _of(self, *actions: Action) -> list[Event]:
        return [event for event in self.events if event.action in actions]

    def _join(self, parts: list[Event], *joined: Event) -> None:
        self.instead |= {id(part): [] for part in parts}
        self.instead[id(parts[0])] = list(joined)


def _held_before(split: Event, position: list[Event]) -> Iterator[Decimal]:
    """Going by the dividends that count the shares. A 1 may be a dummy."""
    moves = [each for each in position if each.action in _MOVING_SHARES]

    def moved_before(day: date) -> Decimal:
        return sum((each.quantity for each in moves if each.day < day), ZERO)

    for each in position:
        if each.action is Action.DIVIDEND and each.quantity not in {0, 1}:
            yield each.quantity - moved_before(each.day) + moved_before(split.day)


def _partners(legs: list[Event]) -> Iterator[tuple[Event, Event]]:
    """Old and new shares: of one security, else of one quantity, else the only two left."""
    leaving = [leg for leg in legs if leg.quantity < 0]
    arriving = [leg for leg in legs if leg.quantity > 0]
    tests: list[Callable[[Event, Event], bool]] = [
        lambda old, new: old.position == new.position,
        lambda old, new: old.quantity == -new.quantity,
        lambda old, new: len(leaving) == len(arriving) == 1 and new.action is old.action,
    ]
    for fits in tests:
        for old in leaving.copy():
            if new := next((leg for leg in arriving if fits(old, leg)), None):
                leaving.remove(old)
                arriving.remove(new)
                yield old, new


def _swap(old: Event, new: Event) -> list[Event]:
    if old.position == new.position and old.quantity == -new.quantity:
        swap = replace(old, action=Action.INTERNAL)
    else:
        names = {leg.security.name[:8].casefold() for leg in (old, new)}
        is_same = new.action is Action.EXTRA_SHARES or (len(names) == 1 and "" not in names)
        change = ShareChange(
            new.security, new.quantity, new.ratio or old.ratio, is_same_company=is_same
        )
        swap = replace(old, action=Action.DELIVERY, price=None, cash=None, change=change)
    return [swap, *_paid(replace(new, cash=total([old, new])))]


def _paid(leg: Event) -> list[Event]:
    """The cash that comes with shares, as for a fraction."""
    return [replace(leg, action=Action.CAPITAL_RETURN, fee=ZERO, tax=ZERO)] if leg.cash else []


def _pays_for(payment: Event, leg: Event) -> bool:
    if payment.action is Action.PROCEEDS:
        return abs(payment.day - leg.day) <= _PAID_WITHIN
    return (
        payment.action is Action.DIVIDEND
        and bool(leg.reference)
        and payment.reference == leg.reference
    )
