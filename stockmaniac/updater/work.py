"""What a kind of background work is, and how a piece of it can end."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from datetime import date, datetime, timedelta
from typing import Any

from django.db.models import Model
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from stockmaniac.accounts.models import User
from stockmaniac.registry.hooks import Hook
from stockmaniac.registry.installation import INSTALLATION_SETTINGS, SettingGroup
from stockmaniac.registry.setting_types import Count, Setting

MOST_WORKERS = 16


class FetchError(Exception):
    """An outside service failed. The message is for the user."""

    def __init__(self, message: str, *, retry_at: datetime | None = None) -> None:
        super().__init__(message)
        self.retry_at = retry_at

    @property
    def outcome(self) -> "Outcome":
        return Outcome(error=str(self), due=self.retry_at)


class PostponedError(FetchError):
    """A source may not be asked before `retry_at`. Nothing has gone wrong."""

    @property
    def outcome(self) -> "Outcome":
        return Outcome(note=str(self), due=self.retry_at, postponed=True)


class PausedError(FetchError):
    """A source has refused us, and is left alone until `retry_at`."""

    @property
    def outcome(self) -> "Outcome":
        return Outcome(error=str(self), due=self.retry_at, postponed=True)


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """How one item went. The default is success."""

    error: str = ""
    note: str = ""
    """Something for the user that is no failure."""
    newest: date | None = None
    """The day of the source's latest price or rate. An old one is not shown as up to date."""
    due: datetime | None = None
    """When to do it next. Without it: after the kind's `every`, or a failure's growing pause."""
    waits_for: tuple[str, str] | None = None
    """The kind and key of an item that must succeed first. This one is then done again."""
    postponed: bool = False
    """Not done. If the key is `SOURCE:…`, all that is due from that source is put off with it."""


@dataclass(frozen=True)
class Subject:
    """An item as one user knows it."""

    key: str
    name: str
    detail: str = ""
    url: str = ""


@dataclass(frozen=True)
class WorkKind:
    name: str
    title: StrOrPromise
    _: KW_ONLY
    wanted: Callable[[], Collection[str]]
    """The keys of everything to keep fresh. New ones are due at once, and the others dropped."""
    run: Callable[[Sequence[str]], Mapping[str, Outcome]]
    """Does a batch. A key that is left out has succeeded; a FetchError fails them all."""
    every: timedelta | None
    """None for work that is done once."""
    batch_size: int = 1
    workers: int = 1
    """Threads in each process, until an admin says otherwise."""
    needs_network: bool = True
    """If not, it also runs with STOCKMANIAC_UPDATER=off, and in the demo."""
    subjects: Callable[[User], Iterable[Subject]] | None = None
    """The items that a user may see the state of, and update."""
    part_of: str = ""
    """A kind that this one is started and shown with."""

    @property
    def workers_setting(self) -> Count:
        label = format_lazy(_("Workers: {work}"), work=self.title)
        hint = _("In each process. 0 switches this work off.")
        return Count(f"updater.{self.name}_workers", label, self.workers, hint, most=MOST_WORKERS)


class _WorkKinds(Hook[WorkKind]):
    """Each kind brings a setting for its number of workers."""

    def __init__(self) -> None:
        super().__init__()
        self._settings: list[Setting[Any]] = []
        INSTALLATION_SETTINGS.add(SettingGroup(_("Background work"), self._settings), plugin=None)

    def add(self, item: WorkKind, *, plugin: str | None) -> WorkKind:
        if any(kind.name == item.name for kind in self):
            raise LookupError(f"there already is work of the kind {item.name!r}")
        self._settings.append(item.workers_setting)
        return super().add(item, plugin=plugin)


WORK_KINDS = _WorkKinds()

PLANNING_STAMPS = Hook[Callable[[], object]]()
"""Each cheaply gives a value. When one changes, the kinds are asked at once what they want."""


@dataclass(frozen=True)
class TableUse:
    model: type[Model]
    privileges: str = "SELECT"
    """As in SQL's GRANT."""


UPDATER_TABLES = Hook[TableUse]()
"""What `update quotes` and `update rates` need of a plugin's tables, under a restricted role."""


def kinds_named(names: Collection[str]) -> list[WorkKind]:
    """Those kinds, with their parts. Without names, all."""
    return [kind for kind in WORK_KINDS if not names or {kind.name, kind.part_of} & set(names)]
