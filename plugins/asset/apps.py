from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import External, Group, PluginApp


class AssetApp(PluginApp):
    name = "stockmaniac.plugins.asset"
    plugins = [
        External(
            "asset",
            _("Assets"),
            group=Group.ANALYSIS,
            order=100,
            keywords=_("net worth, wealth, value"),
        )
    ]
