from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import Editor, PluginApp


class CashApp(PluginApp):
    name = "stockmaniac.plugins.cash"
    plugins = [
        Editor(
            "cash_editor",
            _("Cash"),
            order=400,
            needs_position=False,
            is_occasional=True,
            keywords=_("deposit, withdrawal, interest, fees"),
        )
    ]
