"""A backup: a zip with the whole installation as one SQLite database, whichever engine it is on.

So an old backup is brought up to date by the same migrations as an old installation.
"""

import json
import os
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from time import time
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, is_zipfile

from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.utils import timezone

from stockmaniac import __version__
from stockmaniac.ledger.loading import snapshot
from stockmaniac.safekeeping.copying import replace_rows, stored_models
from stockmaniac.safekeeping.failures import SafekeepingError
from stockmaniac.safekeeping.schema import Schema, standing_in

FORMAT = 1
MANIFEST, DATABASE = "backup.json", "stockmaniac.sqlite3"

_SCRATCH = ".stockmaniac-unfinished-"
_ABANDONED_AFTER = timedelta(hours=12)


def write_backup(path: Path, look_at: Callable[[Path], object] = lambda _copy: None) -> None:
    """One state of the database, while others go on writing. The file appears only when whole.

    `look_at` is given that state as an SQLite file.
    """
    with scratch_folder(path.parent) as scratch:
        manifest = {"format": FORMAT, "version": __version__, "made": timezone.now().isoformat()}
        _copy_database(scratch / DATABASE)
        look_at(scratch / DATABASE)
        draft = scratch / "draft"
        draft.touch(0o600)
        with draft.open("wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                archive.writestr(MANIFEST, json.dumps(manifest))
                archive.write(scratch / DATABASE, DATABASE)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    _flush_folder(path.parent)


def is_backup(path: Path) -> bool:
    if not is_zipfile(path):
        return False
    with ZipFile(path) as archive:
        return MANIFEST in archive.namelist()


def unpack_backup(path: Path, database: Path) -> datetime:
    """Write out its database, checking the zip's checksum. Gives when it was made."""
    try:
        with ZipFile(path) as archive:
            if MANIFEST not in archive.namelist():
                raise SafekeepingError(f"{path} is no backup. If it is an export, use `import`.")
            manifest = json.loads(archive.read(MANIFEST))
            if manifest["format"] > FORMAT:
                raise SafekeepingError(
                    f"{path} is from a newer version of StockManiac, {manifest['version']}."
                )
            with archive.open(DATABASE) as packed, database.open("wb") as file:
                shutil.copyfileobj(packed, file)
            return datetime.fromisoformat(manifest["made"])
    except (BadZipFile, EOFError, KeyError, RuntimeError, TypeError, ValueError, zlib.error) as why:
        raise SafekeepingError(f"{path} is damaged, cut short or no backup ({why}).") from None


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Beside the result, since the system's temporary folder may be small, or in memory."""
    for old in parent.glob(f"{_SCRATCH}*"):  # of processes that were killed
        with suppress(OSError):  # or of one that finishes just now
            if time() - old.stat().st_mtime > _ABANDONED_AFTER.total_seconds():
                shutil.rmtree(old)
    with TemporaryDirectory(prefix=_SCRATCH, dir=parent) as name:
        yield Path(name)


def _flush_folder(folder: Path) -> None:
    """So that the new name outlasts a power cut too. Not every system can do this."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _copy_database(path: Path) -> None:
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [str(path)])
        return
    live = connections[DEFAULT_DB_ALIAS]
    with snapshot():
        schema = Schema()
        with standing_in(path) as copy:
            Schema().build_like(schema)
            with transaction.atomic():
                replace_rows(stored_models(schema.models()), live, copy)
