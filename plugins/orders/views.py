from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from stockmaniac.accounts.middleware import Request
from stockmaniac.pages.main import render_editor, render_window
from stockmaniac.pages.place import Place
from stockmaniac.pages.transaction_editing import edit_transaction
from stockmaniac.pages.transaction_lists import list_transactions
from stockmaniac.plugins.orders.opening import OpeningForm
from stockmaniac.plugins.orders.order_form import OrderForm


def edit_order(request: Request, pk: int | None = None) -> HttpResponse:
    return edit_transaction(Place.of(request), OrderForm, pk, "orders/form.html")


def list_orders(request: Request) -> HttpResponse:
    place = Place.of(request)
    return render_editor(
        place, "orders/list.html", listing=list_transactions(place, OrderForm, "order_editor")
    )


def opening_balances(request: Request) -> HttpResponse:
    place = Place.of(request)
    place.book.scope.demand_writing()
    form = OpeningForm(place)
    if form.submit():
        messages.success(request, _("Saved."))
        return redirect(place.url("main", position=None, day=None))
    return render_window(place, "orders/opening.html", form=form)
