from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import Integrated, PluginApp, Slot
from stockmaniac.registry.setting_types import Flag

SHOW_CLOSED = Flag("portfolio.show_closed", _("Show closed positions"), default=False)


class PortfolioApp(PluginApp):
    name = "stockmaniac.plugins.portfolio"
    plugins = [
        Integrated(
            "portfolio",
            _("Portfolio"),
            slots={Slot.MAIN: "panels.overview", Slot.NAVIGATION: "panels.navigation"},
            settings=[SHOW_CLOSED],
        )
    ]
