from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import External, Group, PluginApp, SubPage


class ApiApp(PluginApp):
    name = "stockmaniac.plugins.api"
    plugins = [
        External(
            "api",
            _("API access"),
            group=Group.SETUP,
            order=400,
            keywords=_("tokens, apps, OAuth"),
            pages=[SubPage("docs", _("API reference"))],
        )
    ]
