from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import Integrated, PluginApp, Slot


class SelectDayApp(PluginApp):
    name = "stockmaniac.plugins.select_day"
    plugins = [Integrated("select_day", _("Day"), slots={Slot.TOOLBAR: "panels.day_picker"})]
