from decimal import Decimal
from typing import NamedTuple

from django.http import HttpResponse
from django.shortcuts import redirect

from stockmaniac.accounting.lots import Lot
from stockmaniac.accounts.middleware import Request
from stockmaniac.market.models import Listing
from stockmaniac.pages.main import render_editor
from stockmaniac.pages.paging import page_of
from stockmaniac.pages.place import Place
from stockmaniac.plugins.info_display.chart import price_chart


class LotRow(NamedTuple):
    lot: Lot
    gain: Decimal


def facts(request: Request) -> HttpResponse:
    place = Place.of(request)
    if not place.position or not place.security:
        return redirect(place.url("main"))
    portfolio, security = place.position
    ledger = place.book.only(portfolio)
    performance = ledger.performance(None, place.day, security)
    holding = next(iter(performance.end.positions), None)
    lots, unit_cost = [], None
    if holding and holding.quantity:
        unit_cost = holding.local_cost / holding.quantity / place.security.multiplier
        lots = [
            LotRow(lot, holding.value * lot.quantity / holding.quantity - lot.cost)
            for lot in ledger.open_lots(portfolio, security, place.day)
        ]
    return render_editor(
        place,
        "info_display/facts.html",
        holding=holding,
        listing=Listing.objects.filter(securities=security).first(),
        unit_cost=unit_cost,
        performance=performance,
        lots=page_of(request, lots),
        splits=[split for split in ledger.prices(security).splits if split.day <= place.day],
        chart=price_chart(place, performance, security),
    )
