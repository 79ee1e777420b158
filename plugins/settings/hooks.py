"""A user's settings in an export and in the search box."""

from collections.abc import Container, Iterator
from typing import Any

from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.account_settings import ACCOUNT_SETTINGS, BASE_CURRENCY, TIME_ZONE
from stockmaniac.accounts.models import User
from stockmaniac.importing.parts import EXPORT_PARTS, GoneError, Incoming, Item, Outgoing, Part
from stockmaniac.pages.searching import SEARCHES, Result, Search, found_settings
from stockmaniac.registry.catalog import catalog
from stockmaniac.registry.installation import SettingGroup
from stockmaniac.registry.models import StoredSetting
from stockmaniac.registry.setting_types import Setting

# The figures depend on these, and another installation may have other defaults.
_ALWAYS = (BASE_CURRENCY, TIME_ZONE)


def _write(outgoing: Outgoing) -> Iterator[Item]:
    preferences = outgoing.owner.preferences
    for setting in _settings(catalog.plugins).values():
        if preferences.is_changed(setting) or setting in _ALWAYS:
            yield {"key": setting.key, "value": preferences[setting]}


def _read(incoming: Incoming, item: Item) -> bool:
    """Only an empty book takes them: one that is in use keeps its currency and its looks."""
    setting, value = _settings(incoming.owner.permitted).get(item["key"]), item["value"]
    if setting is None or not setting.accepts(value):
        raise GoneError
    if not incoming.is_first or incoming.owner.preferences[setting] == value:
        return False
    incoming.owner.preferences[setting] = value
    return True


def _settings(plugins: Container[str]) -> dict[str, Setting[Any]]:
    declared = [s for each in catalog.with_settings if each.name in plugins for s in each.settings]
    return {setting.key: setting for setting in (*ACCOUNT_SETTINGS.settings, *declared)}


def _search(user: User, text: str) -> Iterator[Result]:
    permitted = (each for each in catalog.with_settings if each.name in user.permitted)
    groups = [ACCOUNT_SETTINGS, *(SettingGroup(each.title, each.settings) for each in permitted)]
    return found_settings(groups, "settings:index", text)


SEARCHES.add(Search(_("Settings"), _search), plugin="settings")
EXPORT_PARTS.add(Part("settings", _("Settings"), [StoredSetting], _write, _read), plugin="settings")
