"""Adding a feed by its address or by its site's, and leaving it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from time import monotonic
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from stockmaniac.accounts.models import User
from stockmaniac.plugins.news.addresses import feed_address, web_link
from stockmaniac.plugins.news.fetching import address_after, download, keep, text_of
from stockmaniac.plugins.news.models import FETCHING, LONGEST_NAME, Feed, Story, Subscription
from stockmaniac.plugins.news.parsing import Channel, NotAFeedError, parse_feed
from stockmaniac.plugins.news.storing import deliver
from stockmaniac.plugins.news.text import one_line
from stockmaniac.plugins.news.upkeep import discard, forget_unused
from stockmaniac.updater.http import Reply
from stockmaniac.updater.queue import schedule
from stockmaniac.updater.work import FetchError

MOST_OFFERS = 30
SEARCH_SECONDS = 20
USUAL_PATHS = ("/feed", "/rss", "/rss.xml", "/feed.xml", "/atom.xml", "/index.xml")

_FEED_TYPE = re.compile(r"application/(rss|atom|rdf)\+xml", re.IGNORECASE)
_WEB_PAGE = re.compile(r"<(!doctype html|html|head|body|link)\b", re.IGNORECASE)


class Offer(NamedTuple):
    """A feed that a web page or an OPML file names."""

    url: str
    name: str


class Found(NamedTuple):
    url: str
    reply: Reply
    channel: Channel


def subscriptions_of(user: User) -> QuerySet[Subscription]:
    """Those that the user chose. Headline feeds follow from their securities."""
    return Subscription.objects.filter(user=user, feed__listing=None).select_related("feed")


def find_feed(url: str) -> Found | list[Offer]:
    """The feed at that address or on that site; where the site has several, the choice."""
    deadline = monotonic() + SEARCH_SECONDS

    def read(address: str) -> Found:
        reply = download(address, seconds=max(deadline - monotonic(), 0.1))
        return Found(address, reply, parse_feed(text_of(reply), reply.url))

    reply = download(url, seconds=SEARCH_SECONDS)
    page = text_of(reply)
    try:
        return Found(url, reply, parse_feed(page, reply.url))
    except NotAFeedError:
        if not _WEB_PAGE.search(page[:2000]) or re.search(r"<(rss|feed)\b", page[:2000]):
            raise
    offers = list({offer.url: offer for offer in _offers(page, reply.url)}.values())
    if offers:
        return offers[:MOST_OFFERS] if len(offers) > 1 else read(offers[0].url)
    for path in USUAL_PATHS:
        with suppress(FetchError):
            return read(urljoin(reply.url, path))
    raise NotAFeedError(_("This is a web page, and no RSS or Atom feed was found on its site."))


def subscribe(user: User, found: Found) -> tuple[Subscription, bool]:
    """The subscription, with its first stories, and whether it is new."""
    subscription, is_new = _subscription(user, address_after(found.url, found.reply))
    keep(subscription.feed, found.reply, found.channel)
    deliver(subscription.feed, user)
    return subscription, is_new


def subscribe_later(user: User, offer: Offer) -> bool:
    """Leave the first fetch to the updater. Says whether the subscription is new."""
    subscription, is_new = _subscription(user, offer.url, offer.name)
    if is_new:
        schedule(FETCHING, [subscription.feed.work_key])
    return is_new


def unsubscribe(subscription: Subscription) -> None:
    subscription.delete()
    discard(Story.objects.filter(user=subscription.user_id, feed=subscription.feed_id))
    forget_unused(Feed.objects.filter(pk=subscription.feed_id))


@transaction.atomic
def _subscription(user: User, url: str, name: str = "") -> tuple[Subscription, bool]:
    # The host stands in for a title, since the rest of an address may be a secret.
    host = (urlsplit(url).hostname or "")[:LONGEST_NAME]
    feed = Feed.objects.get_or_create(url=url, defaults={"title": host})[0]
    return Subscription.objects.get_or_create(user=user, feed=feed, defaults={"name": name})


def _offers(page: str, url: str) -> Iterator[Offer]:
    from bs4 import BeautifulSoup
    from bs4.filter import SoupStrainer

    tags = BeautifulSoup(page, "html.parser", parse_only=SoupStrainer(["base", "link"]))
    for base in tags.select("base[href]", limit=1):
        url = web_link(str(base["href"]), url) or url
    for link in tags.select("link[rel~=alternate i][type][href]"):
        address = feed_address(web_link(str(link["href"]), url))
        if address and _FEED_TYPE.match(str(link["type"])):
            yield Offer(address, one_line(str(link.get("title", "")))[:LONGEST_NAME])
