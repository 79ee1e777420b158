"""The price chart. Prices and trades are restated for splits, so that a split shows no jump."""

from datetime import timedelta

import numpy as np
from django.utils.translation import gettext as _

from stockmaniac.accounting.entries import TRADES, Kind
from stockmaniac.accounting.money import exact
from stockmaniac.accounting.performance import Performance
from stockmaniac.accounting.prices import trade_price
from stockmaniac.accounting.series import Series
from stockmaniac.accounting.splits import ratio_between
from stockmaniac.notation.display import price_places
from stockmaniac.pages.charts import Line, chart_json, thinned
from stockmaniac.pages.place import Place

_LEAD = timedelta(90)


def price_chart(place: Place, performance: Performance, security: int) -> str:
    history = place.book.prices(security)
    first = place.period.first_day(place.day) or performance.first - _LEAD
    prices = history.restated(place.day)
    prices = prices[prices.days >= first.toordinal()]
    if len(prices) < 2:
        return ""
    trades = [
        entry
        for posting in performance.timeline.postings
        if (entry := posting.entry).kind in TRADES and first <= entry.day <= place.day
    ]
    marks = {
        kind: Series.from_dates(
            {
                trade.day: price / ratio_between(history.splits, trade.day, place.day)
                for trade in trades
                if trade.kind is kind and (price := trade_price(place.book.terms, trade))
            }
        )
        for kind in TRADES
    }
    days = np.unique(
        np.concatenate([prices.days[thinned(len(prices))], *(m.days for m in marks.values())])
    )
    lines = [Line(_("Price"), "line", prices.at(days))]
    for kind, title, look in ((Kind.BUY, _("Bought"), "up"), (Kind.SELL, _("Sold"), "down")):
        if len(marks[kind]):
            lines.append(
                Line(title, look, np.where(marks[kind].has(days), marks[kind].at(days), np.nan))
            )
    last = exact(prices.values[-1])
    return chart_json(days, lines, 2 if last >= 10 else price_places(last), prices=True)
