"""One watchlist as a table. As for the positions, its rows are joined here, for speed."""

from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from functools import cached_property, partial
from html import escape
from math import nan
from typing import NamedTuple
from urllib.parse import urlencode

import numpy as np
from django.urls import reverse
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from stockmaniac.accounting.series import Floats
from stockmaniac.accounts.middleware import Request
from stockmaniac.expressions.formulas import short_price
from stockmaniac.expressions.models import NamedExpression
from stockmaniac.expressions.vocabulary import day_changes
from stockmaniac.expressions.watching import Scene, Watch
from stockmaniac.notation import display
from stockmaniac.pages.columns import Cell, price_cell, sort_key, sorting
from stockmaniac.pages.expression_cells import expression_cells
from stockmaniac.pages.paging import page_of
from stockmaniac.pages.unread import HEADLINES, Headline
from stockmaniac.plugins.watchlist.limits import BUY, SELL, Side
from stockmaniac.plugins.watchlist.models import Entry, Watchlist

YEAR = timedelta(weeks=52)
_SPARK_POINTS, _SPARK_HEIGHT = 53, 100
_LONGEST_REMARK = 140


class Column(NamedTuple):
    name: str
    title: str
    cells: Callable[[Sequence[Entry]], list[Cell]]


class Heading(NamedTuple):
    title: str
    css: str
    sort: str
    """What a click sorts by."""
    order: str


class WatchTable:
    def __init__(self, request: Request, watch: Watch, watchlist: Watchlist) -> None:
        self.watch = watch
        self.columns = [
            Column("price", _("Price"), self._each(self._price)),
            Column("change", _("Day"), self._each(self._change)),
            Column("buy", _("Buy limit"), self._each(self._limit, BUY)),
            Column("sell", _("Sell limit"), self._each(self._limit, SELL)),
            *(
                Column(f"is_{each.name}", each.title, partial(self._expression, each))
                for each in watch.expressions
                if each.in_watchlists
            ),
        ]
        self.sort = request.GET.get("sort", "name")
        entries = [each for each in watchlist.entries.all() if each.security_id in watch.securities]
        self.page = page_of(request, self._sorted(entries))

    def headings(self) -> Iterator[Heading]:
        yield self._heading("name", _("Security"), "", "name")
        for name, title, _cells in self.columns:
            yield self._heading(name, title, "number", f"-{name}")

    def rows(self) -> SafeString:
        entries = list(self.page)
        columns = [column.cells(entries) for column in self.columns]
        return SafeString("".join(map(self._row, entries, zip(*columns, strict=True))))

    def _heading(self, name: str, title: str, css: str, first_click: str) -> Heading:
        return Heading(title, css, *sorting(self.sort, name, first_click))

    def _sorted(self, entries: list[Entry]) -> list[Entry]:
        securities, descending = self.watch.securities, self.sort.startswith("-")
        entries.sort(
            key=lambda e: securities[e.security_id].name.casefold(), reverse=self.sort == "-name"
        )
        for column in (each for each in self.columns if each.name == self.sort.removeprefix("-")):
            keys = [sort_key(cell.rank, descending=descending) for cell in column.cells(entries)]
            entries = [entries[place] for place in np.argsort(keys, kind="stable")]
        return entries

    def _row(self, entry: Entry, cells: Sequence[Cell]) -> str:
        scene = self._scene(entry)
        security = scene.security
        url = reverse("watchlist:entry", args=[entry.pk])
        link = f'<a href="{url}">{escape(security.name)}</a>'
        name = f"{link}<small>{escape(security.symbol)}</small>"
        html = [f'<tr><th scope="row">{name}{self._remarks(entry)}</th>']
        for text, css, detail, _rank in cells:
            small = f"<small>{escape(detail)}</small>" if detail else ""
            html.append(f'<td class="number {css}">{escape(text)}{small}</td>')
        year = scene.prices.values[scene.prices.last_index((scene.day - YEAR).toordinal()) + 1 :]
        html.append(f"<td>{_sparkline(year)}</td>")
        html.append(f"<td>{_range(year)}</td>")
        return f'{"".join(html)}<td class="number">{self._buy_link(scene)}</td></tr>'

    def _remarks(self, entry: Entry) -> str:
        html = f'<small class="note">{_short(entry.note)}</small>' if entry.note else ""
        if news := self._headlines.get(entry.security_id):
            count = _("%d unread") % news.unread if news.unread else _("All news")
            html += (
                f'<small class="headline"><a href="{escape(news.url)}">{_short(news.title)}</a> · '
                f'<a href="{escape(news.url_of_all)}">{escape(count)}</a></small>'
            )
        return html

    def _buy_link(self, scene: Scene) -> str:
        if not self._order_form:
            return ""
        order = {"new_kind": "buy", "new_security": scene.security.pk}
        url = f"{self._order_form}?{urlencode(order)}"
        return f'<a class="button" href="{escape(url)}">{escape(self._buy)}</a>'

    def _each(
        self, cell: Callable[..., Cell], *more: object
    ) -> Callable[[Sequence[Entry]], list[Cell]]:
        return lambda entries: [cell(entry, self._scene(entry), *more) for entry in entries]

    def _scene(self, entry: Entry) -> Scene:
        return self.watch.scene(entry.security_id)

    def _expression(self, named: NamedExpression, entries: Sequence[Entry]) -> list[Cell]:
        return expression_cells(self.watch, named, list(map(self._scene, entries)))

    def _price(self, entry: Entry, scene: Scene) -> Cell:
        price = self.watch.ledger.valuation.prices(entry.security_id).on(scene.day)
        return price_cell(price, scene.security.currency, scene.day)

    def _change(self, entry: Entry, scene: Scene) -> Cell:
        change = day_changes(scene, 1).item()
        return Cell(
            display.percent(change, signed=True), display.ratio_direction(change), rank=change
        )

    def _limit(self, entry: Entry, scene: Scene, side: Side) -> Cell:
        if not getattr(entry, side.field):
            return Cell()
        limit, price = side.values(entry, scene).item(), scene.closes(1).item()
        way = limit / price - 1 if price else nan
        if side.truths(entry, scene).item() == 1:
            return Cell(short_price(limit), "signal", _("reached"), way)
        return Cell(short_price(limit), "", display.percent(way, 1, signed=True), way)

    @cached_property
    def _headlines(self) -> dict[int, Headline]:
        user, securities = self.watch.user, [entry.security_id for entry in self.page]
        found = (latest(user, securities) for latest in HEADLINES.permitted(user.permitted))
        return {security: news for each in found for security, news in each.items()}

    @cached_property
    def _order_form(self) -> str:
        return reverse("order_editor:index") if "order_editor" in self.watch.user.permitted else ""

    @cached_property
    def _buy(self) -> str:
        return _("Buy")


