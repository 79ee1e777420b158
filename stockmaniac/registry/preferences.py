"""The values of settings: the user's own, else the admin's default, else the declared one."""

import json
from typing import TypeVar, cast

from django.db.models import Q

from stockmaniac.registry.models import StoredSetting
from stockmaniac.registry.setting_types import Following, Setting

T = TypeVar("T")


class Preferences:
    """One user's settings, read once. Without a user, the installation's defaults."""

    def __init__(self, user_id: int | None = None) -> None:
        self._user_id = user_id
        rows = StoredSetting.objects.filter(Q(user=user_id) | Q(user=None))
        self._stored: dict[tuple[int | None, str], object] = {
            (user, key): value for user, key, value in rows.values_list("user", "key", "value")
        }

    def __getitem__(self, setting: Setting[T]) -> T:
        return self._stored_or(self._user_id, setting, self.default(setting))

    def __setitem__(self, setting: Setting[T], value: T) -> None:
        if not setting.accepts(value):
            raise ValueError(f"{value!r} is not a value for {setting.key}")
        # As JSON, because a list and a tuple are the same value.
        is_default = json.dumps(value) == json.dumps(self.default(setting))
        if is_default and not isinstance(setting, Following):  # whose default moves
            self.reset(setting)
        else:
            self._stored[self._user_id, setting.key] = value
            StoredSetting.objects.filter(Q(user=self._user_id)).update_or_create(
                key=setting.key,
                defaults={"value": value},
                create_defaults={"value": value, "user_id": self._user_id},
            )

    def default(self, setting: Setting[T]) -> T:
        """What the value is after a reset."""
        if isinstance(setting, Following):
            return cast(T, self._followed(setting))
        if self._user_id is None:
            return setting.default
        return self._stored_or(None, setting, setting.default)

    def is_changed(self, setting: Setting[T]) -> bool:
        """Whether it has a value of its own, and so does not follow the default."""
        return (self._user_id, setting.key) in self._stored

    def reset(self, setting: Setting[T]) -> None:
        """Follow the default again."""
        self._stored.pop((self._user_id, setting.key), None)
        StoredSetting.objects.filter(user=self._user_id, key=setting.key).delete()

    def _followed(self, setting: Following) -> str:
        """The admin's default goes with the admin's default of the leader, and with no other."""
        leading = self[setting.leader]
        usual = setting.usual.get(leading, setting.default)
        if self._user_id is None or leading != self.default(setting.leader):
            return usual
        return self._stored_or(None, setting, usual)

    def _stored_or(self, user_id: int | None, setting: Setting[T], fallback: T) -> T:
        value = self._stored.get((user_id, setting.key))
        # A stored value can outlive its choice, as when a theme is removed.
        return value if value is not None and setting.accepts(value) else fallback
