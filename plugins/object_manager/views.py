from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from stockmaniac.accounts.middleware import Request
from stockmaniac.ledger.models import OwnRates, Security
from stockmaniac.ledger.reading import Ledger
from stockmaniac.ledger.restating import is_restated, take_as_traded
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.writing import Edit
from stockmaniac.pages.forms import BookForm, ButtonForm
from stockmaniac.pages.paging import page_of
from stockmaniac.pages.parameters import search_text
from stockmaniac.plugins.object_manager.forms import (
    AddForm,
    MergeForm,
    PriceForm,
    RateForm,
    SecurityForm,
)
from stockmaniac.plugins.object_manager.matching import unmatched
from stockmaniac.plugins.object_manager.points import paged_points


def securities(request: Request) -> HttpResponse:
    ledger, text = Ledger(Scope.of(request.user)), search_text(request)
    matches = Q(name__icontains=text) | Q(symbol__icontains=text) | Q(isin__iexact=text)
    found = ledger.scope.securities().filter(matches).select_related("listing", "price_address")
    found = found.defer("price_address__packed")
    page = page_of(request, found)
    rows = [(each, ledger.prices(each.pk).on(request.user.today)) for each in page]
    unclear = (
        unmatched().filter(owner=request.user, match__isnull=False).exclude(match__candidates=[])
    )
    context = {"page": page, "rows": rows, "text": text, "unclear": unclear}
    return render(request, "object_manager/securities.html", context)


def add_security(request: Request) -> HttpResponse:
    form = AddForm(request, search_text(request))
    if not form.submit():
        return render(request, "object_manager/add.html", {"form": form})
    messages.success(request, _("Saved."))
    if form.added is None:  # the form was sent twice
        return redirect("object_manager:index")
    return redirect(
        f"object_manager:{'security' if form.added.listing else 'prices'}", form.added.pk
    )


def merge_security(request: Request, pk: int) -> HttpResponse:
    security = own_security(request, pk)
    form = MergeForm(request, security)
    if not form.submit():
        return render(request, "object_manager/merge.html", {"form": form, "security": security})
    messages.success(request, _("Merged."))
    return redirect("object_manager:index")


def edit_security(request: Request, pk: int) -> HttpResponse:
    security = own_security(request, pk)
    form = SecurityForm(request, security)
    return _form_page(form, "security", security=security, is_restated=is_restated(security))


def own_prices(request: Request, pk: int) -> HttpResponse:
    security = own_security(request, pk)
    prices = paged_points(request, {row.restated: row.series for row in security.own_prices.all()})
    return _form_page(PriceForm(request, security), "prices", security=security, prices=prices)


def own_rates(request: Request) -> HttpResponse:
    rows = OwnRates.objects.filter(owner=request.user).order_by("base", "quote")
    rates = paged_points(request, {(row.base, row.quote): row.series for row in rows})
    return _form_page(RateForm(request), "rates", rates=rates)


@require_POST
def settle_restating(request: Request, pk: int) -> HttpResponse:
    security = own_security(request, pk)

    def settle(edit: Edit) -> None:
        if "as_traded" in request.POST:
            take_as_traded(edit, security)
        security.restating_to_confirm = False
        edit.save(security)

    ButtonForm(request, Scope.of(request.user), settle, security).press(_("Saved."))
    return redirect("object_manager:security", pk)


def own_security(request: Request, pk: int) -> Security:
    return get_object_or_404(Scope.of(request.user).securities(), pk=pk)


def _form_page(form: BookForm, view: str, **context: object) -> HttpResponse:
    if form.submit():
        messages.success(form.request, _("Saved."))
        if "back" not in form.request.GET:
            return redirect(form.request.path)
        return redirect(reverse("main", query=QueryDict(form.request.GET["back"])))
    return render(form.request, f"object_manager/{view}.html", {"form": form, **context})
