from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import Editor, External, Group, PluginApp
from stockmaniac.registry.setting_types import Select

TAX_YEAR_BEGINS = Select(
    "documents.tax_year_begins",
    _("The tax year begins on"),
    "01-01",
    choices=[
        ("01-01", _("1 January")),
        ("03-01", _("1 March")),
        ("04-01", _("1 April")),
        ("04-06", _("6 April")),
        ("07-01", _("1 July")),
    ],
)


class DocumentsApp(PluginApp):
    name = "stockmaniac.plugins.documents"
    label = "documents_plugin"  # the core's service has the plain name
    plugins = [
        External(
            "documents", _("Documents"), group=Group.RECORDS, order=100, settings=[TAX_YEAR_BEGINS]
        ),
        Editor("position_documents", _("Documents"), order=620, needs_position=False),
    ]
