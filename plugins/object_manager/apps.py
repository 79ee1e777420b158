from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import External, Group, PluginApp


class ObjectManagerApp(PluginApp):
    name = "stockmaniac.plugins.object_manager"
    plugins = [External("object_manager", _("Securities"), group=Group.MARKET, order=400)]
