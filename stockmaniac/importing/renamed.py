"""Know a security by what files called it before the user changed that, or it would come twice.

The change log has every earlier symbol, ISIN and name, on whichever page it was changed.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Q, QuerySet

from stockmaniac.importing.directory import LONGEST_NAME, name_key
from stockmaniac.importing.statement import Identity, TransactionRow
from stockmaniac.ledger.models import Change, Security, Transaction

ORIGIN = "import"
"""Of the changesets that imports make."""
_LIKENESS = ("day", "kind", "quantity", "price", "amount")


@dataclass(frozen=True)
class _Earlier:
    names: Identity
    security: Security
    logged_id: int
    """The security's id then, which a merge may have changed."""
    ending_change: int

    @cached_property
    def was_imported(self) -> bool:
        """Or no file knows it by these names, and a mistyped symbol may be another's."""
        return Change.objects.filter(
            Q(table="security", row=self.logged_id)
            | Q(table="transaction", row__in=_booked(self.security).values("pk"))
            | Q(table="ownprices", row__in=self.security.own_prices.values("pk")),
            changeset__origin=ORIGIN,
            pk__lt=self.ending_change,
        ).exists()

    def contradicts(self, identity: Identity) -> bool:
        symbol, isin, name = self.names
        # Where a file gave no symbol or no name, another of the three stands in for it.
        known = "" if symbol == isin else symbol, isin, "" if name in {symbol, isin} else name
        return any(
            mine and theirs and name_key(mine) != name_key(theirs[:LONGEST_NAME])
            for mine, theirs in zip(known, identity, strict=True)
        )


class Renamings:
    def __init__(self, successors: Mapping[int, Security]) -> None:
        """For the id of each present or merged security, the present one."""
        self._by_any_name: dict[str, list[_Earlier]] = defaultdict(list)
        for earlier in _renamings(successors):
            for key in {name_key(name) for name in earlier.names if name}:
                self._by_any_name[key].append(earlier)

    def __bool__(self) -> bool:
        return bool(self._by_any_name)

    def find(self, identity: Identity) -> Security | None:
        """The last to have been called so, unless the file gives it a name that it did not have."""
        fitting = (each for each in self._called(identity) if not each.contradicts(identity))
        return next((each.security for each in fitting if each.was_imported), None)

    def find_by_rows(
        self, identity: Identity, rows: Sequence[TransactionRow], present: Security | None
    ) -> Security | None:
        """The one that was called so and has most of these rows, if more than the present one."""
        others = (each for each in self._called(identity) if each.security != present)
        earlier = [each.security for each in others if each.was_imported]
        if not earlier:
            return None
        sent = {tuple(map(row.values.get, _LIKENESS)) for row in rows}

        def shared(security: Security | None) -> int:
            return len(sent & set(_booked(security).values_list(*_LIKENESS))) if security else 0

        best = max([present, *dict.fromkeys(earlier)], key=shared)
        return None if best is present else best

    def had_name(self, security: Security, name: str) -> bool:
        called = self._called(Identity(name=name))
        return any(each.security == security and each.was_imported for each in called)

    def _called(self, identity: Identity) -> list[_Earlier]:
        names = filter(None, identity[:2] if any(identity[:2]) else [identity.name[:LONGEST_NAME]])
        return [each for name in names for each in self._by_any_name.get(name_key(name), ())]


def _renamings(successors: Mapping[int, Security]) -> Iterator[_Earlier]:
    """The latest first."""
    changes = Change.objects.filter(table="security", row__in=successors, before__isnull=False)
    changes = changes.exclude(changeset__origin=ORIGIN).order_by("-pk")
    for pk, row, before, after in changes.values_list("pk", "row", "before", "after"):
        security = successors[row]
        old, new = (_names_in(state or {}) for state in (before, after))
        if new and old != new:
            # Without an ISIN, it would pass for any other company with that ticker.
            yield _Earlier(old._replace(isin=old.isin or security.isin), security, row, pk)


def _names_in(state: Mapping[str, str]) -> Identity:
    return Identity(*(state.get(field, "") for field in Identity._fields))


def _booked(security: Security) -> QuerySet[Transaction]:
    """Deleted ones too, which must not come again either."""
    return Transaction.objects.filter(Q(security=security) | Q(to_security=security))
