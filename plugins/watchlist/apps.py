from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import External, Group, PluginApp


class WatchlistApp(PluginApp):
    name = "stockmaniac.plugins.watchlist"
    plugins = [
        External(
            "watchlist",
            _("Watchlists"),
            group=Group.MARKET,
            order=100,
            keywords=_("favourites, limits"),
        )
    ]
