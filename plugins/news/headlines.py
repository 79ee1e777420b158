"""The feed that a quote source has for each of its listings."""

from collections.abc import Iterable
from urllib.parse import urlencode

from django.conf import settings
from django.db import transaction

from stockmaniac.accounts.models import User
from stockmaniac.ledger.models import Security
from stockmaniac.market.models import Listing
from stockmaniac.plugins.news.mentions import interest_in
from stockmaniac.plugins.news.models import FETCHING, HEADLINES, Feed, Subscription
from stockmaniac.updater.budgets import Budget
from stockmaniac.updater.queue import schedule

SOURCE, NAME = "yahoo", "Yahoo Finance"
BUDGET = Budget(HEADLINES, f"{NAME} RSS", per_minute=60, per_day=5000)


def has_headlines(security: Security) -> bool:
    return security.listing is not None and security.listing.source == SOURCE


def headline_url(feed: Feed) -> str:
    symbol = Listing.objects.get(pk=feed.listing_id or 0).symbol
    return f"{settings.HEADLINES_URL}?{urlencode({'s': symbol, 'region': 'US', 'lang': 'en-US'})}"


def follow_headlines(user: User, securities: Iterable[Security]) -> None:
    """Subscribe to the headlines of these, and of no others. What has come so far stays."""
    wanted = {
        each.listing.pk
        for each in securities
        if each.listing and has_headlines(each) and interest_in(each).headlines
    }
    subscriptions = Subscription.objects.filter(user=user, feed__listing__isnull=False)
    followed = set(subscriptions.values_list("feed__listing", flat=True))
    if wanted == followed:
        return
    with transaction.atomic():
        subscriptions.filter(feed__listing__in=followed - wanted).delete()
        for listing_id in wanted - followed:
            feed = Feed.objects.get_or_create(listing_id=listing_id, defaults={"title": NAME})[0]
            Subscription.objects.get_or_create(user=user, feed=feed, name=NAME)
            schedule(FETCHING, [feed.work_key])
