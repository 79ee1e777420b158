from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import Editor, PluginApp
from stockmaniac.registry.setting_types import Count, Select

SWING = Count(
    "quote_records.swing",
    _("Swing"),
    6,
    _("How far a price must turn to change sides. Half of it confirms a trend."),
    least=1,
    most=99,
)
UNIT = Select(
    "quote_records.unit",
    _("The swing is in"),
    "percent",
    choices=[("percent", _("Percent")), ("points", _("Points of the price"))],
)


class QuoteRecordsApp(PluginApp):
    name = "stockmaniac.plugins.quote_records"
    plugins = [
        Editor(
            "quote_records",
            _("Quote Records"),
            order=800,
            is_occasional=True,
            settings=[SWING, UNIT],
        )
    ]
