from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from stockmaniac.accounts.middleware import Request
from stockmaniac.analysis.focus import Focus
from stockmaniac.analysis.gaps import gaps_of_day
from stockmaniac.analysis.toolbar import Link
from stockmaniac.categories.models import Basis, Grouping
from stockmaniac.categories.reported import title_of
from stockmaniac.pages.paging import page_of
from stockmaniac.plugins.allocation.division import Division
from stockmaniac.plugins.allocation.forms import AssignForm, GroupingForm, TargetsForm, WeightsForm
from stockmaniac.plugins.allocation.overview import Overview
from stockmaniac.plugins.allocation.plan import Plan


def index(request: Request) -> HttpResponse:
    focus = Focus.of(request)
    division = _division(focus)
    overview = Overview(focus, division)
    plan = Plan(focus, division) if division.targets and division.has_shares else None
    if table := request.GET.get("download"):
        return plan.download() if plan and table == "trades" else overview.download(table)
    # One list is paged at a time: an opened category's holdings, else the trades.
    listed: list[Any] = overview.parts(overview.opened) if overview.opened else []
    return _render(
        focus,
        division,
        "index",
        overview=overview,
        plan=plan,
        page=page_of(request, plan.trades if plan and not overview.opened else listed),
        gaps=list(gaps_of_day(focus, division.holdings)),
        tabs=[
            Link(str(each), focus.url("allocation:index", by=each.key), each is division.grouping)
            for each in division.groupings
        ],
    )


def targets(request: Request) -> HttpResponse:
    focus, division = _own_division(request)
    form = TargetsForm(request, division)
    return (
        _saved(focus, division, "index")
        if form.submit()
        else _render(focus, division, "targets", form=form)
    )


def assign(request: Request) -> HttpResponse:
    focus, division = _own_division(request, assigning=True)
    held = {holding.security for holding in division.holdings.open}
    securities = division.ledger.securities.values()
    page = page_of(request, sorted(securities, key=lambda s: (s.pk not in held, s.name.casefold())))
    form = AssignForm(request, division, page)
    if not form.submit():
        return _render(focus, division, "assign", form=form, page=page, held=held)
    if page.has_next() and "next" in request.POST:
        return _saved(focus, division, "assign", page=page.next_page_number())
    return _saved(focus, division, "index")


def weights(request: Request, pk: int) -> HttpResponse:
    focus, division = _own_division(request, assigning=True)
    form = WeightsForm(
        request, division, get_object_or_404(division.ledger.scope.securities(), pk=pk)
    )
    if not form.submit():
        return _render(focus, division, "weights", form=form)
    return (
        _saved(focus, division, "weights", pk)
        if "next" in request.POST
        else _saved(focus, division, "index")
    )


def edit_grouping(request: Request, pk: int | None = None) -> HttpResponse:
    focus = Focus.of(request)
    grouping = Grouping(owner=request.user)
    if pk is not None:
        grouping = get_object_or_404(Grouping, owner=request.user, basis=Basis.OWN, pk=pk)
    if pk and "delete" in request.POST:
        grouping.delete()
        messages.success(request, _("The grouping “%s” is deleted.") % grouping)
        return redirect(focus.url("allocation:index"))
    form = GroupingForm(request, grouping)
    if not form.submit():
        return focus.render("allocation/grouping.html", form=form, grouping=grouping)
    messages.success(request, _("Saved."))
    return redirect(focus.url("allocation:index" if pk else "allocation:assign", by=grouping.key))


def _division(focus: Focus) -> Division:
    key = focus.request.GET.get("by", Basis.ASSET_CLASS)
    return Division(focus.book, focus.ledger, focus.last, key)


def _own_division(request: Request, *, assigning: bool = False) -> tuple[Focus, Division]:
    focus = Focus.of(request)
    division = _division(focus)
    if division.is_guest or (assigning and not division.grouping.is_assignable):
        raise Http404
    return focus, division


def _saved(
    focus: Focus, division: Division, view: str, *args: int, **parameters: object
) -> HttpResponse:
    messages.success(focus.request, _("Saved."))
    return redirect(focus.url(f"allocation:{view}", *args, by=division.grouping.key, **parameters))


def _render(focus: Focus, division: Division, view: str, **context: Any) -> HttpResponse:
    return focus.render(
        f"allocation/{view}.html",
        division=division,
        grouping=division.grouping,
        query=focus.query_with(by=division.grouping.key),
        suggestions=lambda: map(title_of, division.known_names),
        **context,
    )
