"""From a book's tables to the values that accounting works with."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Aggregate, F, Func, QuerySet, TextField
from django.db.models.expressions import Combinable

from stockmaniac.accounting.choices import parse_choices
from stockmaniac.accounting.entries import Entry, Kind
from stockmaniac.accounting.money import ZERO
from stockmaniac.accounting.prices import Closes, OwnCloses
from stockmaniac.accounting.rates import Pair, Rates
from stockmaniac.accounting.series import Series
from stockmaniac.accounting.splits import Doubt, Split, reconcile
from stockmaniac.ledger.models import OwnPrices, OwnRates, Security, Transaction
from stockmaniac.market.models import PublishedRates

_KINDS = {kind.value: kind for kind in Kind}
MOST_KEYS_A_QUERY = 500
"""For more rows than this, reading all is about as fast as naming them."""

Entries = Mapping[int, Entry]
"""By the id and the version of their rows, as one number: pairs take twice as long to read."""
_VERSIONS_AN_ID = 2**31  # as many as the column can hold
_KEY = F("id") * _VERSIONS_AN_ID + F("version")


class Splits(NamedTuple):
    effective: dict[int, list[Split]]
    doubts: list[Doubt]


class _Row(Func):
    function = "json_array"
    output_field = TextField()

    def as_postgresql(self, *args: Any, **kwargs: Any) -> Any:
        return self.as_sql(*args, function="json_build_array")  # type: ignore[misc]


class _All(Aggregate):
    """The values as one JSON text. SQLite gives up the GIL for each row, so one is much faster."""

    name = "All"
    function = "json_group_array"
    output_field = TextField()

    def as_postgresql(self, *args: Any, **kwargs: Any) -> Any:
        return self.as_sql(*args, template="COALESCE(json_agg(%(expressions)s), '[]')::text")


def values_at_once(rows: QuerySet[Any], column: str | Combinable) -> list[Any]:
    """Like a flat `values_list`, but in JSON's types and no certain order."""
    values: list[Any] = json.loads(rows.aggregate(all=_All(column))["all"])
    return values


def rows_at_once(rows: QuerySet[Any], *columns: str | Combinable) -> list[list[Any]]:
    return values_at_once(rows, _Row(*columns))


@contextmanager
def snapshot() -> Iterator[None]:
    """Read one state of the database. `atomic` would take SQLite's write lock."""
    if _is_in_transaction():
        yield
        return
    isolation = "DEFERRED" if connection.vendor == "sqlite" else "ISOLATION LEVEL REPEATABLE READ"
    with connection.cursor() as cursor:
        cursor.execute(f"BEGIN {isolation}")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _is_in_transaction() -> bool:
    """The driver knows of another snapshot too, which Django does not."""
    if connection.in_atomic_block:
        return True
    connection.ensure_connection()
    driver = connection.connection
    is_sqlite = connection.vendor == "sqlite"
    return bool(driver.in_transaction if is_sqlite else driver.info.transaction_status)


