"""Why the disk or the database has failed, in words for whoever was using it."""

import errno
import sqlite3

from django.db import Error as DatabaseError
from django.db import InterfaceError, OperationalError
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

FULL = _("The server's disk is full.")
UNWRITABLE = _("The database cannot be written. Its disk may be full or failing.")
BUSY = _("The database is busy with something else. Try again in a moment.")
UNREACHABLE = _("The database cannot be reached. It may be restarting.")
DAMAGED = _("The database is damaged. An admin can restore a backup.")
FORBIDDEN = _("This database role may not do that.")

_SYSTEM = {errno.ENOSPC: FULL, errno.EDQUOT: FULL, errno.EFBIG: FULL}
_SQLITE = {
    sqlite3.SQLITE_FULL: FULL,
    sqlite3.SQLITE_IOERR: UNWRITABLE,
    sqlite3.SQLITE_READONLY: UNWRITABLE,
    sqlite3.SQLITE_CANTOPEN: UNWRITABLE,
    sqlite3.SQLITE_BUSY: BUSY,
    sqlite3.SQLITE_LOCKED: BUSY,
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: DAMAGED,
}
# By the start of the SQLSTATE.
_POSTGRESQL = {
    "53100": FULL,
    "58030": UNWRITABLE,
    "25006": UNWRITABLE,
    "40": BUSY,
    "53300": BUSY,
    "55P03": BUSY,
    "57014": BUSY,
    "08": UNREACHABLE,
    "57P": UNREACHABLE,
    "XX001": DAMAGED,
    "XX002": DAMAGED,
    "42501": FORBIDDEN,
}


class SafekeepingError(Exception):
    """A backup, restore or upgrade is refused. The message is for the admin."""


def cause_of(error: BaseException | None) -> str:
    """A sentence, or nothing if the fault is not the disk's or the database's."""
    if error is None:
        return ""
    # The first failure counts: cleaning up after it often fails too.
    return cause_of(error.__context__) or str(_own_cause(error))


def is_damage(error: BaseException) -> bool:
    return cause_of(error) == str(DAMAGED)


def explained(error: BaseException) -> str:
    """The cause with the system's own words, for admins."""
    cause, words = cause_of(error), " ".join(str(error).split())
    if not cause and isinstance(error, DatabaseError):
        cause = "The database cannot be used."
    return f"{cause} ({words})" if cause else words


def _own_cause(error: BaseException) -> StrOrPromise:
    if isinstance(error, OSError):
        return _SYSTEM.get(error.errno or 0, "")
    if isinstance(error, sqlite3.Error):
        return _SQLITE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, "")
    driver = error.__cause__
    if not isinstance(error, DatabaseError) or not hasattr(driver, "sqlstate"):
        return ""
    if state := getattr(driver, "sqlstate", None):
        return next((cause for start, cause in _POSTGRESQL.items() if state.startswith(start)), "")
    return UNREACHABLE if isinstance(error, InterfaceError | OperationalError) else ""
