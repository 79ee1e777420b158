from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.contract import Editor, External, Group, PluginApp, SubPage


class NewsApp(PluginApp):
    name = "stockmaniac.plugins.news"
    plugins = [
        External(
            "news",
            _("News"),
            group=Group.MARKET,
            order=300,
            pages=[SubPage("feeds", _("Feeds"), _("RSS, Atom, OPML, subscriptions"))],
        ),
        Editor("position_news", _("News"), order=600),
    ]
