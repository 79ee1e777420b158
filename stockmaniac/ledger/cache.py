"""Each book's calculations, kept under the stamps of everything that they were made from.

A request reads the stamps in one query. Whatever depends on a changed stamp is made anew and the
rest is kept, so no process can show a stale figure, whoever wrote last.
"""

from collections.abc import Callable, Hashable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from threading import Lock
from typing import Any, NamedTuple, Self, TypeVar
from weakref import WeakValueDictionary

from cachetools import LRUCache
from django.db import connection

from stockmaniac.accounting.entries import CostMethod, PortfolioTerms, SecurityTerms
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
_BYTES_A_BOOK = 8_000_000
_RESULTS_A_BOOK = 24
_REVISED_A_BOOK = 4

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

    def __init__(self, owner: User, stamps: Stamps, old: Self | None) -> None:
        def same(*names: str) -> bool:
            return bool(old and all(getattr(old.stamps, n) == getattr(stamps, n) for n in names))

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
        self.quoted: loading.Quoted = loading.load_quoted(
            Security.objects.filter(owner=owner), old.quoted if old and same("own_prices") else None
        )
        self.valuation: Valuation = Valuation(
            self.records.replay, self.quoted.closes, old.valuation if old else None
        )
        self._results = LRUCache[Hashable, Any](_RESULTS_A_BOOK)
        self.revised: LRUCache[Hashable, tuple[Stamps, Any]] = (
            old.revised if old else LRUCache(_REVISED_A_BOOK)
        )

    def remember(self, key: Hashable, make: Callable[[], T]) -> T:
        """The result of `make`, which must follow from this state of the book and the key alone."""
        with _lock:
            result: T | None = self._results.get(key)
        if result is None:
            result = make()
            with _lock:
                self._results[key] = result
        return result

    def revise(self, key: Hashable, make: Callable[[T | None], T]) -> T:
        """Like `remember`, but `make` is given the result for another state, if there is one."""
        with _lock:
            kept: tuple[Stamps, T] | None = self.revised.get(key)
        if kept is None or kept[0] != self.stamps:
            kept = self.stamps, make(kept[1] if kept else None)
            with _lock:
                self.revised[key] = kept
        return kept[1]

    def size(self) -> int:
        """Roughly the bytes that it holds."""
        points = sum(
            len(closes.published) + sum(len(own.series) for own in closes.own)
            for closes in self.quoted.closes.values()
        )
        size = _BYTES_A_BOOK + 12 * points + _BYTES_AN_ENTRY * len(self.records.replay.entries)
        return min(size, CACHE_BYTES)


_books = LRUCache[int, Calculated](CACHE_BYTES, getsizeof=Calculated.size)
_loaders: "WeakValueDictionary[int, Lock]" = WeakValueDictionary()
_lock = Lock()


def calculated(owner: User, *, is_trial: bool = False) -> Calculated:
    """The owner's book as it is now. A trial, which will be rolled back, is not kept."""
    with _lock:
        old = _books.get(owner.pk)
    if old and old.stamps == read_stamps(owner):
        return old
    with _lock:
        loader = _loaders.setdefault(owner.pk, Lock())
    # One thread at a time, or each would load a copy of its own.
    with nullcontext() if is_trial else loader, loading.snapshot():
        with _lock:
            old = _books.get(owner.pk)
        stamps = read_stamps(owner)
        new = old if old and old.stamps == stamps else Calculated(owner, stamps, old)
        if not is_trial:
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
    now = read_stamps(owner)
    if not old or (old.stamps.own_rates, old.stamps.published_rates) != (
        now.own_rates,
        now.published_rates,
    ):
        return replay_as_stored(owner)
    return _load_records(owner, owner.base_currency, old.rates, old.records).replay


def read_stamps(owner: User) -> Stamps:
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
