"""Move whatever points at one security to another, and back again on an undo.

The move is one entry in the log. Each of its two states names a security and, for each column
that points at securities, some rows: `moved` and `added` by id, and `removed` in full.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import Field, ManyToOneRel, Model, QuerySet

from stockmaniac.ledger.currency_changes import announce_conversion
from stockmaniac.ledger.models import Change, Changeset, OwnPrices, Security
from stockmaniac.ledger.states import State, state_of, values_in
from stockmaniac.ledger.writing import Edit

ATTACHMENTS = "attachments"


class Move:
    """Of two rows that a constraint does not allow side by side, the one that is there stays."""

    def __init__(self, edit: Edit, source: int, target: int) -> None:
        self.source, self.target = source, target
        self._before: State = {"security_id": source, "removed": {}}
        self._after: State = {"security_id": target, "moved": {}, "added": {}}
        edit.changes.append(
            Change(table=ATTACHMENTS, row=source, before=self._before, after=self._after)
        )

    def everything(self) -> None:
        """What cannot move is removed."""
        for column in _columns().values():
            rows = _rows(column, self.source)
            self._move(column, rows)
            self._remove(column, rows)

    def note_added(self, row: Model, column: str) -> None:
        """An undo is to remove this row."""
        name = f"{row._meta.label_lower}.{column}"
        self._after["added"].setdefault(name, []).append(row.pk)

    def reverse(self, before: State, after: State) -> None:
        """Undo the logged move that went the other way. What was attached since stays."""
        for name, column in _columns().items():
            rows = column.model._default_manager.filter(
                **{f"{column.name}__in": [self.source, self.target]}
            )
            self._remove(column, rows.filter(pk__in=after["added"].get(name, [])))
            self._move(column, _rows(column, self.source, after["moved"].get(name, [])))
            for state in before["removed"].get(name, []):
                self._put_back(column, state)

    def _move(self, column: "Field[Any, Any]", rows: QuerySet[Any]) -> None:
        def fits(some: QuerySet[Any]) -> bool:
            with suppress(IntegrityError), transaction.atomic():
                return bool(some.update(**{column.attname: self.target}))
            return False

        ids = list(rows.values_list("pk", flat=True))
        if ids and not fits(rows):
            ids = [pk for pk in ids if fits(rows.filter(pk=pk))]
        if ids:
            self._after["moved"][_name(column)] = [self.target] if column.primary_key else ids

    def _remove(self, column: "Field[Any, Any]", rows: QuerySet[Any]) -> None:
        if states := [state_of(row) | {"pk": row.pk} for row in rows.all()]:
            self._before["removed"][_name(column)] = states
            rows.delete()

    def _put_back(self, column: "Field[Any, Any]", state: State) -> None:
        row = column.model(**values_in(column.model, state))
        row.pk = state["pk"]
        # What else it points at may have gone since, and the database would say so too late.
        plain = [each.name for each in row._meta.fields if not each.is_relation]
        with suppress(IntegrityError, ValidationError), transaction.atomic():
            row.clean_fields(exclude=plain)
            row.save(force_insert=True)
            self.note_added(row, column.name)


def undo_moves(edit: Edit, changeset: Changeset) -> None:
    """Undo the changeset's moves between securities that are both in the book."""
    moves = changeset.changes.filter(table=ATTACHMENTS).order_by("-pk")
    for before, after in ((each.before or {}, each.after or {}) for each in moves):
        found = edit.scope.securities().in_bulk([after["security_id"], before["security_id"]])
        source, target = found.get(after["security_id"]), found.get(before["security_id"])
        if source and target:
            # The security that goes has nothing but what moves, so that is converted there.
            is_merging = changeset.changes.filter(
                table="security", row=source.pk, before__isnull=True
            ).exists()
            if is_merging:
                announce_conversion(source, source.currency, target.currency)
            Move(edit, source.pk, target.pk).reverse(before, after)
            if not is_merging:
                announce_conversion(target, source.currency, target.currency)


def _columns() -> dict[str, "Field[Any, Any]"]:
    return {
        _name(relation.field): relation.field
        for relation in Security._meta.get_fields(include_hidden=True)
        if isinstance(relation, ManyToOneRel) and relation.field.model is not OwnPrices
    }


def _name(column: "Field[Any, Any]") -> str:
    return f"{column.model._meta.label_lower}.{column.name}"


def _rows(
    column: "Field[Any, Any]", security: int, ids: Sequence[int] | None = None
) -> QuerySet[Any]:
    rows = column.model._default_manager.filter(**{column.attname: security})
    return rows if ids is None else rows.filter(pk__in=ids)
