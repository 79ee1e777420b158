"""The columns of the positions table."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from operator import attrgetter

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounting.money import Total
from stockmaniac.accounting.valuation import Holding
from stockmaniac.notation import display
from stockmaniac.pages.columns import Cell, Column, price_cell
from stockmaniac.pages.place import Place

Cells = Callable[[Place, Sequence[Holding]], list[Cell]]
Sum = Callable[[Place, Sequence[Holding]], Cell]

_EMPTY = Cell()


def amount_cell(amount: Decimal, detail: str = "") -> Cell:
    return Cell(display.money(amount), "", detail, amount)


def gain_cell(amount: Decimal, detail: str = "") -> Cell:
    return Cell(display.money(amount, signed=True), display.direction(amount), detail, amount)


def weight_cell(value: Decimal, whole: Decimal) -> Cell:
    return Cell(display.percent(value / whole, 1), rank=value) if value and whole > 0 else _EMPTY


def _quantities(place: Place, holdings: Sequence[Holding]) -> list[Cell]:
    return [Cell(display.quantity(each.quantity), rank=each.quantity) for each in holdings]


def _prices(place: Place, holdings: Sequence[Holding]) -> list[Cell]:
    return [
        price_cell(each.price, each.currency, place.day) if each.quantity else _EMPTY
        for each in holdings
    ]


def _day_changes(place: Place, holdings: Sequence[Holding]) -> list[Cell]:
    return [
        Cell(display.percent(change, signed=True), display.ratio_direction(change), rank=change)
        if each.quantity and (change := each.day_change) is not None
        else _EMPTY
        for each in holdings
    ]


def _weights(place: Place, holdings: Sequence[Holding]) -> list[Cell]:
    whole = place.holdings.value.amount
    return [weight_cell(each.value, whole) for each in holdings]


def _unrealized(place: Place, holdings: Sequence[Holding]) -> list[Cell]:
    def cell(holding: Holding) -> Cell:
        ratio = holding.unrealized_ratio
        return gain_cell(
            holding.unrealized, "" if ratio.is_nan() else display.percent(ratio, signed=True)
        )

    return [cell(each) if each.quantity else _EMPTY for each in holdings]


def _amounts(name: str, cell: Callable[[Decimal], Cell]) -> Cells:
    return lambda place, holdings: [
        cell(amount) if amount else _EMPTY for amount in map(attrgetter(name), holdings)
    ]


def _while_open(name: str) -> Cells:
    return lambda place, holdings: [
        amount_cell(getattr(each, name)) if each.quantity else _EMPTY for each in holdings
    ]


def _sum(name: str, cell: Callable[[Decimal, str], Cell]) -> Sum:
    def total(place: Place, holdings: Sequence[Holding]) -> Cell:
        amounts = [amount for amount in map(attrgetter(name), holdings) if amount]
        if not amounts or all(amount.is_nan() for amount in amounts):
            return Cell(display.NOT_KNOWN) if amounts else _EMPTY
        known, complete = Total.of(amounts)
        return cell(known, "" if complete else gettext("incomplete"))

    return total


WEIGHT = Column("weight", _("Weight"), _weights)
"""The cells of the others follow from their holding and the day alone."""

COLUMNS = (
    Column("quantity", _("Quantity"), _quantities, importance=2),
    Column("price", _("Price"), _prices, importance=2),
    Column("change", _("Day"), _day_changes, importance=2),
    Column("value", _("Value"), _while_open("value"), _sum("value", amount_cell), importance=1),
    WEIGHT,
    Column("cost", _("Cost"), _while_open("cost"), _sum("cost", amount_cell)),
    Column("unrealized", _("Unrealised"), _unrealized, _sum("unrealized", gain_cell), importance=1),
    Column("realized", _("Realised"), _amounts("realized", gain_cell), _sum("realized", gain_cell)),
    Column("income", _("Income"), _amounts("income", amount_cell), _sum("income", amount_cell)),
)
