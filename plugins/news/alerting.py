"""What news gives to other plugins: a kind of alert, and each security's latest headline."""

from collections.abc import Collection, Iterator
from datetime import datetime, timedelta
from functools import partial

from django.db.models import Count, Max, Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from stockmaniac.accounts.models import User
from stockmaniac.expressions.alert_kinds import AlertKind, Finding, Notice, Rule
from stockmaniac.expressions.replaying import Firing
from stockmaniac.ledger.models import Security
from stockmaniac.pages.unread import Headline
from stockmaniac.plugins.news.mentions import shown_mentions
from stockmaniac.plugins.news.models import Mention, Reason, Story

# A feed that is added brings its old items, and those are no news.
FRESH = timedelta(days=3)
MOST_TITLES = 10


class NewsArrived(AlertKind):
    name = "news"
    title = _("News on a position")
    explanation = _("A feed brings a story about a security.")
    replayed = _("Over the stories of the last year that are still kept.")
    order = 400
    is_event = True

    def findings(self, rule: Rule) -> Iterator[Finding]:
        if rule.moved is not None:
            return
        fresh = _found(rule, max(rule.created, timezone.now() - FRESH))
        for security, latest in fresh.values_list("security").annotate(latest=Max("story")):
            if security in rule.securities:
                new = fresh.filter(security=security, story__gt=rule.met.get(str(security), 0))
                notice = partial(_notice, rule.watch.securities[security], new)
                yield Finding.event(str(security), notice, latest)

    def replay(self, rule: Rule) -> Iterator[Firing]:
        found = _found(rule, timezone.now() - timedelta(365))
        for security, time, title in found.values_list(
            "security", "story__published", "story__item__title"
        ):
            if security in rule.securities:
                yield Firing(
                    timezone.localdate(time), rule.watch.securities[security].name, title, time
                )


def latest_headlines(user: User, securities: Collection[int]) -> dict[int, Headline]:
    shown = shown_mentions().filter(security__in=securities)
    rows = shown.values_list("security").annotate(
        latest=Max("story"), new=Count("pk", filter=Q(unread=True))
    )
    stories = Story.objects.filter(user=user, pk__in=[row[1] for row in rows])
    titles = dict(stories.values_list("pk", "item__title"))
    return {
        security: Headline(
            titles[story], reverse("news:story", args=[story]), unread, _all(security)
        )
        for security, story, unread in rows
        if story in titles
    }


def _found(rule: Rule, since: datetime) -> QuerySet[Mention]:
    """Not what the user assigned by hand, which they know of."""
    mentions = Mention.objects.filter(
        story__user=rule.watch.user,
        story__published__gte=since,
        reason__in=[Reason.MATCHED, Reason.HEADLINE],
    )
    return mentions.filter(security=rule.security) if rule.security else mentions


def _notice(security: Security, new: QuerySet[Mention]) -> Notice:
    titles = list(new.order_by("-story__published").values_list("story__item__title", flat=True))
    title = ngettext("News about %(name)s", "%(count)d stories about %(name)s", len(titles))
    words = {"name": security.name, "count": len(titles)}
    return Notice(title % words, "\n".join(titles[:MOST_TITLES]), _all(security.pk))


def _all(security: int) -> str:
    return reverse("news:index", query={"security": security})
