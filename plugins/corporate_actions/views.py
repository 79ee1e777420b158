from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from stockmaniac.accounts.middleware import Request
from stockmaniac.pages.main import render_editor
from stockmaniac.pages.place import Place
from stockmaniac.pages.transaction_editing import edit_transaction
from stockmaniac.pages.transaction_lists import list_transactions
from stockmaniac.plugins.corporate_actions.forms import ActionForm, VestForm
from stockmaniac.plugins.corporate_actions.symbol_form import SymbolForm


def edit_action(request: Request, pk: int | None = None) -> HttpResponse:
    place = Place.of(request)
    listing = None if pk else list_transactions(place, ActionForm, "corporate_actions")
    return edit_transaction(place, ActionForm, pk, "corporate_actions/form.html", listing=listing)


def add_vest(request: Request) -> HttpResponse:
    return edit_transaction(Place.of(request), VestForm, None, "corporate_actions/form.html")


def change_symbol(request: Request) -> HttpResponse:
    place = Place.of(request)
    if not place.security or place.book.scope.is_guest:
        return redirect(place.url())
    form = SymbolForm(request, place.security)
    if form.submit():
        messages.success(request, _("Saved."))
        return redirect(place.url())
    return render_editor(place, "corporate_actions/symbol.html", form=form)
