from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import External, Group, PluginApp


class ImporterApp(PluginApp):
    name = "stockmaniac.plugins.importer"
    plugins = [
        External(
            "importer",
            _("Import"),
            group=Group.RECORDS,
            order=700,
            keywords=_("upload, broker, bank, CSV"),
        )
    ]
