from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import External, Group, PluginApp, SubPage


class ObjectManagerApp(PluginApp):
    name = "stockmaniac.plugins.object_manager"
    plugins = [
        External(
            "object_manager",
            _("Securities"),
            group=Group.MARKET,
            order=400,
            keywords=_("shares, stocks, funds, ISIN, own prices"),
            pages=[SubPage("rates", _("Own exchange rates"), _("exchange rates, currency"))],
        )
    ]
