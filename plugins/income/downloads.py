"""The income pages as CSV."""

from collections.abc import Iterable
from datetime import date

from django.http import HttpResponse
from django.utils.translation import gettext as _

from stockmaniac.accounting.income import Income
from stockmaniac.analysis.downloads import Cell, cents, csv_download
from stockmaniac.ledger.models import Security
from stockmaniac.plugins.income.forecast import Forecast
from stockmaniac.plugins.income.models import RHYTHMS, SavingsPlan
from stockmaniac.plugins.income.proposal import Proposal
from stockmaniac.plugins.income.received import Received


def received_csv(income: Received, table: str) -> HttpResponse:
    def figures(each: Income) -> list[Cell]:
        amounts = each.dividends, each.interest, each.gross, each.tax, each.fees, each.net
        return [income.ledger.currency, *map(cents, amounts), each.unknown]

    header = [
        *(_("Currency"), _("Dividends"), _("Interest"), _("Gross"), _("Tax"), _("Fees")),
        *(_("Net"), _("Payments without a rate")),
    ]
    if table != "positions":
        rows = [
            (month.year, month.month, *figures(each)) for month, each in income.by_month.items()
        ]
        return csv_download("income-by-month", [_("Year"), _("Month"), *header], rows)
    return csv_download(
        "income-by-position",
        [_("Portfolio"), _("Symbol"), _("Name"), *header, _("Yield on cost")],
        [
            (
                portfolio.name,
                *_names(security),
                *figures(each),
                float(yield_on_cost),
            )
            for portfolio, security, each, yield_on_cost in income.by_position
        ],
    )


def forecast_csv(coming: Forecast) -> HttpResponse:
    header = [_("Date"), _("Symbol"), _("Name"), _("Status"), _("Currency"), _("Gross"), _("Net")]
    rows = (
        (
            *(each.day, *_names(each.security)),
            _("Declared") if each.is_declared else _("Estimated"),
            *(coming.ledger.currency, cents(each.gross), cents(each.net)),
        )
        for each in coming.all.items
    )
    return csv_download("income-forecast", header, rows)


def proposals_csv(proposals: Iterable[Proposal]) -> HttpResponse:
    def row(proposal: Proposal) -> list[Cell]:
        missing = proposal.transaction
        return [
            *(missing.day, missing.get_kind_display(), str(missing.portfolio)),
            *(*_names(missing.security), proposal.shares, proposal.per_share, missing.currency),
            *map(cents, (missing.amount, missing.tax, missing.fee)),
        ]

    header = [_("Date"), _("Type"), _("Portfolio"), _("Symbol"), _("Name"), _("Quantity")]
    header += [_("Per share"), _("Currency"), _("Amount"), _("Tax"), _("Fee")]
    return csv_download("proposals", header, map(row, proposals))


def plans_csv(plans: Iterable[tuple[SavingsPlan, date | None]]) -> HttpResponse:
    """Each comes with the day of its next purchase."""
    header = [_("Portfolio"), _("Symbol"), _("Name"), _("Rhythm"), _("Currency"), _("Amount")]
    header += [_("Fee"), _("First purchase"), _("Next purchase"), _("Ends on")]
    rows = (
        (
            *(plan.portfolio.name, *_names(plan.security), str(RHYTHMS[plan.rhythm])),
            *(plan.currency, cents(plan.amount), cents(plan.fee), plan.first, coming, plan.last),
        )
        for plan, coming in plans
    )
    return csv_download("savings-plans", header, rows)


def _names(security: Security | None) -> tuple[str, str]:
    return (security.symbol, security.name) if security else ("", _("Cash"))
