"""Forms made from the declarations of settings, for a user's values or an admin's defaults."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django import forms
from django.db import transaction
from django.http import QueryDict

from stockmaniac.registry.installation import SettingGroup
from stockmaniac.registry.preferences import Preferences
from stockmaniac.registry.setting_types import Setting


@dataclass(frozen=True)
class Row:
    field: forms.BoundField
    default: str | None
    """In words, where the value differs from it."""


class SettingsForm(forms.Form):
    """One group of settings. It takes a page's POST only if that names the group."""

    def __init__(
        self,
        group: SettingGroup,
        preferences: Preferences,
        data: QueryDict,
        *,
        locked: bool = False,
    ) -> None:
        self.settings = {setting.key: setting for setting in group.settings}
        self.name = group.settings[0].key
        super().__init__(
            data if data.get("group") == self.name else None,
            initial={key: preferences[setting] for key, setting in self.settings.items()},
        )
        self.title, self.preferences, self.locked = group.title, preferences, locked
        for key, setting in self.settings.items():
            self.fields[key] = setting.form_field()
            self.fields[key].disabled = locked

    def is_named_in(self, data: QueryDict) -> bool:
        return not self.settings.keys().isdisjoint({*data, data.get("group"), data.get("reset")})

    def rows(self) -> Iterator[Row]:
        for key, setting in self.settings.items():
            default = setting.in_words(self.preferences.default(setting))
            yield Row(self[key], default if self.preferences.is_changed(setting) else None)

    @transaction.atomic
    def save(self) -> list[Setting[Any]] | None:
        """Store the values, and reset the one whose button was pressed.

        Gives the settings that have changed, or None if nothing valid was sent.
        """
        if not self.is_bound or self.locked:
            return None
        to_reset = self.data.get("reset", "")
        self.errors.pop(to_reset, None)
        if self.errors:
            return None
        changed = []
        for key, setting in self.settings.items():
            if key == to_reset:
                self.preferences.reset(setting)
            elif self.cleaned_data[key] != _as_cleaned(self.initial[key]):
                self.preferences[setting] = self.cleaned_data[key]
            else:
                continue
            changed.append(setting)
        return changed


def _as_cleaned(value: object) -> object:
    return list(value) if isinstance(value, tuple) else value
