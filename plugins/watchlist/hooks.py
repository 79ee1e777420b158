from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.administration import BELONGINGS, Belonging
from stockmaniac.accounts.models import User
from stockmaniac.expressions.alert_kinds import ALERT_KINDS
from stockmaniac.expressions.converting import LIMIT_CONVERTERS
from stockmaniac.expressions.naming import TEXTS_IN_USE
from stockmaniac.expressions.watching import Watch
from stockmaniac.importing.parts import EXPORT_PARTS
from stockmaniac.ledger.merging import MERGING
from stockmaniac.market.listings import WANTED_LISTINGS
from stockmaniac.pages.demo import DEMO_DATA
from stockmaniac.plugins.watchlist import exporting
from stockmaniac.plugins.watchlist.keeping import add_to, merge_entries, save_entry
from stockmaniac.plugins.watchlist.limits import WatchlistLimit, convert_entries, limits_of
from stockmaniac.plugins.watchlist.models import Entry, Watchlist
from stockmaniac.updater.work import UPDATER_TABLES, TableUse

# The buy and the sell limit, as a part of the price or as an expression; and a note.
_DEMO: dict[str, dict[str, tuple[float | str, float | str, str]]] = {
    "Buy on weakness": {
        "QLSW": ("sma(200) * 95%", "", "Wait for the next quarter’s figures."),
        "TRNP": (0.9, 1.2, ""),
        "HRBF": (1.01, "", "Has raised its dividend every year."),
        "PDLX": (0.7, "", "Only if it turns a profit."),
        "WYCW": ("", 1.1, ""),
    },
    "Funds": {"ALDW": ("high(250) * 85%", "", ""), "ALDE": ("", "", ""), "KSTB": ("", "", "")},
}


def _listings() -> set[int]:
    listed = Entry.objects.filter(watchlist__owner__is_active=True, security__listing__isnull=False)
    return set(listed.values_list("security__listing", flat=True))


def _count(user: User) -> int:
    return Watchlist.objects.filter(owner=user).count()


def _fill_demo(user: User) -> None:
    watch = Watch.of(user)
    for name, entries in _DEMO.items():
        watchlist = Watchlist.objects.create(owner=user, name=name)
        for symbol, (buy, sell, note) in entries.items():
            scene = watch.scene(watch.security_named(symbol) or 0)
            entry, price = add_to(watchlist, scene.security), scene.closes(1).item()
            entry.buy_limit, entry.sell_limit, entry.note = (
                each if isinstance(each, str) else f"{price * each:.0f}"
                for each in (buy, sell, note)
            )
            save_entry(entry)


ALERT_KINDS.add(WatchlistLimit(), plugin="watchlist")
TEXTS_IN_USE.add(limits_of, plugin="watchlist")
LIMIT_CONVERTERS.add(convert_entries, plugin="watchlist")
WANTED_LISTINGS.add(_listings, plugin="watchlist")
UPDATER_TABLES.add(TableUse(Entry, "SELECT (watchlist_id, security_id)"), plugin="watchlist")
UPDATER_TABLES.add(TableUse(Watchlist, "SELECT (id, owner_id)"), plugin="watchlist")
MERGING.add(merge_entries, plugin="watchlist")
BELONGINGS.add(Belonging(_("Watchlists"), _count), plugin="watchlist")
DEMO_DATA.add(_fill_demo, plugin="watchlist")
EXPORT_PARTS.add(exporting.PART, plugin="watchlist")