def _sparkline(closes: Floats) -> str:
    if len(closes) < 2:
        return ""
    places = np.linspace(0, len(closes) - 1, min(len(closes), _SPARK_POINTS)).round().astype(int)
    high, span = closes.max(), np.ptp(closes) or 1
    depths = ((high - closes[places]) / span * _SPARK_HEIGHT).astype(int).tolist()
    points = " ".join(f"{x},{y}" for x, y in enumerate(depths))
    change = closes.item(-1) / closes.item(0) - 1 if closes[0] else nan
    return (
        f'<svg class="sparkline {display.ratio_direction(change)}" role="img" '
        f'aria-label="{display.percent(change, 1, signed=True)}" preserveAspectRatio="none" '
        f'viewBox="0 0 {len(depths) - 1} {_SPARK_HEIGHT}"><polyline points="{points}"/></svg>'
    )


def _range(closes: Floats) -> str:
    if len(closes) < 2:
        return ""
    low, high = closes.min().item(), closes.max().item()
    place = (closes[-1] - low) / (high - low) if high > low else 0.5
    return (
        '<svg class="range" aria-hidden="true"><line x2="100%" y1="50%" y2="50%"/>'
        f'<circle cx="{place:.0%}" cy="50%" r="4"/></svg>'
        f'<small class="ends"><span>{short_price(low)}</span> '
        f"<span>{short_price(high)}</span></small>"
    )


def _short(text: str) -> str:
    return escape(text if len(text) <= _LONGEST_REMARK else f"{text[:_LONGEST_REMARK]}…")
