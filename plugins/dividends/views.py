from django.http import HttpResponse

from stockmaniac.accounts.middleware import Request
from stockmaniac.pages.main import render_editor
from stockmaniac.pages.place import Place
from stockmaniac.pages.transaction_editing import edit_transaction
from stockmaniac.pages.transaction_lists import list_transactions
from stockmaniac.plugins.dividends.forms import DividendForm


def edit_dividend(request: Request, pk: int | None = None) -> HttpResponse:
    return edit_transaction(Place.of(request), DividendForm, pk, "dividends/form.html")


def list_dividends(request: Request) -> HttpResponse:
    place = Place.of(request)
    listing = list_transactions(place, DividendForm, "dividend_editor")
    return render_editor(place, "dividends/list.html", listing=listing)
