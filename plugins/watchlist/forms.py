from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.middleware import Request
from stockmaniac.expressions.fields import LimitsForm
from stockmaniac.expressions.watching import Scene
from stockmaniac.ledger.reading import Ledger
from stockmaniac.ledger.writing import Edit
from stockmaniac.pages.picking import PickingForm, search_field
from stockmaniac.plugins.watchlist.keeping import add_to, first_list
from stockmaniac.plugins.watchlist.models import LONGEST_NAME, LONGEST_NOTE, Entry, Watchlist


class ListForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=LONGEST_NAME)


class AddForm(PickingForm):
    security = search_field(_("Add a security"))

    def __init__(self, request: Request, ledger: Ledger, watchlist: Watchlist | None) -> None:
        super().__init__(request, ledger)
        self.watchlist = watchlist

    def book(self, edit: Edit) -> None:
        security = self.picked(edit)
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
