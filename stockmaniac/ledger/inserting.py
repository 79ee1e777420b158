"""Add thousands of rows at once, faster than `bulk_create` does."""

from collections.abc import Sequence

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Field, Model

# SQLite takes 32,766 values in one statement.
_MOST_VALUES = 30_000
_STORED_AS_THEY_ARE = frozenset({type(None), int, str, bool})


def insert_all(rows: Sequence[Model]) -> None:
    """Insert new rows of one model, and give each its id. No field may need `pre_save`."""
    if not rows:
        return
    database, meta = connections[DEFAULT_DB_ALIAS], rows[0]._meta
    fields: list[Field[object, object]] = [f for f in meta.concrete_fields if not f.primary_key]
    quoted = database.ops.quote_name
    columns = ", ".join(quoted(field.column or "") for field in fields)
    places, size = f"({', '.join(['%s'] * len(fields))})", _MOST_VALUES // len(fields)
    with database.cursor() as cursor:
        for start in range(0, len(rows), size):
            batch = rows[start : start + size]
            # The ORM spends most of its time preparing values that need no preparing.
            values = [
                value
                if type(value := state[field.attname]) in _STORED_AS_THEY_ARE
                else field.get_db_prep_save(value, database)
                for state in map(vars, batch)
                for field in fields
            ]
            cursor.execute(
                f"INSERT INTO {quoted(meta.db_table)} ({columns}) "  # noqa: S608 - the model's names
                f"VALUES {', '.join([places] * len(batch))} RETURNING id",
                values,
            )
            for row, (pk,) in zip(batch, sorted(cursor.fetchall()), strict=True):
                row.pk, row._state.adding, row._state.db = pk, False, DEFAULT_DB_ALIAS  # noqa: SLF001
