from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import Editor, PluginApp


class InfoDisplayApp(PluginApp):
    name = "stockmaniac.plugins.info_display"
    plugins = [Editor("info_display", _("Overview"), order=100)]
