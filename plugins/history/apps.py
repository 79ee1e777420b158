from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import External, Group, PluginApp


class HistoryApp(PluginApp):
    name = "stockmaniac.plugins.history"
    plugins = [
        External(
            "history",
            _("History"),
            group=Group.RECORDS,
            order=800,
            keywords=_("undo, changes, deleted"),
        )
    ]
