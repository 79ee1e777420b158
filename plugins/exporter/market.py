"""What a book's figures take from the shared market, for an installation that has none of it."""

from collections.abc import Iterator
from datetime import date, timedelta

from django.db.models import Min

from stockmaniac.accounting.money import major_unit
from stockmaniac.accounting.series import Series
from stockmaniac.ledger import loading
from stockmaniac.ledger.scope import Scope
from stockmaniac.market.listings import known_prices
from stockmaniac.market.models import PublishedRates
from stockmaniac.plugins.exporter.tables import Labelled, Table

_LEAD = timedelta(366)


def closes(scope: Scope) -> Iterator[Labelled]:
    rates, first = loading.load_rates(scope.owner.pk), _first_day(scope)
    for security in scope.securities().select_related("listing"):
        if listing := security.listing:
            known = _since(first, known_prices(listing))
            if len(known):
                converted = rates.convert(known, listing.currency, security.currency)
                yield Labelled([security.symbol, False], converted)


def splits(scope: Scope) -> Table:
    """Those that only a source has reported."""
    symbols = dict(scope.securities().values_list("pk", "symbol"))
    own = set(scope.transactions().filter(portfolio=None).values_list("security", "day"))
    rows = [
        (split.day, "split", symbols[pk], split.ratio)
        for pk, applied in loading.load_splits(scope.securities()).effective.items()
        for split in applied
        if not any(security == pk and split.is_near(day) for security, day in own)
    ]
    return Table(("date", "type", "symbol", "quantity"), rows)


def rates(scope: Scope) -> Iterator[Labelled]:
    used = {
        *scope.transactions().values_list("currency", "settled_currency").distinct(),
        *scope.securities().values_list("currency", "listing__currency"),
        (scope.owner.base_currency, None),
    }
    codes = {major_unit(code)[0] for pair in used for code in pair if code}
    first = _first_day(scope)
    for row in PublishedRates.objects.filter(currency__in=codes) if len(codes) > 1 else ():
        yield Labelled(["EUR", row.currency], _since(first, row.series))


def _first_day(scope: Scope) -> date:
    days = scope.transactions().aggregate(Min("day"), Min("acquired")).values()
    return min(filter(None, days), default=scope.owner.today) - _LEAD


def _since(first: date, series: Series) -> Series:
    return series[max(series.last_index(first.toordinal()), 0) :]
