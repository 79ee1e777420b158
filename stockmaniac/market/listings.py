"""Store what the sources report of a listing. Prices are added and corrected, and never removed."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date, timedelta
from math import isfinite

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from stockmaniac.accounting.prices import PriceHistory
from stockmaniac.accounting.series import NO_POINTS, Series
from stockmaniac.accounting.splits import Split
from stockmaniac.market import screening
from stockmaniac.market.hours import ALWAYS, trading_weekdays
from stockmaniac.market.models import (
    HeldPrice,
    Listing,
    ListingDividend,
    ListingHistory,
    ListingSplit,
)
from stockmaniac.market.sources import Dividend, History, Quote, source_named
from stockmaniac.market.stored import new_stamp
from stockmaniac.registry.hooks import Hook
from stockmaniac.updater.work import FetchError

# The last stored days are fetched again: today's bar was unfinished, and sources correct others.
OVERLAP = timedelta(days=10)
_CLOCK_LEEWAY = timedelta(days=1)

Reason = HeldPrice.Reason

WANTED_LISTINGS = Hook[Callable[[], Iterable[int]]]()
"""Each gives the ids of listings that someone holds or watches."""

WANTED_HISTORIES = Hook[Callable[[], Iterable[int]]]()
"""Each gives the ids of listings whose past closes are missing, though nobody needs new ones."""

HISTORY_STORED = Hook[Callable[[Listing], None]]()
"""Called inside the transaction that stores a listing's new closes or events."""


def fetched_listing(source: str, symbol: str) -> Listing:
    """That listing with its history, or FetchError if the source cannot confirm it."""
    if listing := Listing.objects.filter(source=source, symbol=symbol).first():
        refresh_history(listing)
        return listing
    history = source_named(source).history(symbol, None)
    listing = Listing.objects.get_or_create(source=source, symbol=symbol)[0]
    store_history(listing, history)
    return listing


def refresh_history(listing: Listing) -> None:
    """Fetch the closes and events that are missing."""
    since = None
    if last := stored_closes(listing).last_day:
        doubted = listing.held_prices.filter(reason=Reason.REWRITTEN).values_list("day", flat=True)
        since = min(min(last, listing.splits_known or last) - OVERLAP, *doubted, last)
    store_history(listing, source_named(listing.source).history(listing.symbol, since))


def stored_closes(listing: Listing) -> Series:
    history = ListingHistory.objects.filter(listing=listing).first()
    return history.series if history else NO_POINTS


def known_prices(listing: Listing) -> Series:
    """The closes, with the latest quote where its day has none yet."""
    closes = stored_closes(listing)
    if listing.price and listing.price_day:
        return closes.over(Series.from_dates({listing.price_day: listing.price}))
    return closes


def stored_splits(listing: Listing) -> list[Split]:
    return [Split(*row) for row in listing.splits.order_by("day").values_list("day", "ratio")]


def store_history(listing: Listing, history: History) -> None:
    """Store what can be believed of it, and hold the rest back."""
    if fault := currency_fault(listing, history.currency):
        _hold(listing, history.closes[-1:], history.currency, Reason.CURRENCY)
        raise FetchError(fault)
    with transaction.atomic():
        listing.refresh_from_db(from_queryset=Listing.objects.select_for_update(no_key=True))
        stored = stored_closes(listing)
        believed, doubted_until = _screened(listing, history, stored)
        closes = believed.over(stored)
        if not (len(closes) or history.latest):
            raise FetchError(_("The source has no prices for this symbol."))
        changes = [
            _store_closes(listing, closes),
            _store_splits(listing, history.splits),
            _store_dividends(listing, [d for d in history.dividends if d.day > doubted_until]),
        ]
        _describe(listing, history, closes)
        if any(changes):
            listing.history_stamp = new_stamp()
        listing.save()
        if history.latest:
            store_quote(listing, history.latest)
        for react in HISTORY_STORED if any(changes) else ():
            react(listing)


def store_quote(listing: Listing, quote: Quote) -> HeldPrice.Reason | None:
    """Make it the latest price of a locked listing, or hold it back and say why."""
    is_known = (quote.time, quote.price, quote.currency) == (
        listing.price_time,
        listing.price,
        listing.currency,
    )
    if is_known or (listing.price_time and quote.time < listing.price_time):
        return None
    if reason := _doubt(listing, quote):
        _hold(listing, Series.from_dates({quote.day: quote.price}), quote.currency, reason)
        return reason
    changed = ["price", "price_day", "price_time", "quote_stamp"]
    is_new_day = listing.price_day and listing.price_day < quote.day
    # Until the history brings a day's close, its last quote stands in for it.
    if is_new_day and _store_closes(listing, known_prices(listing)):
        listing.history_stamp = new_stamp()
        changed.append("history_stamp")
    if (listing.price, listing.price_day) != (quote.price, quote.day):
        listing.quote_stamp = new_stamp()
    listing.price, listing.price_day, listing.price_time = quote.price, quote.day, quote.time
    listing.save(update_fields=changed)
    return None


