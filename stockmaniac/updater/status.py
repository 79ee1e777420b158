"""How a user's background work stands, and asking for some of it now."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property

import numpy as np
from django.core.cache import cache
from django.db.models import TextChoices
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.models import User
from stockmaniac.notation import display
from stockmaniac.registry.preferences import Preferences
from stockmaniac.updater.models import Worker, WorkItem
from stockmaniac.updater.queue import schedule
from stockmaniac.updater.work import WORK_KINDS, FetchError, Subject, WorkKind

# Asked again sooner than this, a source has nothing new to say.
COOLING = timedelta(seconds=30)
MOST_WISHES = 50
WISH_PERIOD = timedelta(minutes=10)
# From the Thursday before Easter to the Tuesday after it.
_LONGEST_HOLIDAY_WEEKDAYS = 3


class State(TextChoices):
    RUNNING = "running", _("Updating")
    QUEUED = "queued", _("Queued")
    FAILED = "failed", _("Failed")
    WAITING = "waiting", _("Waiting")
    FRESH = "fresh", _("Up to date")
    OLD = "old", _("Out of date")
    IDLE = "idle", _("Not needed")
    OFF = "off", _("Not updated")


@dataclass(frozen=True)
class Status:
    """One subject, with the items of its kind and of that kind's parts."""

    kind: WorkKind
    subject: Subject
    items: Sequence[WorkItem]
    is_served: bool
    """Whether any living process does this kind of work."""

    @property
    def name(self) -> str:
        return f"{self.kind.name}/{self.subject.key}"

    @cached_property
    def state(self) -> State:
        if any(item.is_running for item in self.items):
            return State.RUNNING
        if self.is_served and self.next_try and self.next_try <= timezone.now():
            return State.QUEUED
        if self.error:
            return State.FAILED
        if not (self.is_served and self.items):
            return State.IDLE if self.is_served else State.OFF
        if any(map(_is_put_off, self.items)):
            return State.WAITING
        return State.OLD if self.stopped_on else State.FRESH

    @cached_property
    def stopped_on(self) -> date | None:
        """The day of the source's latest figure, if no holiday explains its age."""
        newest = max(filter(None, (item.newest for item in self.items)), default=None)
        age = np.busday_count(newest, timezone.now().date()) if newest else 0
        return newest if age > _LONGEST_HOLIDAY_WEEKDAYS else None

    @property
    def is_busy(self) -> bool:
        return self.state in {State.RUNNING, State.QUEUED}

    @cached_property
    def error(self) -> str:
        errors = (item.error_in_words for item in self.items if item.last_error)
        return " ".join(dict.fromkeys(errors))

    @property
    def note(self) -> str:
        notes = [item.note_in_words for item in self.items if item.note]
        if self.state is State.OLD:
            notes.append(_("The source has nothing after %s.") % display.day(self.stopped_on))
        return " ".join(dict.fromkeys(notes))

    @property
    def last_success(self) -> datetime | None:
        return max(filter(None, (item.last_success for item in self.items)), default=None)

    @property
    def next_try(self) -> datetime | None:
        times = (item.due for item in self.items if item.due and not item.waits_for_id)
        return min(times, default=None)


def served_kinds() -> set[str]:
    """The kinds of work that are switched on, and that a living process does."""
    living = Worker.objects.filter(lease__gt=timezone.now()).values_list("kinds", flat=True)
    offered, preferences = {name for kinds in living for name in kinds}, Preferences()
    return {k.name for k in WORK_KINDS if k.name in offered and preferences[k.workers_setting]}


def statuses(user: User) -> list[Status]:
    """Everything that is kept fresh for this user."""
    served, found = served_kinds(), []
    for kind in WORK_KINDS.permitted(user.permitted):
        subjects = list(kind.subjects(user)) if kind.subjects else []
        items = defaultdict(list)
        mine = WorkItem.objects.filter(key__in=[subject.key for subject in subjects])
        for item in mine.filter(kind__in=[kind.name, *_parts(kind)]):
            items[item.key].append(item)
        found += [Status(kind, each, items[each.key], kind.name in served) for each in subjects]
    return found


def count_wish(user: User) -> None:
    """Raise FetchError if this user has been sending too many requests to the sources."""
    key, now = f"updater:wishes:{user.pk}", timezone.now()
    recent = [time for time in cache.get(key, ()) if now - time < WISH_PERIOD]
    if len(recent) >= MOST_WISHES:
        raise FetchError(str(_("You have asked the sources very often. Wait a few minutes.")))
    cache.set(key, [*recent, now], WISH_PERIOD.total_seconds())


def update_now(user: User, chosen: Sequence[Status]) -> int:
    """Put these at the front of the queue, unless they were just done. Gives how many were."""
    count_wish(user)
    asked = [each for each in chosen if not _is_just_done(each)]
    keys = defaultdict(list)
    for status in asked:
        keys[status.kind.name].append(status.subject.key)
        # A part costs a request for each subject, so of many only those that are behind go too.
        behind = [item.kind for item in status.items if item.failures or _is_put_off(item)]
        for part in _parts(status.kind) if len(chosen) == 1 else behind:
            keys[part].append(status.subject.key)
    for kind, of_kind in keys.items():
        schedule(kind, of_kind, WorkItem.ASKED_FOR)
    return len(asked)


def _parts(kind: WorkKind) -> list[str]:
    """Those that fetch more about the same subjects. Local upkeep has keys of its own."""
    parts = (part for part in WORK_KINDS if part.part_of == kind.name)
    return [part.name for part in parts if part.needs_network and not part.subjects]


def _is_put_off(item: WorkItem) -> bool:
    if item.waits_for_id or not (item.last_success and item.last_try):
        return True
    return item.last_success < item.last_try


def _is_just_done(status: Status) -> bool:
    items = [item for item in status.items if item.kind == status.kind.name or item.failures]
    just_now = timezone.now() - COOLING
    return bool(items) and all(
        item.is_running or (not _is_put_off(item) and (item.last_try or just_now) > just_now)
        for item in items
    )
