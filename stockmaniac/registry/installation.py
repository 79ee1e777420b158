"""Settings of the whole installation. Admins set them; read one as `Preferences()[SETTING]`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django_stubs_ext import StrOrPromise

from stockmaniac.registry.hooks import Hook
from stockmaniac.registry.setting_types import Setting


class SettingGroup(NamedTuple):
    title: StrOrPromise
    settings: Sequence[Setting[Any]]


INSTALLATION_SETTINGS = Hook[SettingGroup]()
