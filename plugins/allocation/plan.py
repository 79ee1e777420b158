"""The trades that would restore the targets."""

from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounting import rebalancing
from stockmaniac.accounting.money import ZERO, rounded
from stockmaniac.accounting.valuation import Holding
from stockmaniac.analysis.downloads import cents, csv_download
from stockmaniac.analysis.focus import Focus
from stockmaniac.analysis.toolbar import Toolbar
from stockmaniac.notation.fields import NumberField
from stockmaniac.plugins.allocation.division import Category, Division

_MOST_CASH = Decimal("1e15")


class PlanForm(forms.Form):
    cash = NumberField(label=_("New cash"), required=False)
    buy_only = forms.BooleanField(label=_("Sell nothing: use new cash only"), required=False)

    def clean_cash(self) -> Decimal:
        cash: Decimal = self.cleaned_data["cash"] or ZERO
        if not 0 <= cash <= _MOST_CASH:
            raise forms.ValidationError(_("Enter the amount that you want to add."))
        return cash


class Move(NamedTuple):
    category: Category
    change: Decimal
    share_after: Decimal


class Trade(NamedTuple):
    name: str
    portfolio: str
    amount: Decimal
    quantity: Decimal | None
    """None for cash, and where the security is still to be chosen."""


class Plan:
    """Only for a division that has targets and shares."""

    def __init__(self, focus: Focus, division: Division) -> None:
        self.focus, self.division = focus, division
        self.form = PlanForm(focus.request.GET)
        asked = self.form.cleaned_data if self.form.is_valid() else {}
        self.cash, self.buys_only = asked.get("cash", ZERO), asked.get("buy_only", False)
        self._targets = rebalancing.full_targets(division.values, division.targets)
        way = rebalancing.with_cash_only if self.buys_only else rebalancing.to_targets
        changes = way(division.values, self._targets, self.cash)
        self._trades = rebalancing.trades([each.stake for each in division.members], changes)

    @property
    def kept_parameters(self) -> list[tuple[str, str]]:
        return Toolbar(self.focus).parameters_without(*self.form.fields)

    @cached_property
    def cash_to_restore(self) -> Decimal | None:
        cash = rebalancing.cash_to_restore(self.division.values, self._targets)
        return cash and rounded(cash)

    @property
    def moves(self) -> list[Move]:
        after, total = self._trades.after, self.division.total + self.cash
        return [
            Move(each, after.get(each.name, ZERO) - each.value, after.get(each.name, ZERO) / total)
            for each in self.division.categories
        ]

    @cached_property
    def trades(self) -> list[Trade]:
        """Largest first."""
        division = self.division
        found = [
            Trade(
                *division.describe(held),
                amount,
                _quantity(held, amount) if isinstance(held, Holding) else None,
            )
            for (held, _stake), amount in zip(division.members, self._trades.of_stakes, strict=True)
            if amount
        ]
        found += [
            Trade(_("Something of your choice for “%s”") % division.title(name), "", amount, None)
            for name, amount in self._trades.unplaced.items()
        ]
        return sorted(found, key=lambda trade: -abs(trade.amount))

    def download(self) -> HttpResponse:
        header = [_("Holding"), _("Portfolio"), _("Amount"), _("Quantity")]
        rows = ([t.name, t.portfolio, cents(t.amount), t.quantity] for t in self.trades)
        return csv_download("rebalancing", [*map(str, header)], rows)


def _quantity(holding: Holding, amount: Decimal) -> Decimal:
    if amount == -rounded(holding.value):
        return -holding.quantity
    quantity = amount * holding.quantity / holding.value
    return rounded(quantity, min(max(2, 3 - quantity.adjusted()), 8))
