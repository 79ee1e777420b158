from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import External, Group, PluginApp


class RiskApp(PluginApp):
    name = "stockmaniac.plugins.risk"
    plugins = [External("risk", _("Risk"), group=Group.ANALYSIS, order=600)]
