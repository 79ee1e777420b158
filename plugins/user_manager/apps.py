from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import External, Group, PluginApp, SubPage


class UserManagerApp(PluginApp):
    name = "stockmaniac.plugins.user_manager"
    plugins = [
        External(
            "user_manager",
            _("Administration"),
            order=900,
            group=Group.SETUP,
            admins_only=True,
            keywords=_("accounts, users, reset password"),
            pages=[
                SubPage("grants", _("Plugins"), _("permissions, access, ACL")),
                SubPage("defaults", _("Defaults")),
                SubPage("backups", _("Backups"), _("backup, restore")),
                SubPage("log", _("Log")),
            ],
        )
    ]
