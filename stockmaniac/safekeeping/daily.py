"""The daily backup, as a kind of background work."""

from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.db import DatabaseError
from django.utils.translation import gettext_lazy as _

from stockmaniac.accounts.models import User
from stockmaniac.safekeeping.failures import SafekeepingError, explained
from stockmaniac.safekeeping.folder import Occasion, back_up
from stockmaniac.updater.models import WorkItem
from stockmaniac.updater.work import Outcome, WorkKind

KEY = "daily"


def last_run() -> WorkItem | None:
    return WorkItem.objects.filter(kind=WORK.name, key=KEY).first()


def backup_is_failing() -> bool:
    return bool(settings.BACKUPS_KEPT) and bool((run := last_run()) and run.failures)


def _wanted() -> list[str]:
    # An installation that has lost its data must not push the good backups out.
    return [KEY] if settings.BACKUPS_KEPT and User.objects.exists() else []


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
    every=timedelta(days=1),
    needs_network=False,
)
