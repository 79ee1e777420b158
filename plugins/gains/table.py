"""The lots as rows of the page, of the print view and of the download."""

from collections.abc import Iterable
from typing import NamedTuple

from django.http import HttpResponse
from django.utils.translation import gettext as _

from stockmaniac.accounting.entries import TRADES, Kind
from stockmaniac.accounting.gains import Disposal
from stockmaniac.accounting.money import rounded
from stockmaniac.analysis.downloads import cents, csv_download
from stockmaniac.ledger.gains import Gains
from stockmaniac.ledger.models import KIND_LABELS, Portfolio, Security


class Row(NamedTuple):
    lot: Disposal
    security: Security
    portfolio: Portfolio

    @property
    def is_trade(self) -> bool:
        return self.lot.posting.entry.kind in TRADES

    @property
    def remark(self) -> str:
        """What closed the lot, unless that was a plain sale."""
        if self.lot.quantity < 0:
            return _("Short sale")
        kind = self.lot.posting.entry.kind
        return "" if kind is Kind.SELL else str(KIND_LABELS[kind])


def rows(gains: Gains, lots: Iterable[Disposal]) -> list[Row]:
    records = gains.ledger.records
    return [
        Row(
            lot,
            records.securities[lot.posting.security or 0],
            records.portfolios[lot.posting.portfolio],
        )
        for lot in lots
    ]


def download(gains: Gains) -> HttpResponse:
    header = [
        *(_("Portfolio"), _("Symbol"), _("ISIN"), _("Name"), _("Type"), _("Quantity")),
        *(_("Acquired"), _("Closed"), _("Days held"), _("Term"), _("Currency"), _("Proceeds")),
        *(_("Cost"), _("Gain"), _("Of which currency"), _("Fees"), _("Tax withheld")),
    ]
    terms, sale = (_("Short-term"), _("Long-term")), str(KIND_LABELS[Kind.SELL])
    return csv_download(
        f"gains-{gains.first or 'start'}-to-{gains.last}",
        header,
        (
            (
                *(row.portfolio.name, row.security.symbol, row.security.isin, row.security.name),
                *(row.remark or sale, rounded(lot.quantity, 12).normalize(), lot.acquired),
                *(lot.posting.entry.day, lot.days_held, terms[lot.is_long_term]),
                gains.ledger.currency,
                *map(
                    cents, (lot.proceeds, lot.cost, lot.gain, lot.currency_gain, lot.fees, lot.tax)
                ),
            )
            for row, lot in zip(rows(gains, gains.lots), gains.lots, strict=True)
        ),
    )
