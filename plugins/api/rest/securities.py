from collections.abc import Iterable, Iterator
from datetime import date

from django.shortcuts import get_object_or_404
from ninja import Path, Query
from pydantic import Field

from stockmaniac.accounting.money import exact
from stockmaniac.api.callers import ApiRequest, Permission
from stockmaniac.api.routes import Routes
from stockmaniac.api.shapes import Days, Figure, Id, Page, Paging, Shape, Within
from stockmaniac.ledger.models import Security as StoredSecurity
from stockmaniac.ledger.reading import Ledger
from stockmaniac.ledger.securities import find_securities
from stockmaniac.notation.numbers import plain

routes = Routes("Securities and prices")


class Security(Shape):
    id: int
    symbol: str
    name: str
    isin: str | None
    currency: str
    multiplier: Figure
    """What a price is multiplied by: 1, or 0.01 for bonds, or 100 for options."""


class Price(Shape):
    date: date
    close: Figure
    """In the security's currency, as traded then."""


class SecuritiesQuery(Paging, Within):
    q: str = Field("", max_length=200)
    """A whole symbol, ISIN or name."""


class PricesQuery(Paging, Days, Within):
    pass


@routes.add("GET /securities", Permission.HOLDINGS, gives=Page[Security])
def list_securities(request: ApiRequest, query: Query[SecuritiesQuery]) -> object:
    """Securities, by name.

    All of one's own; or, with a shared portfolio or a limited token, those that were held there.
    """
    securities = request.caller.scope(query.portfolio).securities().order_by("name", "pk")
    return query.of(find_securities(securities, query.q) if query.q else securities, _described)


@routes.add("GET /securities/{pk}", Permission.HOLDINGS, gives=Security)
def get_security(request: ApiRequest, pk: Path[Id], query: Query[Within]) -> object:
    """One security."""
    security = get_object_or_404(request.caller.scope(query.portfolio).securities(), pk=pk)
    return next(_described([security]))


@routes.add("GET /securities/{pk}/prices", Permission.HOLDINGS, gives=Page[Price])
def list_prices(request: ApiRequest, pk: Path[Id], query: Query[PricesQuery]) -> object:
    """The prices that a security is valued with, oldest first.

    They are the source's closes, one's own prices, and on other days those of trades.
    """
    first, last = query.ends()
    points = Ledger(request.caller.scope(query.portfolio)).prices(pk).points
    points = points[(points.days >= first.toordinal()) & (points.days <= last.toordinal())]
    return query.of(list(zip(points.days.tolist(), points.values.tolist(), strict=True)), _prices)


def _described(securities: Iterable[StoredSecurity]) -> Iterator[object]:
    for each in securities:
        yield vars(each) | {"isin": each.isin or None, "multiplier": plain(each.multiplier)}


def _prices(points: Iterable[tuple[int, float]]) -> Iterator[object]:
    return ({"date": date.fromordinal(day), "close": plain(exact(close))} for day, close in points)
