"""A feed that a permanent redirect has sent to another address."""

from django.db import transaction
from django.utils import timezone

from stockmaniac.plugins.news.models import Feed, Reason, Story


@transaction.atomic
def move_feed(feed: Feed, url: str) -> Feed:
    """Where the new address is a known feed, the subscribers and their stories join that one."""
    target = Feed.objects.select_for_update().filter(url=url).first()
    if target is None:
        feed.url = url
        feed.save(update_fields=["url"])
        return feed
    for item in feed.items.all():
        twin = target.items.filter(method=item.method, identifier=item.identifier).first()
        if twin is None:
            # As dropped, so that it never reaches the target's other subscribers.
            item.feed, item.dropped = target, item.dropped or timezone.now()
            item.save(update_fields=["feed", "dropped"])
            continue
        for kept in twin.stories.filter(user__in=item.stories.values("user")):
            _join(item.stories.get(user=kept.user_id), kept)
        item.stories.update(item=twin)
    Story.objects.filter(feed=feed).update(feed=target)
    feed.subscriptions.exclude(user__in=target.subscriptions.values("user")).update(feed=target)
    feed.delete()
    return target


def _join(gone: Story, kept: Story) -> None:
    """Keep the marks of both copies of a story."""
    kept.unread, kept.starred = kept.unread and gone.unread, kept.starred or gone.starred
    kept.save()
    by_hand = gone.mentions.filter(reason__in=[Reason.ASSIGNED, Reason.REMOVED])
    kept.mentions.filter(security__in=by_hand.values("security")).delete()
    by_hand.update(story=kept)
    if not kept.unread:
        kept.mentions.update(unread=False)
    gone.delete()
