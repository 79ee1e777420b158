"""Keep listings fresh. A refresh adds and corrects prices, and never removes one."""

from collections.abc import Callable, Collection, Sequence
from datetime import date, timedelta
from itertools import groupby
from operator import attrgetter

from django.db import transaction
from django.utils.translation import gettext as _

from stockmaniac.accounting.series import NO_POINTS, Series
from stockmaniac.market.models import Listing, ListingHistory, ListingSplit
from stockmaniac.market.sources import History, Quote, source_named
from stockmaniac.market.stored import new_stamp
from stockmaniac.registry.hooks import Hook
from stockmaniac.updater.work import FetchError, Outcome

# The last stored days are fetched again: today's bar was unfinished, and sources correct others.
OVERLAP = timedelta(days=10)

WANTED_LISTINGS = Hook[Callable[[], Collection[int]]]()
"""Each gives the ids of listings that someone needs."""

HISTORY_STORED = Hook[Callable[[Listing], None]]()
"""Called inside the transaction that stores a listing's new closes or splits."""


def wanted_listings() -> set[str]:
    return {str(pk) for wanted in WANTED_LISTINGS for pk in wanted()}


def refresh_listings(keys: Sequence[str]) -> dict[str, Outcome]:
    """Fetch the latest quotes of a batch. Gives the errors by key."""
    errors = {}
    listings = Listing.objects.filter(pk__in=keys).order_by("source")
    for source, group in groupby(listings, attrgetter("source")):
        batch = list(group)
        quotes = source_named(source).latest([listing.symbol for listing in batch])
        for listing in batch:
            quote = quotes.get(listing.symbol)
            try:
                # Each new day begins with the history, since it may have begun with a split.
                if quote is None or quote.day != listing.price_day:
                    refresh_history(listing)
                if quote:
                    _store_quote(listing, quote)
            except FetchError as error:
                errors[str(listing.pk)] = error.outcome
    return errors


def refresh_history(listing: Listing) -> None:
    """Fetch the closes and splits that are missing."""
    stored = stored_closes(listing)
    since = date.fromordinal(stored.days[-1]) - OVERLAP if len(stored) else None
    store_history(listing, source_named(listing.source).history(listing.symbol, since))


def stored_closes(listing: Listing) -> Series:
    history = ListingHistory.objects.filter(listing=listing).first()
    return history.series if history else NO_POINTS


@transaction.atomic
def store_history(listing: Listing, history: History) -> None:
    _check_currency(listing, history.currency)
    listing.name, listing.exchange = history.name[:200], history.exchange[:100]
    listing.currency, listing.history_stamp = history.currency, new_stamp()
    changed = ["name", "exchange", "currency", "history_stamp"]
    known = {(split.day, split.ratio) for split in listing.splits.all()}
    for day, ratio in {(split.day, split.ratio) for split in history.splits} - known:
        ListingSplit.objects.update_or_create(listing=listing, day=day, defaults={"ratio": ratio})
        listing.splits_stamp = new_stamp()
        changed.append("splits_stamp")
    listing.save(update_fields=changed)
    ListingHistory(
        listing=listing, packed=history.closes.over(stored_closes(listing)).pack()
    ).save()
    if history.latest:
        _store_quote(listing, history.latest)
    for react in HISTORY_STORED:
        react(listing)


def _store_quote(listing: Listing, quote: Quote) -> None:
    _check_currency(listing, quote.currency)
    if listing.price_time and (quote.time, quote.price) == (listing.price_time, listing.price):
        return
    if listing.price_time is None or quote.time >= listing.price_time:
        listing.price, listing.price_day, listing.price_time = quote.price, quote.day, quote.time
        listing.quote_stamp = new_stamp()
        listing.save(update_fields=["price", "price_day", "price_time", "quote_stamp"])


def _check_currency(listing: Listing, currency: str) -> None:
    if not currency:
        raise FetchError(_("The source does not say which currency its prices are in."))
    if listing.currency not in {"", currency}:
        message = _("The source now quotes in %(new)s instead of %(old)s.")
        raise FetchError(message % {"new": currency, "old": listing.currency})
