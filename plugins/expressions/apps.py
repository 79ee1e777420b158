from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import External, Group, PluginApp


class ExpressionsApp(PluginApp):
    name = "stockmaniac.plugins.expressions"
    label = "expression_pages"  # the core's app has the plain one
    plugins = [
        External(
            "expressions",
            _("Expressions"),
            group=Group.MARKET,
            order=250,
            keywords=_("formulas, indicators, columns"),
        )
    ]
