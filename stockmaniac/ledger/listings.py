"""Where books meet the shared market: what they need fetched, and what a fetch means for them."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from django.db.models import Max, Q, QuerySet, Sum
from django.utils.translation import gettext as _

from stockmaniac.accounting.valuation import Holdings
from stockmaniac.accounts.account_settings import BASE_CURRENCY
from stockmaniac.accounts.models import User
from stockmaniac.ledger.models import Book, Security, Transaction
from stockmaniac.ledger.reading import Ledger
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.writing import editing
from stockmaniac.market.models import Listing
from stockmaniac.market.polling import HISTORY, QUOTES, listing_id, work_key
from stockmaniac.market.rates import ECB, RATES, rate_key, rate_keys
from stockmaniac.registry.models import StoredSetting
from stockmaniac.updater.models import WorkItem
from stockmaniac.updater.work import Subject

OWN_WORK = "security-"


class Failure(NamedTuple):
    cause: str
    subjects: list[str]


class _Needs(NamedTuple):
    """What one book needs of the market."""

    quoted: frozenset[int]
    sold_out: dict[int, date]
    """Listings that it no longer holds, with the last day on which it did."""
    currencies: frozenset[str]


def own_work_key(security_id: int) -> str:
    """The key for work on one user's security. Its failures show on that user's main page."""
    return f"{OWN_WORK}{security_id}"


def own_work_security(key: str) -> int:
    return int(key.removeprefix(OWN_WORK))


def books_stamp() -> object:
    return Book.objects.aggregate(sum=Sum("stamp"))["sum"]


def held_listings() -> set[int]:
    return {listing for needs in _all_needs() for listing in needs.quoted}


def sold_listings_lacking_closes() -> set[int]:
    fetched = dict(Listing.objects.values_list("pk", "history_time"))
    return {
        listing
        for needs in _all_needs()
        for listing, last in needs.sold_out.items()
        if not (time := fetched.get(listing)) or time.date() <= last + timedelta(1)
    }


def currencies_in_books() -> set[str]:
    quoted = Listing.objects.filter(securities__owner__is_active=True).values_list("currency")
    bases = StoredSetting.objects.filter(key=BASE_CURRENCY.key).values_list("value")
    booked = {currency for needs in _all_needs() for currency in needs.currencies}
    return booked | {currency for (currency,) in (*quoted.distinct(), *bases)}


def quote_subjects(user: User) -> Iterator[Subject]:
    listed = Security.objects.filter(owner=user, listing__isnull=False)
    columns = "name", "listing__source", "listing", "listing__symbol", "listing__exchange"
    for name, source, listing, *details in listed.values_list(*columns):
        yield Subject(work_key(source, listing), name, " · ".join(filter(None, details)))


def rate_subjects(user: User) -> Iterator[Subject]:
    quoted = Listing.objects.filter(securities__owner=user).values_list("currency", flat=True)
    for key in sorted(rate_keys({*_currencies(user.pk), *quoted, user.base_currency})):
        name = _("Reference rates of the ECB") if key == ECB else key.partition(":")[2]
        yield Subject(key, name)


def fetch_failures(ledger: Ledger, holdings: Holdings) -> list[Failure]:
    """Why the quotes or rates of these holdings are not arriving."""
    failing = WorkItem.objects.filter(failures__gt=0).values_list("kind", "key", "last_error")
    errors = {
        listing_id(key) if kind in {QUOTES, HISTORY} else key: error
        for kind, key, error in failing
        if kind in {QUOTES, HISTORY, RATES}
        or (key.startswith(OWN_WORK) and not ledger.scope.is_guest)
    }
    if not errors:
        return []
    causes: dict[str, list[str]] = defaultdict(list)
    for pk in {holding.security: None for holding in holdings.open}:
        security = ledger.records.securities[pk]
        if error := errors.get(security.listing_id or 0) or errors.get(own_work_key(pk)):
            causes[error].append(security.symbol)
    for key in sorted({ECB, *map(rate_key, [*holdings.rates, *holdings.unconverted])}):
        if error := errors.get(key):
            causes[error].append(_("exchange rates") if key == ECB else key.partition(":")[2])
    return [Failure(cause, subjects) for cause, subjects in causes.items()]


def judge_with_new_history(listing: Listing) -> None:
    """New closes or splits may show that trades were entered restated."""
    securities: QuerySet[Security] = listing.securities.select_related("owner").order_by("owner")
    if not listing.splits.exists():
        securities = securities.filter(
            pk__in=Transaction.objects.filter(security__listing=listing, portfolio=None).values(
                "security"
            )
        )
    for security in securities:
        with editing(Scope.of(security.owner), "updater", automatic=True) as edit:
            edit.touched_securities.add(security.pk)


def _all_needs() -> list[_Needs]:
    # Whether a position is open depends on its listing's splits too.
    books = Book.objects.filter(owner__is_active=True).values_list("owner", "stamp")
    splits = Sum("owner__security_set__listing__splits_stamp")
    return [_needs(*stamps) for stamps in books.annotate(splits=splits)]


@lru_cache(maxsize=1024)
def _needs(owner_id: int, book_stamp: int, splits_stamp: int | None) -> _Needs:
    if splits_stamp is None:  # nothing in it is listed
        return _Needs(frozenset(), {}, _currencies(owner_id))
    ledger = Ledger(Scope.of(User.objects.get(pk=owner_id)))
    held = {p.security for p in ledger.positions() if p.steps and p.steps[-1].quantity}
    booked = Transaction.objects.filter(owner=owner_id, portfolio__isnull=False).order_by()
    last_days = dict(booked.values_list("security").annotate(Max("day")))
    quoted, sold_out = set(), {}
    for pk, security in ledger.securities.items():
        # One that was never booked is in the book to be watched.
        if security.listing_id and (pk in held or pk not in last_days):
            quoted.add(security.listing_id)
        elif security.listing_id:
            sold_out[security.listing_id] = last_days[pk]
    return _Needs(frozenset(quoted), sold_out, _currencies(owner_id))


def _currencies(owner_id: int) -> frozenset[str]:
    booked = Transaction.objects.filter(~Q(currency=""), owner=owner_id, deleted=False)
    rows = (
        *Security.objects.filter(owner=owner_id).order_by().values_list("currency").distinct(),
        *booked.values_list("currency", "settled_currency").distinct(),
    )
    return frozenset(code for row in rows for code in row if code)
