from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import External, Group, PluginApp


class UserManagerApp(PluginApp):
    name = "stockmaniac.plugins.user_manager"
    plugins = [
        External(
            "user_manager", _("Administration"), order=900, group=Group.SETUP, admins_only=True
        )
    ]
