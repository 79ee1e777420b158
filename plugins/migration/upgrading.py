"""One process at a time looks at the schema, and backs the data up before it changes that."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.core.files import locks
from django.db import Error as DatabaseError
from django.db import connection

from stockmaniac.market.rates import seed_rates
from stockmaniac.plugins.migration import roles
from stockmaniac.plugins.migration.models import SecretKey
from stockmaniac.safekeeping.failures import SafekeepingError, explained
from stockmaniac.safekeeping.folder import Occasion, back_up
from stockmaniac.safekeeping.schema import Schema

_ADVISORY_LOCK = int.from_bytes(b"StockMan")


def prepare() -> None:
    with _alone():
        schema = Schema()
        schema.refuse_if_newer(
            "The data", "Install that version again, or restore the backup from before the upgrade."
        )
        if roles.is_restricted():
            if schema.is_behind:
                raise SafekeepingError(
                    "This role cannot upgrade the database. Run `upgrade` as its owner."
                )
            return
        if schema.is_behind:
            _upgrade(schema)
        seed_rates()
        key, _is_new = SecretKey.objects.get_or_create(pk=1, defaults={"text": settings.SECRET_KEY})
        settings.SECRET_KEY = key.text


def _upgrade(schema: Schema) -> None:
    if not (schema.is_empty or settings.DEMO):
        try:
            path = back_up(Occasion.UPGRADE)
        except (DatabaseError, OSError) as error:
            raise SafekeepingError(
                f"The data was not upgraded, because it could not be backed up first to "
                f"{settings.BACKUPS_DIR} (STOCKMANIAC_BACKUPS). {explained(error)}"
            ) from None
        sys.stderr.write(f"Upgrading the data. Its state until now is kept in {path}\n")
    with roles.granted_anew():
        schema.bring_up_to_date()


@contextmanager
def _alone() -> Iterator[None]:
    """Both kinds of lock end with their process, however it ends."""
    if connection.vendor == "sqlite":
        with Path(f"{connection.settings_dict['NAME']}-upgrade").open("w") as file:
            locks.lock(file, locks.LOCK_EX)
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_ADVISORY_LOCK])
        try:
            yield
        finally:
            with suppress(DatabaseError):
                cursor.execute("SELECT pg_advisory_unlock(%s)", [_ADVISORY_LOCK])
