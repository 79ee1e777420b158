"""The state of a database's tables, and changing it whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.apps.registry import Apps
from django.core.management import call_command
from django.core.management.sql import emit_post_migrate_signal
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.utils import ConnectionHandler

from stockmaniac import __version__
from stockmaniac.safekeeping.failures import SafekeepingError


class Schema:
    """The migrations that the database has had, beside those that this release knows."""

    def __init__(self) -> None:
        self._executor = MigrationExecutor(connections[DEFAULT_DB_ALIAS], _after_each_step)
        self._loader = loader = self._executor.loader
        applied = set(loader.applied_migrations)
        replaced = {key for each in loader.replacements.values() for key in each.replaces}
        unknown = applied - set(loader.disk_migrations) - replaced
        self.applied = sorted(applied & set(loader.graph.nodes))
        self.is_empty = not applied
        self.is_behind = bool(set(loader.graph.nodes) - applied)
        self.newer = sorted(f"{app}.{name}" for app, name in unknown if app in loader.migrated_apps)
        self.absent_plugins = sorted({app for app, _name in unknown} - loader.migrated_apps)

    def refuse_if_newer(self, what: str, remedy: str) -> None:
        if self.newer:
            raise SafekeepingError(
                f"{what} is from a newer version of StockManiac than this one, {__version__} "
                f"(it has {self.newer[-1]}). Nothing was changed. {remedy}"
            )

    def models(self) -> Apps:
        """As they were when the last of the applied migrations was written."""
        return self._loader.project_state(self.applied).apps

    def build_like(self, other: "Schema") -> None:
        """Give an empty database the other's tables."""
        known = self._loader.graph
        order = (key for leaf in known.leaf_nodes() for key in known.forwards_plan(leaf))
        plan = [(known.nodes[key], False) for key in dict.fromkeys(order) if key in other.applied]
        with _one_transaction():
            self._executor.migrate(other.applied, plan)

    def bring_up_to_date(self) -> None:
        with _one_transaction():
            self._executor.migrate(self._loader.graph.leaf_nodes())
            call_command("createcachetable", verbosity=0)
            emit_post_migrate_signal(verbosity=0, interactive=False, db=DEFAULT_DB_ALIAS)


@contextmanager
def standing_in(path: Path) -> Iterator[BaseDatabaseWrapper]:
    """Let a scratch SQLite file be this thread's database, for migrations and checks alike."""
    real = connections[DEFAULT_DB_ALIAS]
    options = {"init_command": "PRAGMA journal_mode=DELETE; PRAGMA synchronous=OFF"}
    described = {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": options}
    scratch = ConnectionHandler({DEFAULT_DB_ALIAS: described}).create_connection(DEFAULT_DB_ALIAS)
    connections[DEFAULT_DB_ALIAS] = scratch
    try:
        yield scratch
    finally:
        connections[DEFAULT_DB_ALIAS] = real
        scratch.close()


@contextmanager
def _one_transaction() -> Iterator[None]:
    """Django alone would commit some migrations before it notes them as applied."""
    # SQLite can switch its checks off only outside a transaction. Each migration runs them.
    with connection.constraint_checks_disabled(), transaction.atomic():
        yield


def _after_each_step(action: str, *details: object) -> None:
    if action == "apply_success" and connection.vendor == "postgresql":
        connection.check_constraints()  # it alters no table that has checks pending
