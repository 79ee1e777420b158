from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import External, Group, PluginApp, SubPage
from stockmaniac.registry.setting_types import Count

SAFE_RATE = Count(
    "performance.safe_rate",
    _("Risk-free rate for the Sharpe ratio"),
    default=0,
    help=_("In hundredths of a percent a year: 250 is 2.5%."),
    most=10_000,
)


class PerformanceApp(PluginApp):
    name = "stockmaniac.plugins.performance"
    plugins = [
        External(
            "performance",
            _("Performance"),
            group=Group.ANALYSIS,
            order=200,
            settings=[SAFE_RATE],
            keywords=_("returns, yield, profit, TWR, IRR"),
            pages=[
                SubPage("positions", _("By position")),
                SubPage("bridge", _("From start to end"), _("fees, taxes, deposits")),
                SubPage("benchmarks", _("Benchmarks"), _("index, compare")),
            ],
        )
    ]