def load_entries(transactions: QuerySet[Transaction], known: Entries) -> Entries:
    """The live transactions of live portfolios, which leaves out the splits.

    After an edit nearly all are known already, and reading only the rest is much faster.
    """
    live = transactions.filter(deleted=False, portfolio__deleted=False)
    keys = values_at_once(live, _KEY) if known else []
    entries = {key: known[key] for key in keys if key in known}
    if entries and len(keys) - len(entries) <= MOST_KEYS_A_QUERY:
        live = live.filter(pk__in=[k // _VERSIONS_AN_ID for k in keys if k not in entries] or [0])
    entries.update((row[-1], _entry(row)) for row in rows_at_once(live, *Entry._fields, _KEY))
    return entries


def _entry(row: list[Any]) -> Entry:
    """Its columns are in the order of Entry's fields."""
    pk, day, kind, portfolio, currency, security, quantity, price, amount, fee, tax = row[:11]
    settled, settled_currency, to_portfolio, acquired, restated, time = row[11:17]
    to_security, ratio, cost_share, lots = row[17:21]
    return Entry(
        pk,
        date.fromisoformat(day),
        _KINDS[kind],
        portfolio,
        currency,
        security,
        Decimal(quantity) if quantity else ZERO,
        price and Decimal(price),
        amount and Decimal(amount),
        Decimal(fee) if fee else ZERO,
        Decimal(tax) if tax else ZERO,
        settled and Decimal(settled),
        settled_currency,
        to_portfolio,
        acquired and date.fromisoformat(acquired),
        restated and date.fromisoformat(restated),
        time,
        to_security,
        ratio and Fraction(ratio),
        cost_share and Decimal(cost_share),
        parse_choices(lots) if lots else (),
    )


def load_splits(securities: QuerySet[Security]) -> Splits:
    """The user's own splits and those of the listings, reconciled."""
    reports: dict[int, list[Split]] = defaultdict(list)
    own = Transaction.objects.filter(portfolio=None, deleted=False, security__in=securities)
    for security, day, ratio, entry in rows_at_once(own, "security", "day", "ratio", "pk"):
        reports[security].append(Split(date.fromisoformat(day), Fraction(ratio), entry))
    published = securities.filter(listing__splits__isnull=False)
    columns = "pk", "listing__splits__day", "listing__splits__ratio"
    for security, day, ratio in rows_at_once(published, *columns):
        reports[security].append(Split(date.fromisoformat(day), Fraction(ratio)))
    splits = Splits({}, [])
    for security, reported in reports.items():
        splits.effective[security], doubts = reconcile(security, reported)
        splits.doubts.extend(doubts)
    return splits


def load_closes(securities: QuerySet[Security]) -> dict[int, Closes]:
    """The own and the published closes, without the latest quotes."""
    own: dict[int, list[OwnCloses]] = defaultdict(list)
    rows = OwnPrices.objects.filter(security__in=securities)
    for security, packed, restated in rows.values_list("security", "packed", "restated"):
        own[security].append(OwnCloses(Series.unpack(packed), restated))
    closes = {security: Closes(series) for security, series in own.items()}
    listed = securities.filter(listing__history__isnull=False).order_by()
    for pk, packed, currency in listed.values_list(
        "pk", "listing__history__packed", "listing__currency"
    ):
        closes[pk] = Closes(own[pk], Series.unpack(packed), currency)
    return closes


class Quoted(NamedTuple):
    """The closes of a book, with each listing's latest quote as the close of its day."""

    closes: dict[int, Closes]
    origins: dict[int, tuple[int, int, date | None]]
    """For a linked security: the listing, the stamp of its history, and the quote's day."""


def load_quoted(securities: QuerySet[Security], known: Quoted | None) -> Quoted:
    """`known` has the same own prices. What has not changed since stays the very same object."""
    linked = securities.filter(listing__isnull=False).order_by()
    columns = "listing", "listing__history_stamp", "listing__price_day", "listing__price"
    origins, quotes = {}, {}
    for pk, listing, stamp, day, price in linked.values_list("pk", *columns):
        origins[pk] = listing, stamp, day if price else None
        if day and price:
            quotes[pk] = day, price
    if known is None:
        closes = load_closes(securities)
    else:
        # A quote can take the place of that day's earlier one, but not of another day's.
        stale = {pk for pk, _origin in origins.items() ^ known.origins.items()}
        closes = {pk: each for pk, each in known.closes.items() if pk not in stale}
        closes |= load_closes(securities.filter(pk__in=stale)) if stale else {}
    for pk in quotes.keys() & closes:
        closes[pk] = closes[pk].with_quote(*quotes[pk])
    return Quoted(closes, origins)


def load_rates(owner_id: int, published_stamp: int | None = None) -> Rates:
    """The user's own rates over the published ones."""
    own = {(row.base, row.quote): row.series for row in OwnRates.objects.filter(owner=owner_id)}
    read_published = _published_rates if published_stamp else _published_rates.__wrapped__
    return Rates(own, read_published(published_stamp))


@lru_cache(maxsize=1)
def _published_rates(stamp: int | None) -> dict[Pair, Series]:
    return {("EUR", row.currency): row.series for row in PublishedRates.objects.all()}
