from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import External, Group, Integrated, PluginApp, Slot, SubPage


class ObjectUpdaterApp(PluginApp):
    name = "stockmaniac.plugins.object_updater"
    plugins = [
        External(
            "object_updater",
            _("Updates"),
            group=Group.MARKET,
            order=450,
            keywords=_("quotes, prices, refresh"),
            pages=[SubPage("lookup", _("Look up a symbol"))],
        ),
        External("workers", _("Workers"), group=Group.SETUP, order=800, admins_only=True),
        Integrated("live_prices", _("Live prices"), slots={Slot.MAIN: "live.watcher"}, order=900),
    ]
