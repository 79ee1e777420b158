from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import Editor, PluginApp


class CommentsApp(PluginApp):
    name = "stockmaniac.plugins.comments"
    plugins = [Editor("comments", _("Comments"), order=640, needs_position=False)]
