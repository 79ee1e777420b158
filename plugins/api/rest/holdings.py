from datetime import date
from decimal import Decimal
from typing import Any

from django.http import Http404, HttpResponse
from ninja import Query

from stockmaniac.analysis.downloads import Cell, csv_download
from stockmaniac.api.callers import ApiRequest, Permission
from stockmaniac.api.routes import Routes
from stockmaniac.api.shapes import Day, Figure, Id, Page, Paging, Shape, Within
from stockmaniac.ledger.models import Portfolio as StoredPortfolio
from stockmaniac.ledger.reading import Ledger
from stockmaniac.ledger.reports import Report, holdings_report
from stockmaniac.ledger.scope import Scope

routes = Routes("Portfolios and holdings")

_CSV_TEXTS = ("portfolio", "symbol", "isin", "name", "currency", "price_currency", "price_date")
_CSV_FIGURES = ("quantity", "price", "cost", "value", "unrealized", "realized", "income")


class Portfolio(Shape):
    id: int
    name: str
    currency: str
    """That of its figures: its owner's base currency."""
    tracks_cash: bool
    cost_method: str
    archived: bool
    shared_by: str | None
    """The owner, if it is someone else's."""
    may_write: bool
    """Whether this token may change its transactions."""


class Position(Shape):
    portfolio: str
    portfolio_id: int
    security_id: int
    symbol: str
    isin: str | None
    name: str
    quantity: Figure
    price: Figure | None
    price_currency: str
    price_date: date | None
    cost: Figure | None
    value: Figure | None
    unrealized: Figure | None
    realized: Figure | None
    income: Figure | None


class CashAccount(Shape):
    portfolio: str
    portfolio_id: int
    currency: str
    amount: Figure | None
    value: Figure | None
    """In the base currency."""


class Figures(Shape):
    currency: str
    """The base currency, which all money is in. What is not known is null."""
    complete: bool
    """False if the totals leave out something that lacks a price or a rate."""
    missing_rates: list[str]
    missing_prices: list[str]
    old_rates: dict[str, str]
    """The day of each rate that is over a week old."""


class Holdings(Figures):
    date: date
    value: Figure | None
    """With the cash."""
    cash: Figure | None
    positions: list[Position]
    """The open ones."""
    accounts: list[CashAccount]


class Subject(Within):
    security: Id | None = None
    """Only this security."""

    def ledger(self, request: ApiRequest) -> Ledger:
        ledger = Ledger(request.caller.scope(self.portfolio))
        if self.security and self.security not in ledger.securities:
            raise Http404
        return ledger


class HoldingsQuery(Subject):
    date: Day | None = None
    """At the end of this day; by default today."""


@routes.add("GET /portfolios", Permission.PORTFOLIOS, gives=Page[Portfolio])
def list_portfolios(request: ApiRequest, paging: Query[Paging]) -> object:
    """One's own portfolios, and then those that others share."""
    reached = [(each, scope) for scope in request.caller.scopes() for each in scope.portfolios()]
    return paging.of(reached, lambda rows: (_portfolio(request, *row) for row in rows))


@routes.add("GET /holdings", Permission.HOLDINGS, gives=Holdings)
def get_holdings(request: ApiRequest, query: Query[HoldingsQuery]) -> Report:
    """The positions and the cash on a day."""
    ledger = query.ledger(request)
    report = holdings_report(ledger, query.date or request.caller.user.today, query.security)
    portfolios = {each.name: pk for pk, each in ledger.portfolios.items()}
    securities = {each.symbol: pk for pk, each in ledger.records.securities.items()}
    for row in report["positions"]:
        row["security_id"] = securities[row["symbol"]]
    for row in (*report["positions"], *report["accounts"]):
        row["portfolio_id"] = portfolios[row["portfolio"]]
    return report


@routes.add("GET /holdings.csv", Permission.HOLDINGS, gives="text/csv")
def get_holdings_as_csv(request: ApiRequest, query: Query[HoldingsQuery]) -> HttpResponse:
    """The same for a spreadsheet.

    It has a row for each position and each cash account, in the user's number format.
    """
    report = get_holdings(request, query)
    cash = [
        row | {"name": "Cash", "quantity": row["amount"], "price_currency": row["currency"]}
        for row in report["accounts"]
    ]
    rows = (_cells(row | {"currency": report["currency"]}) for row in report["positions"] + cash)
    return csv_download(f"holdings-{report['date']}", (*_CSV_TEXTS, *_CSV_FIGURES), rows)


def _cells(row: Report) -> list[Cell]:
    figures = (row.get(name) and Decimal(row[name]) for name in _CSV_FIGURES)
    return [*map(row.get, _CSV_TEXTS), *figures]


def _portfolio(request: ApiRequest, portfolio: StoredPortfolio, scope: Scope) -> dict[str, Any]:
    return vars(portfolio) | {
        "currency": scope.owner.base_currency,
        "shared_by": None if scope.owner == scope.viewer else scope.owner.username,
        "may_write": scope.may_write and Permission.WRITE in request.caller.permissions,
    }
