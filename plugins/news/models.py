"""Feeds and their items are stored once for everyone. All else belongs to one user."""

from django.db import models

from stockmaniac.accounts.models import User
from stockmaniac.ledger.models import Security
from stockmaniac.market.models import Listing

LONGEST_URL = 2000
LONGEST_NAME = 200
HEADLINES = "headlines"
FETCHING = "news"  # the kind of work


class Feed(models.Model):
    """It has an address that a user gave, or else it is the headline feed of a listing."""

    url = models.CharField(max_length=LONGEST_URL, unique=True, null=True)  # noqa: DJ001
    listing = models.OneToOneField(Listing, models.CASCADE, null=True, related_name="+")
    title = models.CharField(max_length=LONGEST_NAME)
    ttl = models.DurationField(null=True)
    etag = models.TextField(blank=True)
    last_modified = models.TextField(blank=True)

    @property
    def work_key(self) -> str:
        """Headline feeds have a prefix, so that the updater can put them off together."""
        return f"{HEADLINES}:{self.pk}" if self.listing_id else str(self.pk)


class Method(models.TextChoices):
    """How an item's identifier was found."""

    GUID = "guid"
    LINK_HASH = "link_hash"
    TITLE_HASH = "title_hash"


class Item(models.Model):
    feed = models.ForeignKey(Feed, models.CASCADE, related_name="items", db_index=False)
    identifier = models.TextField()
    method = models.CharField(max_length=10, choices=Method)
    published = models.DateTimeField()
    dropped = models.DateTimeField(null=True)  # since when the feed no longer lists it
    title = models.TextField()
    link = models.TextField(blank=True)
    summary = models.TextField(blank=True)  # sanitised HTML
    words = models.TextField()  # what the search index is made of

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["identifier", "method", "feed"], name="one_item")
        ]
        indexes = [models.Index(fields=["feed", "dropped"], name="items_by_feed")]


class Subscription(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    feed = models.ForeignKey(Feed, models.CASCADE, related_name="subscriptions")
    name = models.CharField(max_length=LONGEST_NAME, blank=True)  # in place of the feed's title

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "feed"], name="one_subscription")]

    def __str__(self) -> str:
        return self.name or self.feed.title


class Story(models.Model):
    """An item as one user has it. It repeats the feed and the date, so that lists need no join."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="stories", db_index=False)
    feed = models.ForeignKey(Feed, models.CASCADE, related_name="+", db_index=False)
    published = models.DateTimeField()
    unread = models.BooleanField(default=True)
    starred = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "user"], name="one_story")]
        indexes = [
            models.Index(
                fields=["user", "published", "item", "unread", "starred"], name="stories_by_date"
            ),
            models.Index(
                fields=["feed", "user", "published", "item", "unread"], name="stories_by_feed"
            ),
        ]


class Reason(models.TextChoices):
    """Why a story is listed under a security, or that the user said it should not be."""

    MATCHED = "matched"
    HEADLINE = "headline"
    ASSIGNED = "assigned"
    REMOVED = "removed"


class Mention(models.Model):
    story = models.ForeignKey(Story, models.CASCADE, related_name="mentions", db_index=False)
    security = models.ForeignKey(Security, models.CASCADE, related_name="+", db_index=False)
    reason = models.CharField(max_length=10, choices=Reason)
    # The story's, but never set once removed: the main page counts these without a join.
    unread = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["story", "security"], name="one_mention")]
        indexes = [
            models.Index(fields=["security", "reason", "story"], name="mentions_by_security"),
            models.Index(
                fields=["security", "unread"],
                condition=models.Q(unread=True),
                name="unread_mentions",
            ),
        ]


class Interest(models.Model):
    """What news the owner wants about a security."""

    security = models.OneToOneField(
        Security, models.CASCADE, primary_key=True, related_name="news_interest"
    )
    keywords = models.JSONField(default=list)
    headlines = models.BooleanField(default=True)
    matched_by = models.JSONField(default=list)  # the terms that its mentions were found with
