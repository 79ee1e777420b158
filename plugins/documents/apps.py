from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import Editor, External, Group, PluginApp


class DocumentsApp(PluginApp):
    name = "stockmaniac.plugins.documents"
    label = "documents_plugin"  # the core's service has the plain name
    plugins = [
        External(
            "documents",
            _("Documents"),
            group=Group.RECORDS,
            order=100,
            keywords=_("files, PDF, statements, receipts"),
        ),
        Editor("position_documents", _("Documents"), order=620, needs_position=False),
    ]
