from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import External, Group, PluginApp


class AllocationApp(PluginApp):
    name = "stockmaniac.plugins.allocation"
    plugins = [
        External(
            "allocation",
            _("Allocation"),
            group=Group.ANALYSIS,
            order=300,
            keywords=_("rebalancing, targets, asset classes, sectors, countries"),
        )
    ]
