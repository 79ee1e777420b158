from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from stockmaniac.accounts.middleware import Request
from stockmaniac.analysis.focus import Focus
from stockmaniac.expressions.watching import Watch
from stockmaniac.notation import display
from stockmaniac.notation.fields import LongSelect
from stockmaniac.pages.paging import page_of
from stockmaniac.pages.parameters import posted
from stockmaniac.plugins.risk.exits import plans, save_exit
from stockmaniac.plugins.risk.exposure import Exposure
from stockmaniac.plugins.risk.forms import ExitForm, Size, SizeForm
from stockmaniac.plugins.risk.models import Exit
from stockmaniac.plugins.risk.ranking import Ranking
from stockmaniac.plugins.risk.table import table_rows
from stockmaniac.plugins.risk.whole import Whole, fixed


def show_positions(request: Request) -> HttpResponse:
    focus = Focus.of(request, default_period="1y")
    exposure = Exposure(focus)
    securities = exposure.watch.securities
    against = {str(pk): pk for pk in securities}.get(request.GET.get("against", ""))
    ranking = Ranking(exposure, against)
    if "download" in request.GET:
        return ranking.download()
    page = page_of(request, ranking.rows)
    choices = [("", _("These portfolios")), *((pk, each.name) for pk, each in securities.items())]
    return _render(
        focus,
        "risk/index.html",
        page=page,
        risk_exposure=exposure,
        risk_ranking=ranking,
        risk_rows=table_rows(ranking, page),
        risk_at_risk_share=exposure.share(ranking.at_risk),
        risk_against=LongSelect(choices=choices).render("against", against, {"id": "against"}),
    )


def show_whole(request: Request) -> HttpResponse:
    focus = Focus.of(request, default_period="1y")
    exposure = Exposure(focus)
    return _render(focus, "risk/whole.html", risk_exposure=exposure, risk_whole=Whole(exposure))


def calculate_size(request: Request) -> HttpResponse:
    """It is posted, though it changes nothing, so that no amount stands in an address."""
    focus = Focus.of(request, default_period="1y")
    watch = Watch(focus.ledger, request.user.today)
    form = SizeForm(watch, posted(request))
    size = form.size()
    return _render(
        focus,
        "risk/size.html",
        form=form,
        risk_size=size,
        risk_reward=size and fixed(size.reward_to_risk, 1),
        risk_order=size and _order_url(focus, size),
        shown_when_empty=True,
    )


def edit_exit(request: Request, portfolio: int, security: int) -> HttpResponse:
    watch = Watch.of(request.user)
    if (portfolio, security) not in watch.ledger.records.replay.positions:
        raise Http404
    plan, back = plans(watch).get((portfolio, security)), reverse("risk:index", query=request.GET)
    planned = (
        plan.exit if plan else Exit(portfolio_id=portfolio, security_id=security, written=watch.day)
    )
    data = posted(request)
    form = ExitForm(watch.scene(security, portfolio), planned, data)
    if form.is_valid() and "preview" not in request.POST:
        form.fill()
        save_exit(request.user, planned)
        messages.success(request, _("Saved."))
        return redirect(back)
    context = {
        "form": form,
        "risk_portfolio": watch.ledger.portfolios[portfolio],
        "risk_back": back,
    }
    return render(request, "risk/exit.html", context)


def _order_url(focus: Focus, size: Size) -> str:
    if not size.security or "order_editor" not in focus.request.user.permitted:
        return ""
    order = {
        "new_kind": "sell" if size.is_short else "buy",
        "new_security": str(size.security.pk),
        "new_price": f"{size.entry:f}",
    }
    if not display.hides_amounts():
        order["new_quantity"] = f"{size.quantity:f}"
    if len(focus.ledger.portfolios) == 1:
        order["portfolio"] = str(next(iter(focus.ledger.portfolios)))
    return reverse("order_editor:index", query=order)


def _render(focus: Focus, template: str, **context: Any) -> HttpResponse:
    tabs = focus.tabs(
        (_("Positions"), "risk:index"),
        (_("As a whole"), "risk:whole"),
        (_("Position size"), "risk:size"),
    )
    return focus.render(template, risk_tabs=tabs, **context)
