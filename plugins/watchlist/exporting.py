from collections.abc import Iterator

from django.utils.translation import gettext_lazy as _

from stockmaniac.importing.parts import Incoming, Item, Outgoing, Part, item_of, values_of
from stockmaniac.plugins.watchlist.models import Entry, Watchlist

_OF_AN_ENTRY = ("buy_limit", "sell_limit", "written", "note")


def _write(outgoing: Outgoing) -> Iterator[Item]:
    for watchlist in Watchlist.objects.filter(owner=outgoing.owner):
        entries = [item_of(e, "security", *_OF_AN_ENTRY) for e in watchlist.entries.order_by("pk")]
        yield {"name": watchlist.name, "entries": entries}


def _read(incoming: Incoming, item: Item) -> bool:
    name = values_of(Watchlist, item, "name")
    watchlist, is_new = Watchlist.objects.get_or_create(owner=incoming.owner, **name)
    for entry in item["entries"]:
        if security := incoming.ids["security"].get(entry["security"]):
            values = values_of(Entry, entry, *_OF_AN_ENTRY)
            is_new |= watchlist.entries.get_or_create(security_id=security, defaults=values)[1]
    return is_new


PART = Part("watchlists", _("Watchlists"), [Watchlist, Entry], _write, _read)
