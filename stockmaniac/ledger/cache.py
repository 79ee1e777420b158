"""Each book's calculations, kept under the stamps of everything that they were made from.

A request reads the stamps in one query. Whatever depends on a changed stamp is made anew and the
rest is kept, so no process can show a stale figure, whoever wrote last.
"""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from threading import Lock
from typing import Any, NamedTuple, TypeVar

from cachetools import LRUCache
from django.db import connection

from stockmaniac.accounting.entries import CostMethod, PortfolioTerms, SecurityTerms
from stockmaniac.accounting.prices import Closes
from stockmaniac.accounting.rates import Rates
from stockmaniac.accounting.records import Replay, Terms
from stockmaniac.accounting.splits import Doubt
from stockmaniac.accounting.strands import replay
from stockmaniac.accounting.valuation import Valuation
from stockmaniac.accounts.models import User
from stockmaniac.ledger import loading
from stockmaniac.ledger.models import Dismissal, Portfolio, Security, Transaction

T = TypeVar("T")

CACHE_BYTES = 400_000_000
_BYTES_AN_ENTRY = 2_500
_BYTES_A_BOOK = 6_000_000
_RESULTS_A_BOOK = 32

REAL_DELIVERY = "delivered:"

# Written out, because building it would take the ORM longer than the rest of a cached read.
_STAMPS = """
    SELECT MAX(book.stamp), MAX(book.prices_stamp), MAX(book.rates_stamp),
           SUM(listing.splits_stamp), SUM(listing.history_stamp), SUM(listing.quote_stamp),
           (SELECT SUM(stamp) FROM market_publishedrates)
    FROM ledger_book book
    LEFT JOIN ledger_security security ON security.owner_id = book.owner_id
    LEFT JOIN market_listing listing ON listing.id = security.listing_id
    WHERE book.owner_id = %s
"""


class Stamps(NamedTuple):
    base_currency: str
    book: int
    own_prices: int
    own_rates: int
    splits: int
    histories: int
    quotes: int
    published_rates: int


@dataclass(frozen=True)
class Records:
    """A book's rows, and their replay. Threads share them, so they must not be changed."""

    portfolios: Mapping[int, Portfolio]
    securities: Mapping[int, Security]
    dismissed: frozenset[str]
    doubts: list[Doubt]
    entries: loading.Entries
    replay: Replay


class Calculated:
    """All that is kept for one owner."""

    def __init__(self, owner: User, stamps: Stamps, old: "Calculated | None") -> None:
        def same(*names: str) -> bool:
            return bool(old and all(getattr(old.stamps, n) == getattr(stamps, n) for n in names))

        securities = Security.objects.filter(owner=owner)
        self.stamps: Stamps = stamps
        self.rates: Rates = (
            old.rates
            if old and same("own_rates", "published_rates")
            else loading.load_rates(owner.pk, stamps.published_rates)
        )
        self.records: Records = (
            old.records
            if old and self.rates is old.rates and same("base_currency", "book", "splits")
            else _load_records(
                owner, stamps.base_currency, self.rates, old.records if old else None
            )
        )
        self.links: dict[int, int] = {
            pk: each.listing_id for pk, each in self.records.securities.items() if each.listing_id
        }
        self.closes: dict[int, Closes] = (
            old.closes
            if old and self.links == old.links and same("own_prices", "histories")
            else loading.load_closes(securities)
        )
        current: Mapping[int, Closes] = self.closes
        if old and self.closes is old.closes and same("quotes"):
            current = old.valuation.closes
        elif self.links:
            current = loading.with_latest_quotes(self.closes, securities)
        self.valuation: Valuation = Valuation(self.records.replay, current)
        self._results = LRUCache[Hashable, Any](_RESULTS_A_BOOK)

    def remember(self, key: Hashable, make: Callable[[], T]) -> T:
        """The result of `make`, which must follow from this state of the book and the key alone."""
        with _lock:
            result: T | None = self._results.get(key)
        if result is None:
            result = make()
            with _lock:
                self._results[key] = result
        return result

    def size(self) -> int:
        """Roughly the bytes that it holds. Published closes are there twice."""
        points = sum(
            2 * len(closes.published) + sum(len(own.series) for own in closes.own)
            for closes in self.closes.values()
        )
        size = _BYTES_A_BOOK + 12 * points + _BYTES_AN_ENTRY * len(self.records.replay.entries)
        return min(size, CACHE_BYTES)


_books = LRUCache[int, Calculated](CACHE_BYTES, getsizeof=Calculated.size)
_lock = Lock()


def calculated(owner: User) -> Calculated:
    """The owner's book as it is now."""
    with _lock:
        old = _books.get(owner.pk)
    if old and old.stamps == _read_stamps(owner):
        return old
    with loading.snapshot():
        new = Calculated(owner, _read_stamps(owner), old)
    with _lock:
        _books[owner.pk] = new
    return new


def replay_as_stored(owner: User) -> Replay:
    """Past the cache."""
    return _load_records(owner, owner.base_currency, loading.load_rates(owner.pk), None).replay


def replay_within_edit(owner: User) -> Replay:
    """With the changes that have no stamp yet, which must not be to rates. The rest is reused."""
    with _lock:
        old = _books.get(owner.pk)
    now = _read_stamps(owner)
    if not old or (old.stamps.own_rates, old.stamps.published_rates) != (
        now.own_rates,
        now.published_rates,
    ):
        return replay_as_stored(owner)
    return _load_records(owner, owner.base_currency, old.rates, old.records).replay


def _read_stamps(owner: User) -> Stamps:
    with connection.cursor() as cursor:
        cursor.execute(_STAMPS, [owner.pk])
        return Stamps(owner.base_currency, *cursor.fetchone())


def _load_records(owner: User, base_currency: str, rates: Rates, old: Records | None) -> Records:
    portfolios = {each.pk: each for each in Portfolio.objects.filter(owner=owner, deleted=False)}
    securities = {each.pk: each for each in Security.objects.filter(owner=owner)}
    dismissed = frozenset(Dismissal.objects.filter(owner=owner).values_list("key", flat=True))
    splits = loading.load_splits(Security.objects.filter(owner=owner))
    terms = Terms(
        base_currency,
        {
            pk: PortfolioTerms(p.tracks_cash, CostMethod(p.cost_method))
            for pk, p in portfolios.items()
        },
        {pk: SecurityTerms(each.currency, each.multiplier) for pk, each in securities.items()},
        rates,
        splits.effective,
        frozenset(
            int(key.removeprefix(REAL_DELIVERY))
            for key in dismissed
            if key.startswith(REAL_DELIVERY)
        ),
    )
    transactions = Transaction.objects.filter(owner=owner)
    entries = loading.load_entries(transactions, old.entries if old else {})
    book = replay(terms, entries.values(), old.replay if old else None)
    return Records(portfolios, securities, dismissed, splits.doubts + book.doubts, entries, book)
