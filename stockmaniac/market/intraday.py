"""The log of accepted quotes. It is written after they are stored, so it cannot cost one."""

import logging
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta

from django.db import DatabaseError, transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from stockmaniac.market.models import Listing, Tick
from stockmaniac.registry.preferences import Preferences
from stockmaniac.registry.setting_types import Count
from stockmaniac.updater.work import Outcome

INTRADAY_DAYS = Count("updater.intraday_days", _("Days to keep intraday quotes"), 7, most=3650)

logger = logging.getLogger(__name__)


def log_quotes(listings: Iterable[Listing]) -> None:
    """Append each listing's latest quote, unless the log has it."""
    ticks = [
        Tick(listing=each, time=each.price_time, day=each.price_day, price=each.price)
        for each in listings
        if each.price and each.price_time and each.price_day
    ]
    try:
        with transaction.atomic():
            Tick.objects.bulk_create(ticks, ignore_conflicts=True)
    except DatabaseError:
        logger.exception("The intraday log could not be written")


def latest_day(listing: Listing) -> QuerySet[Tick]:
    """The quotes of its last trading day, in order."""
    return listing.ticks.filter(day=F("listing__price_day"))


def replay(listing_ids: Collection[int], after: datetime) -> QuerySet[Tick]:
    """Their quotes since that time, in order."""
    return Tick.objects.filter(listing__in=listing_ids, time__gt=after)


def prune(keys: Sequence[str]) -> dict[str, Outcome]:
    oldest = timezone.now() - timedelta(Preferences()[INTRADAY_DAYS])
    Tick.objects.filter(time__lt=oldest).delete()
    return {}
