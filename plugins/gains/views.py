from collections import defaultdict
from dataclasses import replace
from datetime import date
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from stockmaniac.accounting.entries import TAKING_LOTS, Kind
from stockmaniac.accounts.middleware import Request
from stockmaniac.analysis.focus import Focus
from stockmaniac.analysis.months import month_label, months_between
from stockmaniac.analysis.toolbar import Link
from stockmaniac.ledger.gains import Gains
from stockmaniac.notation import display
from stockmaniac.pages.charts import Bars, bars_json
from stockmaniac.pages.paging import page_of
from stockmaniac.plugins.gains import table
from stockmaniac.plugins.gains.forms import LotsForm
from stockmaniac.plugins.gains.tax_years import TaxYears

_MOST_MONTHS = 25


def realised_gains(request: Request) -> HttpResponse:
    focus, gains = _focus_and_gains(request)
    if "download" in request.GET:
        return table.download(gains)
    page = page_of(request, gains.lots)
    return focus.render(
        "gains/index.html",
        **_figures(gains),
        page=page,
        rows=table.table_rows(gains, page, focus.query if focus.book.scope.may_write else None),
        chart=_chart(focus, gains),
        neighbours=_neighbouring_years(focus),
    )


def print_view(request: Request) -> HttpResponse:
    focus, gains = _focus_and_gains(request)
    key = print_view, gains.first, gains.last, gains.with_sheltered, gains.long_after
    rows = focus.ledger.remember(
        (key, display.notation()), lambda: table.table_rows(gains, gains.lots)
    )
    return focus.render("gains/print.html", **_figures(gains), rows=rows)


def choose_lots(request: Request, pk: int) -> HttpResponse:
    focus = Focus.of(request)
    scope = focus.book.scope
    own = scope.transactions().filter(portfolio__in=scope.portfolios(), security__isnull=False)
    transaction = get_object_or_404(own, pk=pk, kind__in=TAKING_LOTS)
    form = LotsForm(request, focus.book, transaction)
    if form.submit():
        messages.success(request, _("Saved."))
        return redirect(focus.url("gains:index"))
    may_write = scope.may_write and scope.may_enter(Kind(transaction.kind))
    return render(
        request, "gains/lots.html", {"form": form, "focus": focus, "may_write": may_write}
    )


def _focus_and_gains(request: Request) -> tuple[Focus, Gains]:
    """Unless a period is chosen, the latest tax year in which anything was realised."""
    focus, today = Focus.of(request), request.user.today
    gains = Gains(focus.ledger, None, today, with_sheltered="sheltered" in request.GET)
    if not any(request.GET.get(name) for name in ("period", "from")):
        years, until = TaxYears(request.user), focus.last
        latest = until if request.GET.get("to") else gains.last_sale or today
        period = years.period(years.of(latest))
        last = min(period.last_day or until, until)
        focus = replace(focus, period=period, since=period.first_day(last), last=last)
    return focus, replace(gains, first=focus.since, last=focus.last)


def _figures(gains: Gains) -> dict[str, Any]:
    terms = [(_("Short-term"), gains.short_term), (_("Long-term"), gains.long_term)]
    counted = [each for each in gains.ledger.portfolios.values() if each not in gains.left_out]
    return {"gains": gains, "terms": terms, "counted": counted}


def _neighbouring_years(focus: Focus) -> list[Link]:
    """The tax years around the one in which the period ends."""
    years, today = TaxYears(focus.request.user), focus.request.user.today
    newest = min(years.of(focus.last) + 2, years.of(today))
    oldest = max(newest - 4, years.of(focus.began or today))
    sheltered = focus.request.GET.get("sheltered")
    return [
        Link(
            years.label(year),
            focus.url("gains:index", period=name, to=None, sheltered=sheltered, **{"from": None}),
            bool(focus.period and focus.period.name == name),
        )
        for year in range(oldest, newest + 1)
        if (name := years.period(year).name)
    ]


def _chart(focus: Focus, gains: Gains) -> str:
    """By month, or for a long period by tax year."""
    months, years = months_between(focus.first, focus.last), TaxYears(focus.request.user)
    by_day: dict[tuple[date, bool], float] = defaultdict(float)
    for lot in gains.lots:
        if not lot.gain.is_nan():
            by_day[lot.posting.entry.day, lot.is_long_term] += float(lot.gain)
    by_month = len(months) <= _MOST_MONTHS
    if by_month:
        labels = [month_label(month) for month in months]
    else:
        labels = [years.label(y) for y in range(years.of(focus.first), years.of(focus.last) + 1)]
    sums = [dict.fromkeys(labels, 0.0), dict.fromkeys(labels, 0.0)]
    for (day, is_long_term), gain in by_day.items():
        sums[is_long_term][month_label(day) if by_month else years.label(years.of(day))] += gain
    short, long = (list(each.values()) for each in sums)
    return bars_json(labels, [Bars(_("Long-term"), long), Bars(_("Short-term"), short, "2")])
