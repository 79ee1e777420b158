from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import External, Group, PluginApp


class ExporterApp(PluginApp):
    name = "stockmaniac.plugins.exporter"
    plugins = [
        External(
            "exporter",
            _("Export"),
            group=Group.RECORDS,
            order=710,
            keywords=_("download, backup, CSV"),
        )
    ]
