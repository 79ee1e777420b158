"""The table of what each security added."""

from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from stockmaniac.accounting.bridge import Bridge, Span
from stockmaniac.accounting.money import UNKNOWN, ZERO, exact, rounded
from stockmaniac.analysis.bars import Bar, bars
from stockmaniac.analysis.downloads import cents, csv_download
from stockmaniac.analysis.focus import Focus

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
        self.bridge = Bridge(focus.performance)
        asked = focus.request.GET.get("sort", "")
        self.sort = asked if asked.removeprefix("-") in {"name", *COLUMNS} else "-gain"

    @cached_property
    def rows(self) -> list[Row]:
        """In the chosen order, with what is unknown last."""
        contributions, securities = self.bridge.contributions, self.focus.ledger.records.securities
        rows = [
            Row(
                securities[pk].name,
                securities[pk].symbol,
                (each := contributions.by_security[pk]).end_value,
                price_gain,
                currency_gain,
                each.income,
                each.charges,
                each.gain,
                UNKNOWN if to_return is None else exact(to_return),
            )
            for pk, (price_gain, currency_gain, to_return) in contributions.attributions.items()
        ]
        rows.sort(key=lambda row: row.name.casefold(), reverse=self.sort == "-name")
        if self.sort.endswith("name"):
            return rows
        return _sorted(rows, self.sort.removeprefix("-"), descending=self.sort.startswith("-"))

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

    @cached_property
    def rest(self) -> Row | None:
        """What belongs to no security."""
        totals = self.total._asdict() | {
            "price_gain": self.bridge.exact[Span.PRICE_GAIN],
            "currency_gain": self.bridge.exact[Span.CURRENCY_GAIN],
            "income": self.bridge.exact[Span.INCOME],
            "charges": self.bridge.exact[Span.FEES] + self.bridge.exact[Span.TAXES],
        }
        left = [totals[name] - sum(getattr(row, name) for row in self.rows) for name in COLUMNS]
        if not any(amount.is_finite() and rounded(amount, 4) for amount in left):
            return None
        return Row(_("Cash, interest and other charges"), "", *left)

    @property
    def headings(self) -> list[tuple[str, str, str]]:
        """Each column's title, the order that a click gives, and its present order."""
        orders = {self.sort.removeprefix("-"): "descending" if "-" in self.sort else "ascending"}
        found = []
        for name, title in {"name": _("Security"), **COLUMNS}.items():
            first, second = (name, f"-{name}") if name == "name" else (f"-{name}", name)
            found.append(
                (str(title), second if self.sort == first else first, orders.get(name, ""))
            )
        return found

    @property
    def extremes(self) -> list[tuple[Row, Bar]]:
        """The largest gains and losses."""
        rows = [r for r in _sorted(self.rows, "gain", descending=True) if r.gain.is_finite()]
        del rows[_BARS_AT_EACH_END : max(len(rows) - _BARS_AT_EACH_END, 0)]
        return list(zip(rows, bars([(ZERO, row.gain) for row in rows]), strict=True))

    def download(self) -> HttpResponse:
        rows = (
            [row.name, row.symbol, *map(cents, row[2:-1]), float(row.to_return)]
            for row in filter(None, (*self.rows, self.rest, self.total))
        )
        header = [_("Security"), _("Symbol"), *map(str, COLUMNS.values())]
        return csv_download("contributions", header, rows)


def _sorted(rows: list[Row], column: str, *, descending: bool) -> list[Row]:
    def key(row: Row) -> Decimal:
        amount: Decimal = getattr(row, column)
        return Decimal("Infinity") if amount.is_nan() else -amount if descending else amount

    return sorted(rows, key=key)
