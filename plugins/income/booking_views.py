"""The views that change a book: proposals, reinvestment and savings plans."""

from collections.abc import Callable
from datetime import date

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from stockmaniac.accounts.middleware import Request
from stockmaniac.analysis.focus import Focus
from stockmaniac.ledger.reading import Ledger
from stockmaniac.ledger.rules import FIRST_DAY
from stockmaniac.ledger.writing import Edit
from stockmaniac.pages.forms import ButtonForm
from stockmaniac.pages.paging import page_of
from stockmaniac.plugins.income import downloads
from stockmaniac.plugins.income.dividends import Dividends
from stockmaniac.plugins.income.forms import PlanForm, ReinvestmentForm
from stockmaniac.plugins.income.plans import due_purchases, plans_of
from stockmaniac.plugins.income.proposal import Proposal


def proposals(request: Request) -> HttpResponse:
    focus = Focus.of(request, default_period="1y")
    if request.method == "POST":
        done = _("Skipped.") if "skip" in request.POST else _("Booked.")
        ButtonForm(request, focus.book.scope, _settling(focus)).press(done)
        return redirect(request.get_full_path())
    proposed = _proposed(focus, focus.ledger)
    if "download" in request.GET:
        return downloads.proposals_csv(proposed)
    page = page_of(request, proposed)
    return focus.render("income/proposals.html", page=page, shown_when_empty=True)


def reinvest(request: Request) -> HttpResponse:
    focus, key = Focus.of(request, default_period="1y"), request.GET.get("proposal")
    proposed = (
        Dividends(focus.ledger, focus.since or FIRST_DAY).proposals(focus.last) if key else []
    )
    proposal = next((each for each in proposed if each.key == key), None)
    if key and not proposal:
        messages.success(
            request, _("This dividend is no longer proposed: it is booked or skipped.")
        )
        return redirect(focus.url("income:proposals"))
    form = ReinvestmentForm(focus, proposal)
    if form.submit():
        messages.success(request, _("Booked."))
        return redirect(focus.url("income:proposals" if proposal else "income:index"))
    return focus.render("income/reinvest.html", form=form)


def plans(request: Request, pk: int | None = None) -> HttpResponse:
    focus = Focus.of(request)
    plan = None if pk is None else get_object_or_404(plans_of(focus.book), pk=pk)
    if plan and "delete" in request.POST:
        ButtonForm(request, focus.book.scope, lambda edit: edit.remove(plan), plan).press(
            _("Deleted.")
        )
        return redirect(focus.url("income:plans"))
    form = PlanForm(focus, plan)
    if form.submit():
        messages.success(request, _("Saved."))
        return redirect(focus.url("income:plans"))
    today = request.user.today
    rows = [
        (each, next((day for day in each.days() if day > today), None))
        for each in plans_of(focus.ledger).select_related("portfolio", "security")
    ]
    if "download" in request.GET:
        return downloads.plans_csv(rows)
    return focus.render("income/plans.html", form=form, rows=rows, shown_when_empty=True)


def _proposed(focus: Focus, ledger: Ledger) -> list[Proposal]:
    """The newest first."""
    since: date = focus.since or FIRST_DAY
    found = [
        *Dividends(ledger, since).proposals(focus.last),
        *due_purchases(ledger, since, focus.last),
    ]
    return sorted(found, key=lambda each: each.transaction.day, reverse=True)


def _settling(focus: Focus) -> Callable[[Edit], None]:
    sent = focus.request.POST
    keys = set(sent.getlist("shown") if "all" in sent else [sent.get("book") or sent.get("skip")])

    def settle(edit: Edit) -> None:
        # Looked up again while the book is locked, so that two clicks cannot both find it open.
        still_open = [p for p in _proposed(focus, Ledger(focus.ledger.scope)) if p.key in keys]
        if not still_open:
            raise ValidationError(_("This is no longer proposed: it is booked or skipped."))
        for proposal in reversed(still_open):
            if "skip" in sent:
                edit.dismiss(proposal.key)
            else:
                proposal.book(edit)

    return settle
