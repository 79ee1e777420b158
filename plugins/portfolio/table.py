"""The positions table.

Its rows are joined here and not in a template, which would take several times as long as
calculating them.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from html import escape
from itertools import starmap
from operator import attrgetter
from typing import NamedTuple

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from stockmaniac.accounting.valuation import Cash, Holding
from stockmaniac.documents.targets import Ids, Target
from stockmaniac.notation import display
from stockmaniac.pages.additions import row_marks
from stockmaniac.pages.columns import OWN_COLUMNS, POSITION_COLUMNS, Cell, Column, sort_key, sorting
from stockmaniac.pages.place import Place, PositionKey
from stockmaniac.plugins.portfolio.apps import SHOW_CLOSED
from stockmaniac.plugins.portfolio.columns import COLUMNS, WEIGHT, amount_cell, weight_cell

_position = attrgetter("portfolio", "security")


class Heading(NamedTuple):
    title: str
    css: str
    url: str
    order: str
    """The value of aria-sort, where the table is sorted by this column."""


class Row(NamedTuple):
    holding: Holding
    ranks: tuple[Decimal | float | None, ...]
    cells: tuple[str, ...]
    """As HTML."""

    def with_cell(self, index: int, other: "Row") -> "Row":
        """With the only cell of the other row in that place."""
        return Row(
            other.holding,
            self.ranks[:index] + other.ranks + self.ranks[index + 1 :],
            self.cells[:index] + other.cells + self.cells[index + 1 :],
        )


class PositionsTable:
    def __init__(self, place: Place) -> None:
        self.place = place
        self.holdings = place.holdings
        permitted = place.request.user.permitted
        own = [column for columns in OWN_COLUMNS.permitted(permitted) for column in columns(place)]
        self.columns = [*COLUMNS, *POSITION_COLUMNS.permitted(permitted), *own]
        self.closed = [each for each in self.holdings.positions if not each.quantity]
        asked = place.parameters.get("closed")
        self.shows_closed = asked == "1" if asked else place.request.preferences[SHOW_CLOSED]
        self._shown = self.holdings.positions if self.shows_closed else self.holdings.open
        sort = place.parameters.get("sort", "")
        is_known = sort.removeprefix("-") in {"name", *(column.name for column in self.columns)}
        self.sort = sort if is_known else "-value"

    def headings(self) -> Iterator[Heading]:
        yield self._heading("name", _("Position"), "", "name")
        for column in self.columns:
            css = f"number importance_{column.importance}"
            yield self._heading(column.name, str(column.title), css, f"-{column.name}")

    def position_rows(self) -> SafeString:
        key = PositionsTable, self.place.day, self.shows_closed, display.notation()
        rows = self.place.ledger.revise(key, self._own_rows)
        if added := self.columns[len(COLUMNS) :]:
            rows = [
                Row(own.holding, own.ranks + more.ranks, own.cells + more.cells)
                for own, more in zip(rows, self._written(added, self._shown), strict=True)
            ]
        html = [self._position_row(row) for row in self._sorted(rows)]
        if self.closed and not self.shows_closed:
            title = ngettext("%d closed position", "%d closed positions", len(self.closed))
            link = _link(self.place.url(closed=1), title % len(self.closed))
            html.append(self._row("emptyposition", link, self._totals(self.closed)))
        return SafeString("".join(html))

    def cash_rows(self) -> SafeString:
        by_currency: dict[str, list[Cash]] = defaultdict(list)
        for account in self.holdings.accounts:
            by_currency[account.currency].append(account)
        return SafeString("".join(self._cash_row(*item) for item in sorted(by_currency.items())))

    def total_row(self) -> SafeString:
        value = self.holdings.value
        cells = self._totals(self.holdings.positions)
        cells["value"] = amount_cell(value.shown, "" if value.complete else _("incomplete"))
        return SafeString(self._row("", escape(_("Total")), cells))

    def _heading(self, name: str, title: str, css: str, first_click: str) -> Heading:
        sort, order = sorting(self.sort, name, first_click)
        return Heading(title, css, self.place.url(sort=sort), order)

    def _own_rows(self, earlier: list[Row] | None) -> list[Row]:
        """An edit changes few holdings, but the weight of all."""
        rows = {_position(row.holding): row for row in earlier or ()}
        changed: list[Holding] = []
        unchanged: list[Holding] = []
        for holding in self._shown:
            row = rows.get(_position(holding))
            (unchanged if row and row.holding == holding else changed).append(holding)
        for row in self._written(COLUMNS, changed):
            rows[_position(row.holding)] = row
        for weight in self._written([WEIGHT], unchanged):
            position = _position(weight.holding)
            rows[position] = rows[position].with_cell(COLUMNS.index(WEIGHT), weight)
        return [rows[_position(holding)] for holding in self._shown]

    def _written(self, columns: Sequence[Column], holdings: Sequence[Holding]) -> list[Row]:
        by_column = [column.cells(self.place, holdings) for column in columns]
        ranks = zip(*([cell.rank for cell in cells] for cells in by_column), strict=True)
        html = zip(*map(_cells_html, columns, by_column), strict=True)
        return list(starmap(Row, zip(holdings, ranks, html, strict=True)))

    def _sorted(self, rows: list[Row]) -> list[Row]:
        securities, name = self.place.book.records.securities, self.sort.removeprefix("-")
        descending = self.sort.startswith("-")
        rows = sorted(
            rows,
            key=lambda row: securities[row.holding.security].name.casefold(),
            reverse=self.sort == "-name",
        )
        if name != "name":
            index = [column.name for column in self.columns].index(name)
            rows.sort(key=lambda row: sort_key(row.ranks[index], descending=descending))
        return rows

    def _position_row(self, row: Row) -> str:
        holding = row.holding
        key = PositionKey(holding.portfolio, holding.security)
        states = ["selected"] if key == self.place.position else []
        if holding.quantity <= 0:
            states.append("shortposition" if holding.quantity else "emptyposition")
        name, symbol = self._names[holding.security]
        if self._position_url:
            name = f'<a href="{self._position_url}{key}">{name}</a>'
        detail = f"<small>{symbol}{self._portfolio_names[holding.portfolio]}</small>"
        return _row_html(" ".join(states), name + detail + self._marks.get(key, ""), row.cells)

    def _cash_row(self, currency: str, accounts: Sequence[Cash]) -> str:
        amount = sum((account.amount for account in accounts), Decimal(0))
        if not amount:
            return ""
        value, rate = sum((account.value for account in accounts), Decimal(0)), accounts[0].rate
        cells = {
            "value": amount_cell(value),
            "weight": weight_cell(value, self.holdings.value.amount),
        }
        if rate.day:
            is_old = rate.is_old(self.place.day)
            text = f"{display.price(rate.value)} {self.place.ledger.currency}"
            cells["price"] = Cell(
                text, "old" if is_old else "", display.day(rate.day) if is_old else ""
            )
        name, detail = _("Cash in %s") % currency, f"{display.money(amount)} {currency}"
        return self._row("", f"{escape(name)}<small>{escape(detail)}</small>", cells)

    def _totals(self, holdings: Sequence[Holding]) -> dict[str, Cell]:
        return {
            column.name: column.total(self.place, holdings)
            for column in self.columns
            if column.total
        }

    def _row(self, css: str, name_html: str, cells: Mapping[str, Cell]) -> str:
        html = [_cells_html(each, [cells.get(each.name, Cell())])[0] for each in self.columns]
        return _row_html(css, name_html, html)

    @cached_property
    def _marks(self) -> dict[Ids, SafeString]:
        targets = [Target("position", (p.portfolio, p.security)) for p in self._shown]
        return {target.ids: html for target, html in row_marks(self.place, targets).items()}

    @cached_property
    def _names(self) -> dict[int, tuple[str, str]]:
        """Each security's name and symbol, as HTML."""
        securities = self.place.book.records.securities
        return {pk: (escape(each.name), escape(each.symbol)) for pk, each in securities.items()}

    @cached_property
    def _portfolio_names(self) -> dict[int, str]:
        """What follows the symbol, where there are several."""
        portfolios = self.place.ledger.portfolios
        return {pk: f" · {escape(p.name)}" * (len(portfolios) > 1) for pk, p in portfolios.items()}

    @cached_property
    def _position_url(self) -> str:
        """As HTML, all but the position's key. An open editor stays open for the next."""
        editors = self.place.offered_editors(has_position=True)
        editor = (self.place.position and self.place.editor) or next(iter(editors), None)
        if editor is None:
            return ""
        url = self.place.url(f"{editor.name}:index", position=None)
        return escape(f"{url}{'&' if '?' in url else '?'}position=")


def _row_html(css: str, name_html: str, cells_html: Sequence[str]) -> str:
    return f'<tr class="{css}"><th scope="row">{name_html}</th>{"".join(cells_html)}</tr>'


def _cells_html(column: Column, cells: Sequence[Cell]) -> list[str]:
    start = f'<td class="number importance_{column.importance} '
    return [
        f'{start}{state and escape(state)}">{escape(text, quote=False)}'
        f"{detail and f'<small>{escape(detail, quote=False)}</small>'}</td>"
        for text, state, detail, _rank in cells
    ]


def _link(url: str, text: str) -> str:
    return f'<a href="{escape(url)}">{escape(text)}</a>'
