"""Undo a changeset's prices and rates. A day that has been set again since stays as it is."""

from collections.abc import Sequence

from django.utils.translation import ngettext

from stockmaniac.accounting.restating import AS_TRADED
from stockmaniac.accounting.series import Series
from stockmaniac.ledger.conflicts import Conflict, last_change
from stockmaniac.ledger.models import Change, Changeset, OwnPrices, OwnRates, Security
from stockmaniac.ledger.states import values_in
from stockmaniac.ledger.writing import Edit


def undo_series(edit: Edit, changeset: Changeset) -> list[Conflict]:
    """Gives a remark on the days that stay, if any do."""
    changes = changeset.changes.filter(points_after__isnull=False).order_by("-pk")
    staying = {change: count for change in changes if (count := _undo(edit, changeset, change))}
    if not staying:
        return []
    total, first = sum(staying.values()), next(iter(staying))
    text = ngettext(
        "%d price or rate has been changed since, and stays so.",
        "%d prices or rates have been changed since, and stay so.",
        total,
    )
    return [Conflict(text % total, last_change(changeset, first.table, [first.row]))]


def _undo(edit: Edit, changeset: Changeset, change: Change) -> int:
    gone, come = (
        Series.unpack(change.points_before or b""),
        Series.unpack(change.points_after or b""),
    )
    rows = _rows(edit, changeset, change)
    if not rows:
        return len(gone)
    changed_since = come
    for row in rows:
        changed_since = changed_since.differing_from(row.series)
        edit.write_series(row, row.series.differing_from(come))
    returning = gone[~changed_since.has(gone.days)]
    for row in rows:
        returning = returning[~row.series.has(returning.days)]
    edit.write_series(rows[0], returning.over(rows[0].series))
    return max(len(changed_since), len(gone) - len(returning))


def _rows(edit: Edit, changeset: Changeset, change: Change) -> Sequence[OwnPrices | OwnRates]:
    """The changed row first. Prices may have moved to another row, when they were judged."""
    owner = edit.scope.owner
    if change.table == OwnRates._meta.model_name:
        pair = values_in(OwnRates, change.before or {}) | {"owner": owner}
        return [OwnRates.objects.filter(**pair).first() or OwnRates(**pair)]
    values = values_in(OwnPrices, change.before or {})
    if not Security.objects.filter(owner=owner, pk=values["security_id"]).exists():
        return []
    if not changeset.actor_name:  # left undecided, they would be judged again at once
        values["restated"] = values["restated"] or AS_TRADED
    rows = {row.restated: row for row in OwnPrices.objects.filter(security=values["security_id"])}
    changed = rows.pop(values["restated"], OwnPrices(**values))
    return [changed, *rows.values()]
