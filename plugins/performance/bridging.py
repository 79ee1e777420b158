"""The bridge as a table with bars, and the transactions behind one of its lines."""

from collections.abc import Iterable
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from django.core.paginator import Page
from django.http import HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from stockmaniac.accounting.bridge import MARKET_SPANS, Bridge, Item, Span
from stockmaniac.accounting.money import ZERO, rounded
from stockmaniac.analysis.bars import Bar, bars
from stockmaniac.analysis.downloads import cents, csv_download
from stockmaniac.analysis.focus import Focus
from stockmaniac.ledger.models import KIND_LABELS
from stockmaniac.notation import display
from stockmaniac.pages.paging import page_of

TITLES = {
    Span.INFLOWS: gettext_lazy("Paid in"),
    Span.OUTFLOWS: gettext_lazy("Paid out"),
    Span.PRICE_GAIN: gettext_lazy("Price gain"),
    Span.CURRENCY_GAIN: gettext_lazy("Currency gain"),
    Span.INCOME: gettext_lazy("Income"),
    Span.FEES: gettext_lazy("Fees"),
    Span.TAXES: gettext_lazy("Taxes"),
}


class Row(NamedTuple):
    title: str
    span: Span | None
    """None for the start and the end value."""
    amount: Decimal
    bar: Bar

    @property
    def look(self) -> str:
        if self.span is None:
            return "level"
        return "" if self.span in {Span.INFLOWS, Span.OUTFLOWS} else display.direction(self.amount)


class Booking(NamedTuple):
    item: Item
    kind: str
    portfolio: str
    security: str
    url: str
    """Of its position or portfolio on that day."""


def bridge_of(focus: Focus) -> Bridge:
    return focus.ledger.remember((Bridge, focus.performance), lambda: Bridge(focus.performance))


class BridgeTable:
    def __init__(self, focus: Focus) -> None:
        self.focus = focus
        self.bridge = bridge_of(focus)
        self.opened = next((span for span in Span if span == focus.request.GET.get("line")), None)

    @cached_property
    def rows(self) -> list[Row]:
        bridge, performance = self.bridge, self.focus.performance
        lines = [
            (_("Value on %s") % display.day(performance.start.day), None, rounded(bridge.start)),
            *((str(TITLES[span]), span, amount) for span, amount in bridge.shown.items()),
            (_("Value on %s") % display.day(performance.last), None, rounded(bridge.end)),
        ]
        levels = accumulate((amount for _title, _span, amount in lines[:-1]), initial=ZERO)
        drawn = bars([*pairwise(levels), (ZERO, bridge.end)])
        return [Row(*line, bar) for line, bar in zip(lines, drawn, strict=True)]

    @property
    def opened_row(self) -> Row | None:
        return next((row for row in self.rows if row.span and row.span is self.opened), None)

    @cached_property
    def page(self) -> Page[Item]:
        return page_of(self.focus.request, self._items[::-1])

    @property
    def bookings(self) -> list[Booking]:
        return self._described(self.page)

    @cached_property
    def sums(self) -> list[tuple[str, Decimal]]:
        """For a market line, what its transactions make of it, and what the market does."""
        if not self.opened or self.opened not in MARKET_SPANS:
            return []
        sums = [(_("These transactions"), rounded(sum((i.amount for i in self._items), ZERO)))]
        rest = _("Change in the value of securities, apart from exchange rates")
        if self.opened is Span.CURRENCY_GAIN:
            rest = _("Holding cash in other currencies, and rounding")
            for currency, amount in self.bridge.contributions.by_currency.items():
                sums.append((_("Holding securities in %s") % currency, rounded(amount)))
        sums.append((rest, self.bridge.shown[self.opened] - sum(amount for _title, amount in sums)))
        return [(title, amount) for title, amount in sums if amount]

    def download(self, table: str) -> HttpResponse:
        if table != "transactions":
            lines = ([row.title, cents(row.amount)] for row in self.rows)
            return csv_download("bridge", [_("Line"), _("Amount")], lines)
        header = [_("Date"), _("Type"), _("Portfolio"), _("Security"), _("Amount")]
        bookings = (
            [each.item.day, each.kind, each.portfolio, each.security, cents(each.item.amount)]
            for each in self._described(self._items)
        )
        return csv_download(f"bridge-{self.opened}", header, bookings)

    @cached_property
    def _items(self) -> list[Item]:
        return self.bridge.items(self.opened) if self.opened else []

    def _described(self, items: Iterable[Item]) -> list[Booking]:
        records, main, found = self.focus.ledger.records, reverse("main"), []
        for item in items:
            portfolio, security = item.posting.portfolio, item.posting.security
            position = f"&position={portfolio}-{security}" if security else ""
            found.append(
                Booking(
                    item,
                    str(KIND_LABELS[item.posting.entry.kind]),
                    records.portfolios[portfolio].name,
                    records.securities[security].name if security else "",
                    f"{main}?portfolio={portfolio}{position}&day={item.day}",
                )
            )
        return found
