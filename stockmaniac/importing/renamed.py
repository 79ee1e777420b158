"""Know a security by what it was called when rows were imported for it, or they would come twice.

The change log has every earlier symbol, ISIN and name, on whichever page it was changed.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from stockmaniac.importing.directory import Directory
from stockmaniac.importing.statement import Identity
from stockmaniac.ledger.models import Change, Security, Transaction


class _Earlier(NamedTuple):
    symbol: str
    isin: str
    name: str
    security: Security


class Renamings:
    def __init__(self, successors: Mapping[int, Security]) -> None:
        """For the id of each present or merged security, the present one."""
        self._successors = successors

    def find(self, identity: Identity) -> Security | None:
        earlier = self._directory.find(identity)
        return earlier.security if earlier else None

    @cached_property
    def _directory(self) -> Directory[_Earlier]:
        return Directory(self._earlier())

    def _earlier(self) -> Iterator[_Earlier]:
        """Not those from before its first import: a mistyped symbol may be another's ticker."""
        changes = Change.objects.filter(
            table="security", row__in=self._successors, before__isnull=False, after__isnull=False
        )
        for change in changes.order_by("pk"):
            before, after = change.before or {}, change.after or {}
            security = self._successors[change.row]
            names = {key: before.get(key, "") for key in Identity._fields}
            is_renamed = any(name and name != after.get(key) for key, name in names.items())
            if is_renamed and _was_imported(security, before_change=change.pk):
                # Without one, it would pass for any other company with that ticker.
                names["isin"] = names["isin"] or security.isin
                yield _Earlier(**names, security=security)


def _was_imported(security: Security, *, before_change: int) -> bool:
    imported = Transaction.objects.filter(security=security).exclude(fingerprint="")
    logged = Change.objects.filter(table="transaction", row__in=imported.values("pk"))
    return logged.filter(pk__lt=before_change).exists()
