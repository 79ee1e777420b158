from collections.abc import Iterator
from datetime import date

from django.http import HttpResponse
from django.utils.translation import gettext as _

from stockmaniac.accounting.income import Income
from stockmaniac.accounts.middleware import Request
from stockmaniac.analysis.focus import Focus
from stockmaniac.analysis.months import month_label, month_names
from stockmaniac.notation import display
from stockmaniac.pages.charts import Bars, bars_json
from stockmaniac.pages.paging import page_of
from stockmaniac.plugins.income import downloads
from stockmaniac.plugins.income.forecast import Forecast
from stockmaniac.plugins.income.received import Received

_MOST_MONTHS = 37


def received(request: Request) -> HttpResponse:
    focus = Focus.of(request)
    income = Received(focus.ledger, focus.first, focus.last)
    if table := request.GET.get("download"):
        return downloads.received_csv(income, table)
    is_net = request.GET.get("amounts") == "net"
    return focus.render(
        "income/received.html",
        received=income,
        chart=_chart(income),
        is_net=is_net,
        month_names=month_names(),
        years=list(_years(income, is_net=is_net)),
        page=page_of(request, income.by_position),
    )


def forecast(request: Request) -> HttpResponse:
    focus = Focus.of(request)
    coming = Forecast(focus.ledger, request.user.today)
    if "download" in request.GET:
        return downloads.forecast_csv(coming)
    months = {month_label(month): payments for month, payments in coming.by_month.items()}
    stack = [
        Bars(_("Declared"), [each.declared for each in months.values()]),
        Bars(_("Estimated"), [each.estimated for each in months.values()], hollow=True),
    ]
    chart = bars_json(list(months), stack)
    return focus.render("income/forecast.html", forecast=coming, months=months, chart=chart)


def _chart(income: Received) -> str:
    if len(income.by_month) <= _MOST_MONTHS:
        sums = {month_label(month): each for month, each in income.by_month.items()}
    else:
        sums = {str(year): each for year, each in income.by_year.items()}
    stack = [
        Bars(_("Net"), [each.net for each in sums.values()]),
        Bars(_("Tax and fees"), [each.gross - each.net for each in sums.values()], "2"),
    ]
    return bars_json(list(sums), stack)


def _years(income: Received, *, is_net: bool) -> Iterator[tuple[int, list[str], Income]]:
    """The newest first, each with its months as text. A month without income is blank."""
    for year, total in reversed(income.by_year.items()):
        months = (income.by_month.get(date(year, month, 1)) or Income() for month in range(1, 13))
        amounts = (each.net if is_net else each.gross for each in months)
        yield year, [display.money(amount) if amount else "" for amount in amounts], total
