"""The background work for listings: latest quotes in rounds, and the history after each close."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, datetime, timedelta
from itertools import chain, groupby
from operator import attrgetter

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from stockmaniac.market import screening
from stockmaniac.market.hours import next_round
from stockmaniac.market.intraday import log_quotes
from stockmaniac.market.listings import (
    WANTED_HISTORIES,
    WANTED_LISTINGS,
    Reason,
    currency_fault,
    refresh_history,
    store_quote,
)
from stockmaniac.market.models import Listing
from stockmaniac.market.sources import Quote, UnknownSymbolError, source_named
from stockmaniac.market.stored import new_stamp
from stockmaniac.registry.hooks import Hook
from stockmaniac.registry.preferences import Preferences
from stockmaniac.registry.setting_types import Count
from stockmaniac.updater.work import FetchError, Outcome

QUOTES, HISTORY, PROFILES = "quotes", "history", "profiles"
QUOTE_MINUTES = Count(
    "updater.quote_minutes", gettext_lazy("Minutes between quotes"), 15, least=1, most=1440
)

QUOTES_ARRIVED = Hook[Callable[[Sequence[Listing]], None]]()
"""Each is given the listings of a batch, once their quotes or closes are stored."""


def work_key(source: str, listing_id: int) -> str:
    return f"{source}:{listing_id}"


def listing_id(key: str) -> int:
    return int(key.rpartition(":")[2])


def wanted_quotes() -> set[str]:
    return _keys(chain.from_iterable(wanted() for wanted in WANTED_LISTINGS))


def wanted_histories() -> set[str]:
    return _keys(chain.from_iterable(wanted() for wanted in (*WANTED_LISTINGS, *WANTED_HISTORIES)))


def wanted_profiles() -> set[str]:
    """Only of listings that have their prices, which matter more to the same budget."""
    priced = Listing.objects.filter(history_time__isnull=False).values_list("source", "pk")
    return wanted_quotes() & {work_key(*row) for row in priced}


def poll_quotes(keys: Sequence[str]) -> dict[str, Outcome]:
    """One request for each source. A listing that is new waits for its history instead."""
    listings = list(_listings(keys).order_by("source"))
    outcomes = {_key(each): _after_history(each) for each in listings if not each.history_time}
    known = (listing for listing in listings if listing.history_time)
    for name, group in groupby(known, attrgetter("source")):
        symbols = {_key(listing): listing.symbol for listing in group}
        try:
            quotes = source_named(name).latest(list(symbols.values()))
        except FetchError as error:
            outcomes |= dict.fromkeys(symbols, error.outcome)
        else:
            outcomes |= _take_quotes(list(symbols), quotes)
    return outcomes


def poll_histories(keys: Sequence[str]) -> dict[str, Outcome]:
    outcomes = {}
    for listing in _listings(keys):
        refresh_history(listing)
        _announce([listing])
        outcomes[_key(listing)] = Outcome(due=listing.hours.next_close(timezone.now()))
    return outcomes


def poll_profiles(keys: Sequence[str]) -> dict[str, Outcome]:
    for listing in _listings(keys):
        country, sector, weights = source_named(listing.source).profile(listing.symbol)
        facts = {"country": country[:100], "sector": sector[:100], "weights": weights}
        if changed := {name: x for name, x in facts.items() if x and x != getattr(listing, name)}:
            Listing.objects.filter(pk=listing.pk).update(**changed, quote_stamp=new_stamp())
    return {}


def _take_quotes(keys: Sequence[str], quotes: Mapping[str, Quote]) -> dict[str, Outcome]:
    now, every = timezone.now(), timedelta(minutes=Preferences()[QUOTE_MINUTES])
    with transaction.atomic():
        listings = list(_listings(keys).order_by("pk").select_for_update(no_key=True))
        outcomes = {_key(x): _take_quote(x, quotes.get(x.symbol), now, every) for x in listings}
    _announce(listings)
    return outcomes


def _announce(listings: Sequence[Listing]) -> None:
    log_quotes(listings)
    for react in QUOTES_ARRIVED:
        react(listings)


def _take_quote(listing: Listing, quote: Quote | None, now: datetime, every: timedelta) -> Outcome:
    if quote is None:
        return UnknownSymbolError(source_named(listing.source)).outcome
    if _waits_for_splits(listing, quote, now):
        return _after_history(listing)
    # The hours may be those of a short day, so the source's word on an open market beats them.
    due = next_round(now, every) if quote.is_trading else listing.hours.next_poll(now, every)
    reason = store_quote(listing, quote)
    if reason is None:
        return Outcome(due=due, newest=listing.price_day)
    held = _("The latest quote is held back. %s") % reason.label
    fault = currency_fault(listing, quote.currency) if reason is Reason.CURRENCY else held
    return Outcome(error=fault, due=due)


def _waits_for_splits(listing: Listing, quote: Quote, now: datetime) -> bool:
    """A jump that a new split could explain waits for the history, but only once."""
    has_waited = (
        listing.jump_time and listing.history_time and listing.history_time > listing.jump_time
    )
    is_jump = (
        listing.price and quote.price > 0 and screening.is_split_sized(quote.price, listing.price)
    )
    waits = bool(is_jump and not has_waited and _may_have_split(listing, quote.day))
    if waits or listing.jump_time:
        listing.jump_time = now if waits else None
        listing.save(update_fields=["jump_time"])
    return waits


def _may_have_split(listing: Listing, day: date) -> bool:
    """A split may also be reported after the day's history was fetched, with the old price."""
    if day > (listing.splits_known or date.min):
        return True
    return day == listing.price_day and not listing.held_prices.filter(day=day).exists()


def _after_history(listing: Listing) -> Outcome:
    return Outcome(waits_for=(HISTORY, _key(listing)))


def _key(listing: Listing) -> str:
    return work_key(listing.source, listing.pk)


def _keys(ids: Iterable[int]) -> set[str]:
    wanted = set(ids)
    return {
        work_key(*row) for row in Listing.objects.values_list("source", "pk") if row[1] in wanted
    }


def _listings(keys: Sequence[str]) -> QuerySet[Listing]:
    return Listing.objects.filter(pk__in=[listing_id(key) for key in keys])
