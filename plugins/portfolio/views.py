from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from stockmaniac.accounts.middleware import Request
from stockmaniac.ledger.attention import Topic, concerns
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.writing import Edit
from stockmaniac.pages.forms import ButtonForm
from stockmaniac.pages.main import render_window
from stockmaniac.pages.place import Place
from stockmaniac.plugins.portfolio.forms import PortfolioForm


def edit_portfolio(request: Request, pk: int | None = None) -> HttpResponse:
    place, scope = Place.of(request), Scope.of(request.user)
    stored = None if pk is None else get_object_or_404(scope.portfolios(), pk=pk)
    if stored and "delete" in request.POST:
        button = ButtonForm(request, scope, lambda edit: edit.delete(stored), stored)
        return redirect(
            "main" if button.press(_("“%s” is deleted.") % stored) else request.get_full_path()
        )
    form = PortfolioForm(request, stored)
    if form.submit():
        messages.success(request, _("Saved."))
        # After a double click, the first one has made it.
        saved = (
            form.portfolio.pk
            or scope.portfolios()
            .filter(name=form.data["name"].strip())
            .values_list("pk", flat=True)
            .first()
        )
        return redirect(place.url("main", portfolio=saved, position=None))
    return render_window(place, "portfolio/form.html", form=form)


@require_POST
def dismiss(request: Request) -> HttpResponse:
    place = Place.of(request)
    keys = {
        concern.dismissal
        for concern in concerns(place.ledger, place.holdings)
        if concern.dismissal in request.POST.getlist("key")
        or ("shorts" in request.POST and concern.topic is Topic.SHORT)
    }

    def dismiss_chosen(edit: Edit) -> None:
        for key in keys - {""}:
            edit.dismiss(key)

    ButtonForm(request, place.book.scope, dismiss_chosen).press()
    return redirect(place.url("main", position=None))
