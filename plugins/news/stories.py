"""Listing a user's stories, and marking them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import F, Max, QuerySet
from django.urls import reverse

from stockmaniac.accounts.models import User
from stockmaniac.ledger.models import Security
from stockmaniac.notation import display
from stockmaniac.pages.searching import MOST_RESULTS, Result
from stockmaniac.plugins.news.mentions import shown_mentions
from stockmaniac.plugins.news.models import Story, Subscription
from stockmaniac.plugins.news.search import items_with, typed_phrases
from stockmaniac.plugins.news.text import plain_text

LONGEST_EXCERPT = 220


@dataclass(frozen=True)
class Line:
    """A story with all that is shown about it."""

    story: Story
    source: str
    securities: Sequence[tuple[int, str]]
    """The ids and symbols of those that it is listed under."""

    @property
    def when(self) -> str:
        return display.moment(self.story.published)

    @property
    def excerpt(self) -> str:
        text = plain_text(self.story.item.summary)
        if text == self.story.item.title:
            return ""
        return text if len(text) <= LONGEST_EXCERPT else f"{text[:LONGEST_EXCERPT].rstrip()}…"


@dataclass(frozen=True)
class StoryPage:
    """It knows no total, since counting the hits of a search costs more than finding a page."""

    lines: Sequence[Line]
    number: int
    has_next: bool
    latest: int
    """No story had a higher id, so "mark all read" can spare what arrives later."""


def stories_of(user: User) -> QuerySet[Story]:
    return Story.objects.filter(user=user)


def about(stories: QuerySet[Story], security: Security) -> QuerySet[Story]:
    return stories.filter(pk__in=shown_mentions().filter(security=security).values("story"))


def found_by(stories: QuerySet[Story], text: str) -> QuerySet[Story]:
    phrases = typed_phrases(text)
    if not phrases:
        return stories.none()
    # The sum keeps SQLite on the index by date, where it can stop after a page. It would
    # otherwise look up and sort every hit, and a common word has as many as there are items.
    return stories.alias(hit=F("item") + 0).filter(hit__in=items_with(phrases))


def search_results(user: User, text: str) -> list[Result]:
    lines = story_page(user, found_by(stories_of(user), text), 1, MOST_RESULTS).lines
    return [
        Result(
            x.story.item.title, f"{x.source} · {x.when}", reverse("news:story", args=[x.story.pk])
        )
        for x in lines
    ]


def story_page(user: User, stories: QuerySet[Story], number: int, size: int) -> StoryPage:
    latest = Story.objects.aggregate(latest=Max("pk"))["latest"] or 0
    start = (number - 1) * size
    newest_first = stories.order_by("-published", "-item").values_list("pk", flat=True)
    ids = list(newest_first[start : start + size + 1])
    return StoryPage(lines_of(user, ids[:size]), number, len(ids) > size, latest)


def lines_of(user: User, ids: Sequence[int]) -> list[Line]:
    stories = Story.objects.select_related("item").defer("item__words")
    by_id = stories.annotate(feed_title=F("feed__title")).in_bulk(ids)
    renamed = Subscription.objects.filter(user=user, feed__in={s.feed_id for s in by_id.values()})
    names = dict(renamed.values_list("feed", "name"))
    securities = defaultdict(list)
    mentions = shown_mentions().filter(story__in=ids).order_by("security__symbol")
    for story_id, pk, symbol in mentions.values_list("story", "security", "security__symbol"):
        securities[story_id].append((pk, symbol))
    return [
        Line(story, names.get(story.feed_id) or story.feed_title, securities[story.pk])
        for story in (by_id[pk] for pk in ids if pk in by_id)
    ]


@transaction.atomic
def mark(stories: QuerySet[Story], *, unread: bool) -> int:
    """Gives how many changed."""
    changing = stories.filter(unread=not unread)
    shown_mentions().filter(story__in=changing).update(unread=unread)
    return changing.update(unread=unread)
