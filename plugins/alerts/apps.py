from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import External, Group, PluginApp


class AlertsApp(PluginApp):
    name = "stockmaniac.plugins.alerts"
    plugins = [External("alerts", _("Alerts"), group=Group.MARKET, order=200)]
