"""Which of a user's stories are listed under which of their securities."""

from collections.abc import Collection, Iterable

from django.db import transaction
from django.db.models import Q, QuerySet

from stockmaniac.accounts.models import User
from stockmaniac.ledger.models import Security
from stockmaniac.ledger.scope import Scope
from stockmaniac.ledger.writing import Edit
from stockmaniac.plugins.news.matching import Matcher, Terms, clues
from stockmaniac.plugins.news.models import Interest, Item, Mention, Reason, Story
from stockmaniac.plugins.news.search import Phrase, items_with

BATCH = 1000


def securities_of(user: User) -> QuerySet[Security]:
    return Scope.of(user).securities().select_related("listing", "news_interest")


def interest_in(security: Security) -> Interest:
    return getattr(security, "news_interest", None) or Interest(security=security)


def terms_of(security: Security) -> Terms:
    symbols = {security.symbol, security.listing.symbol if security.listing else security.symbol}
    return Terms(sorted(symbols), security.isin, security.name, interest_in(security).keywords)


def shown_mentions() -> QuerySet[Mention]:
    return Mention.objects.exclude(reason=Reason.REMOVED)


def add_mentions(security_id: int, stories: Iterable[Story], reason: Reason) -> None:
    """A story that is there already keeps its reason, so what the user has decided stands."""
    Mention.objects.bulk_create(
        (
            Mention(story=story, security_id=security_id, reason=reason, unread=story.unread)
            for story in stories
        ),
        ignore_conflicts=True,
    )


def decide(story: Story, security: Security, reason: Reason) -> None:
    """Assign or remove by hand."""
    values = {"reason": reason, "unread": story.unread and reason is not Reason.REMOVED}
    Mention.objects.update_or_create(story=story, security=security, defaults=values)


def match_again(security: Security) -> None:
    """Bring its mentions in line with its terms, if those have changed."""
    terms = terms_of(security)
    if interest_in(security).matched_by == list(terms):
        return
    found = _stories_about(security, terms)
    with transaction.atomic():
        if not Security.objects.filter(pk=security.pk).exists():  # removed or merged meanwhile
            return
        matched = Mention.objects.filter(security=security, reason=Reason.MATCHED)
        before = set(matched.values_list("story", flat=True))
        for batch in batches(before - found):
            matched.filter(story__in=batch).delete()
        for batch in batches(found - before):
            add_mentions(security.pk, Story.objects.filter(pk__in=batch), Reason.MATCHED)
        Interest.objects.update_or_create(security=security, defaults={"matched_by": list(terms)})


def merge_interests(edit: Edit, gone: Security, kept: Security) -> None:
    """When two securities become one, it has the keywords and the assignments of both."""
    interests = Interest.objects.filter(security__in=[gone, kept]).order_by("pk")
    keywords = list(dict.fromkeys(word for each in interests for word in each.keywords))
    Interest.objects.update_or_create(security=kept, defaults={"keywords": keywords})
    assigned = Mention.objects.filter(security=gone, reason=Reason.ASSIGNED)
    Mention.objects.filter(security=kept, story__in=assigned.values("story")).delete()


def batches(ids: Collection[int]) -> list[list[int]]:
    """Few enough at a time for one query's parameters, and for memory."""
    ordered = sorted(ids)
    return [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]


def _stories_about(security: Security, terms: Terms) -> set[int]:
    """The search index narrows the stories down, and the matcher decides."""
    story_by_item: dict[int, int] = {}
    for clue in clues(terms):
        spelt = Q()
        for spelling in clue.spellings:
            spelt |= Q(title__contains=spelling) | Q(summary__contains=spelling)
        items = Item.objects.filter(spelt, pk__in=items_with([Phrase(clue.words)]))
        stories = Story.objects.filter(user=security.owner_id, item__in=items)
        story_by_item.update(stories.values_list("item", "pk"))
    matcher = Matcher({security.pk: terms})
    return {
        story_by_item[item.pk]
        for batch in batches(story_by_item)
        for item in Item.objects.filter(pk__in=batch).only("title", "summary", "words")
        if matcher.securities_in(item)
    }
