from django.utils.translation import gettext_lazy as _

from stockmaniac.ledger.tax_rules import LONG_TERM_MONTHS, TAX_YEAR_DAY, TAX_YEAR_MONTH
from stockmaniac.registry.contract import External, Group, PluginApp


class GainsApp(PluginApp):
    name = "stockmaniac.plugins.gains"
    plugins = [
        External(
            "gains",
            _("Gains"),
            group=Group.ANALYSIS,
            order=500,
            settings=[TAX_YEAR_MONTH, TAX_YEAR_DAY, LONG_TERM_MONTHS],
            keywords=_("taxes, tax return, realised capital gains, profits, losses"),
        )
    ]
