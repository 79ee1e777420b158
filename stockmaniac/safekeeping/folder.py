"""The folder of the backups that StockManiac makes by itself."""

from contextlib import suppress
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone

from stockmaniac.safekeeping.archive import write_backup

KEPT_BEFORE_CHANGES = 3


class Occasion(StrEnum):
    DAILY = "daily"
    UPGRADE = "before-upgrade"
    RESTORE = "before-restore"


class Backup(NamedTuple):
    path: Path
    made: datetime
    size: int


def back_up(occasion: Occasion) -> Path:
    """Add a backup, and only then remove the oldest of its kind."""
    folder: Path = settings.BACKUPS_DIR
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = folder / f"{occasion}-{timezone.now():%Y-%m-%d-%H%M%S}.zip"
    write_backup(path)
    kept = settings.BACKUPS_KEPT if occasion is Occasion.DAILY else KEPT_BEFORE_CHANGES
    others = sorted(set(_files(occasion)) - {path}, reverse=True)
    for old in others[max(kept - 1, 0) :]:
        old.unlink(missing_ok=True)
    return path


def kept_backups() -> list[Backup]:
    """Newest first."""
    backups = []
    for path in (path for occasion in Occasion for path in _files(occasion)):
        with suppress(FileNotFoundError):  # a new one has just pushed it out
            facts = path.stat()
            backups.append(Backup(path, datetime.fromtimestamp(facts.st_mtime, UTC), facts.st_size))
    return sorted(backups, key=lambda backup: backup.made, reverse=True)


def _files(occasion: Occasion) -> list[Path]:
    return list(settings.BACKUPS_DIR.glob(f"{occasion}-????-??-??-??????.zip"))
