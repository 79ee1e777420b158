from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import Editor, PluginApp


class CorporateActionsApp(PluginApp):
    name = "stockmaniac.plugins.corporate_actions"
    plugins = [Editor("corporate_actions", _("Corporate actions"), order=500, is_occasional=True)]
