"""The installed plugins, checked and ready for use."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from typing import Any, TypeVar

from django.apps import apps
from django.urls import URLPattern, URLResolver, include, path
from django.utils.module_loading import import_string, module_has_submodule

from stockmaniac.registry.contract import (
    CONTRACT_VERSION,
    BrokenPluginError,
    Editor,
    External,
    Hidden,
    Integrated,
    Plugin,
    PluginApp,
    Slot,
)
from stockmaniac.registry.discovery import blaming

P = TypeVar("P", bound=Plugin)

RESERVED_NAMES = frozenset(
    {"account", "acl", "healthz", "login", "logout", "search", "setup", "static"}
)


@dataclass
class Catalog:
    """Every plugin by name, in bar order."""

    plugins: dict[str, Plugin] = field(default_factory=dict)
    apps: dict[str, PluginApp] = field(default_factory=dict)

    def load(self, plugin_apps: Iterable[PluginApp]) -> None:
        """Take in the declarations, or raise BrokenPluginError for the first that is wrong."""
        for app in plugin_apps:
            if app.contract_version != CONTRACT_VERSION:
                problem = (
                    f"it needs contract {app.contract_version}, and this is {CONTRACT_VERSION}"
                )
                raise BrokenPluginError(app.name, problem)
            if not isinstance(app.plugins, list | tuple) or not app.plugins:
                raise BrokenPluginError(app.name, "`plugins` must be a list of its entries")
            for plugin in app.plugins:
                self._add(app, plugin)
        self.plugins = dict(sorted(self.plugins.items(), key=lambda item: item[1].order))
        for plugin in self.plugins.values():
            with blaming(plugin.name):
                problem = next(self._problems(plugin), "")
            if problem:
                raise BrokenPluginError(plugin.name, problem)

    def of_type(self, kind: type[P]) -> list[P]:
        """The plugins of one of the four types."""
        return [plugin for plugin in self.plugins.values() if isinstance(plugin, kind)]

    @cached_property
    def under_acl(self) -> list[Plugin]:
        """The plugins that need a grant."""
        return [plugin for plugin in self.plugins.values() if plugin.under_acl]

    @cached_property
    def grantable(self) -> list[Plugin]:
        """Those of them that a grant opens."""
        return [each for each in self.under_acl if not getattr(each, "admins_only", False)]

    @cached_property
    def with_settings(self) -> list[Plugin]:
        """The plugins that declare any."""
        return [plugin for plugin in self.plugins.values() if plugin.settings]

    def panels(self, slot: Slot) -> list[tuple[Integrated, Callable[..., Any]]]:
        """The integrated plugins that fill a slot, each with its function."""
        return [
            (plugin, self._resolve(plugin, plugin.slots[slot]))
            for plugin in self.of_type(Integrated)
            if slot in plugin.slots
        ]

    def urlpatterns(self) -> list[URLResolver]:
        """Each plugin's URLs under its name, which is their namespace too."""
        mounted = []
        for plugin in self.plugins.values():
            with blaming(plugin.name):
                patterns = self._patterns(plugin)
            if isinstance(plugin, Editor | External) and not any(
                getattr(pattern, "name", None) == "index" for pattern in patterns
            ):
                problem = f"its urls.py needs a list `{plugin.name}` with a path named 'index'"
                raise BrokenPluginError(plugin.name, problem)
            mounted.append(path(f"{plugin.name}/", include((patterns, plugin.name))))
        return mounted

    def _patterns(self, plugin: Plugin) -> list[URLPattern | URLResolver]:
        app = self.apps[plugin.name]
        if not module_has_submodule(app.module, "urls"):
            return []
        return list(getattr(import_module(f"{app.name}.urls"), plugin.name, []))

    def _add(self, app: PluginApp, plugin: object) -> None:
        if not isinstance(plugin, Integrated | Editor | External | Hidden):
            raise BrokenPluginError(app.name, f"{plugin!r} is not one of the four plugin types")
        if not re.fullmatch(r"[a-z][a-z0-9_]{0,59}", str(plugin.name)):
            raise BrokenPluginError(app.name, f"{plugin.name!r} is not a lower-case identifier")
        if plugin.name in self.plugins or plugin.name in RESERVED_NAMES:
            raise BrokenPluginError(app.name, f"the name {plugin.name!r} is taken")
        self.plugins[plugin.name], self.apps[plugin.name] = plugin, app

    def _problems(self, plugin: Plugin) -> Iterator[str]:
        for setting in plugin.settings:
            if not setting.key.startswith(f"{plugin.name}."):
                yield f"the setting {setting.key!r} must begin with '{plugin.name}.'"
            if not setting.accepts(setting.default):
                yield f"the setting {setting.key!r} does not accept its own default"
        target = plugin.redirect_to if isinstance(plugin, Editor) else None
        if target and not isinstance(self.plugins.get(target), Editor):
            yield f"its redirect target {target!r} is not an installed editor"
        for slot, function in plugin.slots.items() if isinstance(plugin, Integrated) else ():
            if slot not in set(Slot):
                yield f"the main page has no slot {slot!r}"
            if not callable(self._resolve(plugin, function)):
                yield f"{function!r} is not a function"

    def _resolve(self, plugin: Plugin, dotted_path: str) -> Any:
        return import_string(f"{self.apps[plugin.name].name}.{dotted_path}")


catalog = Catalog()


def load_installed() -> None:
    """Fill the catalog, and let each plugin add to the hooks."""
    installed = [app for app in apps.get_app_configs() if isinstance(app, PluginApp)]
    catalog.load(installed)
    for app in installed:
        if module_has_submodule(app.module, "hooks"):
            with blaming(app.name):
                import_module(f"{app.name}.hooks")
