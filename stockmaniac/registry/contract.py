"""What a plugin declares.

A declaration is read before Django has loaded any model, so it names its code by dotted paths
inside its own app, and is checked once everything is loaded.
"""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import StrEnum
from typing import Any, ClassVar

from django.apps import AppConfig
from django_stubs_ext import StrOrPromise

from stockmaniac.registry.setting_types import Setting

CONTRACT_VERSION = 1


class Slot(StrEnum):
    """The places on the main page that integrated plugins fill."""

    NAVIGATION = "navigation"
    TOOLBAR = "toolbar"
    MAIN = "main"


class Group(StrEnum):
    """The menus of the feature bar, in order."""

    ANALYSIS = "analysis"
    MARKET = "market"
    RECORDS = "records"
    SETUP = "setup"


@dataclass(frozen=True)
class SubPage:
    """A further page of a plugin for the search box to find, by the name of its URL."""

    name: str
    title: StrOrPromise
    keywords: StrOrPromise = ""


@dataclass(frozen=True)
class Plugin:
    """One entry. If `urls.py` of its app has a list of this name, that is served at /NAME/."""

    name: str
    title: StrOrPromise
    _: KW_ONLY
    order: int = 500
    """Lower comes first in a bar or slot."""
    settings: Sequence[Setting[Any]] = ()
    keywords: StrOrPromise = ""
    """What people type into the search box to find it, besides its title."""

    under_acl: ClassVar[bool] = False


@dataclass(frozen=True, kw_only=True)
class Integrated(Plugin):
    """Part of the main page. Each slot names a function from the page's `Place` to HTML."""

    slots: Mapping[Slot, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Editor(Plugin):
    """Opens in the main page's editor pane, from the editor bar."""

    needs_position: bool = True
    """If not, it is offered for whole portfolios too."""
    redirect_to: str | None = None
    """The editor that opens after a save, unless the form names another.

    An editor that has one is just a form: a button in the bar, and not offered to read guests.
    """
    is_occasional: bool = False
    """If so, a position's editor bar keeps it under More."""

    under_acl = True


@dataclass(frozen=True, kw_only=True)
class External(Plugin):
    """A page of its own, listed in the feature bar."""

    group: Group = Group.RECORDS
    admins_only: bool = False
    pages: Sequence[SubPage] = ()

    under_acl = True


@dataclass(frozen=True)
class Hidden(Plugin):
    """Never offered; called by code that knows of it."""


class PluginApp(AppConfig):
    """The base of a plugin's `apps.py`. Its `hooks.py`, if any, is imported at start-up."""

    default = False
    plugins: Sequence[Plugin] = ()
    contract_version = CONTRACT_VERSION

    def __init_subclass__(cls) -> None:
        # Otherwise Django cannot choose between the subclass and this imported base.
        cls.default = True


class BrokenPluginError(Exception):
    """A plugin cannot be used as it is declared."""

    def __init__(self, name: str, problem: object) -> None:
        super().__init__(f"The plugin {name} is broken: {problem}")
