from datetime import date

from ninja import Query
from pydantic import Field

from stockmaniac.api.callers import ApiRequest, Permission
from stockmaniac.api.routes import Routes
from stockmaniac.api.shapes import Days, Figure
from stockmaniac.ledger.reports import Report, performance_report
from stockmaniac.plugins.api.rest.holdings import Figures, Subject

routes = Routes("Performance")


class Performance(Figures):
    first: date = Field(alias="from")
    last: date = Field(alias="to")
    start_value: Figure | None
    """At the close of the day before the first."""
    end_value: Figure | None
    net_flows: Figure | None
    gain: Figure | None
    realized: Figure | None
    unrealized: Figure | None
    """The change over the period."""
    dividends: Figure | None
    """Gross."""
    interest: Figure | None
    fees: Figure | None
    taxes: Figure | None
    cash_currency_gain: Figure | None
    carried: Figure | None
    """Gains that came or went with transferred and delivered shares."""
    twr: float | None
    """The time-weighted return, cumulative. 0.05 is 5%."""
    irr: float | None
    """The money-weighted return, yearly."""
    max_drawdown: float | None
    volatility: float | None
    sharpe: float | None
    reason: str | None
    """Why a return is null."""


class PerformanceQuery(Days, Subject):
    pass


@routes.add("GET /performance", Permission.HOLDINGS, gives=Performance)
def get_performance(request: ApiRequest, query: Query[PerformanceQuery]) -> Report:
    """Gains and returns over a period.

    It includes both its days, and by default runs from the first transaction to today.
    """
    _first, last = query.ends(request.caller.user.today)
    return performance_report(query.ledger(request), query.first, last, query.security)
