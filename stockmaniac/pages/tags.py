"""The template tags of the frame. Every template has them."""

from functools import cache
from typing import Any

from django.conf import settings
from django.contrib.staticfiles.storage import staticfiles_storage
from django.template import Context, Library
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from stockmaniac.accounts.account_settings import THEME
from stockmaniac.accounts.acl import undecided_plugins
from stockmaniac.notation import display
from stockmaniac.pages.place import path_of
from stockmaniac.pages.unread import UNREAD_COUNTS
from stockmaniac.registry import bars
from stockmaniac.registry.contract import Group
from stockmaniac.registry.themes import installed_themes
from stockmaniac.safekeeping.daily import backup_is_failing

register = Library()


@register.simple_tag(takes_context=True)
def here(context: Context, view: str | None = None, *args: object, **changes: object) -> str:
    """A link that keeps the main page's selection. See `Place.url`."""
    url: str = context["place"].url(view, *args, **changes)
    return url


@register.simple_tag
@cache
def static(path: str) -> str:
    """Every page has dozens, and Django's tag works each out anew."""
    return staticfiles_storage.url(path)


@register.inclusion_tag("frame/themes.html", takes_context=True)
def theme_links(context: Context) -> dict[str, Any]:
    preferences = getattr(context.get("request"), "preferences", None)
    return {
        "themes": installed_themes(),
        "chosen": preferences[THEME] if preferences else THEME.default,
    }


@register.inclusion_tag("frame/feature_bar.html", takes_context=True)
def feature_bar(context: Context) -> dict[str, Any]:
    request = context["request"]
    namespace = request.resolver_match.namespace if request.resolver_match else ""
    menus = [
        {
            "title": bars.GROUP_TITLES[group],
            "plugins": plugins,
            "query": _selection(context) if group is Group.ANALYSIS else "",
            "selected": any(p.name == namespace for p in plugins),
        }
        for group, plugins in bars.feature_bar(request.user.permitted)
    ]
    counts = (count(request.user) for count in UNREAD_COUNTS.permitted(request.user.permitted))
    return {
        "menus": menus,
        "unread": [each for each in counts if each.number],
        "namespace": namespace,
        "on_main_page": "place" in context,
    }


def _selection(context: Context) -> str:
    """What the open page is about, as the query for an analysis page."""
    if focus := context.get("focus"):
        return str(focus.query)
    place = context.get("place")
    return f"?portfolio={place.portfolio.pk}" if place and place.portfolio else ""


@register.simple_tag
def number_marks() -> str:
    """The thousands mark and the decimal mark, for the charts."""
    marks = display.number_format()
    return marks.thousands + marks.decimal


register.simple_tag(path_of)
register.simple_tag(display.hides_amounts)
register.simple_tag(display.percent_sign)
register.simple_tag(undecided_plugins)
register.simple_tag(backup_is_failing)


@register.simple_tag
def single_sign_on_name() -> str:
    return str(settings.OIDC_NAME)


@register.simple_tag
def is_demo() -> bool:
    return bool(settings.DEMO)


@register.simple_tag(takes_context=True)
def tab(
    context: Context, title: str, view: str, *args: object, query: str = "", also: str = ""
) -> SafeString:
    """A link in a row of tabs, marked while its page is open, or a route that `also` names."""
    url, request = reverse(view, args=args), context["request"]
    is_open = url == request.path or request.resolver_match.url_name in also.split()
    marks = SafeString(' class="selected" aria-current="page"' if is_open else "")
    return format_html('<a href="{}{}"{}>{}</a>', url, query, marks, title)
