"""Know an imported row again, whatever file it comes in and however it was edited since."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from copy import copy
from decimal import Decimal
from hashlib import blake2b

from stockmaniac.importing.statement import TransactionRow
from stockmaniac.ledger.models import Transaction
from stockmaniac.notation.numbers import plain

# Fingerprints are stored, so changing what goes into one needs a migration.
_FIGURES = ("quantity", "ratio", "price", "amount", "fee", "tax", "currency", "to_portfolio_id")


class Fingerprints:
    """Equal rows are numbered within their file, so two identical fills stay two."""

    def __init__(self, former_ids: Mapping[int, Sequence[int]]) -> None:
        self._former_ids = former_ids
        self._seen: Counter[tuple[str, str]] = Counter()

    def of(self, transaction: Transaction, row: TransactionRow, known: Container[str]) -> str:
        """The one that is known, if the row was imported before its security was merged."""
        fingerprints = [self._of(transaction, row)]
        for former_id in self._former_ids.get(transaction.security_id or 0, ()):
            former = copy(transaction)
            former.security_id = former_id
            fingerprints.append(self._of(former, row))
        return next((each for each in fingerprints if each in known), fingerprints[0])

    def _of(self, transaction: Transaction, row: TransactionRow) -> str:
        values, file, reference = vars(transaction), row.source.file, row.reference
        if row.is_undated:
            values = values | {"day": None}
        # An id alone is not enough: many files just number their rows from 1.
        facts = [values[name] for name in ("portfolio_id", "day", "kind", "security_id")]
        facts += [reference] if reference else [values[name] for name in _FIGURES]
        facts += filter(None, [transaction.to_security_id])
        text = "|".join(plain(f) if f and isinstance(f, Decimal) else str(f or "") for f in facts)
        self._seen[file, text] += 1
        return derived(f"{text}|{self._seen[file, text]}")


def derived(text: str) -> str:
    """Also the fingerprint of a second transaction from one row, given that of the first."""
    return blake2b(text.encode(errors="replace"), digest_size=16).hexdigest()
