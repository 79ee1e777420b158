"""The open lots of one position.

All lots of a position have the same sign. A short lot has a negative quantity, and its cost is its
net proceeds, negative too, so that one rule serves both sides: closing a lot realises minus the sum
of the two costs.
"""

from bisect import insort
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from fractions import Fraction
from operator import attrgetter

from stockmaniac.accounting.entries import CostMethod
from stockmaniac.accounting.money import UNKNOWN, ZERO, rounded
from stockmaniac.accounting.splits import scaled

# Brokers round the fractions that a split leaves.
SPLIT_DUST = Decimal("0.000001")
_DIVISION_NOISE = Decimal("1e-15")


@dataclass(slots=True)
class Lot:
    """Shares acquired together, with their cost in the base and in the security's currency."""

    acquired: date
    quantity: Decimal
    cost: Decimal
    local_cost: Decimal

    def cut(self, quantity: Decimal) -> "Lot":
        """Take some of the shares out, with their part of the cost."""
        cost = self.cost * quantity / self.quantity
        local_cost = self.local_cost * quantity / self.quantity
        self.quantity -= quantity
        self.cost -= cost
        self.local_cost -= local_cost
        return Lot(self.acquired, quantity, cost, local_cost)


class Lots:
    """Lots, oldest first, and their totals."""

    __slots__ = ("_prepare", "cost", "local_cost", "open", "quantity", "was_split")

    def __init__(self, method: CostMethod) -> None:
        self.open: deque[Lot] = deque()
        self.quantity = self.cost = self.local_cost = ZERO
        self._prepare = _BEFORE_CLOSING[method]
        self.was_split = False

    def book(self, lot: Lot) -> tuple[Decimal, list[Lot]]:
        """Close opposite lots, then open the rest. Gives the realised gain and the closed lots."""
        if self.quantity * lot.quantity >= 0:
            self._add(lot)
            return ZERO, []
        lot.quantity = -self._without_dust(-lot.quantity)
        if abs(lot.quantity) <= abs(self.quantity):
            closing, closed = lot, self._take(-lot.quantity)
        else:
            closing, closed = lot.cut(-self.quantity), self._take(self.quantity)
            self._add(lot)
        return -closing.cost - sum(part.cost for part in closed), closed

    def release(self, quantity: Decimal, day: date) -> list[Lot]:
        """Hand lots over with their date and cost. What is not there leaves at an unknown cost."""
        quantity = self._without_dust(quantity)
        held = min(quantity, self.quantity, key=abs) if quantity * self.quantity > 0 else ZERO
        released = self._take(held) if held else []
        if missing := quantity - held:
            self._add(Lot(day, -missing, UNKNOWN, UNKNOWN))
            released.append(Lot(day, missing, UNKNOWN, UNKNOWN))
        return released

    def receive(self, lots: list[Lot], sender: "Lots") -> Decimal:
        """Take over what another position released. Gives the gain from closing opposite lots."""
        self.was_split |= sender.was_split
        gain = sum((self.book(lot)[0] for lot in lots), ZERO)
        if self.was_split:  # three thirds of 100 shares add up to 99.99...9
            self.quantity = _without_noise(self.quantity)
        return gain

    def split(self, ratio: Fraction) -> None:
        """Change the number of shares, and nothing else."""
        for lot in self.open:
            lot.quantity = scaled(lot.quantity, ratio)
        self.quantity = _without_noise(scaled(self.quantity, ratio))
        self.was_split = True

    def repay(self, amount: Decimal, local_amount: Decimal) -> Decimal:
        """Lower the cost, evenly by share and never below zero. Gives the rest, which is a gain."""
        gain = ZERO if self.open else amount
        for lot in self.open:
            lot.cost -= amount * lot.quantity / self.quantity
            lot.local_cost -= local_amount * lot.quantity / self.quantity
            if lot.quantity > 0 and lot.cost.is_signed():
                gain -= lot.cost
                lot.cost = lot.local_cost = ZERO
        self._recount()
        return gain

    def _without_dust(self, leaving: Decimal) -> Decimal:
        nearly_all = self.was_split and abs(self.quantity - leaving) < SPLIT_DUST
        return self.quantity if nearly_all and self.quantity else leaving

    def _add(self, lot: Lot) -> None:
        if self.open and lot.acquired < self.open[-1].acquired:
            insort(self.open, lot, key=attrgetter("acquired"))
        else:
            self.open.append(lot)
        self.quantity += lot.quantity
        self.cost += lot.cost
        self.local_cost += lot.local_cost

    def _take(self, quantity: Decimal) -> list[Lot]:
        self._prepare(self)
        self.quantity -= quantity
        taken: list[Lot] = []
        noise = _DIVISION_NOISE if self.was_split else ZERO
        while self.open and (abs(quantity) > noise or not self.quantity):
            whole = not self.quantity or abs(self.open[0].quantity) <= abs(quantity) + noise
            lot = self.open.popleft() if whole else self.open[0].cut(quantity)
            taken.append(lot)
            quantity -= lot.quantity
            self.cost -= lot.cost
            self.local_cost -= lot.local_cost
        if not self.open or self.cost.is_nan() or self.local_cost.is_nan():
            self._recount()
        return taken

    def _recount(self) -> None:
        self.cost = sum((lot.cost for lot in self.open), ZERO)
        self.local_cost = sum((lot.local_cost for lot in self.open), ZERO)


def _without_noise(quantity: Decimal) -> Decimal:
    short = rounded(quantity, 12)
    return short if abs(short - quantity) < _DIVISION_NOISE else quantity


def _leave_as_bought(lots: Lots) -> None:
    """First in, first out needs no preparation."""


def _even_out(lots: Lots) -> None:
    for lot in lots.open:
        lot.cost = lots.cost * lot.quantity / lots.quantity
        lot.local_cost = lots.local_cost * lot.quantity / lots.quantity


_BEFORE_CLOSING: dict[CostMethod, Callable[[Lots], None]] = {
    CostMethod.FIFO: _leave_as_bought,
    CostMethod.AVERAGE: _even_out,
}
