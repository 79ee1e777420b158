from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import External, Group, PluginApp
from stockmaniac.registry.setting_types import Count

TARGET = Count("goal.target", _("Amount to reach"), 100_000, least=1)


class GoalApp(PluginApp):
    name = "stockmaniac_goal"
    plugins = [External("goal", _("Savings goal"), group=Group.ANALYSIS, settings=[TARGET])]
