"""Why a changeset cannot be undone, with the later one that is in the way."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from stockmaniac.ledger.models import Changeset, Transaction
from stockmaniac.ledger.reading import Ledger
from stockmaniac.notation import display


class Conflict(NamedTuple):
    text: str
    later: Changeset | None = None


class ConflictError(Exception):
    """Nothing was undone."""

    def __init__(self, conflicts: list[Conflict]) -> None:
        super().__init__(" ".join(conflict.text for conflict in conflicts))
        self.conflicts = conflicts


class ShortError(ConflictError):
    """The undo is possible, but later transactions would lack their shares."""


def last_change(since: Changeset, table: str, rows: Iterable[Any]) -> Changeset | None:
    """The newest changeset after that one which touched any of these rows, and still stands."""
    later = _standing_after(since).filter(changes__table=table, changes__row__in=rows)
    return later.order_by("pk").last()


def has_later_transactions(changeset: Changeset) -> bool:
    """Whether a change that still stands has touched any since. Without one, nothing goes short."""
    return _standing_after(changeset).filter(counts__has_key="transaction").exists()


def new_shorts(changeset: Changeset, before: Ledger, after: Ledger) -> Iterator[Conflict]:
    """The positions that later changes take below zero once the changeset is gone."""
    for key, position in after.records.replay.positions.items():
        if day := position.goes_short(before.records.replay.positions.get(key)):
            portfolio, security = key
            rows = Transaction.objects.filter(Q(security=security) | Q(to_security=security))
            if later := last_change(changeset, "transaction", rows.values("pk")):
                text = _("More %(security)s would leave %(portfolio)s on %(day)s than it holds.")
                names = {
                    "security": after.records.securities[security],
                    "portfolio": after.records.portfolios[portfolio],
                    "day": display.day(day),
                }
                yield Conflict(text % names, later)


def _standing_after(since: Changeset) -> QuerySet[Changeset]:
    later = Changeset.objects.filter(owner=since.owner_id, pk__gt=since.pk, undone_by=None)
    return later.exclude(undoes__gte=since.pk)
