from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import External, Group, PluginApp, SubPage


class IncomeApp(PluginApp):
    name = "stockmaniac.plugins.income"
    plugins = [
        External(
            "income",
            _("Income"),
            group=Group.ANALYSIS,
            order=400,
            keywords=_("dividends, interest, withholding taxes"),
            pages=[
                SubPage("forecast", _("Calendar"), _("dividends, forecast")),
                SubPage("proposals", _("To book")),
                SubPage("reinvest", _("Reinvest")),
                SubPage("plans", _("Savings plans"), _("savings plan, recurring purchases")),
            ],
        )
    ]
