from datetime import timedelta

from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.administration import ACCOUNT_DELETED, BELONGINGS, Belonging
from stockmaniac.api.routes import API_ROUTES, RoutesIn
from stockmaniac.expressions.alert_kinds import ALERT_KINDS
from stockmaniac.importing.parts import EXPORT_PARTS
from stockmaniac.importing.statement import FORMATS
from stockmaniac.ledger.merging import MERGING
from stockmaniac.ledger.uses import INCIDENTAL, Incidental
from stockmaniac.pages.columns import OWN_COLUMNS
from stockmaniac.pages.demo import DEMO_DATA
from stockmaniac.pages.searching import SEARCHES, Search
from stockmaniac.pages.unread import HEADLINES
from stockmaniac.plugins.news import fetching, upkeep
from stockmaniac.plugins.news.alerting import NewsArrived, latest_headlines
from stockmaniac.plugins.news.demo import fill_news
from stockmaniac.plugins.news.exporting import FEEDS, KEYWORDS, STORIES
from stockmaniac.plugins.news.mentions import merge_interests
from stockmaniac.plugins.news.models import FETCHING, Feed, Interest, Mention, Reason, Subscription
from stockmaniac.plugins.news.opml import opml_format
from stockmaniac.plugins.news.options import FETCH_MINUTES, KEEP_DAYS
from stockmaniac.plugins.news.position import unread_column
from stockmaniac.plugins.news.stories import search_results
from stockmaniac.registry.installation import INSTALLATION_SETTINGS, SettingGroup
from stockmaniac.updater.work import WORK_KINDS, WorkKind

SEARCHES.add(Search(_("News"), search_results, "news:index"), plugin="news")
OWN_COLUMNS.add(unread_column, plugin="position_news")
INSTALLATION_SETTINGS.add(SettingGroup(_("News"), [FETCH_MINUTES, KEEP_DAYS]), plugin="news")
FORMATS.add(opml_format, plugin="news")
MERGING.add(merge_interests, plugin="news")
API_ROUTES.add(RoutesIn("stockmaniac.plugins.news.api"), plugin="news")
ALERT_KINDS.add(NewsArrived(), plugin="news")
HEADLINES.add(latest_headlines, plugin="news")
DEMO_DATA.add(fill_news, plugin="news")
BELONGINGS.add(
    Belonging(_("News feeds"), lambda user: Subscription.objects.filter(user=user).count()),
    plugin="news",
)
ACCOUNT_DELETED.add(lambda: upkeep.forget_unused(Feed.objects.all()), plugin="news")

for kind in (
    WorkKind(
        FETCHING,
        _("News feeds"),
        wanted=fetching.wanted_feeds,
        run=fetching.refresh_feeds,
        every=timedelta(minutes=FETCH_MINUTES.default),
        workers=2,
        subjects=fetching.feeds_of,
    ),
    WorkKind(
        "news_matching",
        _("Matching news to securities"),
        wanted=upkeep.book_states,
        run=upkeep.follow_books,
        every=None,
        needs_network=False,
        part_of=FETCHING,
    ),
    WorkKind(
        "news_expiry",
        _("Removing old news"),
        wanted=lambda: ["all"],
        run=upkeep.expire,
        every=timedelta(days=1),
        needs_network=False,
        part_of=FETCHING,
    ),
):
    WORK_KINDS.add(kind, plugin="news")

EXPORT_PARTS.add(FEEDS, plugin="news")
EXPORT_PARTS.add(KEYWORDS, plugin="news")
EXPORT_PARTS.add(STORIES, plugin="news")
INCIDENTAL.add(Incidental(Interest, Q(keywords=[], headlines=True)), plugin="news")
INCIDENTAL.add(Incidental(Mention, ~Q(reason=Reason.ASSIGNED)), plugin="news")
