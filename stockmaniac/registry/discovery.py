"""Find the plugin apps: those that come with StockManiac, and those of other packages."""

import pkgutil
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.metadata import entry_points

from stockmaniac.registry.contract import BrokenPluginError, PluginApp

BUILT_IN = "stockmaniac.plugins"
ENTRY_POINT_GROUP = "stockmaniac.plugins"


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Report whatever goes wrong inside as that plugin's fault."""
    try:
        yield
    except BrokenPluginError:
        raise
    except Exception as error:
        raise BrokenPluginError(name, f"{type(error).__name__}: {error}") from error


def find_apps() -> list[str]:
    """The packages to add to INSTALLED_APPS."""
    modules = pkgutil.iter_modules(import_module(BUILT_IN).__path__)
    packages = [f"{BUILT_IN}.{module.name}" for module in modules if module.ispkg]
    packages += sorted({point.module for point in entry_points(group=ENTRY_POINT_GROUP)})
    for package in packages:
        with blaming(package):
            declared = vars(import_module(f"{package}.apps")).values()
        if not any(app in PluginApp.__subclasses__() and app.name == package for app in declared):
            raise BrokenPluginError(
                package, f"its apps.py has no PluginApp with name = {package!r}"
            )
    return packages
