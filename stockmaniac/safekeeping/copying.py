"""Copying all rows between SQLite and PostgreSQL, whatever models there are."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from django.apps.registry import Apps
from django.db import DataError
from django.db.backends.base.base import BaseDatabaseWrapper as Database
from django.db.models import AutoField, BinaryField, Model, QuerySet

from stockmaniac.safekeeping.failures import SafekeepingError

_ROWS_AT_ONCE = 2000
_BINARY_ROWS_AT_ONCE = 20  # each can be a megabyte


def stored_models(apps: Apps) -> list[type[Model]]:
    """One for each table."""
    models = apps.get_models(include_auto_created=True)
    return [model for model in models if model._meta.managed and not model._meta.proxy]


def replace_rows(models: Sequence[type[Model]], source: Database, target: Database) -> None:
    """Call it inside a transaction of the target, at whose end the references are checked."""
    tables = [target.ops.quote_name(model._meta.db_table) for model in models]
    with target.cursor() as cursor:
        if target.vendor == "postgresql":
            # Writers wait. Readers see the old rows to the end, which TRUNCATE would spoil.
            cursor.execute(f"LOCK TABLE {', '.join(tables)} IN EXCLUSIVE MODE")
        for table in tables:
            cursor.execute(f"DELETE FROM {table}")  # noqa: S608 - the model's name
    for model in models:
        try:
            _copy_rows(model, source, target)
        except DataError as error:
            raise SafekeepingError(
                f"A row of {model._meta.db_table} was refused: {error}"
            ) from None
        if isinstance(model._meta.pk, AutoField):
            # A deleted row's id must stay free: the change log can bring that row back.
            _set_last_id(model, target, _last_id(model, source))


def _copy_rows(model: type[Model], source: Database, target: Database) -> None:
    fields: list[Any] = [each for each in model._meta.local_concrete_fields if not each.generated]
    is_heavy = any(isinstance(field, BinaryField) for field in fields)
    size = _BINARY_ROWS_AT_ONCE if is_heavy else _ROWS_AT_ONCE
    query = QuerySet(model).order_by().values_list(*(field.attname for field in fields)).query
    reader = query.get_compiler(connection=source)
    rows: Iterator[Any] = iter(reader.results_iter(chunked_fetch=True, chunk_size=size))
    quoted = target.ops.quote_name
    insert = (
        f"INSERT INTO {quoted(model._meta.db_table)} "  # noqa: S608 - the model's names
        f"({', '.join(quoted(field.column) for field in fields)}) "
        f"VALUES ({', '.join(['%s'] * len(fields))})"
    )
    with target.cursor() as cursor:
        while batch := list(islice(rows, size)):
            prepared = [
                [f.get_db_prep_save(value, target) for f, value in zip(fields, row, strict=True)]
                for row in batch
            ]
            cursor.executemany(insert, prepared)


def _last_id(model: type[Model], database: Database) -> int:
    table, column = model._meta.db_table, model._meta.pk.column
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute("SELECT MAX(seq) FROM sqlite_sequence WHERE name = %s", [table])
        else:
            last = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
            cursor.execute(last, [database.ops.quote_name(table), column])
        return cursor.fetchone()[0] or 0


def _set_last_id(model: type[Model], database: Database, last: int) -> None:
    # Only ever upwards, since PostgreSQL would not take this back in a rollback.
    if last <= _last_id(model, database):
        return
    table, column = model._meta.db_table, model._meta.pk.column
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
        else:
            setting = "SELECT setval(pg_get_serial_sequence(%s, %s), %s)"
            cursor.execute(setting, [database.ops.quote_name(table), column, last])
