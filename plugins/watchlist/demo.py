"""The demo's watchlists."""

from stockmaniac.accounts.models import User
from stockmaniac.expressions.watching import Watch
from stockmaniac.plugins.watchlist.keeping import add_to, save_entry
from stockmaniac.plugins.watchlist.models import Watchlist

# The buy and the sell limit, as a part of the price or as an expression; and a note.
LISTS: dict[str, dict[str, tuple[float | str, float | str, str]]] = {
    "Buy on weakness": {
        "QLSW": ("sma(200) * 95%", "", "Wait for the next quarter’s figures."),
        "TRNP": (0.9, 1.2, ""),
        "HRBF": (1.01, "", "Has raised its dividend every year."),
        "PDLX": (0.7, "", "Only if it turns a profit."),
        "WYCW": ("", 1.1, ""),
    },
    "Funds": {"ALDW": ("high(250) * 85%", "", ""), "ALDE": ("", "", ""), "KSTB": ("", "", "")},
}


def fill_demo(user: User) -> None:
    watch = Watch.of(user)
    for name, entries in LISTS.items():
        watchlist = Watchlist.objects.create(owner=user, name=name)
        for symbol, (buy, sell, note) in entries.items():
            scene = watch.scene(watch.security_named(symbol) or 0)
            entry, price = add_to(watchlist, scene.security), scene.closes(1).item()
            entry.buy_limit, entry.sell_limit, entry.note = (
                each if isinstance(each, str) else f"{price * each:.0f}"
                for each in (buy, sell, note)
            )
            save_entry(entry)
