from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import Hidden, PluginApp


class FormatsApp(PluginApp):
    name = "stockmaniac.plugins.formats"
    plugins = [Hidden("formats", _("File formats"))]
