from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import External, Group, PluginApp, SubPage


class AlertsApp(PluginApp):
    name = "stockmaniac.plugins.alerts"
    plugins = [
        External(
            "alerts",
            _("Alerts"),
            group=Group.MARKET,
            order=200,
            keywords=_("notifications, inbox"),
            pages=[
                SubPage("list", _("Your alerts")),
                SubPage("channels", _("Delivery"), _("e-mail, push, webhook, notifications")),
            ],
        )
    ]
