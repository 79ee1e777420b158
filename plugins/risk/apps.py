from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import External, Group, PluginApp, SubPage


class RiskApp(PluginApp):
    name = "stockmaniac.plugins.risk"
    plugins = [
        External(
            "risk",
            _("Risk"),
            group=Group.ANALYSIS,
            order=600,
            keywords=_("volatility, drawdown, stop loss"),
            pages=[
                SubPage("whole", _("As a whole"), _("correlation, value at risk")),
                SubPage("size", _("Position size")),
            ],
        )
    ]
