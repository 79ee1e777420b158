"""The headline returns, their chart, and the table of months."""

from collections.abc import Iterator
from datetime import date
from functools import cached_property
from math import isnan
from typing import NamedTuple

from django.http import HttpResponse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from stockmaniac.accounting.money import exact
from stockmaniac.accounting.performance import Obstacle
from stockmaniac.accounting.stretches import Stretches, Unit
from stockmaniac.analysis.downloads import Cell, cents, csv_download
from stockmaniac.analysis.focus import Focus
from stockmaniac.analysis.months import month_names
from stockmaniac.ledger.reports import OBSTACLES
from stockmaniac.notation import display
from stockmaniac.pages.charts import Band, Line, chart_json, thinned
from stockmaniac.pages.value_chart import value_chart
from stockmaniac.plugins.performance.apps import SAFE_RATE
from stockmaniac.plugins.performance.rivals import rivals

_STRONG_MONTH = 0.03


class Year(NamedTuple):
    number: int
    months: dict[int, float]
    """Those inside the period. NaN where there is no return."""
    twr: float

    @property
    def cells(self) -> SafeString:
        # A template would take longer over twenty years of these than the page may in all.
        return SafeString("".join(_cell(self.months.get(month)) for month in range(1, 13)))


class Returns:
    def __init__(self, focus: Focus) -> None:
        self.focus = focus
        self.performance = performance = focus.performance
        self.rivals = rivals(focus)
        self.safe_rate = focus.request.preferences[SAFE_RATE] / 10_000
        obstacle = performance.obstacle if performance.was_invested else Obstacle.NOTHING_INVESTED
        self.obstacle = obstacle and OBSTACLES[obstacle]
        self.twr = None if obstacle else performance.twr
        self.max_drawdown = None if obstacle else performance.max_drawdown
        self.volatility, self.sharpe = performance.trading_days.volatility_and_sharpe(
            performance.index, self.safe_rate
        )
        self.irr_obstacle = performance.irr_obstacle and OBSTACLES[performance.irr_obstacle]
        self.shows_values = focus.request.GET.get("chart") == "payments"

    def chart(self) -> str:
        return self._value_chart() if self.shows_values else self._index_chart()

    @property
    def sharpe_text(self) -> str:
        if self.sharpe is None:
            return display.NOT_KNOWN
        return display.number_format().fixed(exact(self.sharpe))

    @property
    def month_names(self) -> list[str]:
        return month_names()

    @cached_property
    def years(self) -> list[Year]:
        """Newest first."""
        found = {day.year: Year(day.year, {}, twr) for day, twr in self._returns_by(Unit.YEAR)}
        for day, twr in self._returns_by(Unit.MONTH):
            found[day.year].months[day.month] = twr
        return list(reversed(found.values()))

    def download(self, table: str) -> HttpResponse:
        if table == "months":
            rows = ([y.number, *map(y.months.get, range(1, 13)), y.twr] for y in self.years)
            return csv_download(
                "monthly-returns", [_("Year"), *self.month_names, _("In all")], rows
            )
        header = [_("Name"), _("From"), _("To"), _("Time-weighted return"), _("A year")]
        header += [_("Volatility"), _("Sharpe ratio"), _("Maximum drawdown"), _("End value")]
        header += [_("Money-weighted return"), pgettext("drawdown", "High")]
        header += [pgettext("drawdown", "Low"), _("Recovered")]
        return csv_download("returns", header, self._compared())

    def _compared(self) -> Iterator[list[Cell]]:
        own, days = self.performance, (self.focus.first, self.focus.last)
        yield [
            *(_("Your portfolios"), *days, self.twr, own.yearly_twr, self.volatility, self.sharpe),
            self.max_drawdown,
            None if own.end.unconverted else cents(own.end.value.amount),
            own.money_weighted,
            *(own.drawdown_days or [None] * 3),
        ]
        for rival in self.rivals:
            fund = rival.comparison
            yield [
                *(rival.security.name, *days, fund.twr, fund.yearly_twr),
                *own.trading_days.volatility_and_sharpe(fund.index, self.safe_rate),
                *(fund.max_drawdown, cents(rival.end_value), *[None] * 4),
            ]

    def _returns_by(self, unit: Unit) -> Iterator[tuple[date, float]]:
        stretches = Stretches(self.performance, unit)
        return zip(stretches.last_days, stretches.returns.tolist(), strict=True)

    def _index_chart(self) -> str:
        performance, index = self.performance, self.performance.index
        if index is None or self.obstacle or len(index) < 3:
            return ""
        shown = thinned(len(index))
        lines = [Line(_("Your portfolios"), "area", index[shown] - 1)]
        lines += [
            Line(rival.security.name, "line", rival.comparison.index[shown] - 1, rival.colour)
            for rival in self.rivals
            if rival.comparison.index is not None
        ]
        fall = performance.drawdown_days
        bands = [Band(_("Maximum drawdown"), fall.peak, fall.trough)] if fall else []
        days = shown + performance.day_at(0).toordinal()
        return chart_json(days, lines, percent=True, bands=bands)

    def _value_chart(self) -> str:
        more = [
            Line(rival.security.name, "line", rival.comparison.values, rival.colour)
            for rival in self.rivals
            if rival.comparison.values is not None
        ]
        return value_chart(self.performance, more=more)


def _cell(twr: float | None) -> str:
    if twr is None:
        return "<td></td>"
    strength = " strong" if not isnan(twr) and abs(twr) >= _STRONG_MONTH else ""
    text = display.percent(twr, 1, signed=True)
    return format_html(
        '<td class="number {}{}">{}</td>', display.direction(twr, 5e-4), strength, text
    )
