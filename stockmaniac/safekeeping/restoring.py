"""Putting a backup in the installation's place, whole or not at all.

The stamps come back with the rows that they stand for, so a running server shows nothing stale.
"""

from collections.abc import Callable
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections, transaction
from django.utils import timezone

from stockmaniac.accounts.models import User
from stockmaniac.documents import file_cache
from stockmaniac.safekeeping.archive import DATABASE, scratch_folder, unpack_backup
from stockmaniac.safekeeping.checking import content_problems, database_problems, inventory
from stockmaniac.safekeeping.copying import replace_rows, stored_models
from stockmaniac.safekeeping.failures import SafekeepingError, is_damage
from stockmaniac.safekeeping.folder import Occasion, back_up
from stockmaniac.safekeeping.schema import Schema, standing_in

Tell = Callable[[str], object]


def restore(path: Path, tell: Tell, *, overwrite: bool, dry_run: bool) -> None:
    has_data = not dry_run and _has_data()
    if has_data and not overwrite:
        raise SafekeepingError(
            "This installation has data, so nothing was restored. --overwrite replaces all of it."
        )
    with scratch_folder(settings.DATA_DIR) as scratch:
        made = unpack_backup(path, scratch / DATABASE)
        with standing_in(scratch / DATABASE):
            absent_plugins = _check_and_upgrade(path, tell)
            tell(f"The backup of {made:%Y-%m-%d %H:%M} UTC holds {inventory()}.")
        if dry_run:
            return
        if has_data:
            tell(f"What was there before is kept in {_set_aside()}")
        if connection.vendor == "sqlite":
            _replace_pages(scratch / DATABASE)
        else:
            _replace_tables(scratch / DATABASE)
            for plugin in absent_plugins:
                tell(f"The plugin {plugin} is not installed, so its data was left out.")
    file_cache.discard()
    tell("It is restored.")


def _has_data() -> bool:
    try:
        tables = connection.introspection.table_names()
        return User._meta.db_table in tables and User.objects.exists()
    except DatabaseError as error:
        if not is_damage(error):
            raise
        return True


def _check_and_upgrade(path: Path, tell: Tell) -> list[str]:
    """Gives the plugins that it has tables of, and that are not installed."""
    if problem := next(database_problems(), ""):
        raise SafekeepingError(f"{path} is damaged, so nothing was restored. {problem}")
    schema = Schema()
    if schema.is_empty:
        raise SafekeepingError(f"{path} holds no data of StockManiac.")
    schema.refuse_if_newer(str(path), "Restore it with that version.")
    schema.bring_up_to_date()
    # These were there when it was made, and are no reason to withhold all the rest.
    for problem in content_problems():
        tell(f"Warning: {problem}")
    return schema.absent_plugins


def _set_aside() -> Path:
    try:
        return back_up(Occasion.RESTORE)
    except DatabaseError as error:
        if not is_damage(error) or connection.vendor != "sqlite":
            raise
    connection.close()
    damaged = Path(connection.settings_dict["NAME"])
    folder = damaged.with_name(f"damaged-{timezone.now():%Y-%m-%d-%H%M%S}")
    folder.mkdir()
    for file in (Path(f"{damaged}{ending}") for ending in ("-wal", "-shm", "")):
        if file.exists():
            file.replace(folder / file.name)
    return folder


def _replace_pages(source: Path) -> None:
    """Through SQLite, in one transaction: other processes may have the file open."""
    live = connections[DEFAULT_DB_ALIAS]
    live.ensure_connection()
    with standing_in(source) as backup, live.wrap_database_errors:
        backup.ensure_connection()
        backup.connection.backup(live.connection)


def _replace_tables(source: Path) -> None:
    Schema().refuse_if_newer("The database", "Restore into an empty database instead.")
    call_command("upgrade")
    live = connections[DEFAULT_DB_ALIAS]
    with transaction.atomic(), standing_in(source) as backup:
        replace_rows(stored_models(apps), backup, live)
    with live.cursor() as cursor:
        cursor.execute("ANALYZE")
