"""The base of forms that take one security, and nothing else about it."""

from django import forms
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from stockmaniac.accounts.middleware import Request
from stockmaniac.ledger.models import Security
from stockmaniac.ledger.reading import Ledger
from stockmaniac.ledger.writing import Edit
from stockmaniac.notation.fields import CurrencyField
from stockmaniac.pages.choosing import SecurityChoice
from stockmaniac.pages.forms import BookForm


def search_field(label: StrOrPromise) -> forms.CharField:
    """The text from which a SecurityChoice starts."""
    hints = {
        "list": "own_securities",
        "autocomplete": "off",
        "placeholder": _("Name, symbol or ISIN"),
    }
    return forms.CharField(label=label, max_length=200, widget=forms.TextInput(hints))


class PickingForm(BookForm):
    """A subclass has a `search_field` called `security`."""

    folded = ("currency",)

    currency = CurrencyField(
        label=_("Currency of a new security"), blank_label=_("As the source says")
    )

    def __init__(self, request: Request, ledger: Ledger) -> None:
        super().__init__(request, ledger.scope)
        sent = (self.data.get(name, "") for name in ("security", "choice", "found"))
        self.choice = SecurityChoice(ledger, *sent)

    def submit(self) -> bool:
        """A text that names none of the user's securities is searched for first."""
        return self.choice.is_made and super().submit()

    def picked(self, edit: Edit) -> Security:
        return self.choice.security(edit, self.cleaned_data["currency"])
