"""Keeping what a feed lists, and handing it to its subscribers."""

from collections import defaultdict
from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from stockmaniac.accounts.models import User
from stockmaniac.expressions.alert_kinds import check_alerts
from stockmaniac.plugins.news.matching import Matcher
from stockmaniac.plugins.news.mentions import add_mentions, securities_of, terms_of
from stockmaniac.plugins.news.models import Feed, Item, Reason, Story
from stockmaniac.plugins.news.parsing import Channel
from stockmaniac.plugins.news.text import plain_text, words_of

_CONTENT = ("title", "link", "summary", "words")


def store_channel(feed: Feed, channel: Channel) -> None:
    """Add the new items and correct the known ones, which keep their dates and read marks."""
    now = timezone.now()
    # Last first, so that among items of one date the feed's first has the highest id.
    listed = [
        Item(
            feed=feed,
            method=article.method,
            identifier=article.identifier,
            published=min(article.published or now, now),
            title=article.headline,
            link=article.link,
            summary=article.summary,
            words=words_of(f"{article.title} {plain_text(article.summary)}"),
        )
        for article in reversed(channel.articles)
    ]
    feed.title, feed.ttl = channel.title or feed.title, channel.ttl
    with transaction.atomic():
        # Writing the feed first makes a second writer of its items wait.
        feed.save(update_fields=["title", "ttl", "etag", "last_modified"])
        stored = feed.items.filter(identifier__in=[item.identifier for item in listed])
        known = {(item.method, item.identifier): item for item in stored}
        for item in listed:
            if old := known.get((item.method, item.identifier)):
                item.pk = old.pk
                if old.dropped or any(getattr(old, f) != getattr(item, f) for f in _CONTENT):
                    item.save(update_fields=[*_CONTENT, "dropped"])
        still_listed = [item.pk for item in listed if item.pk]
        feed.items.filter(dropped=None).exclude(pk__in=still_listed).update(dropped=now)
        Item.objects.bulk_create(item for item in listed if not item.pk)


def deliver(feed: Feed, user: User) -> None:
    """Give the user what the feed lists and they lack.

    Never what it listed earlier: that would tell a new subscriber that there are others.
    """
    items = list(feed.items.filter(dropped=None).exclude(stories__user=user).order_by("pk"))
    if not items:
        return
    securities = list(securities_of(user))
    matcher = Matcher({security.pk: terms_of(security) for security in securities})
    matches = {item.pk: matcher.securities_in(item) for item in items}
    with transaction.atomic():
        if not feed.subscriptions.select_for_update().filter(user=user).exists():
            return
        had = _under_other_headlines(user, items) if feed.listing_id else {}
        Story.objects.bulk_create(
            (
                Story(user=user, item=item, feed=feed, published=item.published)
                for item in items
                if item.identifier not in had
            ),
            ignore_conflicts=True,
        )
        stories = list(Story.objects.filter(user=user, item__in=matches))
        for security in securities:
            if feed.listing_id and security.listing_id == feed.listing_id:
                add_mentions(security.pk, [*stories, *had.values()], Reason.HEADLINE)
        by_security = defaultdict(list)
        for story in stories:
            for security_id in matches[story.item_id]:
                by_security[security_id].append(story)
        for security_id, found in by_security.items():
            add_mentions(security_id, found, Reason.MATCHED)
        if by_security or feed.listing_id:
            check_alerts(user)


def _under_other_headlines(user: User, items: Sequence[Item]) -> dict[str, Story]:
    """A source lists one article for each security that it is about. It is to be read once."""
    same = Item.objects.filter(
        identifier__in=[item.identifier for item in items], feed__listing__isnull=False
    )
    stories = Story.objects.filter(user=user, item__in=same).select_related("item")
    return {story.item.identifier: story for story in stories}
