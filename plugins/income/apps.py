from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import External, Group, PluginApp


class IncomeApp(PluginApp):
    name = "stockmaniac.plugins.income"
    plugins = [External("income", _("Income"), group=Group.ANALYSIS, order=400)]
