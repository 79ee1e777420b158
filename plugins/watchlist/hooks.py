from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.administration import BELONGINGS, Belonging
from stockmaniac.accounts.models import User
from stockmaniac.expressions.alert_kinds import ALERT_KINDS
from stockmaniac.expressions.converting import LIMIT_CONVERTERS
from stockmaniac.expressions.naming import TEXTS_IN_USE
from stockmaniac.importing.parts import EXPORT_PARTS
from stockmaniac.ledger.merging import MERGING
from stockmaniac.market.listings import WANTED_LISTINGS
from stockmaniac.pages.demo import DEMO_DATA
from stockmaniac.plugins.watchlist import exporting
from stockmaniac.plugins.watchlist.demo import fill_demo
from stockmaniac.plugins.watchlist.keeping import merge_entries
from stockmaniac.plugins.watchlist.limits import WatchlistLimit, convert_entries, limits_of
from stockmaniac.plugins.watchlist.models import Entry, Watchlist
from stockmaniac.updater.work import UPDATER_TABLES, TableUse


def _listings() -> set[int]:
    listed = Entry.objects.filter(watchlist__owner__is_active=True, security__listing__isnull=False)
    return set(listed.values_list("security__listing", flat=True))


def _count(user: User) -> int:
    return Watchlist.objects.filter(owner=user).count()


ALERT_KINDS.add(WatchlistLimit(), plugin="watchlist")
TEXTS_IN_USE.add(limits_of, plugin="watchlist")
LIMIT_CONVERTERS.add(convert_entries, plugin="watchlist")
WANTED_LISTINGS.add(_listings, plugin="watchlist")
UPDATER_TABLES.add(TableUse(Entry, "SELECT (watchlist_id, security_id)"), plugin="watchlist")
UPDATER_TABLES.add(TableUse(Watchlist, "SELECT (id, owner_id)"), plugin="watchlist")
MERGING.add(merge_entries, plugin="watchlist")
BELONGINGS.add(Belonging(_("Watchlists"), _count), plugin="watchlist")
DEMO_DATA.add(fill_demo, plugin="watchlist")
EXPORT_PARTS.add(exporting.PART, plugin="watchlist")
