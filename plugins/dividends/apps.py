from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import Editor, PluginApp


class DividendsApp(PluginApp):
    name = "stockmaniac.plugins.dividends"
    plugins = [
        Editor(
            "dividend_editor",
            _("Add dividend"),
            order=300,
            needs_position=False,
            redirect_to="dividend_display",
        ),
        Editor("dividend_display", _("Dividends"), order=310, needs_position=False),
    ]
