"""The table of what each security added."""

from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from django.core.paginator import Page
from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from stockmaniac.accounting.bridge import Span
from stockmaniac.accounting.contributions import Attribution
from stockmaniac.accounting.money import UNKNOWN, ZERO, exact, rounded
from stockmaniac.analysis.bars import Bar, bars
from stockmaniac.analysis.downloads import cents, csv_download
from stockmaniac.analysis.focus import Focus
from stockmaniac.pages.columns import sort_key, sorting
from stockmaniac.pages.paging import page_of
from stockmaniac.plugins.performance.bridging import bridge_of

COLUMNS = {
    "end_value": gettext_lazy("End value"),
    "price_gain": gettext_lazy("Price gain"),
    "currency_gain": gettext_lazy("Currency gain"),
    "income": gettext_lazy("Income"),
    "charges": gettext_lazy("Fees and taxes"),
    "gain": gettext_lazy("Gain"),
    "to_return": gettext_lazy("Contribution"),
}
_BARS_AT_EACH_END = 6


class Row(NamedTuple):
    name: str
    symbol: str
    end_value: Decimal
    price_gain: Decimal
    currency_gain: Decimal
    income: Decimal
    charges: Decimal
    gain: Decimal
    to_return: Decimal


class Positions:
    def __init__(self, focus: Focus) -> None:
        self.focus = focus
        self.bridge = bridge_of(focus)
        self._contributions = self.bridge.contributions.by_security
        asked = focus.request.GET.get("sort", "")
        self.sort = asked if asked.removeprefix("-") in {"name", *COLUMNS} else "-gain"

    @cached_property
    def page(self) -> Page[int]:
        return page_of(self.focus.request, self._order)

    @property
    def shown_rows(self) -> list[Row]:
        rest = None if self.page.has_next() else self._rest
        return self._rows(self.page) + ([rest] if rest else [])

    @cached_property
    def total(self) -> Row:
        performance, lines = self.focus.performance, self.bridge.shown
        return Row(
            _("In all"),
            "",
            self.bridge.end,
            lines[Span.PRICE_GAIN],
            lines[Span.CURRENCY_GAIN],
            lines[Span.INCOME],
            lines[Span.FEES] + lines[Span.TAXES],
            performance.gain,
            UNKNOWN if performance.twr is None else exact(performance.twr),
        )

    @property
    def headings(self) -> list[tuple[str, str, str]]:
        """Each column's title, the order that a click gives, and its present order."""
        return [
            (str(title), *sorting(self.sort, name, name if name == "name" else f"-{name}"))
            for name, title in {"name": _("Security"), **COLUMNS}.items()
        ]

    @property
    def extremes(self) -> list[tuple[str, Decimal, Bar]]:
        """The largest gains and losses."""
        gains = {pk: each.gain for pk, each in self._contributions.items() if each.gain.is_finite()}
        shown = sorted(gains, key=gains.__getitem__, reverse=True)
        del shown[_BARS_AT_EACH_END : max(len(shown) - _BARS_AT_EACH_END, 0)]
        drawn = bars([(ZERO, gains[pk]) for pk in shown])
        return [(self._name(pk), gains[pk], bar) for pk, bar in zip(shown, drawn, strict=True)]

    def download(self) -> HttpResponse:
        rows = (
            [row.name, row.symbol, *map(cents, row[2:-1]), float(row.to_return)]
            for row in filter(None, (*self._rows(self._order), self._rest, self.total))
        )
        header = [_("Security"), _("Symbol"), *map(str, COLUMNS.values())]
        return csv_download("contributions", header, rows)

    @cached_property
    def _order(self) -> list[int]:
        """What is unknown comes last."""
        column, descending = self.sort.removeprefix("-"), self.sort.startswith("-")
        by_name = sorted(self._contributions, key=lambda pk: self._name(pk).casefold())
        if column == "name":
            return by_name[::-1] if descending else by_name
        needs_days = column in Attribution._fields
        figures = (
            self.bridge.contributions.attributions(by_name) if needs_days else self._contributions
        )
        return sorted(
            by_name, key=lambda pk: sort_key(getattr(figures[pk], column), descending=descending)
        )

    def _rows(self, securities: Sequence[int]) -> list[Row]:
        attributions = self.bridge.contributions.attributions(securities)
        return [self._row(pk, attributions[pk]) for pk in securities]

    def _row(self, pk: int, attribution: Attribution) -> Row:
        each, security = self._contributions[pk], self.focus.ledger.records.securities[pk]
        price_gain, currency_gain, to_return = attribution
        return Row(
            security.name,
            security.symbol,
            each.end_value,
            price_gain,
            currency_gain,
            each.income,
            each.charges,
            each.gain,
            UNKNOWN if to_return is None else exact(to_return),
        )

    @property
    def _rest(self) -> Row | None:
        """What belongs to no security."""
        bridge, other = self.bridge, self.bridge.contributions.of_no_security
        cash, on_cash = self.focus.performance.end.cash, bridge.on_cash
        amounts = (cash.shown, ZERO, on_cash, other.income, other.charges, on_cash + other.gain)
        if not any(rounded(amount) for amount in amounts):
            return None
        to_return = self.total.to_return - sum(row.to_return for row in self._rows(self._order))
        return Row(_("Cash, interest and other charges"), "", *amounts, to_return)

    def _name(self, security: int) -> str:
        return self.focus.ledger.records.securities[security].name
