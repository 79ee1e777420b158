from django import forms
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.account_settings import COST_METHOD, COST_METHODS
from stockmaniac.accounts.middleware import Request
from stockmaniac.ledger.models import Portfolio
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.writing import Edit
from stockmaniac.pages.forms import BookForm


class PortfolioForm(BookForm):
    name = forms.CharField(
        label=_("Name"), max_length=100, widget=forms.TextInput({"autofocus": True})
    )
    cost_method = forms.ChoiceField(
        label=_("Cost method"),
        choices=COST_METHODS,
        help_text=_("Which purchases a sale uses up. Your country's tax rules usually decide."),
    )
    tracks_cash = forms.BooleanField(
        label=_("Track cash"),
        required=False,
        help_text=_("You record deposits and withdrawals, and cash counts towards the value."),
    )
    tax_sheltered = forms.BooleanField(
        label=_("Tax-sheltered"),
        required=False,
        help_text=_("Such as a pension plan. It is left out of the realised gains for tax."),
    )
    archived = forms.BooleanField(
        label=_("Archived"),
        required=False,
        help_text=_("It leaves the list and the forms. Its history still counts in the totals."),
    )

    def __init__(self, request: Request, portfolio: Portfolio | None = None) -> None:
        super().__init__(request, Scope.of(request.user), portfolio)
        self.portfolio = portfolio or Portfolio()
        if portfolio is None:
            self.initial["cost_method"] = request.preferences[COST_METHOD]
            self.fields["archived"].widget = forms.HiddenInput()

    def book(self, edit: Edit) -> None:
        names = "name", "cost_method", "tracks_cash", "tax_sheltered", "archived"
        edit.save(self.filled(self.portfolio, *names))
