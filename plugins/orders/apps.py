from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import Editor, PluginApp


class OrdersApp(PluginApp):
    name = "stockmaniac.plugins.orders"
    plugins = [
        Editor(
            "order_editor",
            _("Buy or sell"),
            order=200,
            needs_position=False,
            redirect_to="order_display",
        ),
        Editor(
            "order_display",
            _("Orders"),
            order=210,
            needs_position=False,
            keywords=_("transactions, trades, purchases, sales"),
        ),
    ]
