"""The lots as rows of the page, of the print view and of the download."""

from collections.abc import Iterable, Sequence
from functools import cache
from html import escape

from django.http import HttpResponse
from django.urls import reverse
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from stockmaniac.accounting.entries import TRADES, Kind
from stockmaniac.accounting.gains import Disposal
from stockmaniac.accounting.money import rounded
from stockmaniac.analysis.downloads import Cell, cents, csv_download
from stockmaniac.ledger.gains import Gains
from stockmaniac.ledger.models import KIND_LABELS, Portfolio, Security
from stockmaniac.notation import display


def table_rows(gains: Gains, lots: Iterable[Disposal], lots_query: str | None = None) -> SafeString:
    """With a query, each trade links to the choice of its lots.

    They are joined here: the print view has thousands, and a template is five times as slow.
    """
    terms, choose = [escape(term) for term in _terms()], escape(_("Choose lots"))
    money, day, html = display.money, display.day, []

    @cache
    def heading(security: int, portfolio: int) -> str:
        named, kept_in = _names(gains, security, portfolio)
        detail = f"{named.isin or named.symbol} · {kept_in.name}"
        return f'<th scope="row">{escape(named.name)}<small>{escape(detail)}</small></th>'

    for lot in lots:
        entry, link = lot.posting.entry, ""
        if lots_query is not None and entry.kind in TRADES:
            url = reverse("gains:lots", args=[entry.id]) + lots_query
            link = f'<small><a href="{escape(url)}">{choose}</a></small>'
        html.append(
            f"<tr>{heading(lot.posting.security or 0, lot.posting.portfolio)}"
            f'<td class="number">{display.quantity(lot.quantity)}</td>'
            f'<td class="number">{day(lot.acquired)}{link}</td>'
            f'<td class="number">{day(entry.day)}<small>{escape(_remark(lot))}</small></td>'
            f'<td class="number">{lot.days_held}<small>{terms[lot.is_long_term]}</small></td>'
            f'<td class="number">{money(lot.proceeds)}</td>'
            f'<td class="number">{money(lot.cost)}</td>'
            f'<td class="number {display.direction(lot.gain)}">'
            f"{money(lot.gain, signed=True)}</td>"
            f'<td class="number">{money(lot.currency_gain, signed=True)}</td>'
            f'<td class="number">{money(lot.fees)}</td>'
            f'<td class="number">{money(lot.tax)}</td></tr>'
        )
    return SafeString("".join(html))


def download(gains: Gains) -> HttpResponse:
    header = [
        *(_("Portfolio"), _("Symbol"), _("ISIN"), _("Name"), _("Type"), _("Quantity")),
        *(_("Acquired"), _("Closed"), _("Days held"), _("Term"), _("Currency"), _("Proceeds")),
        *(_("Cost"), _("Gain"), _("Of which currency"), _("Fees"), _("Tax withheld")),
    ]
    terms, sale = _terms(), str(KIND_LABELS[Kind.SELL])

    def line(lot: Disposal) -> Sequence[Cell]:
        security, portfolio = _names(gains, lot.posting.security or 0, lot.posting.portfolio)
        return (
            *(portfolio.name, security.symbol, security.isin, security.name, _remark(lot) or sale),
            *(rounded(lot.quantity, 12).normalize(), lot.acquired, lot.posting.entry.day),
            *(lot.days_held, terms[lot.is_long_term], gains.ledger.currency),
            *map(cents, (lot.proceeds, lot.cost, lot.gain, lot.currency_gain, lot.fees, lot.tax)),
        )

    name = f"gains-{gains.first or 'start'}-to-{gains.last}"
    return csv_download(name, header, map(line, gains.lots))


def _names(gains: Gains, security: int, portfolio: int) -> tuple[Security, Portfolio]:
    return gains.ledger.records.securities[security], gains.ledger.records.portfolios[portfolio]


def _terms() -> tuple[str, str]:
    return _("Short-term"), _("Long-term")


def _remark(lot: Disposal) -> str:
    """What closed the lot, unless that was a plain sale."""
    if lot.quantity < 0:
        return _("Short sale")
    kind = lot.posting.entry.kind
    return "" if kind is Kind.SELL else str(KIND_LABELS[kind])
