from django.http import HttpResponse

from stockmaniac.accounts.middleware import Request
from stockmaniac.pages.place import Place
from stockmaniac.pages.transaction_editing import edit_transaction
from stockmaniac.pages.transaction_lists import list_transactions
from stockmaniac.plugins.cash.forms import CashForm


def edit_cash(request: Request, pk: int | None = None) -> HttpResponse:
    place = Place.of(request)
    listing = (
        None if pk else list_transactions(place, CashForm, "cash_editor", whole_portfolio=True)
    )
    return edit_transaction(place, CashForm, pk, "cash/form.html", listing=listing)
