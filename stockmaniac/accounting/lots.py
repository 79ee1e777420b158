"""The open lots of one position.

All lots of a position have the same sign. A short lot has a negative quantity, and its cost is its
net proceeds, negative too, so that one rule serves both sides: closing a lot realises minus the sum
of the two costs.
"""

from bisect import insort
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from fractions import Fraction
from operator import attrgetter

from stockmaniac.accounting.choices import LotChoice
from stockmaniac.accounting.entries import CostMethod
from stockmaniac.accounting.money import UNKNOWN, ZERO, rounded
from stockmaniac.accounting.splits import scaled

# Brokers round the fractions that a split leaves.
SPLIT_DUST = Decimal("0.000001")
_DIVISION_NOISE = Decimal("1e-15")
_ACQUIRED = attrgetter("acquired")


@dataclass(slots=True)
class Lot:
    """Shares acquired together, with their cost in the base and in the security's currency."""

    acquired: date
    quantity: Decimal
    cost: Decimal
    local_cost: Decimal
    fee: Decimal = ZERO
    """What is in the cost of the trade's fee."""

    def cut(self, quantity: Decimal) -> "Lot":
        """Take some of the shares out, with their part of the cost."""
        cost = self.cost * quantity / self.quantity
        local_cost = self.local_cost * quantity / self.quantity
        fee = self.fee and self.fee * quantity / self.quantity
        self.quantity -= quantity
        self.cost -= cost
        self.local_cost -= local_cost
        self.fee -= fee
        return Lot(self.acquired, quantity, cost, local_cost, fee)

    def shed(self, share: Decimal, ratio: Fraction) -> "Lot":
        """Give a part of the cost to the new shares that these bring."""
        cost, local_cost = share and self.cost * share, share and self.local_cost * share
        fee = share and self.fee * share
        self.cost -= cost
        self.local_cost -= local_cost
        self.fee -= fee
        return Lot(self.acquired, scaled(self.quantity, ratio), cost, local_cost, fee)


@dataclass(slots=True)
class Match:
    """Lots that were closed, oldest first, and the opposite lot that closed them."""

    closing: Lot
    closed: list[Lot]

    @classmethod
    def of_cash(cls, acquired: date, amount: Decimal, local_amount: Decimal) -> "Match":
        """Money that came for no shares, and with no cost to set against it."""
        return cls(Lot(acquired, ZERO, -amount, -local_amount), [Lot(acquired, ZERO, ZERO, ZERO)])

    def gain(self) -> Decimal:
        """What that realised."""
        gain = -self.closing.cost
        for lot in self.closed:
            gain -= lot.cost
        return gain


