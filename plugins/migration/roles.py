"""PostgreSQL roles that can update quotes and rates, and read neither logins nor documents.

PostgreSQL looks for a table in the schema that bears the role's name first. There, views stand in
for the accounts and the settings, without their secrets; so the updater's code is the same.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.apps import apps
from django.db import connection, transaction

from stockmaniac.accounts.account_settings import ACCOUNT_SETTINGS
from stockmaniac.accounts.models import AclRecord, Login, User
from stockmaniac.ledger import models as ledger
from stockmaniac.registry.models import StoredSetting
from stockmaniac.safekeeping.failures import SafekeepingError
from stockmaniac.updater.work import UPDATER_TABLES, TableUse

_MARK = "What the StockManiac updater sees"
_HIDDEN_OF_ACCOUNTS = {"password", "email", "username"}
_OF_BOOKS = (
    # What is held decides what is fetched.
    *map(TableUse, (AclRecord, ledger.Portfolio, ledger.Dismissal, ledger.OwnRates)),
    # A new split can show that trades were entered restated, and a found listing is linked.
    TableUse(ledger.Transaction, "SELECT, UPDATE (restated, version)"),
    TableUse(ledger.Security, "SELECT, UPDATE"),
    TableUse(ledger.OwnPrices, "SELECT, INSERT, UPDATE"),
    TableUse(ledger.Book, "SELECT, INSERT, UPDATE"),
    TableUse(ledger.Change, "SELECT (id), INSERT"),
    TableUse(ledger.Changeset, "SELECT (id), INSERT"),
    TableUse(ledger.Changeset.portfolios.through, "SELECT (id), INSERT"),
)


def is_restricted() -> bool:
    """Whether this process runs under such a role."""
    if connection.vendor != "postgresql":
        return False
    return _ask("SELECT current_user")[0] in _granted_roles()


@transaction.atomic
def grant(role: str) -> None:
    if connection.vendor != "postgresql":
        raise SafekeepingError("Only PostgreSQL has roles. Set DATABASE_URL.")
    if not _ask("SELECT 1 FROM pg_roles WHERE rolname = %s", role):
        raise SafekeepingError(f"There is no role {role!r}. `createuser --pwprompt` makes one.")
    if _ask("SELECT has_table_privilege(%s, %s, 'SELECT')", role, Login._meta.db_table)[0]:
        raise SafekeepingError(f"The role {role!r} can read logins already. Make a new one.")
    if role in _granted_roles():
        _drop_views(role)
    name = _quoted(role)
    shared = (m for app in ("market", "updater") for m in apps.get_app_config(app).get_models())
    uses = [TableUse(model, "SELECT, INSERT, UPDATE, DELETE") for model in shared]
    _execute(
        f"GRANT SELECT ON django_migrations TO {name}",
        *(
            f"GRANT {use.privileges} ON {_quoted(use.model._meta.db_table)} TO {name}"
            for use in (*uses, *_OF_BOOKS, *UPDATER_TABLES)
        ),
        f"CREATE SCHEMA {name}",
        f"COMMENT ON SCHEMA {name} IS '{_MARK}'",
        *_views(name),
        f"GRANT USAGE ON SCHEMA {name} TO {name}",
        f"GRANT SELECT ON ALL TABLES IN SCHEMA {name} TO {name}",
    )


@contextmanager
def granted_anew() -> Iterator[None]:
    """Around an upgrade: the views would be in its way, and it may bring tables."""
    if connection.vendor != "postgresql":
        yield
        return
    with transaction.atomic():
        roles = _granted_roles()
        for role in roles:
            _drop_views(role)
        yield
        for role in roles:
            grant(role)


def _views(schema: str) -> Iterator[str]:
    users, settings = User._meta.db_table, StoredSetting._meta.db_table
    columns = ", ".join(
        f"''::text AS {each.column}" if each.name in _HIDDEN_OF_ACCOUNTS else str(each.column)
        for each in User._meta.concrete_fields
    )
    yield f"CREATE VIEW {schema}.{users} AS SELECT {columns} FROM {users}"  # noqa: S608
    keys = ", ".join(f"'{setting.key}'" for setting in ACCOUNT_SETTINGS.settings)
    yield (
        f"CREATE VIEW {schema}.{settings} WITH (security_barrier) AS "  # noqa: S608 - our own names
        f"SELECT * FROM {settings} WHERE user_id IS NULL OR key IN ({keys})"
    )


def _granted_roles() -> list[str]:
    return _ask(
        "SELECT nspname FROM pg_namespace JOIN pg_roles ON rolname = nspname "
        "WHERE obj_description(pg_namespace.oid, 'pg_namespace') = %s",
        _MARK,
    )


def _drop_views(role: str) -> None:
    _execute(f"DROP SCHEMA {_quoted(role)} CASCADE")


def _quoted(name: str) -> str:
    return str(_ask("SELECT quote_ident(%s)", name)[0])


def _ask(query: str, *values: str) -> list[str]:
    with connection.cursor() as cursor:
        cursor.execute(query, values)
        return [value for (value,) in cursor.fetchall()]


def _execute(*statements: str) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
