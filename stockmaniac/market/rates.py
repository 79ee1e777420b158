"""Keep the published rates fresh: the ECB's, and Yahoo's for currencies that the ECB lacks."""

from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import date

from django.db import transaction

from stockmaniac.accounting.money import major_unit
from stockmaniac.accounting.series import Series
from stockmaniac.market import ecb
from stockmaniac.market.listings import OVERLAP
from stockmaniac.market.models import PublishedRates
from stockmaniac.market.sources import source_named
from stockmaniac.market.stored import new_stamp
from stockmaniac.registry.hooks import Hook
from stockmaniac.updater.work import Outcome

ECB = "ECB"

WANTED_CURRENCIES = Hook[Callable[[], Collection[str]]]()
"""Each gives currencies that someone needs."""


def wanted_rates() -> set[str]:
    currencies = {major_unit(code)[0] for wanted in WANTED_CURRENCIES for code in wanted() if code}
    return {ECB} | (currencies - ecb.current_currencies() - {"EUR"})


def refresh_rates(keys: Sequence[str]) -> dict[str, Outcome]:
    for key in keys:
        store_rates(ecb.fetch_rates() if key == ECB else {key: _from_yahoo(key)})
    return {}


def seed_rates() -> None:
    """Give a new installation rates before its first fetch."""
    if not PublishedRates.objects.exists():
        store_rates(ecb.bundled_rates())


@transaction.atomic
def store_rates(table: Mapping[str, Series]) -> None:
    """Add and correct rates for one euro. An unchanged series keeps its stamp."""
    stored = PublishedRates.objects.in_bulk(table)
    for currency, series in table.items():
        row = stored.get(currency) or PublishedRates(currency=currency)
        packed = series.over(row.series).pack()
        if packed != bytes(row.packed):
            row.packed, row.stamp = packed, new_stamp()
            row.save()


def _from_yahoo(currency: str) -> Series:
    row = PublishedRates.objects.filter(currency=currency).first()
    since = date.fromordinal(row.series.days[-1]) - OVERLAP if row else None
    return source_named("yahoo").history(f"EUR{currency}=X", since).closes
