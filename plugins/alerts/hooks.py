from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.administration import BELONGINGS, Belonging
from stockmaniac.accounts.models import User
from stockmaniac.api.routes import API_ROUTES, RoutesIn
from stockmaniac.expressions.alert_kinds import ALERT_CHECKERS, ALERT_KINDS
from stockmaniac.expressions.converting import LIMIT_CONVERTERS
from stockmaniac.expressions.naming import TEXTS_IN_USE
from stockmaniac.importing.parts import EXPORT_PARTS
from stockmaniac.market.listings import WANTED_LISTINGS
from stockmaniac.market.polling import QUOTES_ARRIVED
from stockmaniac.pages.demo import DEMO_DATA
from stockmaniac.pages.unread import UNREAD_COUNTS
from stockmaniac.plugins.alerts import exporting, keeping, work
from stockmaniac.plugins.alerts.demo import fill_alerts
from stockmaniac.plugins.alerts.failing import QuotesFailing
from stockmaniac.plugins.alerts.inbox import unread_messages
from stockmaniac.plugins.alerts.kinds import DayMove, LimitReached, OwnCondition
from stockmaniac.plugins.alerts.models import Alert
from stockmaniac.updater.work import UPDATER_TABLES, WORK_KINDS, TableUse


def _listings() -> set[int]:
    """An alert needs quotes even after the last share is sold."""
    listed = Alert.objects.filter(
        paused=False, owner__is_active=True, security__listing__isnull=False
    )
    return set(listed.values_list("security__listing", flat=True).distinct())


def _count(user: User) -> int:
    return Alert.objects.filter(owner=user).count()


for kind in (LimitReached(), DayMove(), QuotesFailing(), OwnCondition()):
    ALERT_KINDS.add(kind, plugin="alerts")
for kind_of_work in work.KINDS_OF_WORK:
    WORK_KINDS.add(kind_of_work, plugin="alerts")
ALERT_CHECKERS.add(keeping.on_request, plugin="alerts")
QUOTES_ARRIVED.add(work.note_quotes, plugin="alerts")
WANTED_LISTINGS.add(_listings, plugin="alerts")
UPDATER_TABLES.add(TableUse(Alert, "SELECT (owner_id, security_id, paused)"), plugin="alerts")
API_ROUTES.add(RoutesIn("stockmaniac.plugins.alerts.api"), plugin="alerts")
TEXTS_IN_USE.add(keeping.texts_in_alerts, plugin="alerts")
LIMIT_CONVERTERS.add(keeping.convert_alerts, plugin="alerts")
UNREAD_COUNTS.add(unread_messages, plugin="alerts")
BELONGINGS.add(Belonging(_("Alerts"), _count), plugin="alerts")
DEMO_DATA.add(fill_alerts, plugin="alerts")
for part in exporting.PARTS:
    EXPORT_PARTS.add(part, plugin="alerts")
