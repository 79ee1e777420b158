from datetime import date
from typing import NamedTuple

import numpy as np
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from stockmaniac.accounting.series import Series
from stockmaniac.accounts.middleware import Request
from stockmaniac.expressions.formulas import places_for, short_price
from stockmaniac.pages.charts import Line, chart_json, thinned
from stockmaniac.pages.main import render_editor
from stockmaniac.pages.paging import page_of
from stockmaniac.pages.place import Place
from stockmaniac.plugins.quote_records.market_key import DOWN, UP, Column, MarketKey
from stockmaniac.plugins.quote_records.records import (
    COLUMN_TITLES,
    REASONS,
    SIDES,
    records_of,
    swing_of,
)

CHARTED_DAYS = 365


class Row(NamedTuple):
    day: date
    price: str
    column: Column | None
    css: str
    is_pivotal: bool
    signal: str
    reason: str


def show_records(request: Request) -> HttpResponse:
    place = Place.of(request)
    if place.security is None:
        return redirect(place.url("main"))
    history = place.book.prices(place.security.pk)
    prices, swing = history.restated(place.day), swing_of(request.preferences)
    key, places = records_of(prices.values, swing), range(len(prices) - 1, -1, -1)
    shows_all = request.GET.get("days") != "recorded"
    page = page_of(request, places if shows_all else [*filter(key.column_of, places)])
    latest = max(key.signals, default=None)
    first = (
        place.period.first_day(place.day) if "period" in place.parameters else _year_before(place)
    )
    return render_editor(
        place,
        "quote_records/records.html",
        page=page,
        quote_records_rows=[_row(key, prices, each) for each in page],
        quote_records_titles=COLUMN_TITLES,
        quote_records_column=COLUMN_TITLES[Column(key.column)] if key.column else "",
        quote_records_latest=None if latest is None else _row(key, prices, latest),
        quote_records_pivots=[
            (title, short_price(key.pivots[column]))
            for column, title in COLUMN_TITLES.items()
            if column in key.pivots
        ],
        quote_records_chart=_chart(key, prices, first or date.min),
        quote_records_swing=swing,
        quote_records_all=shows_all,
        quote_records_adjusted=bool(history.splits),
    )


def _year_before(place: Place) -> date:
    return date.fromordinal(place.day.toordinal() - CHARTED_DAYS)


def _row(key: MarketKey, prices: Series, place: int) -> Row:
    column, signal, is_pivotal = key.column_of(place), key.signals.get(place), place in key.pivotal
    return Row(
        date.fromordinal(prices.days[place]),
        short_price(prices.values[place]),
        column,
        ("uphit" if column > 0 else "downhit") + " pivotalpoint" * is_pivotal if column else "",
        is_pivotal,
        str(SIDES[signal.side]) if signal else "",
        str(REASONS[signal]) if signal else "",
    )


def _chart(key: MarketKey, prices: Series, first: date) -> str:
    start = prices.last_index(first.toordinal() - 1) + 1
    if len(prices) - start < 2:
        return ""
    marked = [each for each in (*key.pivotal, *key.signals) if each >= start]
    places = np.union1d(start + thinned(len(prices) - start), np.array(marked, int))
    values = prices.values[places]

    def marks(title: str, look: str, chosen: list[int], colour: str = "") -> Line:
        return Line(title, look, np.where(np.isin(places, chosen), values, np.nan), colour)

    lines = [Line(_("Price"), "line", values), marks(_("Pivotal point"), "down", key.pivotal, "8")]
    for side, look in ((UP, "up"), (DOWN, "down")):
        fired = [place for place, signal in key.signals.items() if signal.side == side]
        lines.append(marks(str(SIDES[side]), look, fired))
    last = values.item(-1)
    return chart_json(prices.days[places], lines, places_for(last), prices=True)
