from django.http import HttpResponse

from stockmaniac.accounts.middleware import Request
from stockmaniac.pages.place import Place
from stockmaniac.pages.transaction_editing import edit_transaction
from stockmaniac.pages.transaction_lists import list_transactions
from stockmaniac.plugins.corporate_actions.forms import ActionForm


def edit_action(request: Request, pk: int | None = None) -> HttpResponse:
    place = Place.of(request)
    listing = None if pk else list_transactions(place, ActionForm, "corporate_actions")
    return edit_transaction(place, ActionForm, pk, "corporate_actions/form.html", listing=listing)
