from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.middleware import Request
from stockmaniac.expressions.fields import LimitsForm
from stockmaniac.expressions.watching import Scene
from stockmaniac.ledger.reading import Ledger
from stockmaniac.ledger.writing import Edit
from stockmaniac.notation.fields import CurrencyField
from stockmaniac.pages.choosing import SecurityChoice
from stockmaniac.pages.forms import BookForm
from stockmaniac.plugins.watchlist.keeping import add_to, first_list
from stockmaniac.plugins.watchlist.models import LONGEST_NAME, LONGEST_NOTE, Entry, Watchlist


class ListForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=LONGEST_NAME)


class AddForm(BookForm):
    folded = ("currency",)

    security = forms.CharField(
        label=_("Add a security"),
        max_length=200,
        widget=forms.TextInput(
            {
                "list": "own_securities",
                "autocomplete": "off",
                "placeholder": _("Name, symbol or ISIN"),
            }
        ),
    )
    currency = CurrencyField(
        label=_("Currency of a new security"), blank_label=_("As the source says")
    )

    def __init__(self, request: Request, ledger: Ledger, watchlist: Watchlist | None) -> None:
        super().__init__(request, ledger.scope)
        self.watchlist = watchlist
        sent = (self.data.get(name, "") for name in ("security", "choice", "found"))
        self.choice = SecurityChoice(ledger, *sent)

    def submit(self) -> bool:
        """A text that names none of the user's securities is searched for first."""
        return self.choice.is_made and super().submit()

    def book(self, edit: Edit) -> None:
        security = self.choice.security(edit, self.cleaned_data["currency"])
        add_to(self.watchlist or first_list(self.scope.owner), security)


class EntryForm(LimitsForm):
    limits = {"buy_limit": _("Buy at or below"), "sell_limit": _("Sell at or above")}

    watchlist = forms.ModelChoiceField(Watchlist.objects.none(), label=_("List"), empty_label=None)
    note = forms.CharField(
        label=_("Note"), max_length=LONGEST_NOTE, required=False, widget=forms.Textarea({"rows": 3})
    )

    def __init__(self, scene: Scene, entry: Entry, data: Any) -> None:
        super().__init__(scene, entry, data)
        self.initial.update(watchlist=entry.watchlist_id, note=entry.note)
        self.fields["watchlist"].queryset = Watchlist.objects.filter(owner=scene.watch.user)  # type: ignore[attr-defined]
