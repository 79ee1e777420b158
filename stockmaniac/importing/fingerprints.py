"""Know an imported row again, whatever file it comes in and however it was edited since."""

from collections.abc import Mapping, Sequence
from copy import copy
from decimal import Decimal
from hashlib import blake2b
from operator import itemgetter

from stockmaniac.importing.statement import TransactionRow
from stockmaniac.ledger.models import Transaction
from stockmaniac.notation.numbers import plain

# Fingerprints are stored, so changing what goes into one needs a migration.
_PLACE = itemgetter("portfolio_id", "day", "kind", "security_id")
_FIGURES = itemgetter(
    "quantity", "ratio", "price", "amount", "fee", "tax", "currency", "to_portfolio_id"
)


class Fingerprints:
    """Equal rows are numbered within their file, so two identical fills stay two."""

    def __init__(self, former_ids: Mapping[int, Sequence[int]]) -> None:
        self._former_ids = former_ids
        self._seen: dict[tuple[str, str], int] = {}

    def of(self, transaction: Transaction, row: TransactionRow) -> list[str]:
        """Its own, and then those that it had if it was imported before its security was merged."""
        fingerprints = [self._of(transaction, row)]
        for former_id in self._former_ids.get(transaction.security_id or 0, ()):
            former = copy(transaction)
            former.security_id = former_id
            fingerprints.append(self._of(former, row))
        return fingerprints

    def _of(self, transaction: Transaction, row: TransactionRow) -> str:
        values, file, reference = vars(transaction), row.source.file, row.reference
        if row.as_written:
            values = values | row.as_written
        if row.is_undated:
            values = values | {"day": None}
        # An id alone is not enough: many files just number their rows from 1.
        facts = [*_PLACE(values), *([reference] if reference else _FIGURES(values))]
        facts += filter(None, [transaction.to_security_id])
        text = "|".join([(plain(f) if type(f) is Decimal else str(f)) if f else "" for f in facts])
        count = self._seen[file, text] = self._seen.get((file, text), 0) + 1
        return derived(f"{text}|{count}")


def derived(text: str) -> str:
    """Also the fingerprint of a second transaction from one row, given that of the first."""
    return blake2b(text.encode(errors="replace"), digest_size=16).hexdigest()