class Lots:
    """Lots, oldest first, and their totals."""

    __slots__ = ("cost", "local_cost", "method", "open", "quantity", "was_split")

    def __init__(self, method: CostMethod) -> None:
        self.open: deque[Lot] = deque()
        self.quantity = self.cost = self.local_cost = ZERO
        self.method = method
        self.was_split = False

    def book(self, lot: Lot, chosen: Sequence[LotChoice] = ()) -> Match | None:
        """Close opposite lots, then open the rest."""
        if self.quantity * lot.quantity >= ZERO:
            self._add(lot)
            return None
        if self.was_split:
            lot.quantity = -self._without_dust(-lot.quantity)
        if abs(lot.quantity) <= abs(self.quantity):
            return Match(lot, self._take(-lot.quantity, chosen))
        match = Match(lot.cut(-self.quantity), self._take(self.quantity))
        self._add(lot)
        return match

    def release(self, quantity: Decimal, day: date, chosen: Sequence[LotChoice] = ()) -> list[Lot]:
        """Hand lots over with their date and cost. What is not there leaves at an unknown cost."""
        quantity = self._without_dust(quantity)
        held = min(quantity, self.quantity, key=abs) if quantity * self.quantity > 0 else ZERO
        released = self._take(held, chosen) if held else []
        if missing := quantity - held:
            self._add(Lot(day, -missing, UNKNOWN, UNKNOWN))
            released.append(Lot(day, missing, UNKNOWN, UNKNOWN))
        return released

    def receive(self, lots: list[Lot], *, were_split: bool) -> list[Match]:
        """Take over lots from another position. They close opposite ones first."""
        self.was_split |= were_split
        matches = [match for lot in lots if (match := self.book(lot))]
        if self.was_split:  # three thirds of 100 shares add up to 99.99...9
            self.quantity = _without_noise(self.quantity)
        return matches

    def shed(self, share: Decimal, ratio: Fraction) -> list[Lot]:
        """The lots of another security that these bring, with a part of their cost."""
        self._even_out()
        new = [lot.shed(share, ratio) for lot in self.open]
        self._recount()
        return new

    def split(self, ratio: Fraction) -> None:
        """Change the number of shares, and nothing else."""
        for lot in self.open:
            lot.quantity = scaled(lot.quantity, ratio)
        self.quantity = _without_noise(scaled(self.quantity, ratio))
        self.was_split = True

    def repay(self, amount: Decimal, local_amount: Decimal, day: date) -> list[Match]:
        """Lower the cost, evenly by share and never below zero. The rest is a gain."""
        self._even_out()
        matches = [] if self.open else [Match.of_cash(day, amount, local_amount)]
        for lot in self.open:
            lot.cost -= amount * lot.quantity / self.quantity
            lot.local_cost -= local_amount * lot.quantity / self.quantity
            if lot.quantity > 0 and lot.cost.is_signed():
                matches.append(Match.of_cash(lot.acquired, -lot.cost, -lot.local_cost))
                lot.cost = lot.local_cost = lot.fee = ZERO
        self._recount()
        return matches

    def offers(self, chosen: Sequence[LotChoice]) -> bool:
        """Whether all of these shares are there."""
        return all(
            (lots := self._named_by(choice))
            and sum((abs(lot.quantity) for lot in lots), ZERO) + SPLIT_DUST
            > (choice.quantity or ZERO)
            for choice in chosen
        )

    def _without_dust(self, leaving: Decimal) -> Decimal:
        nearly_all = self.was_split and abs(self.quantity - leaving) < SPLIT_DUST
        return self.quantity if nearly_all and self.quantity else leaving

    def _add(self, lot: Lot) -> None:
        if self.open and lot.acquired < self.open[-1].acquired:
            insort(self.open, lot, key=_ACQUIRED)
        else:
            self.open.append(lot)
        self.quantity += lot.quantity
        self.cost += lot.cost
        self.local_cost += lot.local_cost

    def _take(self, quantity: Decimal, chosen: Sequence[LotChoice] = ()) -> list[Lot]:
        self._even_out()
        self.quantity -= quantity
        taken: list[Lot] = []
        if chosen and self.quantity:
            taken += self._take_chosen(quantity, chosen)
            quantity -= sum(lot.quantity for lot in taken)
        noise = _DIVISION_NOISE if self.was_split else ZERO
        pick = _NEXT_LOT.get(self.method) if self.quantity else None
        while self.open and (abs(quantity) > noise or not self.quantity):
            lot = self._take_from(pick(self.open) if pick else 0, quantity, noise)
            taken.append(lot)
            quantity -= lot.quantity
        if not self.open or self.cost.is_nan() or self.local_cost.is_nan():
            self._recount()
        return sorted(taken, key=_ACQUIRED) if pick or chosen else taken

    def _take_chosen(self, quantity: Decimal, chosen: Sequence[LotChoice]) -> Iterator[Lot]:
        """As far as those lots are there. The cost method makes up for the rest."""
        noise = _DIVISION_NOISE if self.was_split else ZERO
        for choice, lots in [(choice, self._named_by(choice)) for choice in chosen]:
            wanted = abs(quantity if choice.quantity is None else choice.quantity)
            for lot in lots:
                wanted = min(wanted, abs(quantity))
                index = next((i for i, each in enumerate(self.open) if each is lot), None)
                if index is not None and wanted > noise:
                    part = self._take_from(index, wanted.copy_sign(quantity), noise)
                    wanted -= abs(part.quantity)
                    quantity -= part.quantity
                    yield part

    def _named_by(self, choice: LotChoice) -> list[Lot]:
        lots = [lot for lot in self.open if lot.acquired == choice.acquired]
        return lots[choice.number - 1 : choice.number] if choice.number else lots

    def _take_from(self, index: int, most: Decimal, noise: Decimal) -> Lot:
        lot = self.open[index]
        if not self.quantity or abs(lot.quantity) <= abs(most) + noise:
            del self.open[index]
        else:
            lot = lot.cut(most)
        self.cost -= lot.cost
        self.local_cost -= lot.local_cost
        return lot

    def _even_out(self) -> None:
        if self.method is CostMethod.AVERAGE:
            for lot in self.open:
                lot.cost = self.cost * lot.quantity / self.quantity
                lot.local_cost = self.local_cost * lot.quantity / self.quantity

    def _recount(self) -> None:
        self.cost = sum((lot.cost for lot in self.open), ZERO)
        self.local_cost = sum((lot.local_cost for lot in self.open), ZERO)


def _without_noise(quantity: Decimal) -> Decimal:
    short = rounded(quantity, 12)
    return short if abs(short - quantity) < _DIVISION_NOISE else quantity


def _newest(lots: Sequence[Lot]) -> int:
    return len(lots) - 1


def _dearest(lots: Sequence[Lot]) -> int:
    """The one that realises least. Those of unknown cost come last."""
    costs = {i: lot.cost / abs(lot.quantity) for i, lot in enumerate(lots) if not lot.cost.is_nan()}
    return max(costs, key=costs.__getitem__, default=0)


# The other methods take the oldest.
_NEXT_LOT: dict[CostMethod, Callable[[Sequence[Lot]], int]] = {
    CostMethod.LIFO: _newest,
    CostMethod.HIGHEST: _dearest,
}
