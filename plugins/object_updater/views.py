from datetime import timedelta
from decimal import Decimal
from typing import NamedTuple

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from stockmaniac.accounting.money import exact
from stockmaniac.accounts.middleware import Request
from stockmaniac.ledger.scope import Scope
from stockmaniac.market.forms import SymbolForm
from stockmaniac.market.looking_up import recent_history
from stockmaniac.market.polling import QUOTES, listing_id
from stockmaniac.pages.paging import page_of
from stockmaniac.pages.parameters import posted
from stockmaniac.plugins.object_updater.day_chart import day_chart
from stockmaniac.plugins.object_updater.times import Moment, moment
from stockmaniac.updater.status import Status, statuses, update_now
from stockmaniac.updater.work import FetchError

_RECENTLY = timedelta(days=30)
_MOST_SHOWN = 12


class Row(NamedTuple):
    status: Status
    url: str
    held: int
    last_success: Moment | None
    next_try: Moment | None


def overview(request: Request) -> HttpResponse:
    everything = sorted(statuses(request.user), key=lambda status: not status.error)
    page = page_of(request, everything)
    listed = Scope.of(request.user).securities().filter(listing__isnull=False).order_by()
    securities = dict(listed.values_list("listing", "pk"))
    doubted = listed.filter(listing__held_prices__day__gt=request.user.today - _RECENTLY)
    held = dict(doubted.values_list("pk").annotate(Count("listing__held_prices")))

    def row(status: Status) -> Row:
        pk = securities.get(listing_id(status.subject.key)) if status.kind.name == QUOTES else None
        url = reverse("object_updater:reported", args=[pk]) if pk else status.subject.url
        next_try = moment(status.next_try) if status.is_served and not status.is_busy else None
        return Row(status, url, held.get(pk, 0), moment(status.last_success), next_try)

    busy = sum(status.is_busy for status in everything)
    context = {
        "page": page,
        "rows": [row(status) for status in page],
        "busy": busy,
        "done": len(everything) - busy,
        "failing": sum(bool(status.error) for status in everything),
        "is_served": any(status.is_served for status in everything),
    }
    is_poll = request.headers.get("HX-Trigger") == "update_status"
    return render(request, f"object_updater/{'status' if is_poll else 'index'}.html", context)


@require_POST
def ask_now(request: Request) -> HttpResponse:
    names = set(request.POST.getlist("only") or request.POST.getlist("chosen"))
    chosen = [
        status
        for status in statuses(request.user)
        if (status.items if "all" in request.POST else status.name in names)
    ]
    try:
        if not chosen:
            messages.warning(request, _("Tick what you want updated."))
        elif not update_now(request.user, chosen):
            messages.info(request, _("That was updated moments ago."))
    except FetchError as error:
        messages.error(request, str(error))
    return redirect(reverse("object_updater:index", query=request.GET or None))


def reported(request: Request, pk: int) -> HttpResponse:
    """What the source has said of one security."""
    security = get_object_or_404(Scope.of(request.user).securities(), pk=pk)
    context: dict[str, object] = {"security": security}
    if listing := security.listing:
        context |= {
            "listing": listing,
            "price": _exact(listing.price),
            "price_time": moment(listing.price_time),
            "chart": day_chart(listing),
            "held": [(each, _exact(each.price)) for each in listing.held_prices.all()[:50]],
            "splits": listing.splits.order_by("-day"),
            "dividends": listing.dividends.order_by("-day")[:_MOST_SHOWN],
        }
    return render(request, "object_updater/reported.html", context)


def look_up(request: Request) -> HttpResponse:
    """Ask a source now, and store nothing."""
    form = SymbolForm(posted(request), initial=request.GET.dict())
    context: dict[str, object] = {"form": form}
    if form.is_valid():
        try:
            history = recent_history(request.user, **form.cleaned_data)
        except FetchError as error:
            form.add_error(None, str(error))
        else:
            closes, latest = history.closes[-_MOST_SHOWN:].by_date(), history.latest
            context |= {
                "history": history,
                "price": latest and exact(latest.price),
                "price_time": latest and moment(latest.time),
                "closes": [(day, exact(closes[day])) for day in reversed(closes)],
            }
    return render(request, "object_updater/lookup.html", context)


def _exact(price: float | None) -> Decimal | None:
    return None if price is None else exact(price)
