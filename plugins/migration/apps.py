from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import Hidden, PluginApp


class MigrationApp(PluginApp):
    name = "stockmaniac.plugins.migration"
    plugins = [Hidden("migration", _("Migration"))]
