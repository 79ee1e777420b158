"""What the feature bar and the editor bar offer, and where a form may lead."""

from collections.abc import Container, Iterable
from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from stockmaniac.registry.catalog import catalog
from stockmaniac.registry.contract import Editor, External, Group

GROUP_TITLES = {
    Group.ANALYSIS: _("Analysis"),
    Group.MARKET: _("Market"),
    Group.RECORDS: _("Records"),
    Group.SETUP: _("Setup"),
}


def feature_bar(permitted: Container[str]) -> list[tuple[Group, list[External]]]:
    """The permitted external plugins by menu, without empty menus."""
    plugins = [plugin for plugin in catalog.of_type(External) if plugin.name in permitted]
    menus = [(group, [plugin for plugin in plugins if plugin.group is group]) for group in Group]
    return [(group, members) for group, members in menus if members]


def editor_bar(permitted: Container[str], *, has_position: bool) -> list[Editor]:
    """The permitted editors that have something to show."""
    return [
        editor
        for editor in catalog.of_type(Editor)
        if editor.name in permitted and (has_position or not editor.needs_position)
    ]


class EditorGroups(NamedTuple):
    actions: list[Editor]
    """Things to do, which lead on to a display."""
    tabs: list[Editor]
    occasional: list[Editor]


def grouped(editors: Iterable[Editor], *, has_position: bool) -> EditorGroups:
    groups = EditorGroups([], [], [])
    for editor in editors:
        if editor.is_occasional and has_position:
            groups.occasional.append(editor)
        else:
            (groups.actions if editor.redirect_to else groups.tabs).append(editor)
    return groups


def redirect_target(
    editor: str, requested: str | None, permitted: Container[str], *, has_position: bool
) -> str:
    """The editor to open after a save: the form's wish, the declared one, or the same again."""
    plugin = catalog.plugins[editor]
    declared = plugin.redirect_to if isinstance(plugin, Editor) else None
    valid = {each.name for each in editor_bar(permitted, has_position=has_position)}
    return next((name for name in (requested, declared) if name and name in valid), editor)
