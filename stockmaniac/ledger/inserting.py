"""Make, add and change thousands of rows at once, faster than the ORM does."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from itertools import chain
from operator import itemgetter
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Field, Model
from django.db.models.base import ModelState

M = TypeVar("M", bound=Model)

# In one statement. SQLite would take 32,766, but each connection keeps what it has compiled.
_MOST_VALUES = 5_000
_STORED_AS_THEY_ARE = frozenset({type(None), int, str, bool})


def new_row(model: type[M], values: Mapping[str, Any]) -> M:
    """As `model(**values)`, with foreign keys as ids. No default may be a function."""
    row = model.__new__(model)
    row.__dict__ = {**_defaults(model), **values, "_state": ModelState()}
    return row


def insert_all(rows: Sequence[Model]) -> None:
    """Insert new rows of one model, and give each its id. No field may need `pre_save`."""
    if not rows:
        return
    database, meta = connections[DEFAULT_DB_ALIAS], rows[0]._meta
    fields: list[Field[object, object]] = [f for f in meta.concrete_fields if not f.primary_key]
    quoted, size = database.ops.quote_name, _MOST_VALUES // len(fields)
    with database.cursor() as cursor:
        for start in range(0, len(rows), size):
            batch = rows[start : start + size]
            columns = _columns(batch, fields, with_empty=False)
            names, places = ", ".join(map(quoted, columns)), f"({', '.join(['%s'] * len(columns))})"
            cursor.execute(
                f"INSERT INTO {quoted(meta.db_table)} ({names}) "  # noqa: S608 - the model's names
                f"VALUES {', '.join([places] * len(batch))} RETURNING id",
                list(chain.from_iterable(zip(*columns.values(), strict=True))),
            )
            for row, (pk,) in zip(batch, sorted(cursor.fetchall()), strict=True):
                vars(row)["id"], row._state.adding, row._state.db = pk, False, DEFAULT_DB_ALIAS  # noqa: SLF001


def update_all(rows: Sequence[Model], names: Collection[str]) -> None:
    """Store these columns of rows of one model."""
    if not rows:
        return
    database, meta = connections[DEFAULT_DB_ALIAS], rows[0]._meta
    fields: list[Field[object, object]] = [f for f in meta.concrete_fields if f.attname in names]
    quoted, columns = database.ops.quote_name, _columns(rows, fields, with_empty=True)
    setting = ", ".join(f"{quoted(name)} = %s" for name in columns)
    with database.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {quoted(meta.db_table)} SET {setting} WHERE id = %s",  # noqa: S608 - as above
            list(zip(*columns.values(), [row.pk for row in rows], strict=True)),
        )


def _columns(
    rows: Sequence[Model], fields: Sequence["Field[Any, Any]"], *, with_empty: bool
) -> dict[str, list[Any]]:
    """The ORM would prepare even values that need no preparing."""
    database, states, columns = connections[DEFAULT_DB_ALIAS], list(map(vars, rows)), {}
    for field in fields:
        values = list(map(itemgetter(field.attname), states))
        types, prepare = set(map(type, values)), field.get_db_prep_save
        if not types <= _STORED_AS_THEY_ARE:
            values = [value if value is None else prepare(value, database) for value in values]
        if with_empty or types != {type(None)}:
            columns[field.column or ""] = values
    return columns


@cache
def _defaults(model: type[Model]) -> dict[str, Any]:
    return {field.attname: field.get_default() for field in model._meta.concrete_fields}
