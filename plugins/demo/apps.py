from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import Hidden, PluginApp


class DemoApp(PluginApp):
    name = "stockmaniac.plugins.demo"
    plugins = [Hidden("demo", _("Demo"))]
