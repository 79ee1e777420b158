"""Background work without the network: following changes to securities, and expiry."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from stockmaniac.accounts.models import User
from stockmaniac.ledger.models import Book
from stockmaniac.plugins.news.headlines import follow_headlines
from stockmaniac.plugins.news.mentions import batches, match_again, securities_of
from stockmaniac.plugins.news.models import Feed, Item, Mention, Reason, Story, Subscription
from stockmaniac.plugins.news.options import KEEP_DAYS
from stockmaniac.registry.preferences import Preferences
from stockmaniac.updater.work import Outcome


def book_states() -> set[str]:
    """A changed book has a new key, which the updater does once."""
    books = Book.objects.filter(owner__is_active=True)
    return {f"{owner}@{stamp}" for owner, stamp in books.values_list("owner", "stamp")}


def follow_books(keys: Sequence[str]) -> dict[str, Outcome]:
    for user in User.objects.filter(pk__in=[key.partition("@")[0] for key in keys]):
        follow_book(user)
    return {}


def follow_book(user: User) -> None:
    securities = list(securities_of(user))
    follow_headlines(user, securities)
    for security in securities:
        match_again(security)


def expire(keys: Sequence[str]) -> dict[str, Outcome]:
    """Nothing goes while its feed lists it, since the next fetch would bring it back as new."""
    cutoff = timezone.now() - timedelta(days=Preferences()[KEEP_DAYS])
    discard(Story.objects.filter(item__dropped__lt=cutoff))
    followed = Exists(Subscription.objects.filter(feed=OuterRef("feed"), user=OuterRef("user")))
    discard(Story.objects.filter(~followed, published__lt=cutoff))
    _delete(Item.objects.filter(dropped__lt=cutoff, stories=None))
    forget_unused(Feed.objects.all())
    return {}


def discard(stories: QuerySet[Story]) -> None:
    """Delete them, except for those that are starred or assigned by hand."""
    assigned = Mention.objects.filter(story=OuterRef("pk"), reason=Reason.ASSIGNED)
    _delete(stories.filter(~Exists(assigned), starred=False))


def forget_unused(feeds: QuerySet[Feed]) -> None:
    """A feed without subscribers keeps only the items that someone has, and goes with the last."""
    unused = feeds.filter(subscriptions=None)
    # Before the items go, so that a new subscriber's fetch cannot be told "not modified".
    unused.update(etag="", last_modified="")
    _delete(Item.objects.filter(feed__in=unused, stories=None))
    _delete(unused.filter(items=None))


def _delete(rows: QuerySet[Any]) -> None:
    """In short transactions, each of which checks the condition again."""
    for batch in batches(list(rows.values_list("pk", flat=True))):
        with transaction.atomic():
            rows.filter(pk__in=batch).only("pk").delete()
