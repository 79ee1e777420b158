"""The daily backup, as a kind of background work."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.conf import settings
from django.db import DatabaseError
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.models import User
from stockmaniac.safekeeping.failures import SafekeepingError, explained
from stockmaniac.safekeeping.folder import Occasion, back_up, kept_backups
from stockmaniac.updater.models import WorkItem
from stockmaniac.updater.queue import schedule
from stockmaniac.updater.work import Outcome, WorkKind

KEY = "daily"
EVERY = timedelta(days=1)


def last_run() -> WorkItem | None:
    return WorkItem.objects.filter(kind=WORK.name, key=KEY).first()


def last_made() -> datetime | None:
    """By the folder. After a restore or a move, the database remembers files that are not here."""
    return next((backup.made for backup in kept_backups(Occasion.DAILY)), None)


def next_due(run: WorkItem) -> datetime | None:
    """As planned, or sooner if the folder would be left without a backup of the last day."""
    if run.failures or not run.due:
        return run.due
    made, now = last_made(), timezone.now()
    return min(run.due, max(made + EVERY, now) if made else now)


def backup_is_failing() -> bool:
    return bool(settings.BACKUPS_KEPT) and bool((run := last_run()) and run.failures)


def _wanted() -> list[str]:
    # An installation that has lost its data must not push the good backups out.
    if not (settings.BACKUPS_KEPT and User.objects.exists()):
        return []
    run = last_run()
    if run and run.due and (due := next_due(run)) and due <= timezone.now() < run.due:
        schedule(WORK.name, [KEY])
    return [KEY]


def _run(keys: Sequence[str]) -> dict[str, Outcome]:
    try:
        return {KEY: Outcome(note=back_up(Occasion.DAILY).name)}
    except (DatabaseError, OSError, SafekeepingError) as error:
        return {KEY: Outcome(error=explained(error))}


WORK = WorkKind(
    "backup",
    _("Daily backup"),
    wanted=_wanted,
    run=_run,
    every=EVERY,
    needs_network=False,
)