def currency_fault(listing: Listing, currency: str) -> str:
    if len(currency) != 3:
        return _("The source does not say which currency its prices are in.")
    if listing.currency not in {"", currency}:
        message = _("The source now quotes in %(new)s instead of %(old)s, so that is held back.")
        return message % {"new": currency, "old": listing.currency}
    return ""


def _doubt(listing: Listing, quote: Quote) -> HeldPrice.Reason | None:
    if (
        not (isfinite(quote.price) and quote.price > 0)
        or quote.time > timezone.now() + _CLOCK_LEEWAY
    ):
        return Reason.NO_PRICE
    if quote.currency != listing.currency:
        return Reason.CURRENCY
    if listing.price and not screening.is_split_sized(quote.price, listing.price):
        return None
    if listing.held_prices.filter(day=quote.day, reason=Reason.REWRITTEN).exists():
        return Reason.REWRITTEN
    before = PriceHistory(known_prices(listing), stored_splits(listing)).on(quote.day)
    is_jump = before and screening.is_hundredfold(quote.price, float(before.value))
    return Reason.JUMP if is_jump else None


def _screened(listing: Listing, history: History, stored: Series) -> tuple[Series, date]:
    """The closes to believe, and the last day on which the source's restating is in doubt."""
    is_price = screening.is_price(history.closes.values)
    _hold(listing, history.closes[~is_price], history.currency, Reason.NO_PRICE)
    closes = history.closes[is_price]

    settled = stored[stored.days < (listing.splits_known or date.max).toordinal()]
    doubted_until = _rewritten_until(closes, settled, history.splits)
    is_doubted = closes.days <= doubted_until.toordinal()
    _hold(listing, closes[is_doubted], history.currency, Reason.REWRITTEN)
    closes = closes[~is_doubted]

    splits = {split.day: split for split in (*stored_splits(listing), *history.splits)}
    latest = history.latest.price if history.latest else 0
    is_jump = screening.lone_jumps(closes, list(splits.values()), stored, latest)
    _hold(listing, closes[is_jump], history.currency, Reason.JUMP)
    closes = closes[~is_jump]

    believed = set(closes.days.tolist())
    cleared = [held.pk for held in listing.held_prices.all() if held.day.toordinal() in believed]
    HeldPrice.objects.filter(pk__in=cleared).delete()
    return closes, doubted_until


def _rewritten_until(closes: Series, settled: Series, splits: Sequence[Split]) -> date:
    """Around a split, a source may list it before restating its closes, or the other way round."""
    if not screening.is_rewriting(closes, settled, splits):
        return date.min
    if splits:
        return max(split.day for split in splits) - date.resolution
    # The split's day is not known yet. If it never comes, the newer closes are taken as they are.
    newer = closes[closes.days > settled.days[-1]]
    last = settled if len(newer) >= screening.LASTING_CLOSES else closes
    return date.fromordinal(last.days[-1])


def _hold(listing: Listing, prices: Series, currency: str, reason: str) -> None:
    HeldPrice.objects.bulk_create(
        [
            HeldPrice(
                listing=listing,
                day=day,
                price=price if isfinite(price) else None,
                currency=currency[:3],
                reason=reason,
            )
            for day, price in prices.by_date().items()
        ],
        update_conflicts=True,
        unique_fields=["listing", "day"],
        update_fields=["price", "currency", "reason"],
    )


def _store_closes(listing: Listing, closes: Series) -> bool:
    row, is_new = ListingHistory.objects.get_or_create(listing=listing)
    if bytes(row.packed) == closes.pack():
        return is_new
    row.series = closes
    row.save()
    return True


def _store_splits(listing: Listing, splits: Sequence[Split]) -> bool:
    known = stored_splits(listing) if splits else []
    new = [split for split in splits if split not in known]
    for split in new:
        # A source may move a split by some days. Stored twice, it would be counted twice.
        moved = [old.day for old in known if old not in splits and old.is_near(split.day)]
        listing.splits.filter(day__in=moved).delete()
        ListingSplit.objects.create(listing=listing, day=split.day, ratio=split.ratio)
        listing.splits_stamp = new_stamp()
    return bool(new)


def _store_dividends(listing: Listing, dividends: Sequence[Dividend]) -> bool:
    known = set(listing.dividends.values_list(*Dividend._fields)) if dividends else set()
    new = [ListingDividend(listing=listing, **d._asdict()) for d in dividends if d not in known]
    ListingDividend.objects.bulk_create(
        new,
        update_conflicts=True,
        unique_fields=["listing", "day"],
        update_fields=["amount", "currency"],
    )
    return bool(new)


def _describe(listing: Listing, history: History, closes: Series) -> None:
    listing.name, listing.exchange = history.name[:200], history.exchange[:100]
    listing.currency, listing.quote_type = history.currency, history.quote_type[:40]
    if hours := history.hours:
        listing.zone, listing.opens, listing.open_for, listing.weekdays = hours
        if hours != ALWAYS:
            listing.weekdays = "".join(sorted({*hours.weekdays, *trading_weekdays(closes.days)}))
    listing.history_time = timezone.now()
    reported_through = history.latest.day if history.latest else history.closes.last_day
    listing.splits_known = reported_through or listing.splits_known
