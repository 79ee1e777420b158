from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import External, Group, PluginApp


class SettingsApp(PluginApp):
    name = "stockmaniac.plugins.settings"
    plugins = [
        External(
            "settings",
            _("Settings"),
            order=100,
            group=Group.SETUP,
            keywords=_("preferences, options, dark mode, theme"),
        )
    ]
