"""Subscriptions and keywords in an export. Stories are not in it: the feeds bring them again."""

from collections.abc import Iterator

from django.utils.translation import gettext_lazy as _

from stockmaniac.importing.parts import Incoming, Item, Outgoing, Part, item_of, values_of
from stockmaniac.plugins.news.addresses import feed_address
from stockmaniac.plugins.news.models import Interest, Subscription
from stockmaniac.plugins.news.subscribing import Offer, subscribe_later, subscriptions_of
from stockmaniac.plugins.news.text import one_line


def _write_feeds(outgoing: Outgoing) -> Iterator[Item]:
    for subscription in subscriptions_of(outgoing.owner).order_by("pk"):
        yield {"url": subscription.feed.url, "name": subscription.name}


def _read_feed(incoming: Incoming, item: Item) -> bool:
    if not (url := feed_address(item["url"])):
        raise ValueError(item)
    return subscribe_later(incoming.owner, Offer(url, **values_of(Subscription, item, "name")))


def _write_keywords(outgoing: Outgoing) -> Iterator[Item]:
    for interest in Interest.objects.filter(security__owner=outgoing.owner).order_by("pk"):
        if _is_set(interest):
            yield item_of(interest, "security", "keywords", "headlines")


def _read_keywords(incoming: Incoming, item: Item) -> bool:
    security = incoming.id_of("security", item["security"])
    interest = Interest.objects.get_or_create(security_id=security)[0]
    if _is_set(interest):
        return False
    interest.keywords = list(filter(None, map(one_line, item["keywords"])))
    interest.headlines = bool(item["headlines"])
    interest.save()
    return True


def _is_set(interest: Interest) -> bool:
    return bool(interest.keywords) or not interest.headlines


FEEDS = Part("news_feeds", _("News feeds"), [Subscription], _write_feeds, _read_feed)
KEYWORDS = Part(
    "news_keywords", _("Keywords for news"), [Interest], _write_keywords, _read_keywords
)
