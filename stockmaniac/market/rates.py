"""Keep the published rates fresh: the ECB's, and Yahoo's for currencies that the ECB lacks."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import date, datetime, time, timedelta

from django.db import transaction
from django.utils import timezone

from stockmaniac.accounting.money import major_unit
from stockmaniac.accounting.series import NO_POINTS, Series
from stockmaniac.market import ecb, screening
from stockmaniac.market.hours import TradingHours
from stockmaniac.market.listings import OVERLAP
from stockmaniac.market.models import PublishedRates
from stockmaniac.market.sources import source_named
from stockmaniac.market.stored import new_stamp
from stockmaniac.registry.hooks import Hook
from stockmaniac.updater.work import Outcome

RATES, ECB = "rates", "ECB"
_OTHER_SOURCE = "yahoo"
# The ECB publishes at about 16:00 on its working days, and is sometimes late.
_PUBLISHING = TradingHours("Europe/Berlin", time(16, 10), timedelta(hours=4))

WANTED_CURRENCIES = Hook[Callable[[], Collection[str]]]()
"""Each gives currencies that someone needs."""


def rate_key(currency: str) -> str:
    """The work item that brings this currency's rates."""
    code = major_unit(currency)[0]
    return ECB if code in {"EUR", *ecb.current_currencies()} else f"{_OTHER_SOURCE}:{code}"


def rate_keys(currencies: Iterable[str]) -> set[str]:
    return {ECB} | {rate_key(code) for code in currencies if code}


def wanted_rates() -> set[str]:
    return rate_keys(code for wanted in WANTED_CURRENCIES for code in wanted())


def refresh_rates(keys: Sequence[str]) -> dict[str, Outcome]:
    return {key: _from_ecb() if key == ECB else _from_source(*key.split(":")) for key in keys}


def seed_rates() -> None:
    """Give a new installation rates before its first fetch."""
    if not PublishedRates.objects.exists():
        store_rates(ecb.bundled_rates())


@transaction.atomic
def store_rates(table: Mapping[str, Series]) -> None:
    """Add and correct rates for one euro. An unchanged series keeps its stamp."""
    stored = PublishedRates.objects.select_for_update().in_bulk(table)
    for currency, series in table.items():
        row = stored.get(currency) or PublishedRates(currency=currency)
        packed = series.over(row.series).pack()
        if packed != bytes(row.packed):
            row.packed, row.stamp = packed, new_stamp()
            row.save()


def next_publication(now: datetime, newest: date) -> datetime:
    """When to ask the ECB again, given the day of its newest rates."""
    if newest >= now.date():
        now = max(now, datetime.combine(now.date(), time.max, now.tzinfo))
    return _PUBLISHING.next_poll(now, timedelta(minutes=90))


def _from_ecb() -> Outcome:
    table = ecb.fetch_rates()
    store_rates(table)
    newest = max(filter(None, (series.last_day for series in table.values())), default=date.min)
    return Outcome(due=next_publication(timezone.now(), newest), newest=newest)


def _from_source(source: str, currency: str) -> Outcome:
    row = PublishedRates.objects.filter(currency=currency).first()
    stored = row.series if row else NO_POINTS
    since = stored.last_day - OVERLAP if stored.last_day else None
    rates = source_named(source).history(f"EUR{currency}=X", since).closes
    rates = rates[screening.is_price(rates.values)]
    rates = rates[~screening.lone_jumps(rates, (), stored)]
    store_rates({currency: rates})
    return Outcome(newest=rates.last_day or stored.last_day)
