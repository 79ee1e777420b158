"""Subscriptions, keywords and the stories that were kept, in an export. Feeds bring the rest."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from stockmaniac.importing.parts import (
    GoneError,
    Incoming,
    Item,
    Outgoing,
    Part,
    item_of,
    values_of,
)
from stockmaniac.plugins.news.addresses import feed_address, web_link
from stockmaniac.plugins.news.mentions import add_mentions
from stockmaniac.plugins.news.models import (
    LONGEST_NAME,
    Feed,
    Interest,
    Mention,
    Reason,
    Story,
    Subscription,
)
from stockmaniac.plugins.news.models import Item as Article
from stockmaniac.plugins.news.subscribing import Offer, subscribe_later, subscriptions_of
from stockmaniac.plugins.news.text import one_line, plain_text, safe_html, words_of

_OF_AN_ARTICLE = ("identifier", "method", "title", "link", "summary")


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


def _write_stories(outgoing: Outgoing) -> Iterator[Item]:
    by_hand = defaultdict(list)
    mentions = Mention.objects.filter(story__user=outgoing.owner, reason=Reason.ASSIGNED)
    for pk, security in mentions.values_list("story", "security"):
        by_hand[pk].append(security)
    kept = Story.objects.filter(
        Q(starred=True) | Q(pk__in=mentions.values("story")), user=outgoing.owner
    )
    for story in kept.select_related("item", "feed").order_by("pk"):
        yield (
            item_of(story.item, *_OF_AN_ARTICLE)
            | item_of(story, "unread", "starred")
            | {
                "published": story.published.isoformat(),
                "source": story.feed.title,
                "securities": by_hand[story.pk],
            }
        )


def _read_story(incoming: Incoming, item: Item) -> bool:
    values = values_of(Article, item, "published", *_OF_AN_ARTICLE)
    stories = Story.objects.filter(user=incoming.owner)
    story = stories.filter(
        item__identifier=values["identifier"], item__title=values["title"]
    ).first()
    if story and incoming.is_own:
        return False
    is_new = story is None
    story = story or _new_story(incoming, item, values)
    if item["starred"] and not story.starred:
        is_new = bool(stories.filter(pk=story.pk).update(starred=True))
    for exported in item["securities"]:
        with suppress(GoneError):
            add_mentions(incoming.id_of("security", exported), [story], Reason.ASSIGNED)
    return is_new


def _new_story(incoming: Incoming, item: Item, values: dict[str, Any]) -> Story:
    """In a feed without an address, since a real one is shared and a file must not write to it."""
    source = one_line(item["source"])[:LONGEST_NAME]
    own = Story.objects.filter(user=incoming.owner, feed__url=None, feed__listing=None)
    earlier = own.filter(feed__title=source).first()
    feed = earlier.feed if earlier else Feed.objects.create(title=source)
    link = web_link(values["link"], "")
    summary = safe_html(values["summary"], link)
    article = Article.objects.create(
        **values | {"link": link, "summary": summary},
        feed=feed,
        words=words_of(f"{values['title']} {plain_text(summary)}"),
    )
    return Story.objects.create(
        user=incoming.owner,
        item=article,
        feed=feed,
        published=article.published,
        unread=bool(item["unread"]),
    )


FEEDS = Part("news_feeds", _("News feeds"), [Subscription], _write_feeds, _read_feed)
KEYWORDS = Part(
    "news_keywords", _("Keywords for news"), [Interest], _write_keywords, _read_keywords
)
STORIES = Part(
    "news_stories", _("Starred and assigned news"), [Story, Mention], _write_stories, _read_story
)
