"""Fetching feeds, as work of the updater."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from urllib.parse import urlsplit

from django.conf import settings
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from stockmaniac.accounts.models import AclRecord, User
from stockmaniac.plugins.news.addresses import feed_address
from stockmaniac.plugins.news.headlines import BUDGET, headline_url
from stockmaniac.plugins.news.models import Feed, Subscription
from stockmaniac.plugins.news.moving import move_feed
from stockmaniac.plugins.news.options import FETCH_MINUTES
from stockmaniac.plugins.news.parsing import Channel, decoded, parse_feed
from stockmaniac.plugins.news.storing import deliver, store_channel
from stockmaniac.registry.preferences import Preferences
from stockmaniac.updater.http import Reply, fetch
from stockmaniac.updater.work import FetchError, Outcome, Subject

LARGEST_FEED = 10_000_000
SECONDS = 30
ACCEPT = "application/rss+xml, application/atom+xml, application/xml;q=0.9, */*;q=0.8"


def wanted_feeds() -> set[str]:
    """Those with a subscriber who may read news."""
    grants = AclRecord.objects.filter(plugin__in=["news", "position_news"], granted=True)
    readers = User.objects.filter(Q(is_admin=True) | Q(pk__in=grants.values("user")))
    subscriptions = Subscription.objects.filter(user__in=readers.filter(is_active=True))
    feeds = Feed.objects.filter(pk__in=subscriptions.values("feed")).only("listing")
    return {feed.work_key for feed in feeds}


def feeds_of(user: User) -> Iterator[Subject]:
    for each in Subscription.objects.filter(user=user).select_related("feed__listing"):
        if listing := each.feed.listing:
            yield Subject(each.feed.work_key, listing.symbol, _("Headlines"))
        else:
            yield Subject(each.feed.work_key, str(each), url=reverse("news:feed", args=[each.pk]))


def refresh_feeds(keys: Sequence[str]) -> dict[str, Outcome]:
    outcomes = {}
    for feed in Feed.objects.filter(pk__in=[key.rpartition(":")[2] for key in keys]):
        key = feed.work_key
        try:
            outcomes[key] = _refresh(feed)
        except FetchError as error:
            outcomes[key] = error.outcome
    return outcomes


def download(url: str, feed: Feed | None = None, seconds: float = SECONDS) -> Reply:
    """With the stored feed, only if it has changed."""
    if settings.DEMO:
        raise FetchError(_("The demo does not use the network."))
    etag, modified = (feed.etag, feed.last_modified) if feed else ("", "")
    return fetch(
        url, etag=etag, last_modified=modified, accept=ACCEPT, largest=LARGEST_FEED, seconds=seconds
    )


def text_of(reply: Reply) -> str:
    return decoded(reply.body, reply.headers.get("content-type", ""))


def address_after(url: str, reply: Reply) -> str:
    """The address to ask from now on.

    One with a login stays: a redirect does not repeat it, and what it opens is not for everyone.
    """
    return url if "@" in urlsplit(url).netloc else feed_address(reply.moved_to) or url


def keep(feed: Feed, reply: Reply, channel: Channel) -> None:
    feed.etag, feed.last_modified = _validator(reply, "etag"), _validator(reply, "last-modified")
    store_channel(feed, channel)


def _refresh(feed: Feed) -> Outcome:
    reply = download(feed.url, feed) if feed.url else _download_headlines(feed)
    # Parsed first, so that a redirect to something else does not replace a good address.
    channel = None if reply.is_unchanged else parse_feed(text_of(reply), reply.url)
    if feed.url and (address := address_after(feed.url, reply)) != feed.url:
        feed = move_feed(feed, address)
    if channel:
        keep(feed, reply, channel)
    for subscription in feed.subscriptions.filter(user__is_active=True).select_related("user"):
        deliver(feed, subscription.user)
    interval = timedelta(minutes=Preferences()[FETCH_MINUTES])
    return Outcome(due=timezone.now() + max(interval, feed.ttl or interval))


def _download_headlines(feed: Feed) -> Reply:
    with BUDGET.http_request():
        return download(headline_url(feed), feed)


def _validator(reply: Reply, name: str) -> str:
    """Only what can be stored and sent back."""
    value = reply.headers.get(name, "").strip()
    return value if value.isprintable() else ""
