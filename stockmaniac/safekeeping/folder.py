"""The folder of the backups that StockManiac makes by itself."""

from collections import defaultdict
from contextlib import suppress
from datetime import UTC, date, datetime
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone

from stockmaniac.safekeeping.archive import write_backup

DAYS_KEPT_BEFORE_CHANGES = 3
FURTHER_KEPT_OF_A_DAY = 3
_TIME = "%Y-%m-%d-%H%M%S"


class Occasion(StrEnum):
    DAILY = "daily"
    UPGRADE = "before-upgrade"
    RESTORE = "before-restore"


class Backup(NamedTuple):
    path: Path
    made: datetime
    size: int


def back_up(occasion: Occasion) -> Path:
    """Add a backup, and only then remove the old ones of its kind."""
    folder: Path = settings.BACKUPS_DIR
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    now = timezone.now()
    path = folder / f"{occasion}-{now:{_TIME}}.zip"
    write_backup(path)
    for old in _surplus(occasion, now.date()) - {path}:
        old.unlink(missing_ok=True)
    return path


def kept_backups(*occasions: Occasion) -> list[Backup]:
    """Of those occasions, or of all. Newest first."""
    backups = []
    for occasion in occasions or Occasion:
        for path in settings.BACKUPS_DIR.glob(f"{occasion}-????-??-??-??????.zip"):
            # A new one has just pushed it out, or the name is not ours.
            with suppress(FileNotFoundError, ValueError):
                made = datetime.strptime(path.stem, f"{occasion}-{_TIME}").replace(tzinfo=UTC)
                backups.append(Backup(path, made, path.stat().st_size))
    return sorted(backups, key=lambda backup: backup.made, reverse=True)


def _surplus(occasion: Occasion, today: date) -> set[Path]:
    """Days are counted, not files, so that many backups on one day cost no other day its own."""
    by_day = defaultdict(list)
    for backup in kept_backups(occasion):
        by_day[backup.made.date()].append(backup.path)
    days = settings.BACKUPS_KEPT if occasion is Occasion.DAILY else DAYS_KEPT_BEFORE_CHANGES
    between_newest_and_first = by_day.pop(today, [])[FURTHER_KEPT_OF_A_DAY:-1]
    of_old_days = list(by_day.values())[max(days - 1, 0) :]
    return set(between_newest_and_first).union(*of_old_days)
